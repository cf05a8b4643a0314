package org.dxter.internal.codegen.print;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.core.syntax.SourceLocation;

/**
 * Fills in the {@code code} clauses of one declaration.
 *
 * @param names its own operands or parameters
 * @param depth how many spellings are being filled in around it
 */
record Template(Spellings spellings, Map<String, Word> names, SourceLocation location, int depth) {
  private static final int MAX_DEPTH = 16;
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$(?:(\\w+)|\\{(\\w+)})");

  /** The first clause that fits, of the latest declaration that has one. */
  static String spell(Spellings spellings, String name, List<Word> arguments, int depth) {
    List<Declaration.Spelling> all = spellings.declared().get(name);
    for (Declaration.Spelling spelling : all) {
      if (depth > MAX_DEPTH) {
        throw new Diagnostic(spelling.location(), "the spelling of " + name + " never ends");
      } else if (spelling.parameters().size() != arguments.size()) {
        continue;
      }
      Map<String, Word> names = new HashMap<>();
      for (int at = 0; at < arguments.size(); at++) {
        names.put(spelling.parameters().get(at), arguments.get(at));
      }
      Template template = new Template(spellings, names, spelling.location(), depth);
      Optional<List<String>> lines = template.choose(spelling.code());
      if (lines.isPresent()) {
        return template.fill(lines.get());
      }
    }
    throw new Diagnostic(
        all.get(0).location(),
        "no 'code' clause of %s fits %s"
            .formatted(name, arguments.stream().map(Template::describe).toList()));
  }

  private static String describe(Word word) {
    return word.fact() instanceof Node value ? "" + value.type() : "" + word.fact();
  }

  Optional<List<String>> choose(List<Operation.Code> clauses) {
    Map<String, Object> facts = new HashMap<>(Maps.transformValues(spellings.words(), Word::fact));
    facts.putAll(Maps.transformValues(names, Word::fact));
    return Diagnostic.at(
        location,
        () ->
            clauses.stream()
                .filter(
                    code ->
                        code.condition().stream()
                            .allMatch(when -> spellings.typing().evaluator().holds(when, facts)))
                .findFirst()
                .map(Operation.Code::lines));
  }

  /**
   * A placeholder's further lines are indented like its first. A line that it leaves blank goes.
   */
  String fill(List<String> lines) {
    List<String> filled = new ArrayList<>();
    for (String line : lines) {
      String text = fill(line);
      if (line.isEmpty() || !text.isBlank()) {
        String indent = line.substring(0, line.length() - line.stripLeading().length());
        filled.add(text.replace("\n", "\n" + indent));
      }
    }
    return String.join("\n", filled);
  }

  private String fill(String line) {
    StringBuilder out = new StringBuilder();
    Matcher found = PLACEHOLDER.matcher(line);
    int done = 0;
    while (found.find(done)) {
      out.append(line, done, found.start());
      String name = requireNonNull(found.group(found.group(1) == null ? 2 : 1));
      boolean applied =
          found.group(1) != null && line.startsWith("(", found.end()) && isApplied(name);
      List<Integer> commas = applied ? commas(line, found.end()) : List.of();
      done = applied ? commas.get(commas.size() - 1) + 1 : found.end();
      Word word = applied ? apply(name, line, commas) : word(name);
      String text = word.text();
      boolean bracketed =
          word.isSize() && isCompound(text) && bindsTighter(out.toString(), line.substring(done));
      out.append(bracketed ? "(" + text + ")" : text);
    }
    return out.append(line, done, line.length()).toString();
  }

  private static boolean isCompound(String code) {
    return code.replaceAll("\\([^()]*\\)", "").contains(" ");
  }

  private static boolean bindsTighter(String before, String after) {
    return before.matches("(?s).*[-*/%)] *") || after.matches(" *[*/%].*");
  }

  private int arity(String name) {
    return spellings.declared().get(name).stream()
        .mapToInt(each -> each.parameters().size())
        .filter(count -> count > 0)
        .findFirst()
        .orElse(spellings.builtIns().containsKey(name) ? 1 : 0);
  }

  /** Otherwise a bracket after the name belongs to the printed code. */
  private boolean isApplied(String name) {
    return arity(name) > 0;
  }

  private Optional<Word> bound(String name) {
    return Optional.ofNullable(names.get(name))
        .or(() -> Optional.ofNullable(spellings.words().get(name)));
  }

  private Word word(String name) {
    if (bound(name).isEmpty()
        && spellings.declared().get(name).stream().noneMatch(each -> each.parameters().isEmpty())) {
      return parameter(name);
    }
    return bound(name).orElseGet(() -> Word.of(spell(spellings, name, List.of(), depth + 1)));
  }

  private Word parameter(String name) {
    Typing typing = spellings.typing();
    Declaration.Definition definition =
        typing
            .vocabulary()
            .definition(name)
            .filter(each -> each.parameters().isEmpty())
            .orElseThrow(() -> new Diagnostic(location, "unknown placeholder $" + name));
    return Word.of("" + new Expr.Num(typing.evaluator().formula(definition.body(), Map.of()).at()));
  }

  /** The positions of an opening bracket, of the commas directly within it, and of its end. */
  private List<Integer> commas(String line, int start) {
    List<Integer> marks = new ArrayList<>(List.of(start));
    for (int at = start + 1, open = 1; at < line.length(); at++) {
      char next = line.charAt(at);
      open += "([{".indexOf(next) >= 0 ? 1 : ")]}".indexOf(next) >= 0 ? -1 : 0;
      if (open == 0 || (open == 1 && next == ',')) {
        marks.add(at);
      }
      if (open == 0) {
        return marks;
      }
    }
    throw new Diagnostic(location, "a placeholder's bracket is not closed in \"" + line + "\"");
  }

  /** An argument is a name or else code. The last takes all that is left, commas and all. */
  private Word apply(String name, String line, List<Integer> marks) {
    int arity = arity(name);
    if (marks.size() - 1 < arity) {
      throw new Diagnostic(location, "$" + name + " takes " + arity + " arguments");
    }
    List<Word> arguments = new ArrayList<>();
    for (int at = 0; at < arity; at++) {
      int end = marks.get(at == arity - 1 ? marks.size() - 1 : at + 1);
      String written = line.substring(marks.get(at) + 1, end).strip();
      arguments.add(bound(written).orElseGet(() -> Word.of(fill(written))));
    }
    Function<Word, Word> builtIn = spellings.builtIns().get(name);
    return builtIn == null || spellings.has(name)
        ? Word.of(spell(spellings, name, arguments, depth + 1))
        : Diagnostic.at(location, () -> builtIn.apply(arguments.get(0)));
  }
}
