package org.dxter.internal.c.calls;

import java.util.EnumSet;
import java.util.Set;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.MathFunction;
import org.dxter.internal.codegen.print.Listing;

/**
 * A function of {@code math.h} as a device has it. CUDA and OpenCL both choose among functions of
 * one name by the type of the arguments.
 */
public record DeviceMath(MathFunction name, CType type) {
  /** The parameter of a kernel through which it says that the host might have set errno. */
  public static final String ALARM = "dxt_alarm";

  private static final Set<MathFunction> EXACT = EnumSet.of(MathFunction.SQRT, MathFunction.FMOD);
  private static final Set<MathFunction> BINARY =
      EnumSet.of(MathFunction.POW, MathFunction.ATAN2, MathFunction.HYPOT, MathFunction.FMOD);

  /** For these, a result of zero is an underflow unless the first argument is zero. */
  private static final Set<MathFunction> VANISHING =
      EnumSet.of(
          MathFunction.EXP,
          MathFunction.EXP2,
          MathFunction.ERFC,
          MathFunction.POW,
          MathFunction.ATAN2);

  public static DeviceMath of(CExpr.Call call) {
    return new DeviceMath(call.math().orElseThrow(), call.type());
  }

  /** Whether every library gives the same result. Others differ in their last bits. */
  public boolean isExact() {
    return !maySetErrno() || EXACT.contains(name);
  }

  public boolean maySetErrno() {
    return name.maySetErrno() && name != MathFunction.FMA;
  }

  /** A call, for arguments of its type. */
  public String call(String arguments) {
    return maySetErrno()
        ? "%s(%s, %s)".formatted(watcher(), arguments, ALARM)
        : "%s(%s)".formatted(name, arguments);
  }

  private String watcher() {
    return "dxt_" + name + "_" + type;
  }

  /**
   * What a call that may set errno needs. A device has no errno, so a result for which a library
   * may report an error raises the alarm, and the host then does the work again.
   *
   * @param qualifier that of a function on the device
   * @param global that of the device's memory
   */
  public String definition(String qualifier, String global) {
    boolean binary = BINARY.contains(name);
    String least = type == CType.Real.FLOAT ? "1.17549435e-38f" : "2.2250738585072014e-308";
    String underflows =
        " || (fabs(r) < %s && %s != 0)".formatted(least, VANISHING.contains(name) ? "x" : "r");
    Listing code = new Listing(0);
    code.open(
        "%s%s %s(%s x, %s%sint *alarm)"
            .formatted(qualifier, type, watcher(), type, binary ? type + " y, " : "", global));
    code.line("const %s r = %s(%s);".formatted(type, name, binary ? "x, y" : "x"));
    code.line(
        "if (alarm && (%s)) *alarm = 1;"
            .formatted(isExact() ? "isnan(r)" : "!isfinite(r)" + underflows));
    code.line("return r;");
    code.close();
    return code.toString();
  }
}
