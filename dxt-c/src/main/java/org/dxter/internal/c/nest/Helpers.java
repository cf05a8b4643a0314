package org.dxter.internal.c.nest;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.dxter.internal.c.source.Unit;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.Declined;
import org.dxter.internal.c.tree.Procedure;
import org.dxter.internal.c.tree.Span;
import org.dxter.internal.c.tree.Stmt;
import org.dxter.internal.c.tree.Variable;

/**
 * The functions whose bodies can stand for their calls in one procedure.
 *
 * @param functions those of the unit, by name
 * @param replaceable whether the linker may give a name another definition
 */
public record Helpers(
    Unit unit, Map<String, Procedure> functions, Predicate<String> replaceable, Procedure caller) {
  /** A deeper nest has all the work of a product of matrices in itself. */
  private static final int MAX_DEPTH = 2;

  private static int depth(Stmt statement) {
    int within = statement.children().stream().mapToInt(Helpers::depth).max().orElse(0);
    return within + (statement instanceof Stmt.Loop ? 1 : 0);
  }

  private Optional<Procedure> named(String name) {
    return Optional.ofNullable(functions.get(name));
  }

  /** Whether a call is of the C library's function of one of these names. */
  boolean isLibrary(CExpr.Call call, String... names) {
    return List.of(names).contains(call.function().replaceFirst("^__builtin_", ""))
        && named(call.function()).isEmpty();
  }

  /**
   * The function that a call means.
   *
   * @throws Declined if its body is not known, or would mean something else in the caller
   */
  Procedure callee(CExpr.Call call, int line) {
    String calls = "it calls " + call.function() + " on line " + line;
    Procedure callee =
        named(call.function())
            .orElseThrow(
                () ->
                    new Declined(
                        calls
                            + "; lift can only see into functions of this file and its own"
                            + " headers"));
    Span span = callee.span();
    if (callee.parameters().size() != call.children().size()) {
      throw new Declined(calls + " with more or fewer arguments than that has parameters");
    } else if (replaceable.test(callee.name())) {
      throw new Declined(calls + ", which the linker may replace");
    } else if (depth(callee.body()) > MAX_DEPTH) {
      throw new Declined(calls + ", which has three loops of its own and is judged by itself");
    } else if (unit.directives().within(span.start(), span.end()).stream()
        .anyMatch(
            each -> each.is("pragma (omp|acc)") && !each.is("pragma omp (simd|parallel for)"))) {
      throw new Declined(calls + ", which has a directive that one call cannot stand for");
    }
    Set<Variable> own = Sets.union(callee.body().declared(), Set.copyOf(callee.parameters()));
    Set<String> taken =
        Stream.concat(caller.parameters().stream(), caller.body().declared().stream())
            .map(Variable::name)
            .collect(toSet());
    Set<String> visible =
        caller.body().allExpressions().flatMap(each -> names(each, Set.of())).collect(toSet());
    for (String name : callee.body().allExpressions().flatMap(each -> names(each, own)).toList()) {
      if (taken.contains(name)) {
        throw new Declined(calls + ", whose " + name + " a local variable hides; rename one");
      } else if (unit.configuration().isUndefined(name)) {
        throw new Declined(calls + ", whose macro " + name + " has an #undef");
      } else if (span.start() > caller.span().start() && !visible.contains(name)) {
        throw new Declined(calls + ", which comes later in the file; define it first");
      }
    }
    return callee;
  }

  /** What must be declared where an expression is printed. A field has a dot. */
  private static Stream<String> names(CExpr expr, Set<Variable> own) {
    if (expr instanceof CExpr.Use use && !own.contains(use.variable())) {
      return Stream.of(use.variable().name());
    } else if (expr instanceof CExpr.Named named) {
      return Values.words(named).filter(word -> !word.isEmpty());
    } else if (expr instanceof CExpr.Constant number) {
      return number.macros().stream();
    } else if (expr instanceof CExpr.Call call && call.mathematical()) {
      return Stream.of(call.function());
    }
    return expr instanceof CExpr.Member member ? Stream.of("." + member.field()) : Stream.empty();
  }

  /** All the functions that a statement leads to. */
  public List<Procedure> reached(Stmt statement) {
    Function<Stmt, List<String>> called =
        body ->
            body.allExpressions()
                .flatMap(
                    each ->
                        each instanceof CExpr.Call call
                            ? named(call.function()).map(Procedure::name).stream()
                            : Stream.empty())
                .toList();
    return Streams.stream(
            Traverser.<String>forGraph(name -> called.apply(named(name).orElseThrow().body()))
                .breadthFirst(called.apply(statement)))
        .map(name -> named(name).orElseThrow())
        .toList();
  }

  /** The number that a variable is declared with. It may have another by now. */
  Optional<CExpr> initial(Variable variable) {
    return (variable.kind() == Variable.Kind.STATIC ? unit.included().stream() : Stream.of(caller))
        .flatMap(each -> each.body().parts())
        .flatMap(
            part ->
                part instanceof Stmt.Declare each && each.variable().equals(variable)
                    ? each.value().stream()
                    : Stream.empty())
        .filter(CExpr.Constant.class::isInstance)
        .findAny();
  }
}
