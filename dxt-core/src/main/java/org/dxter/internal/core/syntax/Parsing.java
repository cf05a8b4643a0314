package org.dxter.internal.core.syntax;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import java.util.List;
import java.util.Optional;
import org.antlr.v4.runtime.BaseErrorListener;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.Lexer;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Recognizer;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.Interval;
import org.antlr.v4.runtime.misc.IntervalSet;
import org.dxter.internal.core.grammar.DxtLexer;
import org.dxter.internal.core.grammar.DxtParser;

/** Turns text into a parse tree, or into one short message. */
final class Parsing {
  private static final int MAX_NESTING = 100;
  private static final String FORMAT = "1";

  private static final ImmutableSet<String> RULE_WORDS =
      ImmutableSet.copyOf(
          Splitter.on(' ')
              .split(
                  "aligned also among block code conversion cost cull define from fuse heuristic"
                      + " idiom kind layers loop means of optimization parameter phase plan"
                      + " requires set share to trait use view within"));

  private Parsing() {}

  static DxtParser.FileContext parse(Source source) {
    Errors errors = new Errors(source.name());
    DxtLexer lexer = new DxtLexer(CharStreams.fromString(source.text(), source.name()));
    lexer.removeErrorListeners();
    lexer.addErrorListener(errors);
    DxtParser parser = new ShallowParser(new CommonTokenStream(lexer), errors);
    parser.getInterpreter().setPredictionMode(PredictionMode.SLL);
    DxtParser.FileContext file = parser.file();
    if (file.version != null && !file.version.getText().equals(FORMAT)) {
      throw new Diagnostic(
          location(file.version),
          "format " + file.version.getText() + " needs a newer dxter; this one reads " + FORMAT);
    }
    return file;
  }

  static SourceLocation location(Token token) {
    return new SourceLocation(token.getInputStream().getSourceName(), token.getLine());
  }

  /** Within a seed, the words that only rules need are names like any other. */
  private static void freeNames(List<Token> tokens) {
    boolean inSeed = false;
    int depth = 0;
    String before = "";
    for (Token token : tokens) {
      String text = token.getText();
      depth += text.equals("{") ? 1 : text.equals("}") ? -1 : 0;
      if (inSeed && RULE_WORDS.contains(text)) {
        ((CommonToken) token).setType(DxtLexer.ID);
      }
      inSeed =
          inSeed
              ? depth > 0 || !text.equals("}")
              : depth == 0 && text.equals("operation") && !before.equals("-");
      before = text;
    }
  }

  private static Diagnostic tooDeep(Token token) {
    return new Diagnostic(location(token), "nested deeper than the limit of " + MAX_NESTING);
  }

  /** Refuses deep nesting before the stack does. */
  private static final class ShallowParser extends DxtParser {
    ShallowParser(CommonTokenStream tokens, Errors errors) {
      super(tokens);
      removeErrorListeners();
      addErrorListener(errors);
      // Prediction looks ahead through brackets before any rule is entered.
      tokens.fill();
      freeNames(tokens.getTokens());
      int depth = 0;
      for (Token token : tokens.getTokens()) {
        if (token.getType() == DxtLexer.FOREIGN) {
          throw errors.diagnostic(token.getLine(), token.getCharPositionInLine(), Hints.COMMENT);
        }
        depth += "([{".contains(token.getText()) ? 1 : ")]}".contains(token.getText()) ? -1 : 0;
        if (depth > MAX_NESTING) {
          throw tooDeep(token);
        }
      }
    }

    @Override
    public void enterRecursionRule(ParserRuleContext rule, int state, int index, int precedence) {
      if (_precedenceStack.size() > MAX_NESTING) {
        throw tooDeep(getCurrentToken());
      }
      super.enterRecursionRule(rule, state, index, precedence);
    }
  }

  private static final class Errors extends BaseErrorListener {
    private static final int LOOKAHEAD = 8;

    private final String file;

    Errors(String file) {
      this.file = file;
    }

    @Override
    public void syntaxError(
        Recognizer<?, ?> recognizer,
        Object symbol,
        int line,
        int column,
        String message,
        RecognitionException cause) {
      if (recognizer instanceof Lexer lexer) {
        int start = lexer._tokenStartCharIndex;
        String text = lexer.getInputStream().getText(Interval.of(start, start + LOOKAHEAD));
        throw diagnostic(
            line, column, unreadable(text.codePointAt(0)) + hint(Hints.notation(text)));
      }
      Parser parser = (Parser) recognizer;
      Token token = (Token) symbol;
      List<Token> tokens = ((CommonTokenStream) parser.getTokenStream()).getTokens();
      Optional<Token> factor = Hints.missingStar(tokens, token.getTokenIndex());
      if (factor.isPresent()) {
        throw diagnostic(
            factor.get().getLine(),
            factor.get().getCharPositionInLine(),
            "nothing joins '"
                + factor.get().getText()
                + "' to what precedes it; write * for a product");
      }
      throw diagnostic(
          line,
          column,
          unexpected(parser, token) + hint(Hints.token(tokens, token.getTokenIndex())));
    }

    private Diagnostic diagnostic(int line, int column, String problem) {
      return new Diagnostic(
          new SourceLocation(file, line),
          "syntax error at column " + (column + 1) + ": " + problem);
    }

    private static String hint(Optional<String> mend) {
      return mend.map("; "::concat).orElse("");
    }

    private static String unexpected(Parser parser, Token token) {
      String found = token.getType() == Token.EOF ? "end of file" : "'" + token.getText() + "'";
      IntervalSet expected = parser.getExpectedTokens();
      if (expected.contains(DxtLexer.ID)) {
        IntervalSet names =
            parser.getATN().nextTokens(parser.getATN().ruleToStartState[DxtParser.RULE_id]);
        expected = expected.subtract(names).or(IntervalSet.of(DxtLexer.ID));
      }
      if (expected.size() > 4 || !token.equals(parser.getCurrentToken())) {
        return "unexpected " + found;
      }
      return expected.toList().stream()
          .map(type -> parser.getVocabulary().getDisplayName(type).replace("ID", "a name"))
          .collect(joining(" or ", "unexpected " + found + "; expected ", ""));
    }

    private static String unreadable(int character) {
      if (character == '"') {
        return "a string must end on the line where it starts";
      } else if (character == 0 || character == 0xFFFD) {
        return "this is not UTF-8 text; save the file as UTF-8";
      }
      return "unexpected character '%s' (U+%04X)"
          .formatted(Character.toString(character), character);
    }
  }
}
