package org.dxter.internal.core.syntax;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.Token;
import org.dxter.internal.core.grammar.DxtLexer;

/** What to write in place of notations that other languages and word processors have taught. */
final class Hints {
  static final String COMMENT = "a comment starts with #";

  private static final ImmutableMap<String, String> NOTATIONS =
      ImmutableMap.<String, String>builder()
          .put("\\^ *[({]? *[-\u2212] *[TH*]\\b", "write inv(A)' for the inverse of A's adjoint")
          .put("\\^ *[({]? *[-\u2212] *1|\u207b", "write inv(A) for an inverse")
          .put(
              "\\^ *[({]? *[TtH*]|[\u1d40\u1d34\u2020]|\\.[TH']",
              "write A' for the adjoint, which on real data is the transpose, or transpose(A)")
          .put("\\^|\\*\\*", "write a power as a product, such as A * A")
          .put("%", COMMENT)
          .put("[\u2018\u2019\u2032\u00b4`]", "write a straight quote, as in A'")
          .put("[\u201c\u201d]", "write straight quotes, as in \"code\"")
          .put("[\u2212\u2013\u2014]", "write a plain -")
          .put("[\u00d7\u00b7\u22c5\u2217]", "write * for a product")
          .put("[\u2190\u2254]", "write := for an assignment")
          .buildOrThrow();

  private static final ImmutableSet<String> BEFORE_FORMULAS =
      ImmutableSet.of(":=", "=>", "=", "means", "cost");
  private static final Pattern SIGN = Pattern.compile("[-+*/'(),\\[\\]]");

  private Hints() {}

  /** For the text that starts with a character that no token does. */
  static Optional<String> notation(String text) {
    return NOTATIONS.entrySet().stream()
        .filter(each -> Pattern.compile(each.getKey()).matcher(text).lookingAt())
        .map(Map.Entry::getValue)
        .findFirst();
  }

  /** For a token that the parser did not expect. */
  static Optional<String> token(List<Token> tokens, int at) {
    String here = tokens.get(at).getText();
    String before = at > 0 ? tokens.get(at - 1).getText() : "";
    String after = at + 1 < tokens.size() ? tokens.get(at + 1).getText() : "";
    if (here.equals("=") && at > 0 && tokens.get(at - 1).getType() == DxtLexer.ID) {
      return Optional.of("write := for an assignment, and == for a test");
    }
    return notation(before + here).or(() -> notation(here + after));
  }

  /**
   * The second of two factors with no star between them. The parser takes a name there for the
   * start of a statement, and so stumbles one token later, which may be on another line.
   */
  static Optional<Token> missingStar(List<Token> tokens, int at) {
    int last = at;
    // An error among a call's arguments is reported at their opening bracket.
    for (int depth = tokens.get(at).getText().equals("(") ? 1 : 0;
        depth > 0 && last + 1 < tokens.size(); ) {
      String text = tokens.get(++last).getText();
      depth += text.equals("(") ? 1 : text.equals(")") ? -1 : 0;
    }
    return IntStream.rangeClosed(at - 1, last)
        .filter(second -> second > 0 && areFactors(tokens.get(second - 1), tokens.get(second)))
        .filter(second -> isInFormula(tokens, second))
        .mapToObj(tokens::get)
        .findFirst();
  }

  private static boolean areFactors(Token first, Token second) {
    return first.getLine() == second.getLine()
        && (isOperand(first) || Set.of(")", "]", "'").contains(first.getText()))
        && (isOperand(second) || (second.getText().equals("(") && first.getType() != DxtLexer.ID));
  }

  private static boolean isOperand(Token token) {
    return token.getType() == DxtLexer.ID || token.getType() == DxtLexer.NUMBER;
  }

  private static boolean isInFormula(List<Token> tokens, int at) {
    return Lists.reverse(tokens.subList(0, at)).stream()
        .filter(token -> !isOperand(token) && !SIGN.matcher(token.getText()).matches())
        .limit(1)
        .anyMatch(token -> BEFORE_FORMULAS.contains(token.getText()));
  }
}
