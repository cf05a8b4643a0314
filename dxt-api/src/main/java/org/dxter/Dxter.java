package org.dxter;

import com.google.common.base.Ascii;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.dxter.internal.codegen.folder.FolderTarget;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.codegen.generate.Target;
import org.dxter.internal.codegen.kernel.InstructionSet;
import org.dxter.internal.codegen.store.Profile;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Source;

/**
 * Generates dense linear algebra code for one target.
 *
 * <pre>{@code
 * Implementation best =
 *     Dxter.forTarget("elemental").size("n", 80_000).grid(40, 40).generate("chol-l");
 * System.out.print(best.code());
 * }</pre>
 *
 * <p>A {@code Dxter} is immutable: each option returns a new one, and threads may share it. Sizes,
 * grids and thread counts only steer the choice, and the code that is chosen takes any. Bad input
 * throws {@link DxterException}.
 */
public final class Dxter {
  private static final long MAX_SIZE = Integer.MAX_VALUE;

  private static final long MAX_CANDIDATES = 100;

  private final Session session;

  private Dxter(Session session) {
    this.session = session;
  }

  private static SortedMap<String, Target> installed() {
    SortedMap<String, Target> targets = new TreeMap<>();
    FolderTarget.builtIn().forEach(target -> targets.put(target.name(), target));
    ServiceLoader.load(Target.class).forEach(target -> targets.put(target.name(), target));
    return targets;
  }

  /** The names of the targets on the class path. */
  public static List<String> targets() {
    return List.copyOf(installed().keySet());
  }

  /**
   * A generator for {@code elemental}, {@code blis}, {@code c}, {@code cblas} or {@code cublas}.
   */
  public static Dxter forTarget(String name) {
    Target target = installed().get(Ascii.toLowerCase(name));
    if (target == null) {
      throw new DxterException(Diagnostic.unknown("target", name, targets()));
    }
    return of(target);
  }

  /** A generator for a target of your own, which is a folder of {@code .dxt} files. */
  public static Dxter forTarget(Path folder) {
    return of(DxterException.guard(() -> FolderTarget.at(folder)));
  }

  private static Dxter of(Target target) {
    return new Dxter(
        new Session(target, Settings.DEFAULT, Optional.empty(), Search.Progress.SILENT));
  }

  private Dxter with(Settings changed) {
    return new Dxter(session.with(changed));
  }

  Session session() {
    return session;
  }

  private Settings settings() {
    return session.settings();
  }

  static long within(String what, long value, long most) {
    if (value < 1 || value > most) {
      throw new DxterException(
          new Diagnostic(what + " must be from 1 to " + most + ", not " + value));
    }
    return value;
  }

  /** Sets one of the seed's sizes. */
  public Dxter size(String name, long value) {
    return with(settings().size(name, within("a size", value, MAX_SIZE)));
  }

  /** Sets all the sizes that have no value of their own. */
  public Dxter size(long value) {
    return with(settings().parameter(Settings.SIZE, within("a size", value, MAX_SIZE)));
  }

  /** Sets the process grid of a distributed target. */
  public Dxter grid(int rows, int columns) {
    return with(
        settings()
            .parameter("r", within("a grid's height", rows, Profile.MAX_COUNT))
            .parameter("c", within("a grid's width", columns, Profile.MAX_COUNT)));
  }

  /** Sets the number of threads of a threaded target. */
  public Dxter threads(int count) {
    return with(
        settings().parameter("threads", within("the number of threads", count, Profile.MAX_COUNT)));
  }

  /** Sets the element type to choose and to race for: s, d, c or z. */
  public Dxter type(char letter) {
    if ("sdcz".indexOf(Ascii.toLowerCase(letter)) < 0) {
      throw new DxterException(
          Diagnostic.unknown("type", "" + letter, List.of("s", "d", "c", "z")));
    }
    return with(settings().type(Ascii.toLowerCase(letter)));
  }

  /**
   * Sets the instruction set of the target {@code c}: {@code portable}, which is the default,
   * {@code avx2}, {@code avx512} or {@code neon}. One of your own is {@link #knowledge(Path)}.
   */
  public Dxter isa(String name) {
    if (!DxterException.guard(() -> InstructionSet.isIn(session.knowledge().vocabulary()))) {
      throw new DxterException(
          new Diagnostic("target " + session.target().name() + " does not take --isa"));
    }
    return with(DxterException.guard(() -> settings().instructionSet(Ascii.toLowerCase(name))));
  }

  /** Asks for a second function, which runs a seed on many problems. */
  public Dxter batch() {
    return with(settings().parameter("batch", 1));
  }

  /** Sets the algorithmic block size. */
  public Dxter block(int size) {
    return with(settings().block((int) within("the block size", size, Profile.MAX_COUNT)));
  }

  /** Adds the rules and seeds of a {@code .dxt} file, or of all those in a folder. */
  public Dxter knowledge(Path path) {
    return with(DxterException.guard(() -> settings().knowledge(path)));
  }

  /**
   * Adds rules and seeds from a text.
   *
   * @param name what messages call the text, in place of a file's name
   */
  public Dxter knowledge(String name, String text) {
    return with(settings().knowledge(new Source(name, text)));
  }

  /**
   * Searches with the prices in a profile from {@link #tune}, and uses the choices that it keeps.
   */
  public Dxter machine(Path profile) {
    return with(
        DxterException.guard(
            () -> settings().profile(Profile.read(profile, session.target().name()))));
  }

  /**
   * Keeps the searches of {@link #generate} and {@link #generateAll} in a file. One is run again
   * only if a rule that it can reach has changed. A file that cannot be trusted is rebuilt.
   *
   * @param complaints hears why, if so
   */
  public Dxter space(Path file, Consumer<String> complaints) {
    return new Dxter(
        new Session(
            session.target(),
            settings(),
            Optional.of(new Session.SpaceFile(file, complaints)),
            session.progress()));
  }

  /**
   * Ends any search with a {@link CancellationException} once a test, asked from any thread, holds.
   */
  public Dxter cancelWhen(BooleanSupplier cancelled) {
    return with(settings().limits(settings().limits().until(cancelled)));
  }

  /** Switches off the rules with this name, in which {@code *} stands for any text. */
  public Dxter without(String rule) {
    return with(settings().without(rule));
  }

  /**
   * Lets an unstable identity, such as {@code woodbury}, rewrite formulas where that saves flops,
   * or lets the search try a derived rule that is marked. The result may be less accurate.
   */
  public Dxter allow(String identity) {
    return with(settings().allow(identity));
  }

  /**
   * Keeps only this many refinements of each operation, which is faster and may miss the best code.
   * {@link Integer#MAX_VALUE} asks for the plain search, which rules nothing out by its bound.
   */
  public Dxter locallyBest(int count) {
    within("the number of refinements to keep", count, Integer.MAX_VALUE);
    return with(settings().limits(settings().limits().keeping(count)));
  }

  /** Sets how many steps a search may take before it is refused. */
  public Dxter budget(long steps) {
    within("the budget", steps, Long.MAX_VALUE);
    return with(settings().limits(settings().limits().within(steps)));
  }

  /**
   * Tells a listener, from any thread, how many jobs are done and how many there are. The jobs are
   * the seeds or, with only one seed, a batch of loop bodies to search.
   */
  public Dxter onProgress(BiConsumer<Integer, Integer> listener) {
    return new Dxter(new Session(session.target(), settings(), session.space(), listener::accept));
  }

  /** The operations that can be generated by name. */
  public List<SeedInfo> seeds() {
    return DxterException.guard(session::seeds);
  }

  /** The rules that the search can apply. */
  public List<RuleInfo> rules() {
    return DxterException.guard(session::rules);
  }

  /**
   * Derives the blocked algorithms, the recursion and the base case of an interface from its
   * equation. They are the same for every target.
   *
   * @throws DxterException with the quadrant and the property, if the equation cannot be solved
   */
  public Algorithms derive(String operation) {
    return DxterException.guard(() -> session.derive(operation));
  }

  /**
   * Executes both sides of every instance of some rules, and compares them. A failure comes with
   * the smallest case found.
   *
   * @param rules names, in which {@code *} stands for any text; none means all
   * @return a verdict for each instance of this target's rules that a name matches
   */
  public List<Verdict> check(String... rules) {
    return DxterException.guard(() -> session.check(orAll(rules)));
  }

  /**
   * Warns of rules that fire in the search for no seed, or cost less than their flop count.
   *
   * @param rules as for {@link #check}, but none means those added by {@link #knowledge}
   */
  public List<String> warnings(String... rules) {
    return DxterException.guard(() -> session.warnings(List.of(rules)));
  }

  /**
   * The added primitives that some rules call. {@link #check} executes their meanings, and only
   * {@link Implementation#verifyNative} their code.
   *
   * @param rules as for {@link #check}
   */
  public List<String> addedPrimitives(String... rules) {
    return DxterException.guard(() -> session.addedPrimitives(orAll(rules)));
  }

  /**
   * Searches for the cheapest implementation.
   *
   * @param seed a seed's name, or the path of a {@code .dxt} file that holds one operation
   */
  public Implementation generate(String seed) {
    return new Implementation(DxterException.guard(() -> session.generate(seed)));
  }

  /** Searches for the cheapest implementation of a seed that was built or parsed. */
  public Implementation generate(Seed seed) {
    return knowledge(seed.name(), seed.text()).generate(seed.name());
  }

  /**
   * Searches for several seeds at once.
   *
   * @param seeds names, in which {@code *} stands for any text, or files; none means all
   */
  public List<Implementation> generateAll(String... seeds) {
    return DxterException.guard(() -> session.generateAll(orAll(seeds))).stream()
        .map(Implementation::new)
        .toList();
  }

  /** Searches for one seed, and keeps the search open for its ranking and for questions. */
  public Explanation explain(String seed) {
    return new Explanation(DxterException.guard(() -> session.explain(seed)));
  }

  /**
   * Searches for the winners of several seeds at several shapes.
   *
   * @param seeds as for {@link #generateAll}, but none leaves out the sample programs
   */
  public Library library(String... seeds) {
    return DxterException.guard(() -> new Library(session, Optional.empty(), seeds));
  }

  /**
   * Writes a library into a folder. If an earlier one is there, it repeats only the searches that a
   * changed rule can affect, and rewrites only the files that change.
   *
   * @param seeds as for {@link #library}
   */
  public Regeneration regenerate(Path folder, String... seeds) {
    return DxterException.guard(() -> new Library(session, Optional.of(folder), seeds))
        .write(folder);
  }

  private static List<String> orAll(String... names) {
    return names.length == 0 ? List.of("*") : List.of(names);
  }

  /**
   * Measures this machine, fits the cost model to it, and writes a profile for {@link #machine}.
   *
   * @throws MissingToolException if a compiler or library is not installed
   */
  public Tuned tune(Path profile) {
    return DxterException.guard(() -> new Bench(session).tune(profile));
  }

  /**
   * Generates a seed for this machine, compiles it, and races it against the installed libraries.
   * For the target {@code c}, that is Eigen.
   *
   * @param peers more shared libraries to race: BLAS and LAPACK, or ScaLAPACK if distributed
   * @throws MissingToolException if a compiler or library is not installed
   */
  public Race bench(String seed, String... peers) {
    return DxterException.guard(() -> new Bench(session, peers).one(seed));
  }

  /**
   * Races several seeds, one after the other.
   *
   * @param seeds as for {@link #generateAll}
   */
  public List<Race> benchAll(List<String> seeds, String... peers) {
    return DxterException.guard(() -> new Bench(session, peers).all(seeds, Optional.empty()));
  }

  /** Races the routines of a built {@code libdxtblas.so}, called by their standard names. */
  public List<Race> benchLibrary(Path library, List<String> seeds, String... peers) {
    return DxterException.guard(() -> new Bench(session, peers).all(seeds, Optional.of(library)));
  }

  /** Races the best candidates for each seed against each other, and against the peers. */
  public Contest benchTop(int count, List<String> seeds, String... peers) {
    within("the number of candidates", count, MAX_CANDIDATES);
    return DxterException.guard(() -> new Bench(session, peers).top(count, seeds));
  }
}
