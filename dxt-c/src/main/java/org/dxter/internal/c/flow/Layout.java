package org.dxter.internal.c.flow;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.Poly;

/**
 * Takes subscripts such as {@code i * n + j} apart into coordinates, which isl can handle. Equal
 * coordinates are always one element. Different ones are different if none is too far from another.
 *
 * @param strides for each subscript, falling to 1, or none if the subscript is always zero
 */
public record Layout(List<List<Poly>> strides) {
  static Layout of(List<Address> addresses, Symbols symbols) {
    return new Layout(
        IntStream.range(0, addresses.get(0).subscripts().size())
            .mapToObj(
                i ->
                    strides(
                        addresses.stream()
                            .map(each -> each.subscripts().get(i))
                            .distinct()
                            .toList(),
                        symbols))
            .toList());
  }

  private static List<Poly> strides(List<Poly> subscripts, Symbols symbols) {
    if (subscripts.equals(List.of(Poly.ZERO))) {
      return List.of();
    }
    Map<List<Atom>, Poly> found = new HashMap<>();
    for (Poly subscript : subscripts) {
      for (Atom counter : subscript.counters()) {
        Poly stride = subscript.over(counter.poly());
        if (!stride.isConstant() && stride.atoms().allMatch(symbols::isDetermined)) {
          long sign = Long.signum(stride.terms().values().asList().get(0));
          // Of n and 2 * n, the smaller is the stride.
          found.merge(
              stride.terms().firstKey(),
              stride.times(sign),
              BinaryOperator.minBy(
                  Comparator.comparing(each -> each.terms().values().asList().get(0))));
        }
      }
    }
    List<Poly> strides = new ArrayList<>(found.values());
    strides.sort(Comparator.comparing(each -> -each.terms().firstKey().size()));
    strides.add(Poly.ONE);
    boolean nested =
        IntStream.range(1, strides.size())
            .allMatch(
                i ->
                    quotient(strides.get(i - 1), strides.get(i))
                        .times(strides.get(i))
                        .equals(strides.get(i - 1)));
    return nested ? strides : List.of(Poly.ONE);
  }

  /** By the leading terms. Any remainder goes to the next coordinate, so none is wrong. */
  private static Poly quotient(Poly value, Poly stride) {
    Poly leading = stride.monomials().findFirst().orElseThrow();
    Poly quotient = Poly.ZERO;
    for (int i = 0; i < stride.terms().size() + 1; i++) {
      quotient = quotient.plus(value.minus(quotient.times(stride)).over(leading));
    }
    return quotient;
  }

  int rank() {
    return strides.stream().mapToInt(List::size).sum();
  }

  List<Poly> coordinates(List<Poly> subscripts) {
    List<Poly> coordinates = new ArrayList<>();
    for (int i = 0; i < subscripts.size(); i++) {
      Poly rest = subscripts.get(i);
      for (Poly stride : strides.get(i)) {
        Poly coordinate = stride.equals(Poly.ONE) ? rest : quotient(rest, stride);
        coordinates.add(coordinate);
        rest = rest.minus(coordinate.times(stride));
      }
    }
    return coordinates;
  }

  public List<Poly> subscripts(List<Poly> coordinates) {
    Iterator<Poly> next = coordinates.iterator();
    List<Poly> subscripts = new ArrayList<>();
    for (List<Poly> each : strides) {
      subscripts.add(
          Poly.sum(each.stream().map(stride -> next.next().times(stride)).toList().stream()));
    }
    return subscripts;
  }

  /** For each coordinate that splitting made, the distance at which it runs into the one before. */
  public List<Optional<Poly>> extents() {
    return strides.stream()
        .flatMap(
            each ->
                IntStream.range(0, each.size())
                    .mapToObj(
                        i ->
                            i == 0
                                ? Optional.<Poly>empty()
                                : Optional.of(quotient(each.get(i - 1), each.get(i)))))
        .toList();
  }
}
