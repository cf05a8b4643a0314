package org.dxter.internal.core.graph;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Expr;

/**
 * A node that holds a graph. Input i enters through tunnel i, which splits it or passes it through;
 * the first tunnel that splits is the control. A {@link Node.Combine} yields each written input.
 */
public final class Loop implements Node {
  private static final Interner<Loop> INTERNER = Interners.newWeakInterner();
  private static final Type TYPE = Type.SCALAR.ofKind("loop");

  /**
   * All of a loop but its inputs and body.
   *
   * @param rule the rule that made the loop
   * @param range absent if nothing is split, in which case the body runs once
   * @param axes for each tunnel, the axes that it splits
   * @param summary the interface that the loop alone implements, on parameters for its tunnels
   */
  public record Header(
      String rule,
      Optional<Declaration.Mode> mode,
      Optional<Size.Range> range,
      boolean backward,
      List<List<Integer>> axes,
      Entry entry,
      Optional<Graph> summary) {
    /** A block that runs once, on so many inputs. */
    public static Header once(String rule, int inputs, Entry entry) {
      return new Header(
          rule,
          Optional.empty(),
          Optional.empty(),
          false,
          Collections.nCopies(inputs, List.of()),
          entry,
          Optional.empty());
    }
  }

  private final Header header;
  private final List<Node> inputs;
  private final Graph body;
  private final int hash;

  private Loop(Header header, List<Node> inputs, Graph body) {
    this.header = header;
    this.inputs = List.copyOf(inputs);
    this.body = body;
    this.hash = Objects.hash(header.rule(), header.range(), inputs, body);
  }

  public static Loop of(Header header, List<Node> inputs, Graph body) {
    return INTERNER.intern(new Loop(header, inputs, body));
  }

  public Header header() {
    return header;
  }

  public Graph body() {
    return body;
  }

  /** Whether each iteration goes to a single worker. */
  public boolean isForSingleWorkers() {
    return header.mode().filter(mode -> mode.among().isEmpty()).isPresent();
  }

  /** Whether this is a block that one worker runs once. */
  public boolean isTask() {
    return isForSingleWorkers() && header.range().isEmpty();
  }

  /** How often a block that splits nothing is expected to run, each time that it is reached. */
  public double runs() {
    return header.entry() instanceof Entry.Repeat repeat ? repeat.times() : 1 / period();
  }

  /** Whether this is a loop of a seed, which ends on a test. */
  public boolean repeats() {
    return header.entry() instanceof Entry.Repeat;
  }

  /**
   * For the first arm of a branch on {@code counter == N}, with N above 1, that number. Such an arm
   * is taken to run once in so many times. For any other loop it is 1.
   */
  public double period() {
    return header.entry().equals(new Entry.Arm(true))
            && inputs.get(0) instanceof Call test
            && test.isArithmetic()
            && test.operation().meaning().orElseThrow().value() instanceof Expr.Apply equality
            && equality.function().equals("==")
            && equality.argument(1) instanceof Expr.Num number
        ? Math.max(1, number.value())
        : 1;
  }

  public Loop with(Graph newBody) {
    return of(header, inputs, newBody);
  }

  /** This loop, as the implementation of a call on its inputs. */
  public Loop implementing(Call call) {
    Graph summary =
        new Graph(List.of(call))
            .rebuild(
                (node, rebuilt) ->
                    inputs.contains(node)
                        ? new Parameter(inputs.indexOf(node), "", node.type())
                        : node.on(rebuilt));
    return of(
        new Header(
            header.rule(),
            header.mode(),
            header.range(),
            header.backward(),
            header.axes(),
            header.entry(),
            Optional.of(summary)),
        inputs,
        body);
  }

  /** The call that this loop implements, if one does. */
  public Optional<Call> summary() {
    BiFunction<Node, List<Node>, Node> onInputs =
        (node, rebuilt) -> node instanceof Parameter p ? inputs.get(p.index()) : node.on(rebuilt);
    return header.summary().map(graph -> (Call) graph.rebuild(onInputs).results().get(0));
  }

  /** The blocks and whole values that the body writes. */
  public List<Parameter> written() {
    return body.results().stream().map(result -> (Parameter) result.home()).toList();
  }

  @Override
  public List<Node> overwritten() {
    return writtenInputs().stream().map(inputs::get).toList();
  }

  /** The positions of the inputs that the body writes. */
  public List<Integer> writtenInputs() {
    return written().stream().flatMap(block -> sources(block).stream()).distinct().toList();
  }

  /** The run of inputs that a parameter of the body joins, if it joins any. */
  public Optional<Entry.Joins.Run> run(Parameter parameter) {
    return header.entry() instanceof Entry.Joins joins
        ? joins.runs().stream().filter(run -> run.inputs().get(0) == parameter.index()).findFirst()
        : Optional.empty();
  }

  /** The positions of the inputs that a parameter of the body shows. */
  public List<Integer> sources(Parameter parameter) {
    return run(parameter).map(Entry.Joins.Run::inputs).orElse(List.of(parameter.index()));
  }

  @Override
  public Type type() {
    return TYPE;
  }

  @Override
  public List<Node> inputs() {
    return inputs;
  }

  @Override
  public Loop on(List<Node> newInputs) {
    return newInputs.equals(inputs) ? this : of(header, newInputs, body);
  }

  @Override
  public boolean equals(Object other) {
    return this == other
        || (other instanceof Loop loop
            && hash == loop.hash
            && header.equals(loop.header)
            && inputs.equals(loop.inputs)
            && body.equals(loop.body));
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    return "the loop of " + header.rule();
  }
}
