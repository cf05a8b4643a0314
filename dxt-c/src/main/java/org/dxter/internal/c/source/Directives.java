package org.dxter.internal.c.source;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.dxter.internal.c.tree.Span;
import org.dxter.internal.c.tree.Stmt;
import org.eclipse.cdt.core.dom.ast.IASTFileLocation;
import org.eclipse.cdt.core.dom.ast.IASTNode;
import org.eclipse.cdt.core.dom.ast.IASTPreprocessorStatement;

/**
 * The preprocessor's lines in one file. They are read from the text, since a pragma under a false
 * {@code #if} matters as soon as the file is compiled with OpenMP.
 */
public final class Directives {
  private static final Pattern COMMENT_OR_STRING =
      Pattern.compile(
          "(?s)(/\\*.*?\\*/|//(?:\\\\\r?\n|[^\n])*+)"
              + "|\"(?:[^\"\\\\\n]|\\\\.)*+\"|'(?:[^'\\\\\n]|\\\\.)*+'");
  private static final Pattern LINE = Pattern.compile("(?md)^[ \t\f]*(#(?:\\\\\r?\n|[^\n])*+)");

  /** Pragmas that say nothing about the statement after them. */
  private static final Pattern ALONE =
      Pattern.compile(
          "pragma ((end)?scop|GCC diagnostic|clang diagnostic|omp (barrier|taskwait|flush)"
              + "|acc (update|enter|exit|wait))\\b.*");

  /** One directive, on a single line and without its hash. */
  public record Directive(int start, int end, String text) {
    public boolean is(String pattern) {
      return text.matches("(" + pattern + ")(\\b.*)?");
    }

    /** Whether this is a pragma that applies to the next statement. */
    public boolean governs() {
      return is("pragma") && !ALONE.matcher(text).matches();
    }

    int nesting() {
      return is("if|ifdef|ifndef") ? 1 : is("endif") ? -1 : 0;
    }

    boolean isConditional() {
      return nesting() != 0 || is("else|elif");
    }
  }

  private final String code;
  private final NavigableMap<Integer, Directive> all = new TreeMap<>();

  /** The operators are the uses of {@code _Pragma}, whose text is not known. */
  Directives(String text, List<Span> operators) {
    StringBuilder blanked = new StringBuilder(text);
    COMMENT_OR_STRING
        .matcher(text)
        .results()
        .filter(each -> each.group(1) != null)
        .forEach(
            each -> blanked.replace(each.start(), each.end(), " ".repeat(each.group().length())));
    code = blanked.toString();
    for (MatchResult line : LINE.matcher(code).results().toList()) {
      String words = line.group(1).substring(1).replaceAll("\\\\\r?\n", "").replaceAll("\\s+", " ");
      all.put(line.start(1), new Directive(line.start(1), line.end(), words.strip()));
    }
    operators.forEach(
        each ->
            all.put(each.start(), new Directive(each.start(), each.end(), "pragma in a macro")));
  }

  /** The text of a node, without its comments and on one line if it is a directive. */
  String code(IASTNode node) {
    IASTFileLocation place = node.getFileLocation();
    int start = Math.min(place.getNodeOffset(), code.length());
    int end =
        node instanceof IASTPreprocessorStatement && all.containsKey(start)
            ? requireNonNull(all.get(start)).end()
            : Math.min(start + place.getNodeLength(), code.length());
    return code(start, end);
  }

  String code(int start, int end) {
    return code.substring(start, end).replaceAll("\\\\\r?\n", "");
  }

  /** Whether the conditional that starts here only keeps a header from being read twice. */
  boolean isIncludeGuard(int start) {
    List<String> texts =
        all.tailMap(start).values().stream().limit(2).map(Directive::text).toList();
    return all.headMap(start).values().stream().allMatch(each -> each.is("pragma"))
        && isBlank(all.isEmpty() ? 0 : all.lastEntry().getValue().end(), code.length())
        && String.join(" ", texts)
            .matches("if(?:ndef | ?! ?defined[ (]+)(\\w+)[ )]+define \\1( 1)?");
  }

  /** Whether a range from one directive to another holds code, or includes the user's own. */
  boolean holdsCode(int start, int end) {
    int last = start;
    for (Directive each : within(start, end)) {
      if (!isBlank(last, each.start()) || each.text().matches("include ?[^< ].*")) {
        return true;
      }
      last = each.end();
    }
    return !isBlank(last, end);
  }

  /**
   * Whether such a range holds only parallel directives, which count whether it is taken or not.
   */
  boolean holdsOnlyParallel(int start, int end) {
    return !holdsCode(start, end)
        && within(start, end).stream()
            .allMatch(each -> each.isConditional() || each.is("pragma (omp|acc)"));
  }

  /** The lines stay as they are. */
  static String withoutCommentsOrStrings(String text) {
    return COMMENT_OR_STRING
        .matcher(text)
        .replaceAll(each -> CharMatcher.is('\n').retainFrom(each.group()));
  }

  /** Our own C, with its line comments as C89 has them. */
  public static String forC89(String code) {
    return COMMENT_OR_STRING
        .matcher(code)
        .replaceAll(
            each ->
                Matcher.quoteReplacement(
                    each.group().startsWith("//")
                        ? "/*"
                            + each.group().substring(2).replace("*/", "* /").replace("/*", "/ *")
                            + " */"
                        : each.group()));
  }

  public boolean any(String pattern) {
    return all.values().stream().anyMatch(each -> each.is(pattern));
  }

  /** Those in a range of the text. */
  public List<Directive> within(int from, int to) {
    return List.copyOf(all.subMap(from, to).values());
  }

  private boolean isBlank(int start, int end) {
    return IntStream.range(start, end).allMatch(at -> Character.isWhitespace(code.charAt(at)));
  }

  /** Those that stand right before a statement, from the first pragma that applies to it. */
  public List<Directive> before(Stmt statement) {
    List<Directive> run = new ArrayList<>();
    int next = statement.span().start();
    int wanted = 0;
    int depth = 0;
    boolean open = false;
    for (Directive each : all.headMap(next, false).descendingMap().values()) {
      if (!isBlank(each.end(), next)) {
        break;
      }
      run.add(0, each);
      next = each.start();
      depth += each.nesting();
      open |= each.governs();
      wanted = open ? run.size() : wanted;
      open &= depth < 0;
    }
    return run.subList(run.size() - wanted, run.size());
  }

  /** The pragmas that apply to a statement. */
  public List<Directive> governing(Stmt statement) {
    return before(statement).stream().filter(Directive::governs).toList();
  }

  /** Where a statement starts, with its pragmas. */
  public int start(Stmt statement) {
    return before(statement).stream()
        .mapToInt(Directive::start)
        .min()
        .orElse(statement.span().start());
  }

  /** Whether a range holds no directive but pragmas, and whole conditionals around nothing else. */
  public boolean holdsOnlyPragmas(int start, int end) {
    int depth = 0;
    int last = start;
    for (Directive each : within(start, end)) {
      boolean code = depth > 0 && !isBlank(last, each.start());
      depth += each.nesting();
      last = each.end();
      if (code || depth < 0 || !(each.is("pragma") || each.isConditional())) {
        return false;
      } else if (depth == 0 && each.is("else|elif")) {
        return false;
      }
    }
    return depth == 0;
  }

  /**
   * Where declarations can be added: after the first comments and the definitions of macros such as
   * {@code _GNU_SOURCE}, and outside all conditionals.
   */
  int preamble(int first) {
    int place = -1;
    int last = first;
    int depth = 0;
    for (Directive each : all.values()) {
      if (!isBlank(last, each.start())) {
        break;
      }
      place = depth == 0 ? each.start() : place;
      if (each.is("include") || (each.is("define") && !each.is("define _\\w*"))) {
        return place;
      }
      depth += each.nesting();
      last = each.end();
    }
    return depth > 0 ? place : last == first ? first : Math.min(last + 1, code.length());
  }
}
