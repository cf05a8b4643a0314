package org.dxter.internal.c.nest;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.dxter.internal.c.tree.Span;
import org.dxter.internal.c.tree.Stmt;

/**
 * Takes out the jumps to the end of a statement, by moving all that one would skip into the other
 * arm of its branch. A jump from within an inner loop stays.
 */
record Jumps(Stmt.Keyword keyword, Function<Stmt.Jump, Stmt> instead) {
  static Stmt without(Stmt.Keyword keyword, Stmt statement, Function<Stmt.Jump, Stmt> instead) {
    return new Jumps(keyword, instead).last(statement);
  }

  private boolean endsInOne(Stmt statement) {
    return statement instanceof Stmt.Block
        ? Streams.findLast(statement.children().stream()).filter(this::endsInOne).isPresent()
        : statement instanceof Stmt.Jump jump && jump.keyword() == keyword;
  }

  /** For a statement after which nothing comes. */
  private Stmt last(Stmt statement) {
    Span span = statement.span();
    if (statement instanceof Stmt.Jump jump && jump.keyword() == keyword) {
      return instead.apply(jump);
    } else if (statement instanceof Stmt.If branch) {
      return new Stmt.If(span, branch.test(), last(branch.then()), last(branch.otherwise()));
    } else if (!(statement instanceof Stmt.Block)) {
      return statement;
    }
    List<Stmt> all = statement.children();
    List<Stmt> kept = new ArrayList<>();
    for (Stmt child : all) {
      List<Stmt> rest = all.subList(kept.size() + 1, all.size());
      if (child instanceof Stmt.If branch && endsInOne(branch.then())) {
        Stmt otherwise = Desugaring.block(span, branch.otherwise(), new Stmt.Block(span, rest));
        kept.add(last(new Stmt.If(branch.span(), branch.test(), branch.then(), otherwise)));
        break;
      }
      kept.add(rest.isEmpty() ? last(child) : child);
    }
    return new Stmt.Block(span, kept);
  }
}
