package org.dxter.internal.core.rules;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.dxter.internal.core.graph.Block;
import org.dxter.internal.core.graph.Entry;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Sizes;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Statement;

/** A condition such as {@code rows(A) <= NB}, which printed code decides as it runs. */
record SizeTest(String variable, int axis, Block block) {
  static Optional<SizeTest> of(Expr condition, Typing typing) {
    List<String> axes = typing.domain().axes();
    Predicate<String> isAxis =
        name -> axes.contains(name) && typing.vocabulary().operations(name).isEmpty();
    if (condition.functions().noneMatch(isAxis)) {
      return Optional.empty();
    } else if (condition instanceof Expr.Apply test
        && test.function().equals("<=")
        && test.argument(0) instanceof Expr.Apply size
        && isAxis.test(size.function())
        && size.arguments().size() == 1
        && test.argument(1) instanceof Expr.Name) {
      Block block = typing.vocabulary().block("" + test.argument(1));
      return Optional.of(new SizeTest("" + size.argument(0), axes.indexOf(size.function()), block));
    }
    throw new Diagnostic(
        "a branch can only ask whether a size is within a block size, by its name, as in %s(A) <= NB, and not %s"
            .formatted(axes.get(0), condition));
  }

  /** Builds an arm. In the first, the size is known to be within the block size. */
  Loop arm(Variables outer, String rule, boolean first, Consumer<Variables> statements) {
    List<Size> sizes = outer.get(variable).type().sizes();
    if (axis >= sizes.size()) {
      throw new Diagnostic(variable + " has no such size");
    }
    Size extent = sizes.get(axis);
    Size.Range range = new Size.Range(extent, block, outer.level() + 1, Statement.Control.PEEL);
    UnaryOperator<Size> small = size -> size.equals(extent) ? new Size.Part(range, 1) : size;
    boolean news = first && !extent.fits(block);
    Variables body = outer.inner(size -> news ? Sizes.replace(small.apply(size), small) : size);
    body.tunnel(variable);
    statements.accept(body);
    return body.close(rule, new Entry.Base(range, axis, first));
  }
}
