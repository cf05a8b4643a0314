package org.dxter.internal.core.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.dxter.internal.core.grammar.DxtParser;
import org.jspecify.annotations.Nullable;

/** Reads the expressions, types and statements of one template instance. */
final class AstBuilder {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$(\\w+)");

  /** Each term of a sum lies one level deeper than the next, and so does each factor. */
  private static final int MAX_DEPTH = 350;

  /** Lets a template choose between a view and none. */
  private static final String IDENTITY = "id";

  private final Map<String, Expr> bindings;
  private int depth;

  AstBuilder(Map<String, Expr> bindings) {
    this.bindings = bindings;
  }

  List<Expr> attributes() {
    return List.copyOf(bindings.values());
  }

  static List<String> ids(DxtParser.@Nullable IdsContext ids) {
    return ids == null ? List.of() : ids.ID().stream().map(TerminalNode::getText).toList();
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

  Optional<String> word(@Nullable Token token) {
    return Optional.ofNullable(token).map(each -> name(each.getText()).toString());
  }

  private Expr name(String text) {
    return bindings.getOrDefault(text, new Expr.Name(text));
  }

  List<Operand> operands(DxtParser.OperandsContext c) {
    return c.operand().stream().map(this::operand).toList();
  }

  private Operand operand(DxtParser.OperandContext c) {
    return new Operand(name(c.ID().getText()).toString(), type(c.type()));
  }

  /** The variables that statements declare, as in {@code S: hermitian[n, n] := ...}. */
  List<Operand> temporaries(List<DxtParser.StatementContext> statements) {
    return statements.stream()
        .flatMap(each -> each.getRuleContexts(DxtParser.OperandContext.class).stream())
        .map(this::operand)
        .toList();
  }

  Operand.Spec type(DxtParser.TypeContext c) {
    Expr base = c.ID() != null ? name(c.ID().getText()) : expr(c.expr());
    return new Operand.Spec(
        base,
        c.size().stream().map(this::size).toList(),
        c.atom().stream().map(this::atom).toList());
  }

  private String size(DxtParser.SizeContext c) {
    if (c.ID() == null && !c.getText().equals("1")) {
      throw new Diagnostic(
          Parsing.location(c.start), "a size is a name or 1, and not " + c.getText());
    }
    return c.ID() == null ? Operand.Spec.ONE : name(c.getText()).toString();
  }

  Declaration.Idiom.Pattern pattern(DxtParser.PatternContext c) {
    return new Declaration.Idiom.Pattern(
        expr(c.expr(0)), expr(c.expr(1)), Parsing.location(c.start));
  }

  Operation.Code code(DxtParser.CodeContext c) {
    List<String> lines = new ArrayList<>();
    for (TerminalNode string : c.STRING()) {
      String quoted = string.getText();
      lines.add(interpolate(quoted.substring(1, quoted.length() - 1)));
    }
    return new Operation.Code(optional(c.expr()), lines);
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
      List<String> targets =
          c.operand() == null ? words(c.ids()) : List.of(operand(c.operand()).name());
      return new Statement.Assign(targets, expr(c.expr()), word(c.layer), location);
    }
    var c = (DxtParser.SweepContext) tree;
    List<Statement.Split> splits =
        c.split().stream()
            .map(
                s ->
                    new Statement.Split(
                        name(s.ID(0).getText()).toString(), name(s.ID(1).getText()).toString()))
            .toList();
    return new Statement.Sweep(
        word(c.style), c.peel != null, splits, statements(c.statement()), location);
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
    return c.ID() != null ? name(c.ID().getText()) : new Expr.Tuple(items(c.items()));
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
