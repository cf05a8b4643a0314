package org.dxter.internal.codegen.kernel;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Joiner;
import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Maps;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.complex.Complex;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.dla.matrix.Scalars;

/**
 * Arithmetic on real numbers and on registers of them, without the work that constants decide. A
 * scalar beside a register goes to all its lanes.
 *
 * @param unit the neighbouring lanes that shuffles take as one
 */
record Reals(Machine machine, Region region, int unit) {
  Reals(Machine machine, Region region) {
    this(machine, region, 1);
  }

  private int units() {
    return machine.lanes() / unit;
  }

  /** One lane of a register, or a scalar. */
  record Source(Op value, int lane) {
    /** A scalar that was taken from a register is best found there. */
    static Source of(Op value, int lane) {
      return value.is("lane")
          ? new Source(value.operand(0), Integer.parseInt("" + value.operand(1).identity()))
          : new Source(value, lane);
    }
  }

  Op number(double value) {
    return machine.number(value);
  }

  static Optional<Double> constant(Op op) {
    return op.constant.isPresent() ? Optional.of(op.constant.getAsDouble()) : Optional.empty();
  }

  static boolean is(Op op, double value) {
    return constant(op).filter(own -> own == value).isPresent();
  }

  Op negate(Op a) {
    return constant(a)
        .map(value -> number(0 - value))
        .orElseGet(() -> a.is(Expr.NEGATE) ? a.operand(0) : apply(Expr.NEGATE, a));
  }

  Op add(Op a, Op b) {
    if (is(a, 0) || is(b, 0)) {
      return is(a, 0) ? b : a;
    } else if (b.is(Expr.NEGATE) || a.is(Expr.NEGATE)) {
      return b.is(Expr.NEGATE) ? subtract(a, b.operand(0)) : subtract(b, a.operand(0));
    } else if (isTwoProducts(b)) {
      return apply(b.function, add(a, b.operand(0)), b.operand(1));
    }
    return apply("+", a, b);
  }

  Op subtract(Op a, Op b) {
    if (is(a, 0) || is(b, 0)) {
      return is(b, 0) ? a : negate(b);
    } else if (b.is(Expr.NEGATE)) {
      return add(a, b.operand(0));
    } else if (isTwoProducts(b)) {
      return apply(b.is("+") ? "-" : "+", subtract(a, b.operand(0)), b.operand(1));
    }
    return apply("-", a, b);
  }

  /** As a part of a complex product is. A sum takes them one by one, so that both are fused. */
  private static boolean isTwoProducts(Op op) {
    return (op.is("+") || op.is("-")) && op.operands.stream().allMatch(each -> each.is("*"));
  }

  /** A zero here is one that the rules wrote, so it clears whatever it meets. */
  Op multiply(Op a, Op b) {
    if (is(a, 0) || is(b, 0)) {
      return number(0);
    } else if (is(a, 1) || is(b, 1)) {
      return is(a, 1) ? b : a;
    } else if (is(a, -1) || a.is(Expr.NEGATE)) {
      return negate(multiply(negate(a), b));
    } else if (is(b, -1) || b.is(Expr.NEGATE)) {
      return negate(multiply(a, negate(b)));
    }
    return apply("*", a, b);
  }

  Op abs(Op a) {
    return constant(a)
        .map(value -> number(Math.abs(value)))
        .orElseGet(() -> a.is("sqrt") ? a : apply("abs", a));
  }

  /** {@code if(a TEST b, x, y)}, where the test is ==, < or <=. */
  Op choose(String test, Op a, Op b, Op x, Op y) {
    if (constant(a).isPresent() && constant(b).isPresent()) {
      List<Complex> sides = List.of(new Complex(constant(a).get()), new Complex(constant(b).get()));
      return Scalars.holds(Scalars.apply(test, sides)) ? x : y;
    } else if (x.identity().equals(y.identity())) {
      return x;
    } else if (!a.isVector() && !b.isVector()) {
      boolean vector = x.isVector() || y.isVector();
      Op uniform = choice(test, a, b, vector ? broadcast(x) : x, vector ? broadcast(y) : y);
      if (!vector || machine.instructions().choose(uniform).isPresent()) {
        return uniform;
      }
    }
    Op all = choice(test, broadcast(a), broadcast(b), broadcast(x), broadcast(y));
    return machine.instructions().choose(all).isPresent()
        ? all
        : byLanes(at -> choose(test, lane(a, at), lane(b, at), lane(x, at), lane(y, at)));
  }

  private Op choice(String test, Op a, Op b, Op x, Op y) {
    return region.pure("if", x.kind, region.pure(test, a.kind, a, b), x, y);
  }

  /**
   * {@code if(truth, x, y)}. A truth that is itself a choice between constants needs no second
   * test.
   */
  Op choose(Op truth, Op x, Op y) {
    if (truth.is("if")
        && Stream.of(1, 2).allMatch(at -> constant(scalar(truth.operand(at))).isPresent())) {
      Op test = truth.operand(0);
      IntFunction<Op> arm = at -> is(scalar(truth.operand(at)), 0) ? y : x;
      return choose(test.function, test.operand(0), test.operand(1), arm.apply(1), arm.apply(2));
    }
    return choose("==", truth, number(0), y, x);
  }

  private static Op scalar(Op op) {
    return op.is("broadcast") ? op.operand(0) : op;
  }

  /** A function that no instruction has for registers is applied lane by lane. */
  Op apply(String function, Op... operands) {
    if (Stream.of(operands).noneMatch(Op::isVector)) {
      return region.pure(function, Op.Kind.SCALAR, operands);
    }
    Op all =
        region.pure(
            function,
            Op.Kind.REGISTER,
            Stream.of(operands).map(this::broadcast).toArray(Op[]::new));
    return machine.instructions().choose(all).isPresent()
        ? all
        : byLanes(
            at ->
                apply(
                    function, Stream.of(operands).map(each -> lane(each, at)).toArray(Op[]::new)));
  }

  private Op byLanes(IntFunction<Op> scalars) {
    return gather(
        Maps.toMap(
            ContiguousSet.closedOpen(0, machine.lanes()), at -> new Source(scalars.apply(at), 0)));
  }

  /** Not zero if a scalar, or any lane of a register, is not. */
  Op any(Op a) {
    Op all = a.isVector() ? region.pure("any", Op.Kind.SCALAR, a) : a;
    return !a.isVector() || machine.instructions().choose(all).isPresent() ? all : number(1);
  }

  Op lane(Op a, int index) {
    return a.is("broadcast") || !a.isVector()
        ? scalar(a)
        : region.pure("lane", Op.Kind.SCALAR, a, Op.count(index));
  }

  Op broadcast(Op a) {
    if (a.isVector()) {
      return a;
    }
    Source source = Source.of(a, 0);
    return source.value().isVector()
        ? shuffle(source.value(), source.value(), at -> source.lane())
        : region.pure("broadcast", Op.Kind.REGISTER, a);
  }

  /** Each lane takes the one that its index names, of those of a and then of b. */
  Op shuffle(Op a, Op b, IntUnaryOperator index) {
    int lanes = machine.lanes();
    List<Integer> indices =
        IntStream.range(0, lanes)
            .map(at -> index.applyAsInt(at / unit) * unit + at % unit)
            .map(at -> a == b ? at % lanes : at)
            .boxed()
            .toList();
    if (indices.equals(ContiguousSet.closedOpen(0, lanes).asList())
        || (a == b && a.is("broadcast"))) {
      return a;
    }
    return region.pure("shuffle", Op.Kind.REGISTER, a, b, Op.count(Joiner.on(", ").join(indices)));
  }

  /** A value whose lanes come from these sources. Its other lanes hold anything. */
  Op gather(Map<Integer, Source> sources) {
    Map<Object, Op> values = new LinkedHashMap<>();
    sources.values().forEach(each -> values.putIfAbsent(each.value().identity(), each.value()));
    Op first = values.values().iterator().next();
    if (values.size() == 1 && !first.isVector()) {
      return first;
    }
    Set<Integer> rows =
        sources.values().stream()
            .map(each -> each.value().isVector() ? each.lane() : -1)
            .collect(toSet());
    if (values.size() > 2 && rows.size() == 1 && !rows.contains(-1)) {
      return row(sources, rows.iterator().next(), units() / 2).orElseThrow();
    }
    Op all = null;
    IntUnaryOperator placed = at -> at;
    for (Op value : values.values()) {
      IntPredicate own =
          at ->
              sources.containsKey(at)
                  && sources.get(at).value().identity().equals(value.identity());
      IntUnaryOperator lane =
          at -> own.test(at) && value.isVector() ? requireNonNull(sources.get(at)).lane() : at;
      IntUnaryOperator before = placed;
      // The first value moves in the same shuffle as the second.
      placed = all == null ? lane : at -> at;
      all =
          all == null
              ? broadcast(value)
              : shuffle(
                  all,
                  broadcast(value),
                  at -> own.test(at) ? units() + lane.applyAsInt(at) : before.applyAsInt(at));
    }
    return shuffle(requireNonNull(all), all, placed);
  }

  /**
   * A register of a square that is being transposed, once the blocks beside the diagonal have been
   * exchanged up to this size. Equal shuffles are one, so the rows share most of their work.
   */
  private Optional<Op> row(Map<Integer, Source> columns, int index, int run) {
    if (run == 0) {
      return Optional.ofNullable(columns.get(index)).map(Source::value);
    }
    Optional<Op> first = row(columns, index & ~run, run / 2);
    Optional<Op> second = row(columns, index | run, run / 2);
    int shift = index & run;
    return first
        .or(() -> second)
        .map(
            x ->
                shuffle(
                    x,
                    second.orElse(x),
                    at -> (at & run) == 0 ? at + shift : units() + at - run + shift));
  }
}
