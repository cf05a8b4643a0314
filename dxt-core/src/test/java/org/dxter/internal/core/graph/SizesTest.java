package org.dxter.internal.core.graph;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.dxter.internal.core.syntax.Statement;
import org.junit.jupiter.api.Test;

/** The normal form of sizes against plain arithmetic, on seeded random expressions. */
class SizesTest {
  private static final Size M = new Size.Symbol("m");
  private static final Size N = new Size.Symbol("n");
  private static final Size.Range SWEEP =
      new Size.Range(
          Sizes.min(M, N), new Block("b", 4, Optional.empty()), 1, Statement.Control.SWEEP);
  private static final List<Size> ATOMS = List.of(M, N, part(0), part(1), part(2));

  private record Drawn(Size size, double value) {}

  private static Size part(int index) {
    return new Size.Part(SWEEP, index);
  }

  private static Drawn draw(Random random, Map<Size, Double> atoms, int depth) {
    if (depth == 0) {
      Size atom = ATOMS.get(random.nextInt(ATOMS.size()));
      return new Drawn(atom, atoms.get(atom));
    }
    Drawn a = draw(random, atoms, random.nextInt(depth));
    Drawn b = draw(random, atoms, random.nextInt(depth));
    return switch (random.nextInt(4)) {
      case 0 -> new Drawn(Sizes.min(a.size, b.size), Math.min(a.value, b.value));
      case 1 -> new Drawn(Sizes.excess(a.size, b.size), Math.max(0, a.value - b.value));
      default -> new Drawn(Sizes.sum(a.size, b.size), a.value + b.value);
    };
  }

  @Test
  void normalFormsKeepTheirValuesAndOrders() {
    Random random = new Random(0);
    int ordered = 0;
    for (int trial = 0; trial < 20_000; trial++) {
      int m = random.nextInt(20);
      int n = random.nextInt(20);
      int done = random.nextInt(Math.min(m, n) + 1);
      int current = Math.min(4, Math.min(m, n) - done);
      Map<Size, Double> atoms =
          Map.of(
              M,
              1.0 * m,
              N,
              1.0 * n,
              part(0),
              1.0 * done,
              part(1),
              1.0 * current,
              part(2),
              1.0 * (Math.min(m, n) - done - current));
      Drawn a = draw(random, atoms, 5);
      Drawn b = draw(random, atoms, 3);
      assertThat(a.size.at(atoms::get)).as("%s", a.size).isEqualTo(a.value);
      if (Sizes.atMost(a.size, b.size)) {
        ordered++;
        assertThat(a.value).as("%s <= %s", a.size, b.size).isLessThanOrEqualTo(b.value);
      }
    }
    assertThat(ordered).isGreaterThan(500);
  }

  @Test
  void blocksOfARectangleHaveTheSizesThatItsPivotsHave() {
    Size below = Sizes.sum(part(2), Sizes.excess(M, SWEEP.extent()));
    Size beside = Sizes.sum(part(2), Sizes.excess(N, SWEEP.extent()));
    assertThat(Sizes.min(below, beside)).isEqualTo(part(2));
    assertThat(Sizes.min(Sizes.sum(part(1), below), part(1))).isEqualTo(part(1));
    assertThat(Sizes.sum(part(0), Sizes.sum(part(1), below))).isEqualTo(M);
    assertThat(Sizes.atMost(Sizes.sum(part(1), below), M)).isTrue();
    assertThat(Sizes.atMost(below, N)).isFalse();
  }
}
