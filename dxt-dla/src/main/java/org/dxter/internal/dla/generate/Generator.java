package org.dxter.internal.dla.generate;

import com.google.common.base.Ascii;
import com.google.common.collect.Maps;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Place;
import org.dxter.internal.core.syntax.Refusal;
import org.dxter.internal.core.syntax.Source;
import org.dxter.internal.dla.matrix.Sum;

/** Finds the seed that the user names, and searches for its best implementation. */
public final class Generator {
  private final Target target;
  private final Settings settings;
  private final KnowledgeBase knowledge;

  private Generator(Target target, Settings settings, List<Source> seedFiles) {
    this.target = target;
    this.settings = settings;
    this.knowledge = new Loader(target, settings).load(seedFiles);
  }

  /** Implements the seed with this name, or the one operation of this {@code .dxt} file. */
  public static Generated generate(Target target, Settings settings, String seed) {
    if (!Ascii.toLowerCase(seed).endsWith(".dxt")) {
      Generator generator = new Generator(target, settings, List.of());
      return generator.generate(generator.knowledge.seed(seed));
    }
    Generator generator =
        new Generator(target, settings, List.of(Source.read(Path.of(seed), seed)));
    List<Declaration.Seed> seeds =
        generator.knowledge.seeds().stream().filter(s -> s.place().file().equals(seed)).toList();
    if (seeds.isEmpty()) {
      throw new Refusal(seed + ": holds no operation; pass a file of rules with --kb");
    } else if (seeds.size() > 1) {
      throw new Refusal(
          seeds.get(1).place(),
          "a second operation; name the one you want as SEED, and pass the file with --kb");
    }
    return generator.generate(seeds.get(0));
  }

  private Generated generate(Declaration.Seed declaration) {
    declaration.operands().forEach(operand -> requirePlain(operand, declaration.place()));
    Program seed = knowledge.program(declaration);
    for (String name : settings.sizes().keySet()) {
      if (!seed.sizes().contains(name)) {
        throw Refusal.unknown("size", name, seed.sizes());
      }
    }
    long fallback = knowledge.parameter(Settings.SIZE);
    Map<String, Long> sizes =
        Maps.toMap(seed.sizes(), name -> settings.sizes().getOrDefault(name, fallback));
    Search.Result result =
        Search.run(
            knowledge, seed, Maps.transformValues(sizes, Long::doubleValue), settings.limits());
    return new Generated(target, settings, knowledge, seed, sizes, result);
  }

  /** Callers pass matrices as they are stored, so a seed can only describe their structure. */
  private void requirePlain(Operand operand, Place place) {
    if (Sum.isScalarName(operand.name()) != operand.type().sizes().isEmpty()) {
      throw new Refusal(
          place,
          "rename " + operand.name() + ": scalars start in lower case, matrices in upper case");
    }
    for (Declaration.Trait trait : knowledge.vocabulary().traits(operand.type().kind())) {
      List<Expr> unusual = trait.values().subList(1, trait.values().size());
      if (!Set.of("triangle", "diagonal").contains(trait.name())
          && !Collections.disjoint(unusual, operand.type().traits())) {
        throw new Refusal(
            place,
            "the " + trait.name() + " of " + operand.name() + " must be " + trait.values().get(0));
      }
    }
  }
}
