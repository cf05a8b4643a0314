package org.dxter.internal.c.source;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dxter.internal.codegen.files.Output;
import org.dxter.internal.codegen.files.Toolchain;
import org.dxter.internal.core.syntax.Diagnostic;

/** The user's C compiler, which judges what is C and knows the macros and the headers. */
public final class CCompiler {
  private static final Pattern DEFINE =
      Pattern.compile("(?mU)^#define (\\w+(?:\\(.*?\\))?) ?(.*)$");
  private static final Pattern SEARCH =
      Pattern.compile("(?s)#include \"\\.\\.\\.\" [^\n]*\n(.*)#include <\\.\\.\\.> [^\n]*\n(.*)");

  /** Flags that would make a query write files, or that only a linker takes. */
  private static final Pattern IDLE = Pattern.compile("-([cS]|[olLM].*|Wl,.*|save-temps.*)");

  private static final Set<String> WITH_FILE = Set.of("-o", "-MF", "-MT", "-MQ", "-include");

  /** What the preprocessor starts with. */
  record Setting(
      Map<String, String> macros, List<String> quoted, List<String> angled, List<String> forced) {}

  private final List<String> flags = new ArrayList<>();
  private final List<String> forced = new ArrayList<>();
  private final Supplier<Setting> setting = Suppliers.memoize(this::ask);

  public CCompiler(List<String> all) {
    for (Iterator<String> words = all.iterator(); words.hasNext(); ) {
      String flag = words.next();
      if (WITH_FILE.contains(flag) && words.hasNext()) {
        String file = words.next();
        forced.addAll(flag.equals("-include") ? List.of(file) : List.of());
      } else if (!IDLE.matcher(flag).matches()) {
        flags.add(flag);
      }
    }
  }

  /** The macros that the user's flags define, which a header may not expect. */
  public List<String> definedByFlags() {
    return Pattern.compile("(?:^| )-D ?([A-Za-z]\\w*)")
        .matcher(String.join(" ", flags))
        .results()
        .map(each -> each.group(1))
        .distinct()
        .toList();
  }

  /** Whether objects of different types may be taken to be apart, as in standard C. */
  public boolean aliasesStrictly() {
    return !flags.contains("-fno-strict-aliasing");
  }

  /** Whether signed sums and products wrap around too. */
  public boolean wrapsSigned() {
    return flags.contains("-fwrapv") || flags.contains("-fno-strict-overflow");
  }

  public boolean takesC99() {
    return !setting().macros().getOrDefault("__STDC_VERSION__", "199409L").equals("199409L");
  }

  Setting setting() {
    return setting.get();
  }

  /** Refuses a file that does not compile, with the compiler's message. */
  void check(Path file) {
    complaint(file, List.of())
        .ifPresent(
            why -> {
              throw new Diagnostic(file + " does not compile:\n" + why);
            });
  }

  /** Refuses a new text for a file, which has a character for each byte, if it does not compile. */
  public void checkRewritten(Path file, String text) {
    try (Toolchain toolchain = new Toolchain(System.getenv())) {
      Path draft = toolchain.path("rewritten.c");
      Output.write(draft, Bytes.of(text));
      complaint(draft, List.of("-iquote", "" + file.toAbsolutePath().resolveSibling("")))
          .ifPresent(
              why -> {
                throw new Diagnostic(
                    file
                        + " would not compile once rewritten, so nothing is written:\n"
                        + why.replace("" + draft, "(rewritten)"));
              });
    }
  }

  private Optional<String> complaint(Path file, List<String> more) {
    List<String> arguments = new ArrayList<>(more);
    forced.forEach(header -> arguments.addAll(List.of("-include", header)));
    String name = file.toString().matches("(?s)[-@].*") ? "./" + file : file.toString();
    arguments.addAll(List.of("-fsyntax-only", "-w", "-x", "c", name));
    return Optional.of(run(arguments, Map.of()))
        .filter(run -> run.status() != 0)
        .map(Toolchain.Run::complaint);
  }

  private Setting ask() {
    Toolchain.Run run = run(List.of("-E", "-dM", "-v", "-x", "c", "-"), Map.of("LC_ALL", "C"));
    Matcher search = SEARCH.matcher(run.errors());
    if (run.status() != 0 || !search.find()) {
      throw new Diagnostic(
          "the compiler does not list its macros and headers:\n" + run.complaint());
    }
    Map<String, String> macros = new LinkedHashMap<>();
    DEFINE
        .matcher(run.output())
        .results()
        .forEach(each -> macros.put(each.group(1), each.group(2)));
    return new Setting(macros, folders(search.group(1)), folders(search.group(2)), forced);
  }

  private static List<String> folders(String lines) {
    return lines
        .lines()
        .takeWhile(line -> line.startsWith(" "))
        .map(line -> Path.of(line.substring(1)).toAbsolutePath().toString())
        .toList();
  }

  private Toolchain.Run run(List<String> arguments, Map<String, String> variables) {
    try (Toolchain toolchain = new Toolchain(System.getenv())) {
      return toolchain.runHere(
          Toolchain.Tool.CC, ImmutableList.copyOf(Iterables.concat(flags, arguments)), variables);
    }
  }
}
