package org.dxter.internal.core.rules;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.syntax.Expr;

/** Tells the sizes of a call from the extents of its operands. */
public final class Extents {
  private record Axis(Size size, Expr extent) {}

  private Extents() {}

  /**
   * A size is a number, an extent, or what other extents leave of one that is a sum.
   *
   * @param extents gives that of an operand along an axis
   */
  public static Optional<Expr> of(
      Size size,
      Collection<Node.Parameter> operands,
      BiFunction<Node.Parameter, Integer, Expr> extents) {
    List<Axis> axes = new ArrayList<>();
    for (Node.Parameter operand : operands) {
      List<Size> sizes = operand.type().sizes();
      IntStream.range(0, sizes.size())
          .forEach(axis -> axes.add(new Axis(sizes.get(axis), extents.apply(operand, axis))));
    }
    return alone(size, axes)
        .or(() -> axes.stream().flatMap(axis -> rest(size, axis, axes)).findFirst());
  }

  private static Optional<Expr> alone(Size size, List<Axis> axes) {
    return size.constant().isPresent()
        ? Optional.of(new Expr.Num(size.constant().getAsInt()))
        : axes.stream().filter(axis -> axis.size().equals(size)).map(Axis::extent).findFirst();
  }

  private static Stream<Expr> rest(Size size, Axis whole, List<Axis> axes) {
    List<Size> others = new ArrayList<>(whole.size().operands());
    Optional<Expr> rest =
        Optional.of(whole.extent())
            .filter(any -> whole.size() instanceof Size.Sum && others.remove(size));
    for (Size other : others) {
      rest = rest.flatMap(left -> alone(other, axes).map(part -> new Expr.Apply("-", left, part)));
    }
    return rest.stream();
  }
}
