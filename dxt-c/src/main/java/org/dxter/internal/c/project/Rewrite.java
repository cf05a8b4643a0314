package org.dxter.internal.c.project;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.dxter.internal.c.source.RewrittenSource.real;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.dxter.internal.c.source.Edits;
import org.dxter.internal.c.source.Inclusion;
import org.dxter.internal.c.source.RewrittenSource;
import org.dxter.internal.c.source.SourceFile;
import org.dxter.internal.c.source.SourceFile.Insertion;
import org.dxter.internal.c.source.Unit;

/**
 * Turns the edits of all units into one new text for each file. What is proved for a header holds
 * only for the unit that read it, and for that one {@code #include}. So the additions for each
 * reading, its variant, stand under a macro that only that reading defines. Any other includer,
 * known or not, gets the original code.
 */
public final class Rewrite {
  static final Pattern VALUE_TEST = Pattern.compile("DXT_IS\\((\\w+), (\\w+)\\)");

  /** All that becomes of one file. */
  private static final class Changes {
    final SourceFile file;
    final Path shown;
    final Set<Path> headers = new LinkedHashSet<>();

    /** The additions for each unit of which it is the main file. */
    final Map<Unit, List<Insertion>> asMain = new LinkedHashMap<>();

    /** Those for its readings as a header, by their macros. */
    final Map<String, List<Insertion>> variants = new LinkedHashMap<>();

    boolean main;
    boolean included;
    boolean numbered;

    Changes(SourceFile file, Path shown) {
      this.file = file;
      this.shown = shown;
    }
  }

  private final List<Edits> all;
  private final Map<Path, Path> reals = new HashMap<>();
  private final Map<Path, Changes> files = new LinkedHashMap<>();
  private final Map<Path, RewrittenSource> results = new LinkedHashMap<>();

  private Rewrite(List<Edits> all) {
    this.all = all;
    for (Edits each : all) {
      Changes main = changes(each.unit().main().file(), each.unit().file());
      main.main = true;
      main.headers.addAll(each.unit().headers());
    }
  }

  /** For edits that are code. */
  public static Rewrite ofCode(List<Edits> all) {
    Rewrite rewrite = new Rewrite(all);
    for (Edits each : all) {
      Unit unit = each.unit();
      List<Insertion> own = rewrite.insertions(unit, unit.main(), each.byInclusion());
      rewrite.changes(unit.main()).asMain.put(unit, own);
    }
    for (Edits each : all) {
      each.unit().headers().stream()
          .map(header -> rewrite.files.get(rewrite.key(header)))
          .forEach(header -> Optional.ofNullable(header).ifPresent(known -> known.included = true));
    }
    rewrite.files.values().forEach(each -> rewrite.finish(each, merged(each)));
    return rewrite;
  }

  /** For comments, of which a file gets those of its first reading. */
  public static Rewrite ofComments(List<Edits> all) {
    Rewrite rewrite = new Rewrite(all);
    Map<Changes, List<Insertion>> first = new HashMap<>();
    for (boolean main : List.of(true, false)) {
      for (Edits edits : all) {
        ListMultimap<Inclusion, Insertion> parts = edits.byInclusion();
        for (Inclusion each :
            edits.unit().main().parts().limit(main ? 1 : Long.MAX_VALUE).toList()) {
          Changes file = rewrite.changes(each);
          file.numbered |= edits.unit().configuration().readsLineNumbers();
          first.putIfAbsent(file, main || each.obstacle().isEmpty() ? parts.get(each) : List.of());
        }
      }
    }
    rewrite.files.values().forEach(each -> rewrite.finish(each, requireNonNull(first.get(each))));
    return rewrite;
  }

  private Path key(Path file) {
    return reals.computeIfAbsent(file, each -> real(each));
  }

  private Changes changes(SourceFile file, Path shown) {
    return files.computeIfAbsent(key(file.path()), key -> new Changes(file, shown));
  }

  private Changes changes(Inclusion reading) {
    Changes known = files.get(key(reading.file().path()));
    return known == null
        ? changes(reading.file(), Project.shown(key(reading.file().path())))
        : known;
  }

  /** Those of one reading, with the lines that choose the variants of its headers. */
  private List<Insertion> insertions(
      Unit unit, Inclusion reading, ListMultimap<Inclusion, Insertion> edits) {
    changes(reading).numbered |= unit.configuration().readsLineNumbers();
    List<Insertion> after = new ArrayList<>();
    List<Insertion> before = new ArrayList<>();
    for (Inclusion.Include each : reading.includes()) {
      SourceFile header = each.header().file();
      List<Insertion> inner = new ArrayList<>(insertions(unit, each.header(), edits));
      if (!inner.isEmpty()) {
        String macro = macro(header, inner, each.inFunction());
        String undo = "#undef " + macro + "\n";
        // Code around the directive may need what the header has, so that must own up to having it.
        inner.addAll(
            each.inFunction() ? List.of(header.linesAt(Integer.MAX_VALUE, undo)) : List.of());
        changes(each.header()).variants.put(macro, inner);
        before.add(new Insertion(each.directive().start(), "#define " + macro + "\n"));
        after.add(
            reading
                .file()
                .linesAt(
                    each.directive().end() + 1,
                    each.inFunction()
                        ? "#ifdef %s\n#error this is not the header that dxter wrote\n#endif\n"
                            .formatted(macro)
                        : undo));
      }
    }
    after.addAll(edits.get(reading));
    after.addAll(before);
    after.sort(Comparator.comparing(Insertion::offset));
    return after;
  }

  private static String macro(SourceFile file, List<Insertion> insertions, boolean inFunction) {
    String text = insertions.stream().map(Insertion::text).collect(joining("\0"));
    String name = ("" + file.path().getFileName()).replaceAll("\\W", "_");
    List<Integer> offsets = Lists.transform(insertions, Insertion::offset);
    return "DXT_%s_%s"
        .formatted(
            name,
            Hashing.sha256()
                .hashUnencodedChars(file.text() + offsets + text + inFunction)
                .toString()
                .substring(0, 12));
  }

  private static List<Insertion> merged(Changes changes) {
    Set<List<Insertion>> distinct = new LinkedHashSet<>(changes.asMain.values());
    if (distinct.size() == 1 && !changes.included) {
      return distinct.iterator().next();
    }
    SourceFile file = changes.file;
    Map<String, List<Insertion>> variants = new LinkedHashMap<>(changes.variants);
    StringBuilder choice = new StringBuilder();
    changes.asMain.forEach(
        (unit, own) -> {
          if (!own.isEmpty()) {
            String macro = macro(file, own, false) + "_MAIN";
            List<String> tests = new ArrayList<>();
            tests.addAll(changes.included ? List.of("__INCLUDE_LEVEL__ == 0") : List.of());
            unit.compilation().selector().ifPresent(each -> tests.add("(" + each + ")"));
            choice.append(
                "#if %s\n#define %s\n#endif\n".formatted(String.join(" && ", tests), macro));
            variants.put(macro, own);
          }
        });
    List<String> selectors =
        changes.asMain.keySet().stream()
            .flatMap(each -> each.compilation().selector().stream())
            .toList();
    if (!choice.isEmpty() && !changes.included) {
      choice.append(
          "#if !(%s)\n#error dxter read this file under other macros; run it again\n#endif\n"
              .formatted(String.join(" || ", selectors)));
    }
    choice.insert(0, choice.isEmpty() ? "" : valueTests(String.join(" ", selectors)));
    List<Insertion> all = new ArrayList<>();
    all.addAll(choice.isEmpty() ? List.of() : List.of(new Insertion(file.start(), "" + choice)));
    variants.forEach((macro, own) -> all.addAll(guarded(file, macro, own)));
    all.sort(Comparator.comparing(Insertion::offset));
    return all;
  }

  /** An {@code #if} cannot compare words, but can paste one to the name of a macro. */
  private static String valueTests(String conditions) {
    String values =
        VALUE_TEST
            .matcher(conditions)
            .results()
            .map(each -> "#define DXT_IS_%s_%s_%2$s 1\n".formatted(each.group(1), each.group(2)))
            .distinct()
            .collect(joining());
    return values.isEmpty()
        ? ""
        : """
        #define DXT_IS(name, value) DXT_IS_EXPANDED(DXT_IS_##name##_, name, _##value)
        #define DXT_IS_EXPANDED(a, b, c) DXT_IS_PASTED(a, b, c)
        #define DXT_IS_PASTED(a, b, c) a##b##c
        """
            + values;
  }

  private static List<Insertion> guarded(SourceFile file, String macro, List<Insertion> own) {
    Map<Integer, String> places = new LinkedHashMap<>();
    own.forEach(each -> places.merge(each.offset(), each.text(), String::concat));
    List<Insertion> guarded = new ArrayList<>();
    places.forEach(
        (offset, text) -> {
          int line = offset;
          while (line > file.start() && " \t".indexOf(file.text().charAt(line - 1)) >= 0) {
            line--;
          }
          String lines = "#ifdef %s\n%%s\n#endif\n".formatted(macro);
          if (offset == file.text().length()) {
            guarded.add(file.linesAt(offset, lines.formatted(text.strip())));
          } else if (line == file.start() || "\r\n".indexOf(file.text().charAt(line - 1)) >= 0) {
            String blanks = file.text().substring(line, offset);
            guarded.add(new Insertion(line, lines.formatted(blanks + text.stripTrailing())));
          } else if (file.text().startsWith("\n", offset)) {
            guarded.add(new Insertion(offset, "\n" + lines.formatted(trimmed(text)).strip()));
          } else {
            guarded.add(new Insertion(offset, "\n" + lines.formatted(trimmed(text))));
          }
        });
    return guarded;
  }

  private static String trimmed(String text) {
    return text.stripTrailing().replaceFirst("^\n", "");
  }

  private void finish(Changes changes, List<Insertion> insertions) {
    String text = changes.file.with(insertions, changes.numbered);
    results.put(
        key(changes.file.path()),
        new RewrittenSource(changes.shown, changes.shown, text, !changes.main, changes.headers));
  }

  /** The main files in their order, and then the headers that hold any of their code. */
  public Collection<RewrittenSource> sources() {
    return results.values();
  }

  /** The new text of the file that has a place of a unit's text. */
  public RewrittenSource at(Unit unit, int offset) {
    return requireNonNull(results.get(key(unit.fileAt(offset).path())));
  }

  /** Those of which a file is the main file. */
  public List<Unit> units(RewrittenSource file) {
    return List.copyOf(requireNonNull(files.get(key(file.input()))).asMain.keySet());
  }

  /** Refuses the new texts unless each unit that has any compiles. */
  public void check() {
    for (Edits each : all.stream().filter(edits -> !edits.isEmpty()).toList()) {
      Unit unit = each.unit();
      Map<Path, String> texts = new HashMap<>(Map.of(unit.file(), at(unit, 0).bytes()));
      for (Path header : unit.headers()) {
        RewrittenSource changed = results.get(key(header));
        texts.put(header, changed == null ? SourceFile.text(header) : changed.bytes());
      }
      unit.compilation().compilers().forEach(cc -> cc.checkRewritten(unit.file(), texts));
    }
  }
}
