package org.dxter.internal.core.syntax;

import com.google.common.base.Ascii;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.dxter.internal.core.grammar.DxtParser;
import org.jspecify.annotations.Nullable;

/** Reads the expressions, types and statements of one template instance. */
final class AstBuilder {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$(\\w+)");

  private static final Pattern BLOCK = Pattern.compile("[A-Z]\\w*[012]");

  /** Each term of a sum lies one level deeper than the next, and so does each factor. */
  private static final int MAX_DEPTH = 350;

  /** Lets a template choose between a view and none. */
  private static final String IDENTITY = "id";

  private final Map<String, Expr> bindings;
  private final Map<String, DxtParser.KindContext> aliases;
  private int depth;

  AstBuilder(Map<String, Expr> bindings) {
    this(bindings, Map.of());
  }

  /** The aliases are the kinds that stand for others, by their names. */
  AstBuilder(Map<String, Expr> bindings, Map<String, DxtParser.KindContext> aliases) {
    this.aliases = aliases;
    this.bindings = bindings;
  }

  List<Expr> attributes() {
    return List.copyOf(bindings.values());
  }

  static List<String> ids(DxtParser.@Nullable IdsContext ids) {
    return ids == null ? List.of() : ids.id().stream().map(DxtParser.IdContext::getText).toList();
  }

  /** A name, with the values of the template variables in it. */
  String name(DxtParser.NameContext name) {
    return interpolate(name.getText());
  }

  private String interpolate(String text) {
    return PLACEHOLDER
        .matcher(text)
        .replaceAll(m -> bindings.containsKey(m.group(1)) ? "" + name(m.group(1)) : "$0");
  }

  private List<String> words(DxtParser.@Nullable IdsContext ids) {
    return ids(ids).stream().map(id -> name(id).toString()).toList();
  }

  static Expr.Num number(TerminalNode token) {
    double value = Double.parseDouble(token.getText().replace("_", ""));
    if (Double.isInfinite(value)) {
      throw new Diagnostic(Parsing.location(token.getSymbol()), "this number is too large");
    }
    return new Expr.Num(value);
  }

  Optional<String> word(DxtParser.@Nullable IdContext token) {
    return Optional.ofNullable(token).map(each -> name(each.getText()).toString());
  }

  private Expr name(String text) {
    return bindings.getOrDefault(text, new Expr.Name(text));
  }

  List<Operand> operands(DxtParser.OperandsContext c) {
    return c.operand().stream().map(this::operand).toList();
  }

  Operand operand(DxtParser.OperandContext c) {
    return new Operand(name(c.id().getText()).toString(), type(c.type()));
  }

  /** An export's operand, whose sizes may be any formulas. */
  Operand argument(DxtParser.OperandContext c) {
    return new Operand(name(c.id().getText()).toString(), type(c.type(), this::expr));
  }

  /** The variables that statements declare, as in {@code S: hermitian[n, n] := ...}. */
  List<Operand> temporaries(List<DxtParser.StatementContext> statements) {
    return statements.stream()
        .flatMap(each -> each.getRuleContexts(DxtParser.OperandContext.class).stream())
        .map(this::operand)
        .toList();
  }

  Operand.Spec type(DxtParser.TypeContext c) {
    return type(c, size -> size(expr(size), Parsing.location(size.start)));
  }

  private Operand.Spec type(DxtParser.TypeContext c, Function<DxtParser.ExprContext, Expr> size) {
    Expr base = c.id() != null ? name(c.id().getText()) : expr(c.base);
    List<Expr> sizes = c.size.stream().map(size).toList();
    List<Expr> traits = c.atom().stream().map(this::atom).toList();
    DxtParser.KindContext alias = aliases.get("" + base);
    if (alias == null) {
      return new Operand.Spec(base, sizes, traits);
    }
    List<String> names = ids(alias.ids());
    if (names.size() != sizes.size()) {
      throw new Diagnostic(
          Parsing.location(c.start), "a " + base + " is written as " + base + names);
    }
    Map<String, Expr> given = Maps.toMap(names, name -> sizes.get(names.indexOf(name)));
    return new Operand.Spec(
        new Expr.Name(alias.meant.getText()),
        new AstBuilder(Map.of())
            .items(alias.items()).stream()
                .map(each -> size(each, Parsing.location(alias.start)).substitute(given))
                .toList(),
        traits);
  }

  /** A constant is a size like any other, whose name gives its value. */
  private static Expr size(Expr size, SourceLocation location) {
    if (size instanceof Expr.Num number
        && number.value() >= 1
        && number.value() == (int) number.value()) {
      return new Expr.Name(number.value() == 1 ? Operand.Spec.ONE : number.toString());
    } else if (size instanceof Expr.Apply apply
        && Set.of("+", "min").contains(apply.function())
        && apply.arguments().size() == 2) {
      return apply.map(each -> size(each, location));
    } else if (size instanceof Expr.Name) {
      return size;
    }
    throw new Diagnostic(
        location,
        "a size is a name, a positive whole number, or a sum or min of two sizes, and not " + size);
  }

  /** A name, or a number. */
  Optional<String> step(DxtParser.@Nullable StepContext c) {
    return c == null || c.id() != null
        ? word(c == null ? null : c.id())
        : Optional.of(number(c.NUMBER()).toString());
  }

  Declaration.Idiom.Pattern pattern(DxtParser.PatternContext c) {
    return new Declaration.Idiom.Pattern(
        expr(c.expr(0)), expr(c.expr(1)), Parsing.location(c.start));
  }

  /** What stands between the quotes, with the values of the template variables. */
  String text(TerminalNode string) {
    String quoted = string.getText();
    return interpolate(quoted.substring(1, quoted.length() - 1));
  }

  Operation.Code code(DxtParser.CodeContext c) {
    return new Operation.Code(optional(c.expr()), c.STRING().stream().map(this::text).toList());
  }

  List<Statement> side(DxtParser.SideContext c) {
    return c.assignment() != null ? List.of(assignment(c.assignment())) : statements(c.statement());
  }

  Statement.Assign assignment(DxtParser.AssignmentContext c) {
    return new Statement.Assign(
        words(c.ids()), expr(c.expr()), word(c.layer), Parsing.location(c.start));
  }

  List<Statement> statements(List<DxtParser.StatementContext> list) {
    return list.stream().map(this::statement).toList();
  }

  private Statement statement(DxtParser.StatementContext tree) {
    SourceLocation location = Parsing.location(tree.start);
    if (tree instanceof DxtParser.AssignContext c) {
      if (c.operand() != null && !(c.parent instanceof DxtParser.SeedContext)) {
        throw new Diagnostic(location, "only a statement of a seed can declare a type");
      }
      return assign(c, location);
    } else if (tree instanceof DxtParser.BranchContext c) {
      return new Statement.Branch(
          expr(c.expr()),
          statements(c.then.statement()),
          c.otherwise == null ? List.of() : statements(c.otherwise.statement()),
          location);
    } else if (tree instanceof DxtParser.RepeatContext c) {
      return repeat(c, location);
    }
    return sweep((DxtParser.SweepContext) tree, location);
  }

  private Statement repeat(DxtParser.RepeatContext c, SourceLocation location) {
    if (Stream.iterate(c.getParent(), Objects::nonNull, ParserRuleContext::getParent)
        .noneMatch(DxtParser.SeedContext.class::isInstance)) {
      throw new Diagnostic(location, "only a seed repeats statements; a rule's loop is a sweep");
    }
    return new Statement.Repeat(
        word(c.counter).map(name -> new Statement.Counter(name, expr(c.first), expr(c.last))),
        optional(c.test),
        statements(c.body().statement()),
        location);
  }

  /** A sweep through two sizes is one through the first, whose body cuts the second in step. */
  private Statement sweep(DxtParser.SweepContext c, SourceLocation location) {
    Statement.Control control =
        c.control == null
            ? Statement.Control.SWEEP
            : Statement.Control.valueOf(Ascii.toUpperCase(c.control.getText()));
    List<Statement.Split> splits = c.splits().isEmpty() ? List.of() : splits(c.splits(0));
    List<Statement> body = statements(c.body().statement());
    boolean second = c.splits().size() > 1;
    if (c.position() != null && (second || control != Statement.Control.SWEEP || c.style != null)) {
      throw new Diagnostic(location, "only a sweep through one size, without a mode, takes 'at'");
    } else if (second
        ? control != Statement.Control.SWEEP || c.count != null
        : control != Statement.Control.SWEEP && c.count != null) {
      throw new Diagnostic(
          location, "only a sweep takes a second size or 'advancing', and none takes both");
    } else if (second) {
      List<Statement.Split> others =
          splits(c.splits(1)).stream().flatMap(split -> within(splits, split)).toList();
      body =
          List.of(
              new Statement.Sweep(
                  Optional.empty(),
                  Statement.Control.CUT,
                  others,
                  Optional.empty(),
                  Optional.empty(),
                  Optional.empty(),
                  body,
                  location));
    }
    return new Statement.Sweep(
        word(c.style),
        control,
        splits,
        step(c.step()),
        word(c.count),
        start(c.position()),
        body,
        location);
  }

  private Optional<Expr> start(DxtParser.@Nullable PositionContext c) {
    return Optional.ofNullable(c)
        .map(at -> at.id() != null ? name(at.id().getText()) : number(at.NUMBER()));
  }

  private List<Statement.Split> splits(DxtParser.SplitsContext c) {
    return c.split().stream()
        .map(s -> new Statement.Split("" + name(s.id(0).getText()), "" + name(s.id(1).getText())))
        .toList();
  }

  /** Of a variable that both sizes split, the second splits each block that the first makes. */
  private static Stream<Statement.Split> within(
      List<Statement.Split> first, Statement.Split split) {
    boolean both = first.stream().anyMatch(each -> each.variable().equals(split.variable()));
    return (both ? Stream.of("0", "1", "2") : Stream.of(""))
        .map(part -> new Statement.Split(split.variable() + part, split.direction()));
  }

  /** Blocks in brackets become one variable, which the statement knows by its spelling. */
  private Statement assign(DxtParser.AssignContext c, SourceLocation location) {
    Set<Statement.Join> joins = new LinkedHashSet<>();
    List<String> targets = new ArrayList<>();
    if (c.operand() != null) {
      targets.add(operand(c.operand()).name());
    }
    for (DxtParser.TargetContext target : c.target()) {
      List<Expr> blocks = target.id().stream().map(id -> name(id.getText())).toList();
      Expr written =
          target.getText().contains(";")
              ? new Expr.Apply(Expr.STACK, blocks)
              : blocks.size() > 1 ? new Expr.Tuple(blocks) : blocks.get(0);
      targets.add(joined(written, joins, true).toString());
    }
    Expr value = joined(expr(c.expr()), joins, false);
    Statement.Assign assign =
        new Statement.Assign(List.copyOf(targets), value, word(c.layer), location);
    return joins.isEmpty() ? assign : new Statement.Joining(List.copyOf(joins), assign);
  }

  /** A tuple such as {@code [A10, A11]} is told from one such as {@code [MC,MR]} by its digits. */
  private static Expr joined(Expr expr, Set<Statement.Join> joins, boolean target) {
    boolean row =
        expr instanceof Expr.Tuple tuple
            && (target
                || tuple.items().stream().allMatch(each -> BLOCK.matcher("" + each).matches()));
    if (row || (expr instanceof Expr.Apply apply && apply.function().equals(Expr.STACK))) {
      Statement.Join join =
          new Statement.Join(row ? 1 : 0, expr.parts().skip(1).map(Expr::toString).toList());
      joins.add(join);
      return new Expr.Name(join.name());
    } else if (expr instanceof Expr.Apply apply && apply.function().equals(Expr.CONVERT)) {
      return new Expr.Apply(
          Expr.CONVERT, joined(apply.argument(0), joins, false), apply.argument(1));
    }
    return expr instanceof Expr.Apply apply ? apply.map(each -> joined(each, joins, false)) : expr;
  }

  Optional<Expr> optional(DxtParser.@Nullable ExprContext tree) {
    return Optional.ofNullable(tree).map(this::expr);
  }

  Expr expr(DxtParser.ExprContext tree) {
    if (++depth > MAX_DEPTH) {
      throw new Diagnostic(
          Parsing.location(tree.start),
          "more operators in a row than the limit of " + MAX_DEPTH + "; name a part");
    }
    Expr expr = translate(tree);
    depth--;
    return expr;
  }

  private Expr translate(DxtParser.ExprContext tree) {
    if (tree instanceof DxtParser.GroupContext c) {
      return expr(c.expr());
    } else if (tree instanceof DxtParser.NumberContext c) {
      return number(c.NUMBER());
    } else if (tree instanceof DxtParser.CallContext c) {
      Expr.Apply call = new Expr.Apply(name(c.function.getText()).toString(), items(c.items()));
      boolean identity = call.function().equals(IDENTITY) && call.arguments().size() == 1;
      return identity ? call.argument(0) : call;
    } else if (tree instanceof DxtParser.ConstantContext c) {
      return atom(c.atom());
    } else if (tree instanceof DxtParser.StackContext c) {
      return new Expr.Apply(Expr.STACK, c.id().stream().map(id -> name(id.getText())).toList());
    } else if (tree instanceof DxtParser.AdjointContext c) {
      return new Expr.Apply(Expr.ADJOINT, expr(c.expr()));
    } else if (tree instanceof DxtParser.ConvertContext c) {
      List<Expr> form = items(c.items());
      return new Expr.Apply(
          Expr.CONVERT, expr(c.expr()), form.size() == 1 ? form.get(0) : new Expr.Tuple(form));
    } else if (tree instanceof DxtParser.NegateContext c) {
      return new Expr.Apply(Expr.NEGATE, expr(c.expr()));
    } else if (tree instanceof DxtParser.NotContext c) {
      return new Expr.Apply("not", expr(c.expr()));
    }
    var c = (DxtParser.BinaryContext) tree;
    return new Expr.Apply(c.op.getText(), expr(c.expr(0)), expr(c.expr(1)));
  }

  private Expr atom(DxtParser.AtomContext c) {
    return c.id() != null ? name(c.id().getText()) : new Expr.Tuple(items(c.items()));
  }

  List<Expr> items(DxtParser.@Nullable ItemsContext c) {
    return c == null ? List.of() : c.item().stream().map(this::item).toList();
  }

  private Expr item(DxtParser.ItemContext c) {
    if (c.expr() != null) {
      return expr(c.expr());
    }
    return c.item().isEmpty()
        ? new Expr.Name("*")
        : new Expr.Tuple(c.item().stream().map(this::item).toList());
  }
}
