package org.dxter.internal.codegen.kernel;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The ops of one pair of braces, in order. Equal values are computed once, as far out as they can
 * be.
 */
final class Region {
  final @Nullable Region outer;
  final int depth;

  /** How often it runs for one run of the region around it, as far as that is known. */
  final double runs;

  final List<Op> ops = new ArrayList<>();

  /** The statements that are printed whatever else is. */
  final List<Op> effects;

  /** Its loop or branch, once it is whole. */
  @Nullable Op head;

  /** Whether it is the body of a loop whose statements all follow its last load. */
  boolean onlyAccumulates;

  private final boolean guarded;
  private final Map<List<Object>, Op> known = new HashMap<>();

  /** The body of a function. */
  Region() {
    this(null, 1, true);
  }

  private Region(@Nullable Region outer, double runs, boolean guarded) {
    this.outer = outer;
    this.depth = outer == null ? 0 : outer.depth + 1;
    this.effects = outer == null ? new ArrayList<>() : outer.effects;
    this.runs = runs;
    this.guarded = guarded;
  }

  Region loop(double trips) {
    return new Region(this, trips, false);
  }

  /** Nothing is computed ahead of the test that guards it. */
  Region arm() {
    return new Region(this, 1, true);
  }

  /** A value that depends on its operands alone. */
  Op pure(String function, Op.Kind kind, Op... operands) {
    List<Object> key = new ArrayList<>(List.of(function));
    int deepest = 0;
    for (Op operand : operands) {
      key.add(operand.identity());
      deepest = Math.max(deepest, operand.depth());
    }
    for (Region each = this; each != null; each = each.outer) {
      Op same = each.known.get(key);
      if (same != null) {
        return same;
      }
    }
    Region home = this;
    while (!home.guarded && home.depth > deepest) {
      home = requireNonNull(home.outer);
    }
    Op op = home.instruction(function, kind, operands);
    home.known.put(key, op);
    return op;
  }

  /** An instruction that must stay here, since it touches memory. */
  Op instruction(String function, Op.Kind kind, Op... operands) {
    return add(new Op(function, kind, List.of(operands), this, null));
  }

  /** Plain C that must stay here: an expression or, if it yields nothing, whole lines. */
  Op code(Op.Kind kind, List<Op> operands, Op.Text text) {
    return add(new Op("", kind, operands, this, text));
  }

  /** The declaration of a whole number, which is dropped if no later line has its name. */
  void declare(String name, String line) {
    add(new Op(name, Op.Kind.COUNT, List.of(), this, none -> line));
  }

  /** Adds a region that is whole, under the head of its loop or branch. */
  void nest(Region inner, List<Op> operands, Op.Text text) {
    Op op = code(Op.Kind.NOTHING, operands, text);
    op.body = inner;
    inner.head = op;
  }

  private Op add(Op op) {
    ops.add(op);
    return op;
  }
}
