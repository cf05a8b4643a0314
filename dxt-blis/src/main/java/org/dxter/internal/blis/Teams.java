package org.dxter.internal.blis;

import static java.util.stream.Collectors.joining;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.dxter.internal.codegen.print.Unblocked;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Entry;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Schedule;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Statement;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.matrix.Sum;

/** What threads may do beyond what any machine may. */
final class Teams extends Matrices {
  /** How the work of an iteration changes along a loop. */
  enum Weights {
    EVEN,
    FALLING,
    RISING
  }

  static boolean sums(Loop loop) {
    return isIn("summing", loop);
  }

  /** Any other mode with groups deals to the second-level caches. */
  static boolean goesAcrossSockets(Loop loop) {
    return isIn("across", loop);
  }

  private static boolean isIn(String name, Loop loop) {
    return loop.header().mode().filter(mode -> mode.name().equals(name)).isPresent();
  }

  /** A body that writes what lies after the current block has less to do each time. */
  static Weights weights(Loop loop) {
    String parts = loop.written().stream().map(Node.Parameter::part).collect(joining());
    if (parts.contains("0") == parts.contains("2")) {
      return Weights.EVEN;
    }
    return parts.contains("2") ? Weights.FALLING : Weights.RISING;
  }

  /** A summing loop may write a whole matrix in every iteration, if it only adds to it. */
  @Override
  public boolean independent(Loop loop) {
    if (!sums(loop)) {
      return super.independent(loop);
    }
    Graph body = loop.body();
    return loop.header().range().isPresent()
        && body.results().size() == 1
        && loop.written().get(0).part().isEmpty()
        && onlyAdds(body, body.results().get(0));
  }

  /**
   * Each call of a procedure has the same workspace, so no temporary may outlast a recursive one.
   */
  @Override
  public Optional<String> objection(Graph graph) {
    Set<Node> made = new HashSet<>();
    Set<Node> lost = new HashSet<>();
    for (Node step : Schedule.of(graph)) {
      if (isRecursive(step)) {
        lost.addAll(made);
      }
      if (step instanceof Loop loop
          && loop.header().mode().isPresent()
          && loop.overwritten().stream().anyMatch(each -> isScalar(each.type()))) {
        return Optional.of("each thread has its own scalars, so " + loop + " cannot change one");
      }
      if (step.inputs().stream().map(Node::home).anyMatch(lost::contains)) {
        return Optional.of("a temporary is needed after a recursive call");
      } else if (step instanceof Call call) {
        made.addAll(temporaries(call));
      }
    }
    return Unblocked.objection(graph);
  }

  private static boolean isRecursive(Node step) {
    return step instanceof Loop loop
        ? !(loop.header().entry() instanceof Entry.Procedure)
            && Schedule.of(loop.body()).stream().anyMatch(Teams::isRecursive)
        : ((Call) step).isRecursive();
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
