package org.dxter.internal.dla.matrix;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Statement;

/** A symmetry of matrix algebra, which turns a rule that is right into another that is. */
enum Symmetry implements UnaryOperator<Declaration.Rewrite> {
  /** Transposes every matrix: rows become columns, and products run the other way. */
  MIRRORED("down right", "up left"),

  /** Numbers all rows and columns from the other end: forward sweeps become backward ones. */
  REVERSED("down up", "right left", "diagonal diagonal_up");

  private final ImmutableMap<String, String> opposites;

  Symmetry(String... directions) {
    ImmutableMap.Builder<String, String> pairs = ImmutableMap.builder();
    for (String pair :
        Iterables.concat(List.of("lower upper", "tril triu", "trilu triuu"), List.of(directions))) {
      List<String> words = Splitter.on(' ').splitToList(pair);
      pairs.put(words.get(0), words.get(1)).put(words.get(1), words.get(0));
    }
    opposites = pairs.buildOrThrow();
  }

  String word() {
    return Ascii.toLowerCase(name());
  }

  private String opposite(String word) {
    return opposites.getOrDefault(word, word);
  }

  @Override
  public Declaration.Rewrite apply(Declaration.Rewrite rule) {
    return new Declaration.Rewrite(
        rule.kind(),
        rule.name(),
        ImmutableList.<Expr>builder().addAll(rule.attributes()).add(new Expr.Name(word())).build(),
        List.of(),
        image(rule.left(), Map.of()),
        rule.condition().map(condition -> image(condition, Map.of())),
        rule.heuristic().map(heuristic -> image(heuristic, Map.of())),
        image(rule.right(), Map.of()),
        rule.location());
  }

  /** The statements, given the new name of each block of the sweeps around them. */
  private List<Statement> image(List<Statement> statements, Map<String, String> blocks) {
    return statements.stream().map(statement -> image(statement, blocks)).toList();
  }

  private Statement image(Statement statement, Map<String, String> blocks) {
    if (statement instanceof Statement.Sweep sweep) {
      return image(sweep, blocks);
    } else if (statement instanceof Statement.Joining joining) {
      return image(joining, blocks);
    } else if (statement instanceof Statement.Branch branch) {
      return new Statement.Branch(
          turned(image(branch.condition(), blocks)),
          image(branch.then(), blocks),
          image(branch.otherwise(), blocks),
          branch.location());
    }
    return image((Statement.Assign) statement, blocks);
  }

  /** Transposing exchanges the axes that a condition asks about. */
  private Expr turned(Expr condition) {
    if (this == REVERSED || !(condition instanceof Expr.Apply e)) {
      return condition;
    }
    String function =
        Map.of("rows", "columns", "columns", "rows").getOrDefault(e.function(), e.function());
    return new Expr.Apply(function, e.map(this::turned).arguments());
  }

  private Statement.Assign image(Statement.Assign assign, Map<String, String> blocks) {
    List<String> targets =
        assign.targets().stream().map(name -> blocks.getOrDefault(name, name)).toList();
    return new Statement.Assign(
        targets, image(assign.value(), blocks), assign.layer(), assign.location());
  }

  private Statement image(Statement.Joining joining, Map<String, String> outer) {
    Map<String, String> blocks = new HashMap<>(outer);
    List<Statement.Join> joins = new ArrayList<>();
    for (Statement.Join join : joining.joins()) {
      List<String> pieces =
          join.blocks().stream().map(name -> outer.getOrDefault(name, name)).toList();
      Statement.Join turned =
          this == REVERSED
              ? new Statement.Join(join.axis(), Lists.reverse(pieces))
              : new Statement.Join(1 - join.axis(), pieces);
      joins.add(turned);
      blocks.put(join.name(), turned.name());
    }
    return new Statement.Joining(joins, image(joining.assign(), blocks));
  }

  private Statement image(Statement.Sweep sweep, Map<String, String> outer) {
    Map<String, String> blocks = new HashMap<>(outer);
    List<Statement.Split> splits = new ArrayList<>();
    for (Statement.Split split : sweep.splits()) {
      String whole = outer.getOrDefault(split.variable(), split.variable());
      splits.add(new Statement.Split(whole, opposite(split.direction())));
      for (int i = 0; i < 3; i++) {
        if (!split.direction().startsWith("diagonal")) {
          blocks.put(split.variable() + i, whole + (this == REVERSED ? 2 - i : i));
          continue;
        }
        for (int j = 0; j < 3; j++) {
          String part = this == REVERSED ? (2 - i) + "" + (2 - j) : j + "" + i;
          blocks.put(split.variable() + i + j, whole + part);
        }
      }
    }
    return sweep.with(splits, image(sweep.body(), blocks));
  }

  private Expr image(Expr expr, Map<String, String> blocks) {
    if (expr instanceof Expr.Name name) {
      return new Expr.Name(blocks.getOrDefault(name.text(), opposite(name.text())));
    } else if (expr instanceof Expr.Apply apply) {
      List<Expr> arguments = apply.map(each -> image(each, blocks)).arguments();
      boolean turns = this == MIRRORED && apply.function().equals("*");
      return new Expr.Apply(
          opposite(apply.function()), turns ? Lists.reverse(arguments) : arguments);
    }
    return expr;
  }
}
