package org.dxter.internal.c.calls;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.dxter.internal.c.algebra.View;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.codegen.generate.Generator;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.codegen.generate.Target;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.core.syntax.Source;

/** Calls of code that a target generates for each seed, in a file of its own. */
abstract class Kernels implements Backend {
  private final Target target;
  private final Mapping mapping;
  private final Settings settings;
  private final List<String> declarations = new ArrayList<>();
  private final Map<String, String> files = new TreeMap<>();

  Kernels(Mapping mapping, Target target, Settings settings) {
    this.mapping = mapping;
    this.target = target;
    this.settings = settings;
  }

  /** The file for the operation that a text declares, searched at some sizes. */
  String generate(String name, String text, CType.Real type, Map<String, Long> sizes) {
    Settings own = settings.type(type.letter().charAt(0)).knowledge(new Source(name, text));
    for (Map.Entry<String, Long> size : sizes.entrySet()) {
      own = own.size(size.getKey(), size.getValue());
    }
    Generator generator = new Generator(target, own, List.of(name));
    return target.print(generator.best(generator.seed(name), Search.Progress.SILENT).checked());
  }

  /** Keeps the file of a seed, and declares its function to the user's. */
  void add(BoundSeed seed, String declaration, String code) {
    files.put(seed.name() + ".c", code);
    declarations.add(declaration);
  }

  @Override
  public Mapping mapping() {
    return mapping;
  }

  @Override
  public boolean isStored(View view) {
    return view.isColumnMajor();
  }

  @Override
  public List<String> declarations() {
    return declarations;
  }

  @Override
  public Map<String, String> companions() {
    Map<String, String> all = new TreeMap<>(files);
    all.putAll(files.isEmpty() ? Map.of() : target.runtime());
    return all;
  }
}
