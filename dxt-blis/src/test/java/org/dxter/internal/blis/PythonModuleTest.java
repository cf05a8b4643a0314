package org.dxter.internal.blis;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.dxter.Dxter;
import org.dxter.testing.Fixtures;
import org.dxter.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A library's folder as a Python package. */
class PythonModuleTest {
  @Test
  void routinesTakeNumpysArraysAndNameWhatFails(@TempDir Path folder) {
    Tools.requireCompiler();
    Tools.requirePython("numpy", "numpy");
    Path resources = Fixtures.CHECKOUT.resolve("dxt-blis/src/test/resources");
    Dxter.forTarget("blis")
        .threads(2)
        .size("n", 300)
        .knowledge(resources.resolve("called.dxt"))
        .regenerate(folder.resolve("mine"), "called-*");
    assertThat(
            Tools.quietShell(
                folder,
                """
                /usr/bin/python3 -c 'import mine' 2>&1 | grep -q 'build it: cmake'
                cmake -S mine -B mine/build -DCMAKE_BUILD_TYPE=None >/dev/null
                cmake --build mine/build -j 2 >/dev/null
                PYTHONPATH=. /usr/bin/python3 %s
                """
                    .formatted(resources.resolve("called.py"))))
        .isEqualTo("passed\n");
  }
}
