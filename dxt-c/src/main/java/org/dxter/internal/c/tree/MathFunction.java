package org.dxter.internal.c.tree;

import com.google.common.base.Ascii;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The functions of {@code math.h} that are known to read nothing but their arguments. */
public enum MathFunction {
  SQRT,
  CBRT,
  POW,
  EXP,
  EXP2,
  EXPM1,
  LOG,
  LOG2,
  LOG10,
  LOG1P,
  SIN,
  COS,
  TAN,
  ASIN,
  ACOS,
  ATAN,
  SINH,
  COSH,
  TANH,
  ASINH,
  ACOSH,
  ATANH,
  ATAN2,
  HYPOT,
  ERF,
  ERFC,
  FMOD,
  FMA,
  FABS,
  FMIN,
  FMAX,
  FLOOR,
  CEIL,
  ROUND,
  TRUNC,
  COPYSIGN;

  private static final Map<String, MathFunction> BY_NAME = byName();

  private static Map<String, MathFunction> byName() {
    Map<String, MathFunction> all = new HashMap<>();
    for (MathFunction each : values()) {
      for (String name : List.of(each.toString(), each + "f")) {
        all.put(name, each);
        all.put("__builtin_" + name, each);
      }
    }
    return Map.copyOf(all);
  }

  /** By its name for double or float, or that of the compiler's built-in. */
  public static Optional<MathFunction> named(String name) {
    return Optional.ofNullable(BY_NAME.get(name));
  }

  /** The type that it computes in under one of those names. */
  public CType.Real type(String name) {
    return name.endsWith(this + "f") ? CType.Real.FLOAT : CType.Real.DOUBLE;
  }

  public boolean maySetErrno() {
    return !EnumSet.of(FABS, FMIN, FMAX, FLOOR, CEIL, ROUND, TRUNC, COPYSIGN).contains(this);
  }

  /** Whether an expression calls any function that may. */
  public static boolean maySetErrnoIn(CExpr expr) {
    return expr.parts()
        .anyMatch(
            part ->
                part instanceof CExpr.Call call
                    && call.math().filter(MathFunction::maySetErrno).isPresent());
  }

  /** Its name for double. */
  @Override
  public String toString() {
    return Ascii.toLowerCase(name());
  }
}
