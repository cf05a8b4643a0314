package org.dxter.internal.core.graph;

import java.util.List;

/**
 * A node of a dataflow graph, which is also the value that it yields. Nodes are immutable and
 * hash-consed, so equal computations are one node.
 */
public sealed interface Node
    permits Node.Parameter, Node.Literal, Node.Combine, Node.Fresh, Call, Loop {
  Type type();

  default List<Node> inputs() {
    return List.of();
  }

  /** This node on other inputs of the same types. */
  default Node on(List<Node> inputs) {
    return this;
  }

  /** The inputs that this node overwrites. */
  default List<Node> overwritten() {
    return List.of();
  }

  /** Whether this is a number, or a view of numbers. */
  default boolean isConstant() {
    return this instanceof Literal
        || (this instanceof Call call
            && call.isView()
            && inputs().stream().allMatch(Node::isConstant));
  }

  /** The step of which this is a further result, or else this node. */
  default Node step() {
    return this;
  }

  /** The value beneath any views. */
  default Node version() {
    return this instanceof Call call && call.isView() ? inputs().get(0).version() : this;
  }

  /** The parameter or fresh result whose storage holds this value. */
  default Node home() {
    Node version = version();
    if (version instanceof Combine combine) {
      return combine.before().home();
    }
    return version.overwritten().isEmpty() ? version : version.overwritten().get(0).home();
  }

  /**
   * An operand of a seed, or what a tunnel hands to a loop's body.
   *
   * @param part a digit for each axis that the tunnel splits; empty for a whole value
   */
  record Parameter(int index, String part, Type type) implements Node {
    /** Which part it is, from 0 to 2, along the i-th of the axes that are split. */
    public int digit(int i) {
      return digit(part, i);
    }

    public static int digit(String part, int i) {
      return part.charAt(i) - '0';
    }
  }

  /** A number. */
  record Literal(double value) implements Node {
    @Override
    public Type type() {
      return Type.SCALAR;
    }
  }

  /**
   * A result of a call, other than its first, that has storage of its own.
   *
   * @param index its position among the call's results
   */
  record Fresh(Node step, int index, Type type) implements Node {
    @Override
    public List<Node> inputs() {
      return List.of(step);
    }

    @Override
    public Node on(List<Node> inputs) {
      return new Fresh(inputs.get(0), index, type);
    }
  }

  /** What a loop, or a call with several results, leaves in one of its inputs. */
  record Combine(Node step, int input) implements Node {
    /** The value that went in. */
    public Node before() {
      return step.inputs().get(input);
    }

    @Override
    public Type type() {
      return before().type();
    }

    @Override
    public List<Node> inputs() {
      return List.of(step);
    }

    @Override
    public Node on(List<Node> inputs) {
      return new Combine(inputs.get(0), input);
    }
  }
}
