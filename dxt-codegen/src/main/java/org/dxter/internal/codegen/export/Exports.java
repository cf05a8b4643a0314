package org.dxter.internal.codegen.export;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Streams;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Export;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.SourceLocation;

/** What exports mean on every target: their names, and the options that tell their cases apart. */
public final class Exports {
  private static final Pattern NAME =
      Pattern.compile("([a-z][a-z0-9_]*)?(?:[?]|\\[([sdcz]+)\\])([a-z0-9_]+)");

  private final Map<String, SourceLocation> symbols = new LinkedHashMap<>();

  /**
   * The cases of each routine whose steps a library has, for all its options.
   *
   * @param taken tells the exports of this target
   * @param builtIn the steps that are no seeds
   * @param seeds the names of those in the library
   */
  public static List<List<Export>> routines(
      KnowledgeBase knowledge, Predicate<Export> taken, Set<String> builtIn, Set<String> seeds) {
    return Multimaps.index(knowledge.exports().stream().filter(taken).toList(), Export::names)
        .asMap()
        .values()
        .stream()
        .filter(cases -> seeds(knowledge, cases, builtIn).allMatch(seeds::contains))
        .map(List::copyOf)
        .toList();
  }

  /** The names of the seeds that some exports run. */
  public static Stream<String> seeds(
      KnowledgeBase knowledge, Collection<Export> exports, Set<String> builtIn) {
    return exports.stream()
        .flatMap(export -> export.steps().stream())
        .filter(step -> !builtIn.contains(step.seed()))
        .map(step -> Diagnostic.at(step.location(), () -> knowledge.seed(step.seed()).name()))
        .toList()
        .stream();
  }

  /** Whether it takes its matrices as ScaLAPACK does. */
  public static boolean isDistributed(Export export) {
    return export.arguments().stream()
        .anyMatch(each -> each instanceof Expr.Apply e && e.function().equals("descriptor"));
  }

  public static String place(Export export) {
    return export.location() + ": export " + export.name();
  }

  /** Each name of a routine, with the letter of its type. No earlier routine may have it. */
  public Map<String, Character> names(Export export) {
    Map<String, Character> names = new LinkedHashMap<>();
    for (String pattern : export.names()) {
      Matcher parts = NAME.matcher(pattern);
      if (!parts.matches()) {
        throw new Diagnostic(
            "a name is in lower case, with one ? or [sdcz] for the letter of its type, as in"
                + " ?potrf");
      }
      for (char letter : Objects.requireNonNullElse(parts.group(2), "sdcz").toCharArray()) {
        String name = Objects.requireNonNullElse(parts.group(1), "") + letter + parts.group(3);
        SourceLocation earlier = symbols.put(name, export.location());
        if (earlier != null) {
          throw new Diagnostic(name + " is also exported at " + earlier);
        }
        names.put(name, letter);
      }
    }
    return names;
  }

  /** Refuses a case that a call could not tell from an earlier one of its routine. */
  public static void requireDistinct(Export export, List<Export> earlier) {
    List<List<String>> own = options(export);
    for (Export each : earlier) {
      List<List<String>> other = options(each);
      if (IntStream.range(0, own.size())
          .noneMatch(i -> Collections.disjoint(own.get(i), other.get(i)))) {
        throw new Diagnostic("an earlier one with this name takes the same options");
      }
    }
  }

  /**
   * The test in C that some case knows the value of an option.
   *
   * @param positions of the options among the arguments; the one at 2 is in the variable o2
   */
  public static String isKnown(List<Export> cases, List<Integer> positions, int option) {
    return isAmong(
        positions.get(option),
        cases.stream().flatMap(each -> options(each).get(option).stream()).distinct().toList());
  }

  /** What stands before a statement that is for one case alone, on the same variables. */
  public static String guard(Export export, List<Integer> positions) {
    return positions.isEmpty()
        ? ""
        : Streams.zip(positions.stream(), options(export).stream(), Exports::isAmong)
            .collect(joining(" && ", "if (", ") "));
  }

  private static String isAmong(int position, List<String> values) {
    return values.stream()
        .map(each -> "o" + position + " == " + each)
        .collect(joining(" || ", "(", ")"));
  }

  /** For each option, the values that select this case, as constants of C. */
  private static List<List<String>> options(Export export) {
    return export.arguments().stream()
        .flatMap(
            each ->
                each instanceof Expr.Apply e && e.function().equals("option")
                    ? Stream.of(e)
                    : Stream.of())
        .map(option -> option.arguments().stream().map(Exports::value).distinct().toList())
        .toList();
  }

  /** Whether an option's value is a number, and no letter. */
  public static boolean isNumber(Expr value) {
    return value.names().isEmpty();
  }

  private static String value(Expr value) {
    if (!value.toString().matches("[A-Za-z]|-?[0-9]+")) {
      throw new Diagnostic("an option is one letter or a whole number, and not " + value);
    }
    return isNumber(value) ? "" + value : "'" + Ascii.toUpperCase("" + value) + "'";
  }
}
