package org.dxter.internal.c.parallel;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.dxter.internal.c.program.CProgram;
import org.dxter.internal.c.program.CRoutine;
import org.dxter.internal.c.source.Edits;
import org.dxter.internal.c.source.Unit;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.Contents;
import org.dxter.internal.c.tree.Span;
import org.dxter.internal.c.tree.Stmt;
import org.dxter.internal.c.tree.Variable;

/**
 * Copies of the functions of a file that name a global array, in which the name means the thread's
 * copy. They serve where {@link Inlining} cannot, and stand after their originals.
 *
 * @param functions those that name one of the arrays, and those that lead to them from the loop
 */
record Clones(CandidateLoop candidate, Set<Variable> arrays, Set<CRoutine> functions) {
  /** Empty if a copy of the text would not do. */
  static Optional<Clones> of(CandidateLoop candidate, Set<Variable> arrays) {
    CProgram program = candidate.analysis.program();
    CRoutine caller = candidate.function().routine();
    Predicate<CRoutine> names =
        each -> arrays.stream().anyMatch(Contents.of(each.procedure().body()).uses()::contains);
    Set<CRoutine> functions =
        program.reached(caller, candidate.loop()).stream()
            .filter(
                each ->
                    names.test(each)
                        || program.reached(each, each.procedure().body()).stream().anyMatch(names))
            .collect(toImmutableSet());
    return Optional.of(new Clones(candidate, arrays, functions)).filter(Clones::isPossible);
  }

  private CRoutine caller() {
    return candidate.function().routine();
  }

  private boolean isPossible() {
    Set<String> words =
        Stream.concat(arrays.stream().map(Variable::name), functions.stream().map(CRoutine::name))
            .collect(toImmutableSet());
    return functions.stream().allMatch(this::canCopy)
        && Stream.concat(functions.stream(), Stream.of(caller()))
            .allMatch(each -> hasOneMeaning(each, words) && isAfterItsCallees(each));
  }

  private boolean canCopy(CRoutine function) {
    Unit unit = caller().unit();
    Span span = function.procedure().span();
    Stmt body = function.procedure().body();
    return candidate.analysis.program().routines(unit).contains(function)
        && unit.fileAt(span.start()).equals(unit.fileAt(candidate.loop().span().start()))
        && unit.endsPlainly(body)
        && unit.text()
            .substring(span.start(), body.span().start())
            .matches(
                "(?s)(?!.*\\b(extern|__attribute__|asm|__asm__)\\b).*\\b"
                    + function.name()
                    + "\\s*\\(.*")
        && unit.directives().within(span.start(), span.end()).isEmpty()
        && body.declared().stream().noneMatch(each -> each.kind() == Variable.Kind.STATIC);
  }

  /** Whether macros with these names would change nothing else in a function. */
  private boolean hasOneMeaning(CRoutine function, Set<String> words) {
    Stmt body = function.procedure().body();
    return Streams.concat(function.procedure().parameters().stream(), body.declared().stream())
            .noneMatch(each -> words.contains(each.name()))
        && body.allExpressions()
            .noneMatch(each -> each instanceof CExpr.Member e && words.contains(e.field()))
        && body.parts().flatMap(each -> each.label().stream()).noneMatch(words::contains);
  }

  private boolean isAfterItsCallees(CRoutine function) {
    return candidate
        .analysis
        .program()
        .callees(
            function, function.equals(caller()) ? candidate.loop() : function.procedure().body())
        .stream()
        .filter(functions::contains)
        .allMatch(each -> each.procedure().span().end() <= function.procedure().span().start());
  }

  private String name(CRoutine function) {
    return arrays.stream()
        .map(Variable::name)
        .sorted()
        .collect(joining("_", "dxt_" + function.name() + "_on_", ""));
  }

  /** Some text in which the calls go to the copies. */
  String redirected(String text) {
    return functions.stream()
            .map(each -> "#define %s %s\n".formatted(each.name(), name(each)))
            .collect(joining())
        + text
        + functions.stream().map(each -> "\n#undef " + each.name()).collect(joining());
  }

  /** What each iteration starts with. */
  List<String> starts() {
    return arrays.stream().map(each -> "dxt_own_%s = &%1$s;".formatted(each.name())).toList();
  }

  void insert(Edits edits) {
    for (CRoutine function : functions) {
      Span span = function.procedure().span();
      String text =
          caller().unit().text().substring(span.start(), span.end()).replace("\r\n", "\n");
      List<String> named =
          arrays.stream()
              .filter(Contents.of(function.procedure().body()).uses()::contains)
              .map(Variable::name)
              .toList();
      String heading =
          "\n\n/* %s, for the copies of dxter's threads. */\n".formatted(name(function));
      if (!edits.inserted().contains(heading.strip())) {
        edits.insert(
            span.end(),
            heading
                + named.stream().map(Clones::pointer).collect(joining())
                + redirected((function.procedure().internal() ? "" : "static ") + text)
                + named.stream().map(each -> "\n#undef " + each).collect(joining())
                + "\n");
      }
    }
  }

  private static String pointer(String array) {
    return """
    #ifndef dxt_own_%s
    #define dxt_own_%1$s dxt_own_%1$s
    static __thread __typeof__(%1$s) *dxt_own_%1$s;
    #endif
    #define %1$s (*dxt_own_%1$s)
    """
        .formatted(array);
  }
}
