package org.dxter.internal.codegen.generate;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.Joiner;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.store.Profile;
import org.dxter.internal.codegen.store.SavedGraph;
import org.dxter.internal.codegen.store.SearchCache;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.rules.RuleFingerprints;
import org.dxter.internal.core.search.Costs;
import org.dxter.internal.core.search.Parallel;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.core.search.SearchSession;
import org.dxter.internal.core.search.Solution;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Source;
import org.dxter.internal.core.syntax.SourceLocation;
import org.dxter.internal.dla.seed.ByRows;
import org.dxter.internal.dla.seed.Lowering;

/** Finds the seeds that the user names, and searches for their best implementations. */
public final class Generator {
  /** Stands for the seeds of a library for which the user names none. */
  public static final String LIBRARY = "(library)";

  /** Stands for the {@link ByRows} forms of the user's own seeds among the others. */
  public static final String BY_ROWS = "(by rows)";

  private static final String PROGRAMS = "seeds/programs.dxt";

  private final Target target;
  private final Settings settings;
  private final KnowledgeBase knowledge;
  private final List<Program> seeds;
  private final Optional<SearchCache> space;
  private final Supplier<RuleFingerprints> slices;
  private final Supplier<Additions> additions;
  private final Map<List<Object>, Lowering.Lowered> mappings = new ConcurrentHashMap<>();
  private final Map<Map<String, Long>, Costs> costs = new ConcurrentHashMap<>();

  /** Each name is a seed's, a pattern with stars, or a {@code .dxt} file with one operation. */
  public Generator(Target target, Settings settings, List<String> names) {
    this(target, settings, names, Optional.empty());
  }

  /** The same, with a space from which to recall searches and in which to keep them. */
  public Generator(
      Target target, Settings settings, List<String> names, Optional<SearchCache> space) {
    this.space = space;
    this.target = target;
    this.settings = settings;
    List<Source> files =
        names.stream().filter(Generator::isFile).map(n -> Source.read(Path.of(n), n)).toList();
    Loader loader = new Loader(target, settings);
    this.knowledge = loader.load(files);
    this.additions =
        Suppliers.memoize(() -> loader.additions(knowledge, files, target.simulator()));
    this.slices = Suppliers.memoize(() -> new RuleFingerprints(knowledge));
    List<Program> named =
        names.stream().flatMap(this::named).distinct().map(this::program).toList();
    this.seeds =
        Stream.concat(
                named.stream(),
                named.stream().filter(any -> names.contains(BY_ROWS)).flatMap(this::byRows))
            .toList();
    Set<String> sizes = new LinkedHashSet<>();
    Map<String, Program> functions = new HashMap<>();
    for (Program seed : seeds) {
      sizes.addAll(seed.sizes());
      Program twin = functions.put(Ascii.toLowerCase(seed.name()).replace('-', '_'), seed);
      if (twin != null) {
        throw new Diagnostic(
            seed.seed().location(),
            seed.name() + " would have the same function as the seed at " + twin.seed().location());
      }
    }
    for (String name : settings.sizes().keySet()) {
      if (!sizes.contains(name)) {
        throw Diagnostic.unknown("size", name, sizes);
      }
    }
  }

  private static boolean isFile(String name) {
    return Ascii.toLowerCase(name).endsWith(".dxt");
  }

  private Stream<Declaration.Seed> named(String name) {
    if (name.equals(LIBRARY)) {
      return knowledge.seeds("*").stream().filter(seed -> !seed.location().file().equals(PROGRAMS));
    } else if (name.equals(BY_ROWS)) {
      return Stream.of();
    } else if (!isFile(name)) {
      return knowledge.seeds(name).stream();
    }
    List<Declaration.Seed> own =
        knowledge.seeds().stream().filter(seed -> seed.location().file().equals(name)).toList();
    if (own.isEmpty()) {
      throw new Diagnostic(name + ": holds no operation; pass a file of rules with --kb");
    } else if (own.size() > 1) {
      throw new Diagnostic(
          own.get(1).location(),
          "a second operation; name the one you want as SEED, and pass the file with --kb");
    }
    return own.stream();
  }

  private Program program(Declaration.Seed seed) {
    Iterables.concat(seed.operands(), seed.temporaries())
        .forEach(operand -> requirePlain(operand, seed.location()));
    for (Operand temporary : seed.temporaries()) {
      if (temporary.type().sizes().size() != 2) {
        throw new Diagnostic(
            seed.location(), temporary.name() + " is declared as no matrix; leave its type out");
      }
    }
    return lowered(seed, sizes(seed.sizes())).program();
  }

  /** A seed's mapping can take a search of its own, so each is made once. */
  private Lowering.Lowered lowered(Declaration.Seed seed, Map<String, Long> sizes) {
    return mappings.computeIfAbsent(
        List.of(seed, Map.copyOf(Maps.filterKeys(sizes, seed.sizes()::contains))),
        key -> Lowering.of(knowledge, seed, sizes));
  }

  /** The same seed for matrices that lie by rows, if it is the user's and has one. */
  private Stream<Program> byRows(Program seed) {
    return ByRows.of(seed.seed(), knowledge.vocabulary())
        .filter(any -> isOwn(seed))
        .map(this::program)
        .stream();
  }

  /** Callers pass matrices as they are stored, so a seed can only describe their structure. */
  private void requirePlain(Operand operand, SourceLocation location) {
    if (operand.type().sizes().isEmpty() && !operand.type().kind().equals("scalar")) {
      throw new Diagnostic(location, operand.name() + " needs sizes, as in matrix[m, n]");
    }
    for (Declaration.Trait trait : knowledge.vocabulary().traits(operand.type().kind())) {
      List<Expr> unusual = trait.values().subList(1, trait.values().size());
      if (!Set.of("triangle", "diagonal", "field").contains(trait.name())
          && !Collections.disjoint(unusual, operand.type().traits())) {
        throw new Diagnostic(
            location,
            "the " + trait.name() + " of " + operand.name() + " must be " + trait.values().get(0));
      }
    }
  }

  public KnowledgeBase knowledge() {
    return knowledge;
  }

  /** The one seed that was named. */
  public Program seed(String name) {
    if (seeds.size() > 1) {
      throw new Diagnostic("'" + name + "' fits " + seeds.size() + " seeds; name one");
    }
    return seeds.get(0);
  }

  public List<Program> seeds() {
    return seeds;
  }

  /** The sizes that the user asks for. */
  public Map<String, Long> sizes(Program seed) {
    return sizes(seed.sizes());
  }

  private static boolean isOwn(Program seed) {
    return Bundle.asBuilt(new Source(seed.seed().location().file(), "")).isEmpty();
  }

  /** Whether a seed is the user's, who has given some of its sizes by name. */
  boolean isSized(Program seed) {
    return isOwn(seed) && !Collections.disjoint(seed.sizes(), settings.sizes().keySet());
  }

  private Map<String, Long> sizes(List<String> names) {
    long fallback = knowledge.parameter(Settings.SIZE);
    return Maps.toMap(
        names,
        name ->
            Operand.Spec.constant(name).stream()
                .asLongStream()
                .findAny()
                .orElseGet(() -> settings.sizes().getOrDefault(name, fallback)));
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

  /** The search's winner at some sizes, which also decide the order of a chain of products. */
  public Generated generate(Program seed, Map<String, Long> sizes, Search.Progress progress) {
    Lowering.Lowered lowered = lowered(seed.seed(), sizes);
    Supplier<Search.Result> search =
        () -> Search.run(knowledge, lowered.program(), costs(sizes), settings.limits(), progress);
    String shape = shape(sizes);
    return found(
        lowered,
        sizes,
        space.isEmpty()
            ? search.get()
            : space
                .get()
                .recall(seed.name(), shape, key(lowered.program()), knowledge.typing(), search),
        Optional.empty());
  }

  /** The type, some sizes and the workers, in words. */
  String shape(Map<String, Long> sizes) {
    return Generated.shape(settings, sizes, target.workers(knowledge)) + target.layout(knowledge);
  }

  /** All that a search depends on, beside its shape. */
  private String key(Program lowered) {
    Search.Limits limits = settings.limits();
    return RuleFingerprints.hash(
        Joiner.on(' ')
            .join(
                slices.get().digest(lowered.graph()),
                SavedGraph.of(lowered.graph(), knowledge.vocabulary()),
                limits.locallyBest(),
                limits.plain(),
                limits.budget()));
  }

  /** A search at the user's sizes that stays open for questions. */
  public SearchSession inquire(Program seed, Search.Progress progress) {
    return new SearchSession(knowledge, seed, costs(sizes(seed)), settings.limits(), progress);
  }

  public Generated found(Program seed, Map<String, Long> sizes, Search.Result result) {
    return found(lowered(seed.seed(), sizes), sizes, result, Optional.empty());
  }

  private Generated found(
      Lowering.Lowered lowered,
      Map<String, Long> sizes,
      Search.Result result,
      Optional<Profile.Choice> choice) {
    return new Generated(
        target,
        choice.map(kept -> settings.type(kept.complex() ? 'z' : 'd')).orElse(settings),
        knowledge,
        additions.get(),
        lowered.program(),
        lowered.specification(),
        lowered.mapping(),
        sizes,
        result,
        choice);
  }

  Generated kept(Program seed, Profile.Choice choice, Graph saved) {
    Map<String, Long> sizes =
        Maps.toMap(seed.sizes(), name -> requireNonNull(choice.sizes().get(name)));
    Lowering.Lowered lowered = lowered(seed.seed(), sizes);
    Program mapped = lowered.program();
    // It may have been found for another mapping of the same formulas.
    Map<String, Node.Parameter> temporaries = new LinkedHashMap<>(mapped.temporaries());
    Map<Node, Node> moved = new HashMap<>();
    for (Node.Parameter each : saved.nodes(Node.Parameter.class)) {
      if (each.index() < mapped.operands().size() && !mapped.operands().containsValue(each)) {
        throw new Diagnostic("it has other operands");
      } else if (!mapped.variables().containsValue(each)) {
        Node.Parameter own =
            new Node.Parameter(mapped.operands().size() + temporaries.size(), "", each.type());
        temporaries.put("Kept" + own.index(), own);
        moved.put(each, own);
      }
    }
    Graph graph = saved.replace(moved);
    Program program =
        new Program(
            mapped.seed(),
            mapped.operands(),
            ImmutableMap.copyOf(temporaries),
            mapped.graph(),
            mapped.bounds());
    Search.Result result =
        new Search.Result(
            new Solution(graph, costs(sizes).total(graph), choice.derivation()), 0, Set.of());
    return found(
        new Lowering.Lowered(program, lowered.specification(), lowered.mapping()),
        sizes,
        result,
        Optional.of(choice));
  }

  /** All the choices that the profile keeps for a seed. */
  List<Generated> choices(Program seed) {
    return Choices.of(settings, seed).stream()
        .map(choice -> Choices.restore(this, seed, choice))
        .toList();
  }

  /** The profile's choice for the user's sizes, or else the search's. */
  public Generated best(Program seed, Search.Progress progress) {
    if (seed.seed().real() && settings.isComplex()) {
      throw new Diagnostic(
          seed.seed().location(),
          seed.name() + " is marked real, so it has no type " + settings.type());
    }
    Map<String, Long> sizes = sizes(seed);
    return Choices.of(settings, seed).stream()
        .filter(
            choice ->
                choice.sizes().equals(sizes)
                    && choice.complex() == settings.isComplex()
                    && choice.workers().equals(target.workers(knowledge)))
        .findFirst()
        .map(choice -> Choices.restore(this, seed, choice))
        .orElseGet(() -> generate(seed, sizes, progress));
  }

  /**
   * Implements every seed. One seed reports the progress of its search, and several their count.
   */
  public List<Generated> generateAll(Search.Progress progress) {
    if (seeds.size() == 1) {
      return List.of(best(seeds.get(0), progress));
    }
    return Parallel.map(seeds, seed -> best(seed, Search.Progress.SILENT), progress);
  }
}
