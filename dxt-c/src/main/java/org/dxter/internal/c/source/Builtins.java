package org.dxter.internal.c.source;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;

/** The compiler's functions behind macros such as INFINITY and isnan. They change nothing. */
final class Builtins {
  private static final Pattern NUMBER = Pattern.compile("__builtin_(inf|huge_val|nan)(f?)");
  private static final Pattern TEST =
      Pattern.compile(
          "__builtin_(isnan|isinf|isinf_sign|isfinite|isnormal|signbit[fl]?|fpclassify|isgreater"
              + "|isgreaterequal|isless|islessequal|islessgreater|isunordered)");

  private Builtins() {}

  static Optional<CExpr> call(String name, List<CExpr> arguments) {
    if (name.equals("__builtin_expect") && arguments.size() == 2 && arguments.get(1).isPure()) {
      return Optional.of(arguments.get(0))
          .filter(each -> each.type() instanceof CType.Integral type && !type.unsigned());
    } else if (TEST.matcher(name).matches()) {
      return Optional.of(
          new CExpr.Unknown("a test of a number's class", arguments, CType.Integral.INT, true));
    }
    return Optional.of(NUMBER.matcher(name))
        .filter(
            number ->
                number.matches() && arguments.stream().allMatch(CExpr.Constant.class::isInstance))
        .map(number -> number.group(2).isEmpty() ? CType.Real.DOUBLE : CType.Real.FLOAT)
        .map(type -> new CExpr.Unknown("an infinity or a NaN", List.of(), type, true));
  }
}
