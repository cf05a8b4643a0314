package org.dxter.internal.core.rules;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.dxter.internal.core.syntax.Expr;

/**
 * The ways in which a condition can hold on some machine. A test of the machine alone is left out,
 * since it only steers the search: printed code must be right on any machine and for any type.
 *
 * @param bound the names that stand for a rule's own variables and sizes
 */
record Disjuncts(Vocabulary vocabulary, Set<String> bound) {
  private static final int MAX_DISJUNCTS = 64;
  private static final int MAX_DEPTH = 8;

  /** Conjunctions, of which one holds wherever the condition does. An empty one always holds. */
  List<Optional<Expr>> of(Optional<Expr> condition) {
    return condition.map(test -> of(test, true, 0)).orElse(List.of(List.of())).stream()
        .map(tests -> tests.stream().reduce((a, b) -> new Expr.Apply("and", a, b)))
        .distinct()
        .toList();
  }

  private List<List<Expr>> of(Expr test, boolean truth, int depth) {
    List<List<Expr>> whole = List.of(List.of(truth ? test : new Expr.Apply("not", test)));
    if (isOfMachine(test)) {
      return List.of(List.of());
    }
    if (!(test instanceof Expr.Apply e)) {
      return whole;
    } else if (e.function().equals("not")) {
      return of(e.argument(0), !truth, depth);
    } else if (!Set.of("and", "or").contains(e.function())) {
      return body(e)
          .filter(body -> depth < MAX_DEPTH)
          .map(body -> of(body, truth, depth + 1))
          .orElse(whole);
    }
    List<List<Expr>> left = of(e.argument(0), truth, depth);
    List<List<Expr>> right = of(e.argument(1), truth, depth);
    List<List<Expr>> all =
        e.function().equals("or") == truth
            ? ImmutableList.copyOf(Iterables.concat(left, right))
            : Lists.cartesianProduct(List.of(left, right)).stream()
                .map(pair -> pair.stream().flatMap(List::stream).toList())
                .toList();
    return all.size() <= MAX_DISJUNCTS ? all : whole;
  }

  private boolean isOfMachine(Expr test) {
    List<String> names =
        test.parts().filter(Expr.Name.class::isInstance).map(Expr::toString).toList();
    return !names.isEmpty()
        && Collections.disjoint(names, bound)
        && names.stream()
            .allMatch(
                name ->
                    vocabulary.definition(name).isPresent()
                        || vocabulary.blocks().containsKey(name));
  }

  private Optional<Expr> body(Expr.Apply call) {
    return vocabulary
        .definition(call.function())
        .filter(definition -> definition.parameters().size() == call.arguments().size())
        .map(
            definition -> {
              Map<String, Expr> arguments = new HashMap<>();
              Streams.forEachPair(
                  definition.parameters().stream(), call.arguments().stream(), arguments::put);
              return substitute(definition.body(), arguments);
            });
  }

  /** A definition's parameters may also stand within a constant, as in {@code X is [U,*]}. */
  private static Expr substitute(Expr body, Map<String, Expr> arguments) {
    if (body instanceof Expr.Tuple tuple) {
      return new Expr.Tuple(
          tuple.items().stream().map(each -> substitute(each, arguments)).toList());
    }
    return body instanceof Expr.Apply e
        ? e.map(each -> substitute(each, arguments))
        : body.substitute(arguments);
  }
}
