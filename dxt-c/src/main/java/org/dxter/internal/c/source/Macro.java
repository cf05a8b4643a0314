package org.dxter.internal.c.source;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.collect.Sets;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The definition of a macro.
 *
 * @param parameters with their parentheses, or empty
 * @param system whether the compiler or one of its headers gives it
 */
record Macro(String name, String parameters, String body, boolean system) {
  private static final Pattern DEFINITION = Pattern.compile("(?s)([^\\s(]+)(\\(.*?\\))?\\s*(.*)");
  private static final Pattern STRING =
      Pattern.compile("\"(?:[^\"\\\\]|\\\\.)*+\"|'(?:[^'\\\\]|\\\\.)*+'");
  private static final Pattern NAME = Pattern.compile("(?U)(?<![\\w.$])[\\p{L}_$][\\w$]*");

  /** From what follows {@code #define}. */
  static Macro of(String definition, boolean system) {
    Matcher parts = DEFINITION.matcher(definition.strip());
    return parts.matches()
        ? new Macro(parts.group(1), Strings.nullToEmpty(parts.group(2)), parts.group(3), system)
        : new Macro("", "", "", system);
  }

  /** The identifiers in C that has no comments. */
  static Set<String> names(String code) {
    return NAME.matcher(withoutStrings(code).replaceAll("(?<!\\d)\\.", " "))
        .results()
        .map(MatchResult::group)
        .collect(toImmutableSet());
  }

  private static String withoutStrings(String code) {
    return STRING.matcher(code).replaceAll("\"\"");
  }

  /** Those in the body that are no parameters. */
  Set<String> names() {
    return Sets.difference(names(body), names(parameters));
  }

  boolean isLiteral() {
    return parameters.isEmpty() && body.matches("[(\\s]*\\.?\\d([\\w.]|(?<=[eE])[-+])*+[)\\s]*");
  }

  boolean isString() {
    return parameters.isEmpty() && body.startsWith("\"") && withoutStrings(body).equals("\"\"");
  }

  /** Whether it can be expanded within another macro's argument, with numbers for its own. */
  boolean expandsAnywhere() {
    String code = withoutStrings(body);
    int depth = 0;
    for (int i = 0; i < code.length() && depth >= 0; i++) {
      depth += code.charAt(i) == '(' ? 1 : code.charAt(i) == ')' ? -1 : 0;
    }
    return depth == 0
        && !code.matches("(?s).*(##\\s*[^\\w\\s]|[^\\w\\s]\\s*##|_Pragma|__COUNTER__|__has_).*");
  }

  /** A declaration that only compiles while the macro expands as this definition does. */
  String assertion() {
    if (parameters.isEmpty() && body.matches("[\\w.]*")) {
      return "DXT_SAME((%s), (%s));\n".formatted(name, body);
    }
    String arguments =
        parameters.matches("(\\(\\s*\\))?")
            ? parameters
            : IntStream.rangeClosed(1, 1 + CharMatcher.is(',').countIn(parameters))
                .mapToObj(String::valueOf)
                .collect(joining(", ", "(", ")"));
    return "#define DXT_WAS%s %s\nDXT_SAME((%s%s), (DXT_WAS%4$s));\n#undef DXT_WAS\n"
        .formatted(parameters, body, name, arguments);
  }
}
