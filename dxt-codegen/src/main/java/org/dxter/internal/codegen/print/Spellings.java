package org.dxter.internal.codegen.print;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.syntax.Contract;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.dla.matrix.Scalars;

/**
 * A target's {@code spelling} declarations, as they read at one place in printed code.
 *
 * @param declared by name, the latest first
 * @param words what every template can name at this place
 * @param builtIns the placeholders with arguments that text cannot define
 */
public record Spellings(
    Typing typing,
    ImmutableListMultimap<String, Declaration.Spelling> declared,
    ImmutableMap<String, Word> words,
    ImmutableMap<String, Function<Word, Word>> builtIns) {
  /** What {@code $body} prints, until {@link Listing#around} replaces it. */
  static final String BODY = "\0";

  private static final Pattern FUNCTION = Pattern.compile("(?<![$\\w])(\\w+)\\(");
  private static final Pattern IF_ZERO = Pattern.compile("\\$if_zero\\((\\w+)\\) (.*)");

  /** Those of a knowledge base. */
  public static Spellings of(Typing typing) {
    return of(typing, typing.vocabulary().declarations());
  }

  public static Spellings of(Typing typing, List<Declaration> declarations) {
    Iterable<Declaration.Spelling> latestFirst =
        Iterables.filter(Lists.reverse(declarations), Declaration.Spelling.class);
    return new Spellings(
            typing,
            Multimaps.index(latestFirst, Declaration.Spelling::name),
            ImmutableMap.of(),
            ImmutableMap.of())
        .with("unblocked", false)
        .withBuiltIn("quote", word -> Word.of('"' + word.text() + '"'));
  }

  /** For code that serves only one of the types s, d, c and z. */
  public Spellings forType(char type) {
    return with("single_precision", type == 's' || type == 'c')
        .with("complex", sort(type) == Scalars.Sort.ELEMENT);
  }

  /** How an unblocked routine is written for one of those types. */
  public Unblocked.Language language(char type) {
    Spellings own = forType(type).with("unblocked", true);
    return new Unblocked.Language(
        own.text("entry_type"),
        own.text("index_type"),
        own.text("least", "%s", "%s"),
        own.text("local_vector", "%1$s", "%2$s"),
        Dialect.of(own, sort(type)));
  }

  private static Scalars.Sort sort(char type) {
    return type == 'c' || type == 'z' ? Scalars.Sort.ELEMENT : Scalars.Sort.REAL;
  }

  public Spellings with(String name, Word word) {
    return new Spellings(typing, declared, plus(words, name, word), builtIns);
  }

  public Spellings with(String name, String code) {
    return with(name, Word.of(code));
  }

  public Spellings with(String name, boolean truth) {
    return with(name, new Word(() -> truth ? "1" : "0", truth, "", false));
  }

  public Spellings withBuiltIn(String name, Function<Word, Word> placeholder) {
    return new Spellings(typing, declared, words, plus(builtIns, name, placeholder));
  }

  private static <T> ImmutableMap<String, T> plus(Map<String, T> map, String key, T value) {
    return ImmutableMap.<String, T>builder().putAll(map).put(key, value).buildKeepingLast();
  }

  public boolean has(String name) {
    return declared.containsKey(name);
  }

  /** A spelling that the printer asks for by name. */
  public String text(String name, String... arguments) {
    return text(name, Word.all(List.of(arguments)));
  }

  String text(String name, List<Word> arguments) {
    if (!has(name)) {
      throw new Diagnostic("the target cannot print this code, since it has no spelling " + name);
    }
    return Template.spell(this, name, arguments, 0);
  }

  /** The same, or nothing if the target has no such spelling. */
  public String optional(String name) {
    return has(name) ? text(name) : "";
  }

  public List<String> lines(String name, Word... arguments) {
    return split(text(name, List.of(arguments)));
  }

  /** The lines of a spelling that has statements within it. */
  List<String> around(String name) {
    List<String> lines = with("body", BODY).lines(name);
    if (lines.stream().filter(line -> line.strip().equals(BODY)).count() != 1) {
      throw new Diagnostic(
          declared.get(name).get(0).location(), name + " needs $body once, on a line of its own");
    }
    return lines;
  }

  private static List<String> split(String text) {
    return text.isEmpty() ? List.of() : Splitter.on('\n').splitToList(text);
  }

  /** The functions that templates call, which no variable may hide, and the reserved words. */
  public String reserved() {
    Stream<Operation.Code> calls =
        Stream.of(Operation.Role.values())
            .flatMap(role -> typing.vocabulary().operations(role).stream())
            .flatMap(operation -> operation.code().stream());
    return Stream.concat(calls, declared.values().stream().flatMap(each -> each.code().stream()))
        .flatMap(code -> code.lines().stream())
        .distinct()
        .flatMap(line -> FUNCTION.matcher(line).results())
        .map(call -> call.group(1))
        .collect(joining(" ", "", " " + optional("reserved").replace('\n', ' ')));
  }

  /** The code of an operation, given what the names in its signature stand for. */
  public List<String> code(Operation operation, Map<String, Word> names) {
    Template template = new Template(this, names, operation.location(), 0);
    return split(
        template.fill(
            template
                .choose(operation.code())
                .orElseThrow(() -> new Diagnostic(operation.location(), "no 'code' clause fits"))));
  }

  /**
   * The code of a call.
   *
   * @param values gives its operands and its result
   * @param others gives its sizes, and whatever else its signature binds
   */
  public List<String> code(Call call, Function<Node, Word> values, Function<Object, Word> others) {
    Operation operation = call.operation();
    Map<String, Word> names = new HashMap<>();
    typing
        .scope(call)
        .forEach(
            (name, fact) -> {
              names.put(name, call.named(name).map(values).orElseGet(() -> others.apply(fact)));
            });
    operation
        .fresh()
        .forEach(
            each -> names.put(each.name(), values.apply(call.named(each.name()).orElseThrow())));
    Word result = values.apply(call.result());
    Template template = new Template(with(Contract.RESULT, result), names, operation.location(), 0);
    List<String> lines =
        template
            .choose(operation.code())
            .orElseThrow(
                () -> new Diagnostic(operation.location(), "no 'code' clause fits " + call));
    return split(
        template.fill(lines.stream().flatMap(line -> guarded(line, call).stream()).toList()));
  }

  /**
   * A line after {@code $if_zero(x)} is for a scalar that is zero, which a number need not test.
   */
  private Optional<String> guarded(String line, Call call) {
    Matcher guard = IF_ZERO.matcher(line);
    int position = guard.matches() ? call.operation().position(guard.group(1)) : -1;
    if (position < 0) {
      return Optional.of(line);
    }
    Node scalar = call.inputs().get(position);
    if (scalar.isConstant()) {
      return Optional.of(guard.group(2)).filter(rest -> hasZeroFactor(scalar));
    }
    return Optional.of("if ($%s == $number(0)) %s".formatted(guard.group(1), guard.group(2)));
  }

  private static boolean hasZeroFactor(Node constant) {
    return constant instanceof Node.Literal literal
        ? literal.value() == 0
        : constant.inputs().stream().anyMatch(Spellings::hasZeroFactor);
  }

  /** A scalar as an expression of the element type. The function spells its variables. */
  public String scalar(Node value, Function<Node, String> variables) {
    if (value instanceof Node.Literal literal) {
      return text("number", "" + new Expr.Num(literal.value()));
    } else if (value instanceof Call view && view.isView()) {
      String product =
          view.inputs().stream().map(each -> scalar(each, variables)).collect(joining(" * "));
      return switch (view.operation().name()) {
        case Expr.NEGATE -> product.startsWith("-") ? product.substring(1) : "-" + product;
        case "conj" -> text("conj", product);
        default -> product;
      };
    }
    return variables.apply(value);
  }
}
