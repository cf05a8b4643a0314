package org.dxter.internal.core.graph;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableMultiset;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Statement;

/**
 * A symbolic size. Sizes conform only if they are equal, so {@link Sizes} keeps the compound ones
 * in a normal form.
 */
public sealed interface Size {
  /** A size of the seed, such as {@code n}, or a constant. */
  record Symbol(String name) implements Size {
    /** The width of a vector. */
    public static final Symbol ONE = new Symbol(Operand.Spec.ONE);

    @Override
    public String toString() {
      return name;
    }
  }

  /** What a loop has done (index 0), works on (1) or has yet to do (2), by position. */
  record Part(Range range, int index) implements Size {
    @Override
    public String toString() {
      return range.extent() + "." + index;
    }
  }

  /** A size in a recursive procedure. It is {@code first} in the outermost call, and never more. */
  record Argument(String name, Size first, int depth) implements Size {
    @Override
    public String toString() {
      return name + "*" + depth;
    }
  }

  /** The sum of several sizes, or of none. */
  record Sum(ImmutableMultiset<Size> terms) implements Size {
    @Override
    public String toString() {
      return terms.isEmpty() ? "0" : Joiner.on(" + ").join(terms);
    }
  }

  /** The lesser of two sizes. */
  record Min(Size one, Size other) implements Size {
    @Override
    public String toString() {
      return "min(" + one + ", " + other + ")";
    }
  }

  /** By how much a size is larger than another, or zero. */
  record Excess(Size size, Size other) implements Size {
    @Override
    public String toString() {
      return "excess(" + size + ", " + other + ")";
    }
  }

  /**
   * What a loop runs over.
   *
   * @param level tells apart nested loops over the same extent
   */
  record Range(Size extent, Block block, int level, Statement.Control control) {
    /** Whether the loop runs exactly once, on the first block, even if that is empty. */
    public boolean peeled() {
      return control == Statement.Control.PEEL;
    }

    /** Whether its two parts are halves, of which the first is whole blocks. */
    public boolean halved() {
      return control == Statement.Control.HALVE;
    }

    /** Whether its loop runs once, on a block that the loop's entry decides. */
    public boolean cut() {
      return control == Statement.Control.CUT;
    }

    /** Whether part 1 is at most the block size. */
    public boolean isBounded() {
      return !halved() && !cut();
    }

    /** The size of part 1 in the first iteration. */
    public static double first(Statement.Control control, double extent, double block) {
      double blocks = control == Statement.Control.HALVE ? Math.ceil(extent / block / 2) : 1;
      return Math.min(extent, blocks * block);
    }
  }

  /** The sizes of which this one is a sum, a minimum or an excess. An atom has none. */
  default List<Size> operands() {
    if (this instanceof Min min) {
      return List.of(min.one(), min.other());
    } else if (this instanceof Excess excess) {
      return List.of(excess.size(), excess.other());
    }
    return this instanceof Sum sum ? sum.terms().asList() : List.of();
  }

  default boolean isAtom() {
    return this instanceof Symbol || this instanceof Part || this instanceof Argument;
  }

  default Stream<Size> atoms() {
    return isAtom() ? Stream.of(this) : operands().stream().flatMap(Size::atoms);
  }

  /** Its value, given those of its atoms. */
  default double at(ToDoubleFunction<Size> atoms) {
    if (isAtom()) {
      return atoms.applyAsDouble(this);
    } else if (this instanceof Min min) {
      return Math.min(min.one().at(atoms), min.other().at(atoms));
    } else if (this instanceof Excess excess) {
      return Math.max(0, excess.size().at(atoms) - excess.other().at(atoms));
    }
    return operands().stream().mapToDouble(term -> term.at(atoms)).sum();
  }

  /** Its value, if that is the same whatever the sizes of the seed. */
  default OptionalInt constant() {
    if (this instanceof Symbol symbol) {
      return Operand.Spec.constant(symbol.name());
    }
    boolean step =
        this instanceof Part part
            && part.index() == 1
            && part.range().control() == Statement.Control.SWEEP
            && (part.range().block().equals(Block.UNIT)
                || (part.range().extent() instanceof Part whole && whole.isOne()));
    return step ? OptionalInt.of(1) : OptionalInt.empty();
  }

  default boolean isOne() {
    return constant().orElse(0) == 1;
  }

  default int level() {
    if (this instanceof Part part) {
      return part.range().level();
    }
    return this instanceof Argument argument
        ? argument.depth()
        : operands().stream().mapToInt(Size::level).max().orElse(0);
  }

  /** The block sizes that this size cannot exceed, innermost loop first. */
  default List<Block> bounds() {
    List<Block> bounds = new ArrayList<>();
    if (this instanceof Part part && part.index() == 1 && part.range().isBounded()) {
      bounds.add(part.range().block());
    }
    limits().forEach(limit -> bounds.addAll(limit.bounds()));
    return bounds;
  }

  /** The sizes that this one is a piece of. */
  default List<Size> limits() {
    if (this instanceof Part part) {
      return List.of(part.range().extent());
    } else if (this instanceof Argument argument) {
      return List.of(argument.first());
    } else if (this instanceof Excess excess) {
      return List.of(excess.size());
    }
    return this instanceof Min ? operands() : List.of();
  }

  /** Whether this size is at most the block size, whatever the sizes of the seed. */
  default boolean fits(Block block) {
    return isOne() || bounds().stream().anyMatch(bound -> bound.atMost(block));
  }
}
