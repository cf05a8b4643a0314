package org.dxter.internal.blis;

import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.dla.matrix.Matrices;

/** What threads may do beyond what any machine may. */
final class Teams extends Matrices {
  private static final String SUMMING = "summing";

  static boolean sums(Loop loop) {
    return loop.header().mode().filter(mode -> mode.name().equals(SUMMING)).isPresent();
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

  private static boolean onlyAdds(Graph body, Node value) {
    if (!(value instanceof Call call)) {
      return value instanceof Node.Parameter;
    }
    int beta = call.operation().position("beta");
    return call.isInterface()
        && beta >= 0
        && call.inputs().get(beta).equals(new Node.Literal(1))
        && call.overwritten().size() == 1
        && !body.hasOtherReader(call.overwritten().get(0), call)
        && onlyAdds(body, call.overwritten().get(0));
  }
}
