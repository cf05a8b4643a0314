package org.dxter.internal.codegen.print;

import java.util.function.Consumer;
import java.util.function.Function;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.syntax.Expr;

/**
 * Prints the plain C that places the block of a loop whose entry decides that: a sweep that
 * advances or has one iteration, or a cut.
 *
 * @param integer the type of sizes
 * @param least the format of the lesser of two sizes
 */
record Cuts(
    Loop.Header header, Index extent, String integer, String least, Dialect dialect, Listing out) {
  /** Where a block starts and ends, within an extent. */
  record Edges(Index start, Index end, Index extent) {
    Edges turned(boolean backward) {
      return backward ? new Edges(extent.minus(end), extent.minus(start), extent) : this;
    }
  }

  /**
   * Prints a sweep around its body. The scalar is the variable that the body leaves the step in.
   */
  void advancing(String step, String scalar, Names names, Consumer<Edges> body) {
    Index done = Index.of(names.local("done"));
    out.open("for (%s %s = 0; %2$s < %s;)".formatted(integer, done, extent));
    Index width = constant("b", least.formatted(step, extent.minus(done)), names);
    out.line("%s = %s;".formatted(scalar, dialect.widened().formatted(width)));
    body.accept(new Edges(done, done.plus(width), extent).turned(header.backward()));
    out.gap();
    out.line("%s += %s;".formatted(done, count(new Expr.Name(scalar), 1, width)));
    out.close();
  }

  /** Prints the iteration that starts at a scalar, whose names are code. */
  void at(String step, Expr scalar, Names names, Consumer<Edges> body) {
    Index start;
    if (scalar instanceof Expr.Num number) {
      start = Index.of((int) number.value());
      out.open("if (%s)".formatted(number.value() < 0 ? "0" : start + " < " + extent));
    } else {
      String real = dialect.element(new Expr.Apply("real", scalar), name -> name);
      out.open("if (%s >= 0 && %1$s < %s)".formatted(real, extent));
      start = constant("at", "(%s)(%s)".formatted(integer, real), names);
    }
    Index width =
        step.equals("1")
            ? Index.of(1)
            : constant("b", least.formatted(step, extent.minus(start)), names);
    body.accept(new Edges(start, start.plus(width), extent).turned(header.backward()));
    out.close();
  }

  /** Prints a cut by a scalar, whose names are code. */
  void width(Expr scalar, Names names, Consumer<Edges> body) {
    out.open("");
    Index width = constant("b", count(scalar, 0, extent), names);
    body.accept(new Edges(Index.ZERO, width, extent).turned(header.backward()));
    out.close();
  }

  /** Prints a cut that keeps pace with another block. It is all of that one's body. */
  void pace(Edges leader, Names names, Consumer<Edges> body) {
    Function<Index, String> edge =
        at ->
            "(long long)%s * %s / %s"
                .formatted(extent.bracketed(), at.bracketed(), leader.extent().bracketed());
    Index start = constant("start", edge.apply(leader.start()), names);
    body.accept(new Edges(start, constant("end", edge.apply(leader.end()), names), extent));
  }

  private Index constant(String wish, String value, Names names) {
    String name = names.local(wish);
    out.line("const %s %s = %s;".formatted(integer, name, value));
    return Index.of(name);
  }

  /** It is compared before it is converted, since NaN and huge numbers have no whole part. */
  private String count(Expr scalar, int fewest, Index most) {
    if (scalar instanceof Expr.Num number) {
      return least.formatted(Math.max(fewest, (int) number.value()), most);
    }
    String real = dialect.element(new Expr.Apply("real", scalar), name -> name);
    return "%s >= %s ? %2$s : %1$s > %s ? (%s)(%1$s) : %3$s".formatted(real, most, fewest, integer);
  }
}
