package org.dxter.internal.c.parallel;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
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
import org.dxter.internal.c.sets.Condition;
import org.dxter.internal.c.sets.Polyhedron;
import org.dxter.internal.c.source.Edits;
import org.dxter.internal.c.source.Unit;
import org.dxter.internal.c.tree.Declined;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Span;
import org.dxter.internal.c.tree.Stmt;
import org.dxter.internal.dla.print.Listing;

/**
 * The code that runs one loop on threads: a directive or, where that cannot do, a second version.
 */
final class OpenMp {
  /** Small enough to even out a triangle, and large enough to keep threads off one cache line. */
  private static final String CYCLIC = "schedule(static, 8)";

  private static final String DEALT = "parallel for";
  private static final int WIDTH = 90;

  private final Site site;
  private final Unit unit;
  private final Placement placement;
  private final Stmt.Loop loop;
  private final List<String> tests = new ArrayList<>();
  private final List<String> clauses = new ArrayList<>();
  private final Map<Span, String> inlined = new HashMap<>();
  private final Set<Span> atomic = new HashSet<>();
  private Optional<Version> version = Optional.empty();

  /** Runs instead of the loop if the tests hold. */
  private record Version(String description, String code) {}

  private OpenMp(Site site, Independence terms, Optional<String> enoughWork) {
    this.site = site;
    this.unit = site.function().routine().unit();
    this.placement = new Placement(unit);
    this.loop = site.loop();
    enoughWork.ifPresent(tests::add);
    tests.addAll(terms.tests());
  }

  /**
   * For independent iterations. A test in a clause still costs a call, which a short loop that is
   * started often cannot bear.
   */
  static OpenMp of(
      Site site, Independence terms, Optional<String> enoughWork, boolean startedOften) {
    OpenMp code = new OpenMp(site, terms, enoughWork);
    code.deal(terms, startedOften);
    return code;
  }

  static OpenMp of(Site site, Wavefront nest, Optional<String> enoughWork) {
    OpenMp code = new OpenMp(site, nest.terms(), enoughWork);
    code.gather(nest.terms(), nest.privateIndex());
    code.addVersion(
        "as a wavefront in a second version",
        nest.code(
            directive("parallel", code.clauses), code.text(nest.inner().body(), nest.inner())));
    return code;
  }

  private void deal(Independence terms, boolean startedOften) {
    boolean mayBeEmpty =
        site.index().filter(site::isLiveAfter).isPresent()
            && !site.sets.of(Condition.less(site.trips(), Poly.ONE)).isEmpty();
    if (mayBeEmpty || site.index().isEmpty()) {
      if (!site.trips().atoms().allMatch(site::canSay)) {
        throw new Declined("the number of its iterations cannot be computed before it");
      }
      tests.addAll(0, running());
    }
    gather(terms, List.of());
    if (site.iteration().count().atoms().anyMatch(site.iteration().counter()::equals)) {
      clauses.add(CYCLIC);
    }
    if (mayBeEmpty
        || site.index().isEmpty()
        || !inlined.isEmpty()
        || (!tests.isEmpty() && (terms.testsCopies() || startedOften))) {
      addVersion(
          "in a second version",
          site.index().isPresent()
              ? directive(DEALT, clauses) + "\n" + text(loop, loop)
              : counted());
    }
  }

  private void addVersion(String description, String code) {
    placement.requireWhole(loop);
    version = Optional.of(new Version(description, code));
  }

  /** The tests that there is an iteration. */
  private List<String> running() {
    Condition runs = Condition.less(Poly.ZERO, site.trips());
    List<Polyhedron> pieces = site.sets.of(runs).pieces();
    return pieces.size() == 1
            && site.sets.of(pieces.get(0).condition()).isWithin(site.sets.of(runs))
        ? site.code().of(pieces.get(0))
        : List.of(site.code().of(runs));
  }

  private void gather(Independence terms, List<String> alsoPrivate) {
    SetMultimap<String, String> items = LinkedHashMultimap.create();
    items.putAll("private(", alsoPrivate);
    site.index()
        .filter(site::isLiveAfter)
        .ifPresent(index -> items.put("lastprivate(", index.name()));
    terms
        .sharing()
        .forEach(
            (footprint, sharing) -> {
              if (sharing instanceof Sharing.Private e) {
                items.putAll(
                    "private(", e.first() || e.last() ? List.of() : List.of(e.variable().name()));
                items.putAll("firstprivate(", e.first() ? List.of(e.variable().name()) : List.of());
                items.putAll("lastprivate(", e.last() ? List.of(e.variable().name()) : List.of());
                inlined.putAll(Inlining.bodies(site, footprint));
              } else if (sharing instanceof Sharing.Reduction e) {
                items.put("reduction(" + e.operator() + " : ", e.item());
              } else if (sharing instanceof Sharing.Linear e) {
                clauses.add("linear(" + e.variable().name() + " : " + e.step() + ")");
              } else if (sharing instanceof Sharing.Atomic e) {
                atomic.addAll(e.statements());
              }
            });
    items.asMap().forEach((start, names) -> clauses.add(start + String.join(", ", names) + ")"));
  }

  /** The loop with a counter of its own. Its variables step as before, and are linear. */
  private String counted() {
    CodePrinter printer = new CodePrinter();
    Listing start = new Listing(0);
    start.line("const long dxt_iterations = " + site.code().of(site.trips()) + ";");
    printer.contents(loop.start(), start);
    String plain = text(loop.body(), loop);
    // A continue must not skip the step.
    String body =
        site.function().of(loop.body()).jumps().isEmpty() || loop.step().isEmpty()
            ? plain
            : "do " + plain + " while (0);";
    return start
        + directive(DEALT, clauses)
        + "\nfor (long dxt_i = 0; dxt_i < dxt_iterations; dxt_i++) "
        + loop.step().map(step -> "{\n  " + body + "\n  " + printer.of(step) + ";\n}").orElse(body);
  }

  /** A part of the loop, with its inner changes, as if the statement around it started a line. */
  private String text(Stmt part, Stmt around) {
    Span span = part.span();
    StringBuilder text = new StringBuilder(unit.text().substring(span.start(), span.end()));
    for (Span each :
        ImmutableList.sortedCopyOf(
            Comparator.comparing(Span::start).reversed(), Sets.union(inlined.keySet(), atomic))) {
      int start = each.start() - span.start();
      if (atomic.contains(each)) {
        text.insert(start, placement.before(each.start(), "#pragma omp atomic"));
      } else {
        text.replace(
            start,
            each.end() - span.start(),
            requireNonNull(inlined.get(each))
                .replace("\n", "\n" + placement.indentation(each.start())));
      }
    }
    return text.toString()
        .replace("\r\n", "\n")
        .replaceAll("(?<!\\\\)\n" + placement.indentation(around.span().start()), "\n");
  }

  private static String directive(String name, List<String> parts) {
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

  private List<String> condition() {
    return IntStream.range(0, tests.size())
        .mapToObj(i -> (i == 0 ? "if (" : "") + tests.get(i) + (i + 1 < tests.size() ? " &&" : ")"))
        .toList();
  }

  void insert(Edits edits) {
    int start = loop.span().start();
    if (version.isPresent()) {
      String test = wrapped("{", tests.isEmpty() ? List.of("if (1)") : condition(), "\n      ");
      edits.insert(
          start,
          placement.before(
              start,
              test
                  + " {\n"
                  + version.get().code().replaceAll("(?m)(?<!\\\\\n)^(?=.)", "  ")
                  + "\n} else"));
      edits.prepend(loop.span().end(), " }");
    } else {
      edits.insert(
          start,
          placement.before(
              start,
              directive(DEALT, ImmutableList.copyOf(Iterables.concat(clauses, condition())))));
      atomic.forEach(
          each -> edits.insert(each.start(), placement.before(each.start(), "#pragma omp atomic")));
    }
  }

  /** What the report says. */
  String describe() {
    return Streams.concat(
            clauses.stream(),
            atomic.stream().map(each -> "atomic at line " + each.line()).sorted(),
            condition().stream(),
            version.map(Version::description).stream())
        .collect(joining(" "));
  }
}
