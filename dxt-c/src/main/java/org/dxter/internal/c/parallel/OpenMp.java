package org.dxter.internal.c.parallel;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dxter.internal.c.flow.Footprint;
import org.dxter.internal.c.sets.Condition;
import org.dxter.internal.c.sets.Polyhedron;
import org.dxter.internal.c.source.Edits;
import org.dxter.internal.c.source.Unit;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Declined;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Span;
import org.dxter.internal.c.tree.Stmt;
import org.dxter.internal.codegen.print.Listing;

/**
 * The code that runs one loop on threads: around it or, where that cannot do, as a second version.
 */
final class OpenMp {
  /** Small enough to even out a triangle, and large enough to keep threads off one cache line. */
  private static final int CHUNK = 8;

  private static final int WIDTH = 90;

  private final CandidateLoop candidate;
  private final Unit unit;
  private final Placement placement;
  private final Stmt.Loop loop;
  private final List<String> tests = new ArrayList<>();
  private final Optional<String> stackTest;

  /**
   * The clauses that are printed, and those that the report gives, which stand for handovers too.
   */
  private final Clauses clauses = new Clauses();

  private final Clauses reported = new Clauses();
  private final CopyOut copyOut = new CopyOut();
  private final ParallelRegion region = new ParallelRegion(copyOut);

  /** What each iteration starts with. */
  private final List<String> starts = new ArrayList<>();

  private final Map<Span, String> inlined = new HashMap<>();
  private final Set<Span> atomic = new HashSet<>();
  private boolean cyclic;
  private Optional<Version> version = Optional.empty();

  /** Runs instead of the loop if the tests hold. */
  private record Version(String description, String code) {}

  /** Text in place of a part of the loop, or at one point of it. */
  private record Change(int start, int end, String text) {}

  private OpenMp(
      CandidateLoop candidate,
      Independence terms,
      Optional<String> enoughWork,
      Optional<String> stackTest) {
    this.candidate = candidate;
    this.unit = candidate.function().routine().unit();
    this.placement = new Placement(unit);
    this.loop = candidate.loop();
    this.stackTest = stackTest;
    enoughWork.ifPresent(tests::add);
    tests.addAll(terms.tests());
  }

  /**
   * For independent iterations. A test in a clause still costs a call, which a short loop that is
   * started often cannot bear.
   */
  static OpenMp of(
      CandidateLoop candidate,
      Independence terms,
      Optional<String> enoughWork,
      Optional<String> stackTest,
      boolean startedOften) {
    OpenMp code = new OpenMp(candidate, terms, enoughWork, stackTest);
    code.deal(terms, startedOften);
    return code;
  }

  static OpenMp of(
      CandidateLoop candidate,
      Wavefront nest,
      Optional<String> enoughWork,
      Optional<String> stackTest) {
    OpenMp code = new OpenMp(candidate, nest.terms(), enoughWork, stackTest);
    nest.privateIndex().forEach(each -> code.add("private(", each));
    nest.terms().sharing().forEach((footprint, sharing) -> code.share(footprint, sharing, true));
    code.addVersion(
        "as a wavefront in a second version",
        nest.declarations()
            + code.region.opening(code.clauses.list())
            + "\n"
            + nest.code(code.text(nest.inner().body(), nest.inner())));
    return code;
  }

  private void deal(Independence terms, boolean startedOften) {
    // Without an iteration, OpenMP may still write to these.
    boolean written =
        candidate.index().filter(candidate::isLiveAfter).isPresent()
            || terms.sharing().values().stream()
                .anyMatch(
                    each -> each instanceof Sharing.Linear e && !candidate.owns(e.variable()));
    boolean mayBeEmpty =
        written && !candidate.sets.of(Condition.less(candidate.trips(), Poly.ONE)).isEmpty();
    if (mayBeEmpty || candidate.index().isEmpty()) {
      if (!candidate.trips().atoms().allMatch(candidate::canSay)) {
        throw new Declined("the number of its iterations cannot be computed before it");
      }
      tests.addAll(0, running());
    }
    candidate
        .index()
        .filter(candidate::isLiveAfter)
        .ifPresent(index -> add("lastprivate(", index.name()));
    terms.sharing().forEach((footprint, sharing) -> share(footprint, sharing, false));
    schedule(terms);
    if (mayBeEmpty
        || candidate.index().isEmpty()
        || !inlined.isEmpty()
        || stackTest.isPresent()
        || copyOut.room().isPresent()
        || (!tests.isEmpty() && (terms.testsCopies() || startedOften))) {
      addVersion(
          "in a second version",
          candidate.index().isPresent() ? dealing(List.of()) + "\n" + text(loop, loop) : counted());
    }
  }

  private void schedule(Independence terms) {
    // An extremum is only the original's if the threads' iterations follow one another.
    cyclic =
        candidate.iteration().count().atoms().anyMatch(candidate.iteration().counter()::equals)
            && terms.sharing().entrySet().stream()
                .noneMatch(
                    each ->
                        each.getValue() instanceof Sharing.Reduction e
                            && e.accumulation().isExtremum()
                            && e.accumulation().isOrdered(each.getKey().location().type()));
    if (cyclic && candidate.maySetErrno()) {
      starts.add("dxt_next_round(&dxt_own, dxt_own.dxt_iterations++ / " + CHUNK + ");");
    }
    if (copyOut.room().isPresent()) {
      starts.add("dxt_last = &dxt_own;");
      clauses.add("lastprivate(", "dxt_last");
    }
  }

  private String schedule() {
    return cyclic ? "schedule(static, " + CHUNK + ")" : "schedule(static)";
  }

  /** All that comes before the header of a loop whose iterations are dealt out. */
  private String dealing(List<String> condition) {
    List<String> all = new ArrayList<>(clauses.list());
    all.add(schedule());
    all.addAll(copyOut.room().isPresent() ? List.of() : List.of("nowait"));
    return region.opening(condition) + "\n" + directive("for", all);
  }

  private void addVersion(String description, String code) {
    placement.requireWhole(loop);
    version = Optional.of(new Version(description, code + "\n" + region.closing()));
  }

  /** The tests that there is an iteration. */
  private List<String> running() {
    Condition runs = Condition.less(Poly.ZERO, candidate.trips());
    List<Polyhedron> pieces = candidate.sets.of(runs).pieces();
    return pieces.size() == 1
            && candidate.sets.of(pieces.get(0).condition()).isWithin(candidate.sets.of(runs))
        ? candidate.code().of(pieces.get(0))
        : List.of(candidate.code().of(runs));
  }

  private void add(String clause, String item) {
    clauses.add(clause, item);
    reported.add(clause, item);
  }

  /** A clause of the whole region, as a wavefront's is, would sum outside the caller's modes. */
  private void share(Footprint footprint, Sharing sharing, boolean ofRegion) {
    if (sharing instanceof Sharing.Private e) {
      boolean kept =
          e.last() && e.variable().type() instanceof CType.Array && !candidate.owns(e.variable());
      for (String clause : e.clauses()) {
        reported.add(clause + "(", e.variable().name());
        if (!kept) {
          clauses.add(clause + "(", e.variable().name());
        }
      }
      if (kept) {
        copyOut.keep(e.variable());
      }
      inlined.putAll(Inlining.bodies(candidate, footprint));
    } else if (sharing instanceof Sharing.Reduction e) {
      String clause = "reduction(" + e.accumulation() + " : ";
      boolean real = footprint.location().type() instanceof CType.Real;
      reported.add(clause, e.item());
      footprint
          .location()
          .variable()
          .filter(
              each ->
                  !candidate.owns(each)
                      || (real
                          && (ofRegion
                              || e.accumulation().isExtremum()
                              || each.type() instanceof CType.Array)))
          .ifPresentOrElse(
              each ->
                  copyOut.merge(
                      each, e.accumulation(), candidate.statements(footprint).orElse(List.of())),
              () -> clauses.add(clause, e.item()));
    } else if (sharing instanceof Sharing.Linear e) {
      add("linear(" + e.variable().name() + " : ", e.step());
    } else if (sharing instanceof Sharing.Atomic e) {
      atomic.addAll(e.statements());
    }
  }

  /** The loop with a counter of its own. Its variables step as before, and are linear. */
  private String counted() {
    CodePrinter printer = new CodePrinter();
    Listing start = new Listing(0);
    start.line("const long dxt_iterations = " + candidate.code().of(candidate.trips()) + ";");
    start.line("long dxt_i;");
    printer.contents(loop.start(), start);
    String plain = text(loop.body(), loop);
    List<String> body = new ArrayList<>(starts);
    // A continue must not skip the step.
    body.add(
        candidate.function().of(loop.body()).jumps().isEmpty() || loop.step().isEmpty()
            ? plain
            : "do " + plain + " while (0);");
    loop.step().ifPresent(step -> body.add(printer.of(step) + ";"));
    return start
        + dealing(List.of())
        + "\nfor (dxt_i = 0; dxt_i < dxt_iterations; dxt_i++) "
        + (body.size() == 1 ? plain : "{\n  " + String.join("\n  ", body) + "\n}");
  }

  /** Those within a part of the loop, in the order of the text. */
  private List<Change> changes(Stmt part) {
    List<Change> changes = new ArrayList<>();
    if (part.span().equals(loop.span()) && !starts.isEmpty()) {
      int start = unit.directives().start(loop.body());
      changes.add(
          new Change(
              start, start, "{ " + String.join(" ", starts) + "\n" + placement.indentation(start)));
    }
    copyOut.notes.forEach(
        (each, note) -> changes.add(new Change(each.end(), each.end(), " " + note + " }")));
    copyOut
        .notes
        .keySet()
        .forEach(each -> changes.add(new Change(each.start(), each.start(), "{ ")));
    atomic.forEach(
        each ->
            changes.add(
                new Change(
                    each.start(),
                    each.start(),
                    placement.before(each.start(), "#pragma omp atomic"))));
    inlined.forEach(
        (each, body) ->
            changes.add(
                new Change(
                    each.start(),
                    each.end(),
                    body.replace("\n", "\n" + placement.indentation(each.start())))));
    if (part.span().equals(loop.span()) && !starts.isEmpty()) {
      changes.add(new Change(loop.span().end(), loop.span().end(), " }"));
    }
    changes.sort(Comparator.comparing(Change::start));
    return changes;
  }

  /** A part of the loop, with its inner changes, as if the statement around it started a line. */
  private String text(Stmt part, Stmt around) {
    StringBuilder text = new StringBuilder();
    int done = part.span().start();
    for (Change each : changes(part)) {
      text.append(unit.text(), done, each.start()).append(each.text());
      done = each.end();
    }
    return text.append(unit.text(), done, part.span().end())
        .toString()
        .replace("\r\n", "\n")
        .replaceAll("(?<!\\\\)\n" + placement.indentation(around.span().start()), "\n");
  }

  static String directive(String name, List<String> parts) {
    return wrapped("#pragma omp " + name, parts, " \\\n    ");
  }

  private static String wrapped(String start, List<String> parts, String breaking) {
    StringBuilder text = new StringBuilder(start);
    for (String each : parts) {
      int column = text.length() - text.lastIndexOf("\n");
      text.append(column + each.length() > WIDTH && column > start.length() + 1 ? breaking : " ")
          .append(each);
    }
    return text.toString();
  }

  private static List<String> condition(List<String> tests) {
    return IntStream.range(0, tests.size())
        .mapToObj(i -> (i == 0 ? "if (" : "") + tests.get(i) + (i + 1 < tests.size() ? " &&" : ")"))
        .toList();
  }

  void insert(Edits edits) {
    int start = loop.span().start();
    List<String> all = new ArrayList<>(tests);
    all.add(ParallelRegion.POSSIBLE);
    stackTest.ifPresent(all::add);
    copyOut
        .room()
        .ifPresent(bytes -> all.add("(dxt_room = (char *)__builtin_malloc(" + bytes + "))"));
    if (version.isPresent()) {
      edits.insert(
          start,
          placement.before(
              start,
              copyOut.room().map(each -> "{ char *dxt_room;\n").orElse("")
                  + wrapped(copyOut.room().isPresent() ? " " : "{", condition(all), "\n      ")
                  + " {\n"
                  + version.get().code().replaceAll("(?m)(?<!\\\\\n)^(?=.)", "  ")
                  + "\n} else"));
      edits.prepend(loop.span().end(), " }");
    } else {
      edits.insert(start, placement.before(start, dealing(condition(all))));
      // What closes here comes before what a loop that starts here opens.
      edits.prepend(
          loop.span().end(),
          ("\n" + region.closing()).replace("\n", "\n" + placement.indentation(start)));
      for (Change each : Lists.reverse(changes(loop))) {
        edits.prepend(each.start(), each.text());
      }
    }
  }

  /** What the report says. */
  String describe() {
    return Streams.concat(
            reported.list().stream(),
            Stream.of(schedule()).filter(each -> cyclic),
            atomic.stream().map(each -> "atomic at line " + each.line()).sorted(),
            condition(Stream.concat(tests.stream(), stackTest.stream()).toList()).stream(),
            version.map(Version::description).stream())
        .collect(joining(" "));
  }

  /** Lists of items, each by the text that opens its clause. */
  private static final class Clauses {
    private final SetMultimap<String, String> items = LinkedHashMultimap.create();

    void add(String start, String item) {
      items.put(start, item);
    }

    List<String> list() {
      return items.asMap().entrySet().stream()
          .map(each -> each.getKey() + String.join(", ", each.getValue()) + ")")
          .toList();
    }
  }
}
