package org.dxter.internal.c.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.collect.Range;
import java.util.Optional;
import java.util.Random;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Poly;
import org.junit.jupiter.api.Test;

class CountTest {
  private static final Poly N = Atom.parameter("n", CType.Integral.LONG).poly();

  private final Symbols symbols = new Symbols();

  private Count loop(Poly trips, Count body) {
    return body.sum(symbols.counter(), Optional.of(trips), symbols);
  }

  private static double at(Count count, double n) {
    return count.extreme(atom -> Range.singleton(n), true);
  }

  @Test
  void triangularNestsAreCountedExactly() {
    Random random = new Random(27);
    for (int round = 0; round < 100; round++) {
      int n = random.nextInt(12);
      int[] c = random.ints(6, 0, 4).toArray();
      long expected = 0;
      for (int i = 0; i < n; i++) {
        for (int j = 0; j < c[0] * i + c[1] * (n - i); j++) {
          expected += c[2] + (long) c[3] * (c[4] * j + c[5] * i);
        }
      }
      Atom i = symbols.counter();
      Atom j = symbols.counter();
      Count count =
          Count.of(c[2])
              .plus(loop(j.poly().times(c[4]).plus(i.poly().times(c[5])), Count.of(c[3])))
              .sum(
                  j, Optional.of(i.poly().times(c[0]).plus(N.minus(i.poly()).times(c[1]))), symbols)
              .sum(i, Optional.of(N), symbols);
      assertThat(at(count, n)).isCloseTo((double) expected, within(1e-6));
    }
  }

  @Test
  void aQuotientIsNotRounded() {
    assertThat(at(loop(symbols.quotient(N, 4), Count.of(2)), 10)).isEqualTo(5);
  }

  @Test
  void ofTwoWaysTheLongerCounts() {
    assertThat(at(loop(N, Count.of(2)).or(loop(N, Count.of(5))), 10)).isEqualTo(50);
  }

  @Test
  void aLoopOfUnknownLengthRunsSomeTimes() {
    Count count = Count.of(3).sum(symbols.counter(), Optional.empty(), symbols);
    assertThat(count.atoms()).containsExactly(Count.SOME);
  }

  @Test
  void aDifferenceOfUnknownsIsNotZero() {
    Count count = loop(symbols.unknown().minus(symbols.unknown()), Count.of(1));
    assertThat(at(count.without(symbols::hasUnknown), 10)).isEqualTo(10);
  }

  @Test
  void extremesTakeEachAtomAtTheEndThatSuits() {
    Count count = loop(Poly.of(100).minus(N), Count.of(2));
    assertThat(count.extreme(atom -> Range.closed(10.0, 30.0), true)).isEqualTo(180);
    assertThat(count.extreme(atom -> Range.closed(10.0, 30.0), false)).isEqualTo(140);
  }
}
