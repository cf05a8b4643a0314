package org.dxter.internal.c.source;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.eclipse.cdt.core.dom.ast.IASTCompoundStatement;
import org.eclipse.cdt.core.dom.ast.IASTExpressionStatement;
import org.eclipse.cdt.core.dom.ast.IASTIfStatement;
import org.eclipse.cdt.core.dom.ast.IASTNode;
import org.eclipse.cdt.core.dom.ast.IASTNullStatement;
import org.eclipse.cdt.core.dom.ast.IBinding;
import org.eclipse.cdt.internal.core.dom.parser.c.ICInternalBinding;

/** What stands behind the standard macros, such as INFINITY, isnan and assert. */
final class Builtins {
  private static final Pattern NUMBER = Pattern.compile("__builtin_(inf|huge_val|nan)(f?)");
  private static final Pattern TEST =
      Pattern.compile(
          "__builtin_(isnan|isinf|isinf_sign|isfinite|isnormal|signbit[fl]?|fpclassify|isgreater"
              + "|isgreaterequal|isless|islessequal|islessgreater|isunordered)");

  private Builtins() {}

  static boolean isOfSystem(IBinding function) {
    return function.getName().startsWith("__builtin_")
        || (function instanceof ICInternalBinding known
            && known.getPhysicalNode() != null
            && Parser.isSystem(known.getPhysicalNode()));
  }

  /** The C library's {@code ({ if (test) ; else fail(); })}, as the choice that it is in ISO C. */
  static Optional<CExpr> assertion(IASTCompoundStatement block, Function<IASTNode, CExpr> read) {
    return block.getStatements().length == 1
            && block.getStatements()[0] instanceof IASTIfStatement test
            && test.getThenClause() instanceof IASTNullStatement
            && test.getElseClause() instanceof IASTExpressionStatement failure
        ? Optional.of(
            new CExpr.Choice(
                read.apply(test.getConditionExpression()),
                CExpr.Constant.ZERO,
                read.apply(failure.getExpression())))
        : Optional.empty();
  }

  static Optional<CExpr> call(String name, List<CExpr> arguments) {
    if (name.equals("__builtin_expect") && arguments.size() == 2 && arguments.get(1).isPure()) {
      return Optional.of(arguments.get(0))
          .filter(each -> each.type() instanceof CType.Integral type && !type.unsigned());
    } else if (name.equals("__assert_fail")) {
      // Its arguments only say where it stands.
      return Optional.of(new CExpr.Call(name, List.of(), CType.Other.VOID, false));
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
