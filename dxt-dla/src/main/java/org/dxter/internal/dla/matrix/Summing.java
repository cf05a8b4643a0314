package org.dxter.internal.dla.matrix;

import java.util.List;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Statement;

/**
 * The loop mode in which all iterations may write one matrix, the total, if they only add to it. In
 * all else they must be independent.
 */
public final class Summing {
  private Summing() {}

  public static boolean isIn(Loop loop) {
    return loop.header().mode().filter(mode -> mode.name().equals("summing")).isPresent();
  }

  /** The position of the total among the inputs of a loop that fits. */
  public static int total(Loop loop) {
    return shared(loop).get(0);
  }

  /** The inputs of which one iteration touches what another writes. */
  private static List<Integer> shared(Loop loop) {
    return loop.writtenInputs().stream().filter(at -> !Dependences.independent(loop, at)).toList();
  }

  static boolean fits(Loop loop) {
    if (loop.header().range().isEmpty() || shared(loop).size() != 1) {
      return false;
    }
    Graph body = loop.body();
    int total = total(loop);
    return body.nodes(Node.Parameter.class).stream()
        .filter(block -> block.index() == total)
        .allMatch(
            block ->
                body.results().stream()
                    .anyMatch(result -> result.home().equals(block) && onlyAdds(body, result)));
  }

  private static boolean onlyAdds(Graph body, Node value) {
    if (!(value.step() instanceof Call call)) {
      return value instanceof Node.Parameter;
    }
    int result = call.results().indexOf(value);
    return call.isInterface()
        && result < call.operation().overwrites().size()
        && call.inputs().stream().filter(each -> each.home().equals(value.home())).count() == 1
        && adds(call, call.operation().meaning().orElseThrow().targets().get(result))
        && !body.hasOtherReader(call.overwritten().get(result), call)
        && onlyAdds(body, call.overwritten().get(result));
  }

  /** Whether each statement of a call's meaning that names an operand only adds to it. */
  private static boolean adds(Call call, String target) {
    List<Statement> algorithm = call.operation().contract().algorithm();
    List<? extends Statement> meaning =
        algorithm.isEmpty() ? call.operation().meaning().stream().toList() : algorithm;
    return meaning.stream()
        .allMatch(
            each ->
                each instanceof Statement.Assign line
                    && (line.targets().contains(target)
                        ? line.targets().size() == 1 && adds(call, line)
                        : !line.value().names().contains(target)));
  }

  /** Whether a value is its target, times one, plus terms that do not read it. */
  private static boolean adds(Call call, Statement.Assign line) {
    Expr target = new Expr.Name(line.targets().get(0));
    List<Sum.Term> reading =
        Sum.of(line.value(), Sum::isScalarName).terms().stream()
            .filter(term -> term.factors().stream().flatMap(Expr::parts).anyMatch(target::equals))
            .toList();
    if (reading.size() != 1 || !reading.get(0).factors().equals(List.of(target))) {
      return false;
    }
    Expr factor = reading.get(0).coefficient();
    int operand = call.operation().position(factor.toString());
    return operand < 0
        ? factor.equals(new Expr.Num(1))
        : call.inputs().get(operand).equals(new Node.Literal(1));
  }
}
