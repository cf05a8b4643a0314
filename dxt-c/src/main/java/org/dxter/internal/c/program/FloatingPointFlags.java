package org.dxter.internal.c.program;

import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dxter.internal.c.source.Unit;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.Procedure;

/** The exception flags of {@code fenv.h}, which only the host's own arithmetic raises. */
public final class FloatingPointFlags {
  private static final Pattern READER =
      Pattern.compile(
          "\\b(FENV_ACCESS|fe(testexcept|getexceptflag|getenv|holdexcept|updateenv)"
              + "|_mm_getcsr|_MM_GET_EXCEPTION_STATE|__builtin_ia32_stmxcsr)\\b");

  private FloatingPointFlags() {}

  /**
   * Whether a file reads them, or says that its callers do. Without {@code FENV_ACCESS}, C leaves
   * open which flags another file finds.
   */
  public static boolean areRead(Unit unit) {
    // The compiler's own headers define _mm_getcsr, whether or not anything calls it.
    Stream<String> calls =
        Stream.concat(
            unit.procedures().stream().flatMap(FloatingPointFlags::calls),
            unit.included().stream()
                .filter(each -> !each.name().startsWith("_"))
                .flatMap(FloatingPointFlags::calls));
    return Stream.concat(Stream.of(unit.text()), calls).anyMatch(READER.asPredicate());
  }

  private static Stream<String> calls(Procedure procedure) {
    return procedure
        .body()
        .allExpressions()
        .flatMap(expr -> expr instanceof CExpr.Call e ? Stream.of(e.function()) : Stream.empty());
  }
}
