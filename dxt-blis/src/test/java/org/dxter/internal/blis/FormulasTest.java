package org.dxter.internal.blis;

import org.dxter.testing.Applications;
import org.dxter.testing.Checks;
import org.junit.jupiter.api.Test;

/** The application problems, and the seeds with scalars, loops and blocks, on threads. */
class FormulasTest {
  @Test
  void problemsAndAllTheNotationAreRight() {
    Checks.assertRightNatively(Applications.assertAllVerify("blis"));
  }
}
