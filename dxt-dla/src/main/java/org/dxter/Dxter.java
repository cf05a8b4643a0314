package org.dxter;

import java.util.Optional;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Rule;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.core.syntax.Glob;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.core.syntax.Refusal;
import org.dxter.internal.dla.generate.Generated;
import org.dxter.internal.dla.generate.Generator;
import org.dxter.internal.dla.generate.Harness;
import org.dxter.internal.dla.generate.Loader;
import org.dxter.internal.dla.generate.Routine;
import org.dxter.internal.dla.generate.Settings;
import org.dxter.internal.dla.generate.Target;
import org.dxter.internal.dla.generate.Workshop;
import org.dxter.internal.dla.numeric.Checker;

/**
 * Generates dense linear algebra code for one target.
 *
 * <pre>{@code
 * Implementation best =
 *     Dxter.forTarget("elemental").size("n", 80_000).grid(40, 40).generate("chol-l");
 * System.out.print(best.code());
 * }</pre>
 *
 * <p>A {@code Dxter} is immutable: each option returns a new one. Sizes, grids and thread counts
 * only steer the choice, and the code that is chosen takes any. Bad input throws {@link
 * DxterException}.
 */
public final class Dxter {
  private static final long MAX_SIZE = Integer.MAX_VALUE;
  private static final long MAX_WORKERS = 1 << 20;

  private final Target target;
  private final Settings settings;

  private final Search.Progress progress;

  private Dxter(Target target, Settings settings, Search.Progress progress) {
    this.progress = progress;
    this.target = target;
    this.settings = settings;
  }

  private static SortedMap<String, Target> installed() {
    SortedMap<String, Target> targets = new TreeMap<>();
    ServiceLoader.load(Target.class).forEach(target -> targets.put(target.name(), target));
    return targets;
  }

  /** The names of the targets on the class path. */
  public static List<String> targets() {
    return List.copyOf(installed().keySet());
  }

  /** A generator for {@code elemental} or {@code blis}. */
  public static Dxter forTarget(String name) {
    Target target = installed().get(Ascii.toLowerCase(name));
    if (target == null) {
      throw new DxterException(Refusal.unknown("target", name, targets()));
    }
    return new Dxter(target, Settings.DEFAULT, Search.Progress.SILENT);
  }

  private Dxter with(Settings changed) {
    return new Dxter(target, changed, progress);
  }

  private static long within(String what, long value, long most) {
    if (value < 1 || value > most) {
      throw new DxterException(new Refusal(what + " must be from 1 to " + most + ", not " + value));
    }
    return value;
  }

  /** Sets one of the seed's sizes. */
  public Dxter size(String name, long value) {
    return with(settings.size(name, within("a size", value, MAX_SIZE)));
  }

  /** Sets all the sizes that have no value of their own. */
  public Dxter size(long value) {
    return with(settings.parameter(Settings.SIZE, within("a size", value, MAX_SIZE)));
  }

  /** Sets the process grid of a distributed target. */
  public Dxter grid(int rows, int columns) {
    return with(
        settings
            .parameter("r", within("a grid's height", rows, MAX_WORKERS))
            .parameter("c", within("a grid's width", columns, MAX_WORKERS)));
  }

  /** Sets the number of threads of a threaded target. */
  public Dxter threads(int count) {
    return with(settings.parameter("threads", within("the number of threads", count, MAX_WORKERS)));
  }

  /** Sets the element type to choose and to race for: s, d, c or z. */
  public Dxter type(char letter) {
    if ("sdcz".indexOf(Ascii.toLowerCase(letter)) < 0) {
      throw new DxterException(Refusal.unknown("type", "" + letter, List.of("s", "d", "c", "z")));
    }
    return with(settings.type(Ascii.toLowerCase(letter)));
  }

  /** Sets the algorithmic block size. */
  public Dxter block(int size) {
    return with(settings.block((int) within("the block size", size, MAX_WORKERS)));
  }

  /** Adds the rules and seeds of a {@code .dxt} file, or of all those in a folder. */
  public Dxter knowledge(Path path) {
    return with(settings.knowledge(path));
  }

  /** Switches off the rules with this name, in which {@code *} stands for any text. */
  public Dxter without(String rule) {
    return with(settings.without(rule));
  }

  /**
   * Keeps only this many refinements of each operation, which is faster and may miss the best code.
   * {@link Integer#MAX_VALUE} asks for the plain search, which rules nothing out by its bound.
   */
  public Dxter locallyBest(int count) {
    within("the number of refinements to keep", count, Integer.MAX_VALUE);
    return with(settings.limits(settings.limits().keeping(count)));
  }

  /** Sets how many steps a search may take before it is refused. */
  public Dxter budget(long steps) {
    within("the budget", steps, Long.MAX_VALUE);
    return with(settings.limits(settings.limits().within(steps)));
  }

  /**
   * Tells a listener, from any thread, how many jobs are done and how many there are. The jobs are
   * the seeds or, with only one seed, a batch of loop bodies to search.
   */
  public Dxter onProgress(BiConsumer<Integer, Integer> listener) {
    return new Dxter(target, settings, listener::accept);
  }

  private KnowledgeBase knowledgeBase() {
    return DxterException.guard(() -> new Loader(target, settings).load(List.of()));
  }

  /** The operations that can be generated by name. */
  public List<SeedInfo> seeds() {
    return knowledgeBase().seeds().stream()
        .map(
            seed ->
                new SeedInfo(
                    seed.name(),
                    seed.aliases(),
                    seed.body().stream().map(Object::toString).collect(joining("; "))))
        .toList();
  }

  /** The rules that the search can apply. */
  public List<RuleInfo> rules() {
    return rules(knowledgeBase());
  }

  private static List<RuleInfo> rules(KnowledgeBase knowledge) {
    Multiset<RuleInfo> instances = LinkedHashMultiset.create();
    for (Rule rule : knowledge.rules()) {
      instances.add(
          new RuleInfo(rule.name(), Ascii.toLowerCase(rule.genre().name()), 1, "" + rule.place()));
    }
    for (Operation each : knowledge.vocabulary().operations(Operation.Role.CONVERSION)) {
      instances.add(new RuleInfo(each.name(), "conversion", 1, "" + each.place()));
    }
    return instances.elementSet().stream()
        .map(rule -> new RuleInfo(rule.name(), rule.kind(), instances.count(rule), rule.place()))
        .toList();
  }

  /**
   * Executes both sides of every instance of some rules, and compares them.
   *
   * @param rules names, in which {@code *} stands for any text; none means all
   * @return a verdict for each instance of this target's rules that a name matches
   */
  public List<Verdict> check(String... rules) {
    List<String> names = orAll(rules);
    return new Checker(knowledgeBase(), target.simulator()).check(name -> Glob.any(names, name));
  }

  /**
   * Searches for the cheapest implementation.
   *
   * @param seed a seed's name, or the path of a {@code .dxt} file that holds one operation
   */
  public Implementation generate(String seed) {
    return new Implementation(DxterException.guard(() -> one(settings, seed)));
  }

  private Generated one(Settings chosen, String seed) {
    Generator generator = new Generator(target, chosen, List.of(seed));
    if (generator.seeds().size() > 1) {
      throw new Refusal("'" + seed + "' fits " + generator.seeds().size() + " seeds; name one");
    }
    return generator.generateAll(progress).get(0);
  }

  /**
   * Searches for several seeds at once.
   *
   * @param seeds names, in which {@code *} stands for any text, or files; none means all
   */
  public List<Implementation> generateAll(String... seeds) {
    return DxterException.guard(
            () -> new Generator(target, settings, orAll(seeds)).generateAll(progress))
        .stream()
        .map(Implementation::new)
        .toList();
  }

  /**
   * Searches for the winners of several seeds at several shapes.
   *
   * @param seeds as for {@link #generateAll}
   */
  public Library library(String... seeds) {
    return new Library(
        target, DxterException.guard(() -> Routine.all(target, settings, orAll(seeds), progress)));
  }

  private static List<String> orAll(String... names) {
    return names.length == 0 ? List.of("*") : List.of(names);
  }

  /**
   * Generates a seed for this machine, compiles it, and races it against the installed libraries.
   *
   * @param peers more shared libraries to race: BLAS and LAPACK, or ScaLAPACK if distributed
   * @throws MissingToolException if a compiler or library is not installed
   */
  public Race bench(String seed, String... peers) {
    return DxterException.guard(
        () -> race(List.of(one(target.forBench(settings), seed)), Optional.empty(), peers).get(0));
  }

  /**
   * Races several seeds, one after the other.
   *
   * @param seeds as for {@link #generateAll}
   */
  public List<Race> benchAll(List<String> seeds, String... peers) {
    return DxterException.guard(() -> race(forBench(seeds), Optional.empty(), peers));
  }

  /** Races the routines of a built {@code libdxtblas.so}, called by their standard names. */
  public List<Race> benchLibrary(Path library, List<String> seeds, String... peers) {
    Optional<String> file = Optional.of(library.toAbsolutePath().toString());
    return DxterException.guard(() -> race(forBench(seeds), file, peers));
  }

  private List<Generated> forBench(List<String> seeds) {
    return new Generator(target, target.forBench(settings), seeds).generateAll(Search.Progress.SILENT);
  }

  private List<Race> race(List<Generated> generated, Optional<String> library, String... peers) {
    try (Workshop workshop = new Workshop(System.getenv())) {
      List<String> libraries = Stream.of(peers).map(Harness::peer).toList();
      Function<Generated, String> driver = target.bench(generated, library, libraries, workshop);
      return generated.stream().map(each -> Harness.race(each, driver.apply(each))).toList();
    }
  }
}
