package org.dxter.internal.elemental;

import org.dxter.testing.Applications;
import org.dxter.testing.Checks;
import org.junit.jupiter.api.Test;

/** The application problems, and the seeds with scalars, loops and blocks, on a grid. */
class FormulasTest {
  @Test
  void problemsAndAllTheNotationAreRight() {
    Checks.assertRightNatively(Applications.assertAllVerify("elemental"));
  }
}
