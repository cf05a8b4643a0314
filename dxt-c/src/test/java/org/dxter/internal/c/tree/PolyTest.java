package org.dxter.internal.c.tree;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PolyTest {
  private static final Atom I = Atom.counter("i");
  private static final Atom M = Atom.parameter("m", CType.Integral.LONG);
  private static final Atom N = Atom.parameter("n", CType.Integral.INT);
  private static final List<Atom> ATOMS = List.of(I, M, N);

  private final Random random = new Random(27);

  private Poly draw() {
    return Poly.sum(
        Stream.generate(
                () ->
                    Poly.of(
                        random.nextInt(-4, 5),
                        random.ints(random.nextInt(3), 0, 3).mapToObj(ATOMS::get).toList()))
            .limit(4));
  }

  /** It uses none of the arithmetic that is tested. */
  private static long value(Poly poly, Map<Atom, Long> point) {
    return poly.terms().entrySet().stream()
        .mapToLong(
            term -> term.getKey().stream().map(point::get).reduce(term.getValue(), (a, b) -> a * b))
        .sum();
  }

  @Test
  void arithmeticIsThatOfTheValues() {
    for (int round = 0; round < 300; round++) {
      Poly a = draw();
      Poly b = draw();
      long m = random.nextInt(-9, 10);
      long n = random.nextInt(-9, 10);
      Map<Atom, Long> point = Map.of(I, random.nextLong(-9, 10), M, m, N, n);
      long x = value(a, point);
      long y = value(b, point);
      assertThat(value(a.plus(b), point)).isEqualTo(x + y);
      assertThat(value(a.minus(b), point)).isEqualTo(x - y);
      assertThat(value(a.times(b), point)).isEqualTo(x * y);
      assertThat(value(a.substitute(I, b), point)).isEqualTo(value(a, Map.of(I, y, M, m, N, n)));
    }
  }

  @Test
  void equalPolynomialsAreEqualObjects() {
    for (int round = 0; round < 100; round++) {
      Poly a = draw();
      Poly b = draw();
      Poly c = draw();
      assertThat(a.times(b.plus(c))).isEqualTo(c.times(a).plus(b.times(a)));
      assertThat(a.minus(a)).isEqualTo(Poly.ZERO);
      Poly monomial = Poly.of(-3, List.of(N, I));
      assertThat(a.times(monomial).over(monomial)).isEqualTo(a);
    }
  }

  @Test
  void onlyACounterTimesANumberIsAffine() {
    assertThat(I.poly().times(3).plus(M.poly().times(N.poly())).isAffine()).isTrue();
    assertThat(I.poly().times(N.poly()).isAffine()).isFalse();
  }

  @Test
  void productsArePrintedInSignedLongArithmetic() {
    Poly unsigned = Atom.parameter("u", new CType.Integral(4, true)).poly();
    assertThat(N.poly().times(N.poly()).minus(I.poly().times(2)).plus(1))
        .hasToString("(long)n * n + 1 - i * 2");
    assertThat(unsigned.plus(-1).bracketed()).isEqualTo("((long)u - 1)");
    assertThat(N.poly().bracketed()).isEqualTo("n");
  }

  @Test
  void aMacroKeepsItsNameAndItsValue() {
    Poly macro = new Atom("N", false, CType.Integral.INT, OptionalLong.of(7)).poly();
    assertThat(macro.plus(1)).hasToString("N + 1");
    assertThat(macro.times(macro).known()).hasValue(49);
    assertThat(macro.plus(N.poly()).known()).isEmpty();
  }

  @Test
  void aCoefficientNeverWrapsAround() {
    assertThatThrownBy(() -> Poly.of(1L << 32).times(1L << 32)).isInstanceOf(Declined.class);
  }
}
