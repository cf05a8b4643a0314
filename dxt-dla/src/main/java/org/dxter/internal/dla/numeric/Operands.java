package org.dxter.internal.dla.numeric;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.IntFunction;
import org.apache.commons.math3.complex.Complex;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Sizes;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Operation;

/**
 * The data for one call of an interface, with its sizes by name.
 *
 * @param axes what each size's name stands for; a process may hold only some of a size
 */
record Operands(Operation operation, List<Value> values, Map<String, Dense.Axis> axes) {
  /** All that decides which rules apply to a call, and on which sizes they call others. */
  record Shape(Operation operation, List<Structure> structures, Map<String, Integer> extents) {
    /**
     * The same with each extent above 1 replaced by its rank, so that few shapes need graphs of
     * their own.
     */
    Shape ranked() {
      List<Integer> order =
          extents.values().stream().filter(n -> n > 1).distinct().sorted().toList();
      return new Shape(
          operation,
          structures,
          Map.copyOf(Maps.transformValues(extents, n -> n > 1 ? 2 + order.indexOf(n) : n)));
    }

    /**
     * Its types, first with sizes that show which extents are 1 and which are the larger, and then
     * with a symbol for each size that is not 1, as a rule that halves needs.
     */
    List<Typing.Signature> signatures(Typing typing) {
      Map<Integer, Size> ordered = new HashMap<>();
      Size last = Sizes.ZERO;
      for (int extent : new TreeSet<>(extents.values())) {
        Size more = extent == 1 ? Size.Symbol.ONE : new Size.Symbol("size" + extent);
        ordered.put(extent, Sizes.sum(last, more));
        last = extent == 0 ? last : Sizes.sum(last, more);
      }
      Map<String, Object> exact = new HashMap<>();
      Map<String, Object> plain = new HashMap<>();
      extents.forEach(
          (name, extent) -> {
            exact.put(name, requireNonNull(ordered.get(extent)));
            plain.put(name, extent == 1 ? Size.Symbol.ONE : new Size.Symbol(name));
          });
      return List.of(signature(typing, exact), signature(typing, plain));
    }

    /** Whatever the signature leaves open is as the data has it, or else the default. */
    private Typing.Signature signature(Typing typing, Map<String, Object> sizes) {
      List<Type> types = new ArrayList<>();
      for (Operand operand : operation.operands()) {
        Operand.Spec spec = operand.type();
        Structure structure = structures.get(types.size());
        String kind =
            !spec.kind().equals(Operand.Spec.ANY)
                ? spec.kind()
                : spec.sizes().size() == 1 && structure.kind().equals("matrix")
                    ? "pivots"
                    : structure.kind();
        List<Expr> traits = new ArrayList<>(spec.traits());
        structure.traits().stream()
            .map(Expr.Name::new)
            .filter(
                word ->
                    typing.vocabulary().traits(kind).stream()
                        .anyMatch(trait -> trait.values().contains(word)))
            .forEach(traits::add);
        types.add(
            typing.operand(new Operand.Spec(new Expr.Name(kind), spec.sizes(), traits), sizes));
      }
      return new Typing.Signature(operation, types);
    }
  }

  static Operands of(Operation operation, List<Value> values) {
    Map<String, Dense.Axis> axes = new LinkedHashMap<>();
    for (int at = 0; at < values.size(); at++) {
      List<Expr> sizes = operation.operands().get(at).type().sizes();
      for (int axis = 0; axis < sizes.size(); axis++) {
        Dense.Axis held = values.get(at).data().axis(axis);
        if (sizes.get(axis) instanceof Expr.Name name
            && Operand.Spec.constant(name.text()).isEmpty()) {
          Algebra.requireAlike(axes.computeIfAbsent(name.text(), first -> held), held);
        }
      }
    }
    return new Operands(operation, values, axes);
  }

  Shape shape() {
    return new Shape(
        operation,
        values.stream().map(Value::structure).toList(),
        ImmutableMap.copyOf(Maps.transformValues(axes, Dense.Axis::length)));
  }

  /** Copies of the values, as matrices of their own. */
  List<Dense> copies() {
    return values.stream().map(value -> value.data().alone()).toList();
  }

  /** Storage for the fresh result. It holds NaN, which shows a read. */
  Dense unset() {
    return placed(0, (i, j) -> Complex.NaN, at -> Dense.Axis.whole(1));
  }

  /** A result, with the indices that its operand, or its written sizes, have in this process. */
  Dense placed(int index, Dense result) {
    return placed(index, result::get, result::axis);
  }

  private Dense placed(int index, Dense.Entries entries, IntFunction<Dense.Axis> own) {
    if (index < operation.overwrites().size()) {
      return values.get(operation.overwrites().get(index)).data().map(entries);
    }
    List<Expr> sizes = operation.freshTypes().get(index - operation.overwrites().size()).sizes();
    IntFunction<Dense.Axis> axis =
        at -> {
          String size = at < sizes.size() ? "" + sizes.get(at) : "";
          int constant = Operand.Spec.constant(size).orElse(1);
          return axes.getOrDefault(size, constant > 1 ? Dense.Axis.whole(constant) : own.apply(at));
        };
    return Dense.of(axis.apply(0), axis.apply(1), entries);
  }
}
