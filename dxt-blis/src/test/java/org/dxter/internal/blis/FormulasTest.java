package org.dxter.internal.blis;

import static org.assertj.core.api.Assertions.assertThat;

import org.dxter.Dxter;
import org.dxter.Implementation;
import org.dxter.Verdict;
import org.dxter.testing.Applications;
import org.dxter.testing.Checks;
import org.junit.jupiter.api.Test;

/** The application problems, and the seeds with scalars, loops and blocks, on threads. */
class FormulasTest {
  @Test
  void problemsAndAllTheNotationAreRight() {
    Checks.assertRightNatively(Applications.assertAllVerify("blis"));
  }

  @Test
  void oneVectorGoesToLeavesOnlyWhereThatIsAskedFor() {
    Dxter plain = Applications.forTarget("blis");
    Dxter leaves = plain.knowledge("own.dxt", "parameter vector_leaves = 1");
    assertThat(leaves.check("*-with-vector")).hasSize(4).allMatch(Verdict::passed);
    assertThat(plain.generate("p20").code()).doesNotContain("dxt_leaf");
    Implementation code = leaves.generate("p20");
    assertThat(code.code())
        .contains("product-with-vector", "hermitian-with-vector", "triangle-with-vector");
    assertThat(code.verify()).matches(Verdict::passed);
  }
}
