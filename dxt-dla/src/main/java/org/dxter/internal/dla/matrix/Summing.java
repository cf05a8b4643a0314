package org.dxter.internal.dla.matrix;

import java.util.List;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Statement;

/** The loop mode in which every iteration may write one whole matrix, if it only adds to it. */
public final class Summing {
  private Summing() {}

  public static boolean isIn(Loop loop) {
    return loop.header().mode().filter(mode -> mode.name().equals("summing")).isPresent();
  }

  static boolean fits(Loop loop) {
    Graph body = loop.body();
    return loop.header().range().isPresent()
        && body.results().size() == 1
        && loop.written().get(0).part().isEmpty()
        && onlyAdds(body, body.results().get(0));
  }

  private static boolean onlyAdds(Graph body, Node value) {
    if (!(value instanceof Call call)) {
      return value instanceof Node.Parameter;
    }
    return call.isInterface()
        && call.overwritten().size() == 1
        && adds(call)
        && !body.hasOtherReader(call.overwritten().get(0), call)
        && onlyAdds(body, call.overwritten().get(0));
  }

  /** Whether a call means its target, times one, plus terms that do not read it. */
  private static boolean adds(Call call) {
    Statement.Assign meaning = call.operation().meaning().orElseThrow();
    Expr target = new Expr.Name(meaning.targets().get(0));
    List<Sum.Term> reading =
        Sum.of(meaning.value(), Sum::isScalarName).terms().stream()
            .filter(term -> term.factors().stream().flatMap(Expr::parts).anyMatch(target::equals))
            .toList();
    if (reading.size() != 1
        || !reading.get(0).factors().equals(List.of(target))
        || call.inputs().stream().filter(each -> each.home().equals(call.home())).count() > 1) {
      return false;
    }
    Expr factor = reading.get(0).coefficient();
    int operand = call.operation().position(factor.toString());
    return operand < 0
        ? factor.equals(new Expr.Num(1))
        : call.inputs().get(operand).equals(new Node.Literal(1));
  }
}
