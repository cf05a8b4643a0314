package org.dxter.internal.dla.seed;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.search.Costs;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operation;

/** The types and flop counts of calls, at the sizes that a seed is mapped for. */
final class Prices {
  private final Typing typing;
  private final Map<String, Long> sizes;
  private final Costs costs;
  private final Map<List<Object>, Type> types = new HashMap<>();
  private final Map<List<Object>, Double> flops = new HashMap<>();
  private final Map<Type, Double> entries = new HashMap<>();

  Prices(Typing typing, Map<String, Long> sizes) {
    this.typing = typing;
    this.sizes = sizes;
    this.costs = Costs.outermost(typing, Maps.transformValues(sizes, Long::doubleValue));
  }

  double of(Size size) {
    return size.at(
        atom ->
            atom.constant().isPresent()
                ? atom.constant().getAsInt()
                : requireNonNull(sizes.get("" + atom)));
  }

  double entries(Type type) {
    return entries.computeIfAbsent(
        type, key -> key.sizes().stream().mapToDouble(this::of).reduce(1, (a, b) -> a * b));
  }

  double flops(Graph graph) {
    return costs.total(graph);
  }

  /** Infinity if the operation does not take these operands. */
  double flops(Operation operation, List<Type> operands) {
    return flops.computeIfAbsent(
        List.of(operation, operands),
        key -> {
          Typing.Signature call = new Typing.Signature(operation, List.copyOf(operands));
          return typing.result(call).isPresent() ? costs.of(call) : Double.POSITIVE_INFINITY;
        });
  }

  /** The first operation of some name that takes some operands. */
  Operation operation(String name, List<Type> operands) {
    List<Type> given = List.copyOf(operands);
    return typing.vocabulary().operations(name).stream()
        .filter(
            each -> each.operands().size() == given.size() && Double.isFinite(flops(each, given)))
        .findFirst()
        .orElseThrow(() -> new Diagnostic("no operation " + name + " takes " + given));
  }

  Operation instance(String name, List<Expr> attributes) {
    return typing.vocabulary().operations(name).stream()
        .filter(each -> each.attributes().equals(attributes))
        .findFirst()
        .orElseThrow();
  }

  /** That of new storage. */
  Type type(String kind, List<Size> extents, boolean upper) {
    return types.computeIfAbsent(
        List.of(kind, extents, upper),
        key -> {
          Map<String, Object> scope = new HashMap<>();
          extents.stream().flatMap(Size::atoms).forEach(size -> scope.put("" + size, size));
          return typing.type(Temporaries.spec(kind, extents, upper), scope);
        });
  }
}
