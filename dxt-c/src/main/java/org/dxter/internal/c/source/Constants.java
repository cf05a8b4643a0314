package org.dxter.internal.c.source;

import com.google.common.base.Ascii;
import com.google.common.primitives.Doubles;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Span;
import org.eclipse.cdt.core.dom.ast.IASTExpression;
import org.eclipse.cdt.core.dom.ast.IASTIdExpression;
import org.eclipse.cdt.core.dom.ast.IASTLiteralExpression;
import org.eclipse.cdt.core.dom.ast.IASTMacroExpansionLocation;
import org.eclipse.cdt.core.dom.ast.IASTName;
import org.eclipse.cdt.core.dom.ast.IASTNode;
import org.eclipse.cdt.core.dom.ast.IASTNodeLocation;
import org.eclipse.cdt.core.dom.ast.IASTPreprocessorFunctionStyleMacroDefinition;
import org.eclipse.cdt.core.dom.ast.IASTPreprocessorMacroDefinition;
import org.eclipse.cdt.core.dom.ast.IASTPreprocessorMacroExpansion;
import org.eclipse.cdt.core.dom.ast.IBinding;
import org.eclipse.cdt.core.dom.ast.IMacroBinding;
import org.eclipse.cdt.internal.core.dom.parser.ValueFactory;

/**
 * Reads literals, and keeps the names of the macros that stand for them. Printed code should follow
 * a change of {@code -DN} where it can, and notice one where it cannot.
 */
final class Constants {
  private static final Pattern INTEGER =
      Pattern.compile("(?i)(0x[\\da-f]{1,12}|0[0-7]{0,15}|[1-9]\\d{0,14})([ul]*)");

  private Constants() {}

  static CExpr literal(IASTLiteralExpression literal) {
    String text = String.valueOf(literal.getValue());
    Matcher integer = INTEGER.matcher(text);
    if (literal.getKind() == IASTLiteralExpression.lk_string_literal) {
      return CExpr.Constant.verbatim(text, new CType.Pointer(new CType.Integral(1, false)));
    } else if (literal.getKind() == IASTLiteralExpression.lk_char_constant) {
      return CExpr.Constant.verbatim(text, CType.Integral.INT);
    } else if (integer.matches()) {
      long value = Long.decode(integer.group(1));
      String suffix = Ascii.toLowerCase(integer.group(2));
      int bytes = suffix.contains("l") || value > Integer.MAX_VALUE ? 8 : 4;
      CType type = new CType.Integral(bytes, suffix.contains("u"));
      return new CExpr.Constant(text, type, (double) value, macros(literal, text));
    }
    Double value = Doubles.tryParse(text);
    if (value == null || literal.getKind() != IASTLiteralExpression.lk_float_constant) {
      return new CExpr.Unknown("the number " + text, List.of(), CType.Other.UNKNOWN, true);
    }
    CType type = text.matches(".*[fF]") ? CType.Real.FLOAT : CType.Real.DOUBLE;
    return new CExpr.Constant(text, type, value, macros(literal, text));
  }

  private static Optional<IASTPreprocessorMacroExpansion> expansion(IASTNode node) {
    IASTNodeLocation[] places = node.getNodeLocations();
    return places.length == 1 && places[0] instanceof IASTMacroExpansionLocation macro
        ? Optional.of(macro.getExpansion())
        : Optional.empty();
  }

  /** The macros that gave a literal its value. */
  private static List<String> macros(IASTNode literal, String text) {
    return expansion(literal).stream()
        .flatMap(
            each ->
                Stream.concat(
                    Stream.of(each.getMacroReference()),
                    Stream.of(each.getNestedMacroReferences())))
        .map(IASTName::resolveBinding)
        .filter(
            each ->
                each instanceof IMacroBinding macro
                    && !macro.isFunctionStyle()
                    && !macro.isDynamic()
                    && String.valueOf(macro.getExpansion()).replaceAll("[()\\s]", "").equals(text))
        .map(IBinding::getName)
        .distinct()
        .toList();
  }

  /** A {@code sizeof}, or an enumerator. */
  static Optional<CExpr> computed(IASTExpression node, CType type) {
    Number value = ValueFactory.getConstantNumericalValue(node);
    String text = node instanceof IASTIdExpression id ? "" + id.getName() : spelling(node);
    if (value == null) {
      return Optional.empty();
    }
    CExpr number = new CExpr.Constant("" + value, type, value.doubleValue(), List.of());
    boolean spelled = node instanceof IASTIdExpression || expansion(node).isEmpty();
    return Optional.of(spelled ? new CExpr.Named(text, number) : number);
  }

  private static String spelling(IASTNode node) {
    return node.getRawSignature().replaceAll("(?s)/\\*.*?\\*/|//[^\n]*|\\\\?\\s+", " ");
  }

  /** A constant expression by the name of its macro, if it is the whole of what that expands to. */
  static CExpr named(IASTExpression node, CExpr expr) {
    Optional<IASTPreprocessorMacroExpansion> macro = expansion(node);
    if (macro.isEmpty() || macro.equals(expansion(node.getParent()))) {
      return expr;
    }
    Span span = Splice.inFile(node);
    boolean alone =
        Stream.of(node.getParent().getChildren())
                .filter(each -> each.getFileLocation() != null)
                .map(Splice::inFile)
                .filter(each -> each.start() < span.end() && span.start() < each.end())
                .count()
            == 1;
    IASTPreprocessorMacroDefinition definition = macro.get().getMacroDefinition();
    boolean whole =
        definition.getExpansion().strip().matches("(?U)[\\w(.](.*[\\w).])?")
            && (!(definition instanceof IASTPreprocessorFunctionStyleMacroDefinition)
                || definition.getExpansion().contains("sizeof"));
    boolean constant =
        expr.parts()
            .noneMatch(
                part ->
                    part.isPlace() || part instanceof CExpr.Call || part instanceof CExpr.Unknown);
    // Zero and one decide which routine is called.
    return alone && whole && constant && !expr.is(0) && !expr.is(1)
        ? new CExpr.Named(spelling(node), expr)
        : expr;
  }
}
