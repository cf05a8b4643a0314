package org.dxter.internal.c.dependence;

import com.google.common.collect.Streams;
import com.google.common.math.LongMath;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.Poly;

/**
 * The delinearization of one array. It takes subscripts such as {@code i * n + j} apart into
 * coordinates, which are affine. Equal coordinates are always one element. Different ones are
 * different elements unless a row overflows, which the caller must rule out.
 *
 * @param strides for each subscript, falling to 1, or none if the subscript is always zero
 */
public record Layout(List<List<Poly>> strides) {
  /**
   * Takes as strides what multiplies the counters and other values that vary, unless that is a
   * number.
   *
   * @param accesses the subscripts of each access to the array
   * @param invariant whether an atom keeps its value throughout the loops
   */
  public static Layout of(List<List<Poly>> accesses, Predicate<Atom> invariant) {
    return new Layout(
        IntStream.range(0, accesses.get(0).size())
            .mapToObj(at -> symbolicStrides(subscript(accesses, at), invariant))
            .toList());
  }

  private static List<Poly> subscript(List<List<Poly>> accesses, int at) {
    return accesses.stream().map(each -> each.get(at)).distinct().toList();
  }

  private static List<Poly> symbolicStrides(List<Poly> subscripts, Predicate<Atom> invariant) {
    if (subscripts.equals(List.of(Poly.ZERO))) {
      return List.of();
    }
    Map<List<Atom>, Poly> found = new LinkedHashMap<>();
    for (Poly subscript : subscripts) {
      for (Atom counter :
          subscript.atoms().filter(each -> each.counter() || !invariant.test(each)).toList()) {
        Poly stride = subscript.over(counter.poly());
        if (!stride.isConstant() && stride.atoms().allMatch(invariant)) {
          found.merge(
              stride.terms().firstKey(), stride.times(Long.signum(leading(stride))), Layout::finer);
        }
      }
    }
    return Stream.concat(
            found.values().stream()
                .sorted(Comparator.comparing(each -> -each.terms().firstKey().size())),
            Stream.of(Poly.ONE))
        .toList();
  }

  private static long leading(Poly value) {
    return value.terms().values().asList().get(0);
  }

  /** The stride for 2 * n and 3 * n is n. So it is for n and n + 1, which runs down a diagonal. */
  private static Poly finer(Poly a, Poly b) {
    if (a.terms().size() == 1 && b.terms().size() == 1) {
      return Poly.of(LongMath.gcd(leading(a), leading(b)), a.terms().firstKey());
    }
    return Comparator.comparing(Layout::leading)
                .thenComparing(each -> each.terms().size())
                .thenComparing(Poly::constant)
                .compare(a, b)
            <= 0
        ? a
        : b;
  }

  /**
   * Also splits {@code i * 100 + j}, and keeps subscripts that are always zero. isl needs neither,
   * but a matrix has two coordinates.
   */
  public Layout withConstantStrides(List<List<Poly>> accesses) {
    return new Layout(
        IntStream.range(0, strides.size())
            .mapToObj(
                at ->
                    strides.get(at).size() <= 1
                        ? constantStrides(subscript(accesses, at))
                        : strides.get(at))
            .toList());
  }

  private static List<Poly> constantStrides(List<Poly> subscripts) {
    Set<Long> found = new TreeSet<>(Comparator.reverseOrder());
    found.add(1L);
    for (Poly each : subscripts) {
      each.counters().stream()
          .map(counter -> Math.abs(each.coefficient(counter)))
          .distinct()
          .sorted()
          .skip(1)
          .forEach(found::add);
    }
    return found.stream().map(Poly::of).toList();
  }

  /** Leaves a subscript whole unless each stride divides the one before, so rows have lengths. */
  public Layout nested() {
    return new Layout(
        strides.stream().map(each -> isNested(each) ? each : List.of(Poly.ONE)).toList());
  }

  private static boolean isNested(List<Poly> strides) {
    return Streams.zip(
            strides.stream(),
            strides.stream().skip(1),
            (outer, inner) -> quotient(outer, inner).times(inner).equals(outer))
        .allMatch(divides -> divides);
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

  /** The number of coordinates. */
  public int rank() {
    return strides.stream().mapToInt(List::size).sum();
  }

  public List<Poly> coordinates(List<Poly> subscripts) {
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

  /** In a nested layout, the length of the row of each coordinate that splitting made. */
  public Map<Integer, Poly> rowLengths() {
    Map<Integer, Poly> lengths = new LinkedHashMap<>();
    int first = 0;
    for (List<Poly> each : strides) {
      for (int at = 1; at < each.size(); at++) {
        lengths.put(first + at, quotient(each.get(at - 1), each.get(at)));
      }
      first += each.size();
    }
    return lengths;
  }
}
