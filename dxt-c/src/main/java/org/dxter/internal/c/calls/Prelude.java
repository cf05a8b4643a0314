package org.dxter.internal.c.calls;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.codegen.files.Bundle;

/**
 * The declarations and helpers that added code needs at the top of its file. Each is a paragraph of
 * a bundled header, and only those that are used are printed. The libraries' own headers would not
 * do: they bring macros such as {@code I}, and name parameters {@code N}.
 */
public final class Prelude {

  private static final Pattern NAME =
      Pattern.compile("\\b(dxt_|DXT_|cblas_|Cblas|LAPACKE_|MKL_)\\w+");

  private static final Pattern LIBRARY = Pattern.compile("\\b(cblas_|Cblas|LAPACKE_|MKL_)\\w+");
  private static final Pattern ROUTINE =
      Pattern.compile(
          "\\b(cblas_\\w+|LAPACKE_[a-z]+|MKL_\\w+|cublas[SD]\\w+|cudaMemset|dxt_kernel_\\d+|(dxter_)?lifted_\\w+)");
  private static final List<Paragraph> PARAGRAPHS = paragraphs();

  /** A common one serves every command, and may stand in a file twice. */
  private record Paragraph(String text, Set<String> defines, boolean common) {}

  private Prelude() {}

  /** The first line, by which a file is known that a command has changed. */
  private static String mark(String command) {
    return "// Added by dxter " + command + ".";
  }

  /** Whether a text has that line, in either style of comment. */
  public static boolean isMarked(String text, String command) {
    return text.contains(mark(command)) || text.contains("/*" + mark(command).substring(2));
  }

  static String helper(CType.Real type, String name) {
    return "dxt_" + type.letter() + "_" + name;
  }

  private static Set<String> names(String code) {
    return NAME.matcher(code.replaceAll("//.*|__asm__\\(.*", ""))
        .results()
        .map(MatchResult::group)
        .collect(toSet());
  }

  /** A paragraph defines the names that none before it has. */
  private static List<Paragraph> paragraphs() {
    List<Paragraph> all = new ArrayList<>();
    Set<String> known = new HashSet<>();
    BiConsumer<String, Boolean> add =
        (text, common) -> {
          all.add(new Paragraph(text, Set.copyOf(Sets.difference(names(text), known)), common));
          known.addAll(names(text));
        };
    read("common", "macros.h", "process.h", "device.h").forEach(text -> add.accept(text, true));
    read("lift", "loops.h", "checks.h", "rows.h", "cblas.h", "cublas.h")
        .flatMap(text -> Stream.of(text, single(text), aliased(text), aliased(single(text))))
        .forEach(text -> add.accept(text, false));
    return all;
  }

  private static Stream<String> read(String folder, String... headers) {
    return Bundle.files(folder, headers).values().stream()
        .flatMap(Splitter.on("\n\n").trimResults()::splitToStream);
  }

  /** The headers are written for double. */
  private static String single(String text) {
    return text.replace("double", "float")
        .replaceAll("(cblas_|LAPACKE_)d", "$1s")
        .replaceAll("(cublas|MKL_)D", "$1S")
        .replace("dxt_d_", "dxt_s_");
  }

  /** A paragraph of declarations, under names that no header has. */
  private static String aliased(String text) {
    return LIBRARY
        .matcher(text.replaceAll("(?m)^//.*\n", ""))
        .replaceAll("dxt_$0")
        .replaceAll(
            "(?s)^(\\w+ dxt_((?:cblas|LAPACKE|MKL)_\\w+)\\(.*\\));", "$1\n    __asm__(\"$2\");");
  }

  /** Some code with aliases for the libraries' names that a header declares too late for it. */
  public static String avoiding(Predicate<String> late, String code) {
    return LIBRARY.matcher(code).replaceAll(each -> late.test(each.group()) ? "dxt_$0" : "$0");
  }

  /**
   * What lifted code needs.
   *
   * @param own further declarations, which come last
   * @param declared the names that the file has already
   * @param macros those that the compiler's flags define, which are hidden meanwhile
   */
  public static String ofLift(
      String code, List<String> own, Set<String> declared, List<String> macros) {
    return of(
        "lift",
        code,
        own,
        each -> each.common() || Collections.disjoint(each.defines(), declared),
        macros);
  }

  /** The same for a command that has a runtime of its own, and only takes common paragraphs. */
  public static String of(String command, String code, List<String> runtime, List<String> macros) {
    return of(command, code + String.join("\n", runtime), runtime, Paragraph::common, macros);
  }

  private static String of(
      String command,
      String code,
      List<String> own,
      Predicate<Paragraph> offered,
      List<String> macros) {
    List<String> texts = new ArrayList<>(own);
    Set<String> needed = new HashSet<>(names(code));
    for (Paragraph each : Lists.reverse(PARAGRAPHS)) {
      if (offered.test(each) && !Collections.disjoint(each.defines(), needed)) {
        texts.add(0, each.text());
        needed.addAll(names(each.text()));
      }
    }
    String body = texts.stream().map(text -> text + "\n\n").collect(joining());
    List<String> hidden =
        macros.stream()
            .filter(
                macro ->
                    body.contains("#include")
                        || Pattern.compile("\\b" + macro + "\\b").matcher(body).find())
            .toList();
    return mark(command)
        + "\n"
        + hidden.stream()
            .map(macro -> "#pragma push_macro(\"%s\")\n#undef %s\n".formatted(macro, macro))
            .collect(joining())
        + body
        + hidden.stream()
            .map(macro -> "#pragma pop_macro(\"%s\")\n".formatted(macro))
            .collect(joining())
        + "// End of what dxter added.\n";
  }

  /** The library routines and kernels that some code calls, itself or through helpers. */
  public static List<String> routines(String calls) {
    String code = (calls + ofLift(calls, List.of(), Set.of(), List.of())).replaceAll("//.*", "");
    return ROUTINE.matcher(code).results().map(MatchResult::group).distinct().toList();
  }
}
