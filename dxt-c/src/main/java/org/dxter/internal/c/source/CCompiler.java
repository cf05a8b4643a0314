package org.dxter.internal.c.source;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.common.hash.Hashing;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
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

  /** Flags that would make a query write files, that only a linker takes, or that only warn. */
  private static final Pattern IDLE =
      Pattern.compile(
          "-([cS]|[olLM].*|W(?!p,).*|Wp,-M.*|-?save-temps.*|-coverage|gsplit-dwarf"
              + "|f(test-coverage|stack-usage|dump-.*|callgraph-info.*|time-trace.*))");

  private static final Set<String> WITH_FILE = Set.of("-o", "-MF", "-MT", "-MQ", "-MJ", "-include");
  private static final Pattern FOLDER = Pattern.compile("(?s)-(?:I|iquote|isystem|idirafter)(.*)");

  /** What the preprocessor starts with. */
  record Setting(
      Map<String, String> macros, List<String> quoted, List<String> angled, List<String> forced) {}

  private final Path directory;
  private final List<String> flags = new ArrayList<>();
  private final List<String> folders = new ArrayList<>();
  private final List<String> forced = new ArrayList<>();
  private final Supplier<Setting> setting = Suppliers.memoize(this::ask);

  public CCompiler(List<String> all) {
    this(Path.of(""), all);
  }

  /** One that runs in a directory, from which the paths in its flags lead. */
  public CCompiler(Path directory, List<String> all) {
    this.directory = directory.toAbsolutePath();
    for (Iterator<String> words = all.iterator(); words.hasNext(); ) {
      String flag = words.next();
      Matcher folder = FOLDER.matcher(flag);
      if (WITH_FILE.contains(flag) && words.hasNext()) {
        String file = words.next();
        Path near = this.directory.resolve(file);
        forced.addAll(
            flag.equals("-include") ? List.of(Files.exists(near) ? "" + near : file) : List.of());
      } else if (folder.matches()) {
        folders.add(flag);
        folders.addAll(
            folder.group(1).isEmpty() && words.hasNext() ? List.of(words.next()) : List.of());
      } else if (!IDLE.matcher(flag).matches()) {
        flags.add(flag);
      }
    }
  }

  /** Equal for two that are run alike. */
  public List<Object> key() {
    return List.of(directory, flags, folders, forced);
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

  /** Equal for two under which a file has the same code, with the same meaning. */
  public List<Object> fingerprint(Path file) {
    String code = run(file, folders, forced, "-E", "-P").output();
    return List.of(
        Hashing.sha256().hashUnencodedChars(code), aliasesStrictly(), wrapsSigned(), takesC99());
  }

  /**
   * A condition of the preprocessor that holds under these flags and not under some others. It may
   * use {@code DXT_IS}, which says that a macro stands for one word or number.
   */
  public Optional<String> difference(CCompiler other) {
    Map<String, String> mine = setting().macros();
    Map<String, String> theirs = other.setting().macros();
    return Sets.union(mine.keySet(), theirs.keySet()).stream()
        .filter(name -> name.matches("\\w+") && !Objects.equals(mine.get(name), theirs.get(name)))
        .filter(
            name ->
                mine.containsKey(name) != theirs.containsKey(name)
                    || (mine.get(name) + " " + theirs.get(name)).matches("\\w+ \\w+"))
        .min(
            Comparator.comparing((String name) -> name.startsWith("_"))
                .thenComparing(Comparator.naturalOrder()))
        .map(
            name ->
                !mine.containsKey(name)
                    ? "!defined " + name
                    : theirs.containsKey(name)
                        ? "DXT_IS(%s, %s)".formatted(name, mine.get(name))
                        : "defined " + name);
  }

  /** Refuses a file that does not compile, with the compiler's message. */
  void check(Path file) {
    Toolchain.Run run = run(file, folders, forced, "-fsyntax-only");
    if (run.status() != 0) {
      String complaint = run.complaint().replace("" + file.toAbsolutePath(), "" + file);
      throw new Diagnostic(file + " does not compile:\n" + complaint);
    }
  }

  /**
   * Refuses new texts, which have a character for each byte, if a file does not compile with them.
   *
   * @param texts those of the file and of all the user's headers that it reads
   */
  public void checkRewritten(Path file, Map<Path, String> texts) {
    try (Toolchain toolchain = new Toolchain(System.getenv())) {
      // The copies stand in a tree like the originals', so that each finds the others as before.
      Path top = toolchain.path("rewritten");
      UnaryOperator<Path> copy = path -> Path.of("" + top, "" + path.toAbsolutePath().normalize());
      texts.forEach(
          (path, text) -> {
            RewrittenSource.makeFolder(copy.apply(path));
            Output.write(copy.apply(path), Bytes.of(text));
          });
      UnaryOperator<String> moved =
          name ->
              Optional.of(copy.apply(Path.of(name)))
                  .filter(Files::exists)
                  .map(Path::toString)
                  .orElse(name);
      List<String> search = new ArrayList<>(List.of("-nostdinc"));
      setting().quoted().forEach(each -> search.add("-iquote" + moved.apply(each)));
      setting().angled().forEach(each -> search.add("-I" + moved.apply(each)));
      Iterables.concat(
              List.of("" + file.toAbsolutePath().getParent()),
              setting().quoted(),
              setting().angled())
          .forEach(
              each ->
                  search.addAll(
                      moved.apply(each).equals(each) ? List.of() : List.of("-idirafter", each)));
      Toolchain.Run run =
          run(copy.apply(file), search, forced.stream().map(moved).toList(), "-fsyntax-only");
      if (run.status() != 0) {
        throw new Diagnostic(
            file
                + " would not compile once rewritten, so nothing is written:\n"
                + run.complaint().replace("" + top, "(rewritten)"));
      }
    }
  }

  private Toolchain.Run run(Path file, List<String> search, List<String> first, String... task) {
    List<String> arguments = new ArrayList<>(search);
    first.forEach(header -> arguments.addAll(List.of("-include", header)));
    arguments.addAll(List.of(task));
    arguments.addAll(List.of("-w", "-x", "c", "" + file.toAbsolutePath()));
    return run(arguments, Map.of());
  }

  private Setting ask() {
    List<String> arguments = new ArrayList<>(folders);
    arguments.addAll(List.of("-E", "-dM", "-v", "-x", "c", "-"));
    Toolchain.Run run = run(arguments, Map.of("LC_ALL", "C"));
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

  private List<String> folders(String lines) {
    return lines
        .lines()
        .takeWhile(line -> line.startsWith(" "))
        .map(line -> directory.resolve(line.substring(1)).toString())
        .toList();
  }

  private Toolchain.Run run(List<String> arguments, Map<String, String> variables) {
    try (Toolchain toolchain = new Toolchain(System.getenv())) {
      return toolchain.run(
          Toolchain.Tool.CC,
          ImmutableList.copyOf(Iterables.concat(flags, arguments)),
          variables,
          directory);
    }
  }
}
