package org.dxter.internal.c.dependence;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Poly;
import org.junit.jupiter.api.Test;

class LayoutTest {
  private static final Poly I = Atom.counter("i").poly();
  private static final Poly J = Atom.counter("j").poly();
  private static final Poly K = Atom.counter("k").poly();
  private static final Poly M = Atom.parameter("m", CType.Integral.LONG).poly();
  private static final Poly N = Atom.parameter("n", CType.Integral.LONG).poly();

  private static List<List<Poly>> accesses(Poly... subscripts) {
    return Stream.of(subscripts).map(List::of).toList();
  }

  private static Layout layout(Poly... subscripts) {
    return Layout.of(accesses(subscripts), atom -> !atom.counter());
  }

  @Test
  void aLinearizedBoxComesApart() {
    Poly subscript = I.times(M).plus(J.plus(1)).times(N).plus(K.plus(-1));
    Layout layout = layout(subscript).nested();
    assertThat(layout.coordinates(List.of(subscript))).containsExactly(I, J.plus(1), K.plus(-1));
    assertThat(layout.rowLengths()).isEqualTo(Map.of(1, M, 2, N));
  }

  @Test
  void rowsMayBePadded() {
    Poly subscript = I.plus(1).times(N.plus(2)).plus(J);
    assertThat(layout(subscript).coordinates(List.of(subscript))).containsExactly(I.plus(1), J);
  }

  @Test
  void aDiagonalAndEveryOtherRowKeepTheRowsOfTheirMatrix() {
    Poly diagonal = I.times(N.plus(1));
    assertThat(layout(diagonal, I.times(N).plus(J)).coordinates(List.of(diagonal)))
        .containsExactly(I, I);
    assertThat(layout(I.times(N).times(2), J.times(N).times(3)).strides())
        .containsExactly(List.of(N, Poly.ONE));
  }

  @Test
  void stridesThatDoNotNestHaveNoRows() {
    assertThat(layout(I.times(M).plus(J.times(N))).nested().rank()).isOne();
  }

  @Test
  void constantStridesComeOnRequest() {
    Poly subscript = I.times(100).plus(J);
    assertThat(layout(subscript).rank()).isOne();
    assertThat(
            layout(subscript)
                .withConstantStrides(accesses(subscript))
                .coordinates(List.of(subscript)))
        .containsExactly(I, J);
  }

  @Test
  void coordinatesAlwaysLeadBackToTheirElement() {
    Random random = new Random(27);
    List<Poly> strides =
        List.of(Poly.ONE, Poly.of(10), N, N.plus(1), M.minus(N), M.times(N), M.plus(1).times(N));
    for (int round = 0; round < 200; round++) {
      Poly[] subscripts =
          Stream.generate(
                  () ->
                      Poly.sum(
                          Stream.of(I, J, K, Poly.ONE)
                              .map(
                                  each ->
                                      each.times(random.nextInt(-2, 3))
                                          .times(strides.get(random.nextInt(strides.size()))))))
              .limit(2)
              .toArray(Poly[]::new);
      Layout plain = layout(subscripts);
      for (Layout each : List.of(plain.nested(), plain.withConstantStrides(accesses(subscripts)))) {
        assertThat(accesses(subscripts))
            .allSatisfy(
                access -> assertThat(each.subscripts(each.coordinates(access))).isEqualTo(access));
      }
    }
  }
}
