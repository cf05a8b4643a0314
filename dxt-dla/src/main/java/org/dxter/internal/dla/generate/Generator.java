package org.dxter.internal.dla.generate;

import com.google.common.base.Ascii;
import com.google.common.collect.Maps;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.search.Costs;
import org.dxter.internal.core.search.Parallel;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Place;
import org.dxter.internal.core.syntax.Refusal;
import org.dxter.internal.core.syntax.Source;
import org.dxter.internal.dla.matrix.Sum;

/** Finds the seeds that the user names, and searches for their best implementations. */
public final class Generator {
  private final Target target;
  private final Settings settings;
  private final KnowledgeBase knowledge;
  private final List<Program> seeds;
  private final Map<Map<String, Long>, Costs> costs = new ConcurrentHashMap<>();

  /** Each name is a seed's, a pattern with stars, or a {@code .dxt} file with one operation. */
  public Generator(Target target, Settings settings, List<String> names) {
    this.target = target;
    this.settings = settings;
    List<Source> files =
        names.stream().filter(Generator::isFile).map(n -> Source.read(Path.of(n), n)).toList();
    this.knowledge = new Loader(target, settings).load(files);
    this.seeds = names.stream().flatMap(this::named).distinct().map(this::program).toList();
    Set<String> sizes = new LinkedHashSet<>();
    Map<String, Program> functions = new HashMap<>();
    for (Program seed : seeds) {
      sizes.addAll(seed.sizes());
      Program twin = functions.put(Ascii.toLowerCase(seed.name()).replace('-', '_'), seed);
      if (twin != null) {
        throw new Refusal(
            seed.seed().place(),
            seed.name() + " would have the same function as the seed at " + twin.seed().place());
      }
    }
    for (String name : settings.sizes().keySet()) {
      if (!sizes.contains(name)) {
        throw Refusal.unknown("size", name, sizes);
      }
    }
  }

  private static boolean isFile(String name) {
    return Ascii.toLowerCase(name).endsWith(".dxt");
  }

  private Stream<Declaration.Seed> named(String name) {
    if (!isFile(name)) {
      return knowledge.seeds(name).stream();
    }
    List<Declaration.Seed> own =
        knowledge.seeds().stream().filter(seed -> seed.place().file().equals(name)).toList();
    if (own.isEmpty()) {
      throw new Refusal(name + ": holds no operation; pass a file of rules with --kb");
    } else if (own.size() > 1) {
      throw new Refusal(
          own.get(1).place(),
          "a second operation; name the one you want as SEED, and pass the file with --kb");
    }
    return own.stream();
  }

  private Program program(Declaration.Seed seed) {
    seed.operands().forEach(operand -> requirePlain(operand, seed.place()));
    return knowledge.program(seed);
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
      if (!Set.of("triangle", "diagonal", "field").contains(trait.name())
          && !Collections.disjoint(unusual, operand.type().traits())) {
        throw new Refusal(
            place,
            "the " + trait.name() + " of " + operand.name() + " must be " + trait.values().get(0));
      }
    }
  }

  public List<Program> seeds() {
    return seeds;
  }

  /** The sizes that the user asks for. */
  public Map<String, Long> sizes(Program seed) {
    long fallback = knowledge.parameter(Settings.SIZE);
    return Maps.toMap(seed.sizes(), name -> settings.sizes().getOrDefault(name, fallback));
  }

  /** The value of a parameter of the knowledge base. */
  public long parameter(String name) {
    return knowledge.parameter(name);
  }

  /** What some code would cost on this machine at these sizes. */
  public double cost(Generated code, Map<String, Long> sizes) {
    return costs(sizes).total(code.result().best().graph());
  }

  private Costs costs(Map<String, Long> sizes) {
    return costs.computeIfAbsent(
        sizes,
        key -> Costs.outermost(knowledge.typing(), Maps.transformValues(key, Long::doubleValue)));
  }

  public Generated generate(Program seed, Map<String, Long> sizes, Search.Progress progress) {
    Search.Result result = Search.run(knowledge, seed, costs(sizes), settings.limits(), progress);
    return new Generated(target, settings, knowledge, seed, sizes, result);
  }

  /**
   * Implements every seed. One seed reports the progress of its search, and several their count.
   */
  public List<Generated> generateAll(Search.Progress progress) {
    if (seeds.size() == 1) {
      return List.of(generate(seeds.get(0), sizes(seeds.get(0)), progress));
    }
    return Parallel.map(
        seeds, seed -> generate(seed, sizes(seed), Search.Progress.SILENT), progress);
  }
}
