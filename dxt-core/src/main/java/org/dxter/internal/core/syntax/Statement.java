package org.dxter.internal.core.syntax;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A line of a seed or of one side of a rule. */
public sealed interface Statement {
  SourceLocation location();

  /** The assignments of this statement, with those in its bodies. */
  Stream<Assign> assignments();

  /** The names of the functions and operations in it. */
  default Stream<String> calls() {
    return assignments().flatMap(assign -> assign.value().functions());
  }

  /** {@code targets := value @layer}. Without a target it is a bare expression. */
  record Assign(List<String> targets, Expr value, Optional<String> layer, SourceLocation location)
      implements Statement {
    @Override
    public Stream<Assign> assignments() {
      return Stream.of(this);
    }

    /** The first target. */
    public Optional<String> target() {
      return targets.stream().findFirst();
    }

    public Assign bare() {
      return new Assign(List.of(), value, layer, location);
    }

    public Assign with(Expr newValue) {
      return new Assign(targets, newValue, layer, location);
    }

    @Override
    public String toString() {
      return (targets.isEmpty() ? "" : String.join(", ", targets) + " := ") + value;
    }
  }

  /**
   * An assignment that computes with single numbers, and so needs no operation to be declared.
   *
   * @param variable whether its target is assigned again, so that it needs storage of its own
   */
  record Arithmetic(Assign assign, boolean variable) implements Statement {
    @Override
    public SourceLocation location() {
      return assign.location();
    }

    @Override
    public Stream<Assign> assignments() {
      return Stream.of(assign);
    }
  }

  /** Neighbouring blocks as one: below each other along axis 0, side by side along axis 1. */
  record Join(int axis, List<String> blocks) {
    public String name() {
      return "[" + String.join(axis == 0 ? "; " : ", ", blocks) + "]";
    }
  }

  /** An assignment in which some variables are joined blocks. */
  record Joining(List<Join> joins, Assign assign) implements Statement {
    @Override
    public SourceLocation location() {
      return assign.location();
    }

    @Override
    public Stream<Assign> assignments() {
      return Stream.of(assign);
    }
  }

  /** Runs the first statements if a number is not zero, and else the others. */
  record Branch(
      Expr condition, List<Statement> then, List<Statement> otherwise, SourceLocation location)
      implements Statement {
    /** The condition, as a statement without a target. */
    public Assign test() {
      return new Assign(List.of(), condition, Optional.empty(), location);
    }

    @Override
    public Stream<Assign> assignments() {
      return Streams.concat(Stream.of(test()), then.stream(), otherwise.stream())
          .flatMap(Statement::assignments);
    }
  }

  /** A name that takes the values from one number to another, in steps of 1. */
  record Counter(String name, Expr first, Expr last) {}

  /** A seed's loop. It ends when its counter has run out or its test fails. */
  record Repeat(
      Optional<Counter> counter, Optional<Expr> test, List<Statement> body, SourceLocation location)
      implements Statement {
    /** What a loop is expected to run, unless it says. */
    private static final int USUAL = 10;

    /** How often costs take it to run. */
    public double times() {
      return counter.isPresent()
              && counter.get().first() instanceof Expr.Num first
              && counter.get().last() instanceof Expr.Num last
          ? Math.max(1, last.value() - first.value() + 1)
          : USUAL;
    }

    @Override
    public Stream<Assign> assignments() {
      return body.stream().flatMap(Statement::assignments);
    }

    /** All that stands before its body. */
    public String head() {
      return Stream.concat(
              counter.map(c -> "for " + c.name() + " in " + c.first() + ".." + c.last()).stream(),
              test.map(holds -> "while " + holds).stream())
          .collect(joining(" "));
    }

    @Override
    public String toString() {
      return body.stream().map(Object::toString).collect(joining("; ", head() + " { ", " }"));
    }
  }

  /** How a loop moves through its variables. */
  enum Control {
    /** Block by block. */
    SWEEP,
    /** It runs just its first iteration. */
    PEEL,
    /** It runs once, on two halves, and may call itself. */
    HALVE,
    /** It runs once, on a block that a scalar or the sweep around it decides. */
    CUT
  }

  /**
   * A loop. The first split is its control; with no split the body runs once.
   *
   * @param step its block size, unless it takes that of its rule's instance; for a cut, the scalar
   * @param count the scalar in which the body says how far to advance
   * @param start the scalar or the number at which its only iteration starts
   */
  record Sweep(
      Optional<String> mode,
      Control control,
      List<Split> splits,
      Optional<String> step,
      Optional<String> count,
      Optional<Expr> start,
      List<Statement> body,
      SourceLocation location)
      implements Statement {
    public Sweep with(List<Split> newSplits, List<Statement> newBody) {
      return new Sweep(mode, control, newSplits, step, count, start, newBody, location);
    }

    /** The statement that makes the count a variable, before the loop. */
    public Optional<Assign> declaration() {
      return count.map(
          name -> new Assign(List.of(name), new Expr.Num(0), Optional.empty(), location));
    }

    @Override
    public Stream<Assign> assignments() {
      return Stream.concat(declaration().stream(), body.stream().flatMap(Statement::assignments));
    }
  }

  /** A variable, and the direction in which a loop moves through it. */
  record Split(String variable, String direction) {}
}
