package org.dxter.internal.c.nest;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Declined;
import org.dxter.internal.c.tree.Operator;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Stmt;
import org.dxter.internal.c.tree.Variable;

/**
 * Runs through a nest symbolically. Its loops become axes, its integer and pointer variables give
 * way to their values, and what is left is a list of assignments to real numbers.
 */
final class Flattening {
  private static final int MAX_ASSIGNMENTS = 100;
  private static final int MAX_DEPTH = 16;
  private static final int MAX_TERM = 2_000;

  /**
   * The last statement that sets an integer or a pointer.
   *
   * @param needs a value that must not be negative for this to be the result
   */
  record Exit(IterationDomain domain, CExpr value, Poly needs) {}

  final List<Assignment> assignments = new ArrayList<>();
  final Map<Variable, Exit> exits = new LinkedHashMap<>();

  /** Values that must not be negative for the model to be the program. */
  final List<Poly> assumptions = new ArrayList<>();

  final IndexRanges wrapping = new IndexRanges();

  private final Set<Variable> changing = new HashSet<>();
  private final Set<String> inner = new HashSet<>();
  private final Map<Variable, CExpr> values = new HashMap<>();

  Flattening(Stmt nest) {
    changing.addAll(nest.assigned());
    changing.addAll(nest.declared());
    nest.declared().forEach(variable -> inner.add(variable.name()));
    changing.removeIf(variable -> variable.type() instanceof CType.Real);
    add(nest, IterationDomain.ONCE);
  }

  private void add(Stmt statement, IterationDomain domain) {
    int line = statement.span().line();
    if (statement instanceof Stmt.Loop loop) {
      loop(countingDown(loop).orElse(loop), domain);
    } else if (statement instanceof Stmt.If branch) {
      CExpr test = value(branch.test(), line);
      for (boolean truth : List.of(true, false)) {
        for (List<Poly> when : cases(test, truth, domain)) {
          Map<Variable, CExpr> before = Map.copyOf(values);
          add(truth ? branch.then() : branch.otherwise(), domain.where(when));
          values.clear();
          values.putAll(before);
        }
      }
      values.keySet().removeAll(branch.assigned());
    } else if (statement instanceof Stmt.Jump jump) {
      throw new Declined("it has a " + jump.keyword() + " on line " + line);
    } else if (statement instanceof Stmt.Other other) {
      throw new Declined("it has " + other.kind() + " on line " + line);
    } else if (statement instanceof Stmt.Declare declare
        && (declare.variable().kind() == Variable.Kind.STATIC
            || declare.variable().type() instanceof CType.Array)) {
      throw new Declined("it declares the array or static variable " + declare.variable().name());
    } else {
      statement.expressions().forEach(expr -> evaluate(expr, domain, line));
      statement.children().forEach(child -> add(child, domain));
    }
  }

  private List<List<Poly>> cases(CExpr test, boolean truth, IterationDomain domain) {
    return Indices.cases(test, truth, comparison -> unsigned(comparison, domain, 0));
  }

  /** An unsigned comparison is that of integers only while neither side falls below zero. */
  private void unsigned(CExpr.Binary comparison, IterationDomain domain, long overshoot) {
    comparison.children().forEach(side -> wrapping.add(side, domain));
    if (CType.common(comparison.left().type(), comparison.right().type()).isUnsigned()) {
      for (CExpr side : comparison.children()) {
        Poly value = Indices.affine(side);
        long beyond = value.counters().isEmpty() ? 0 : overshoot;
        assumptions.add(domain.hull(value).low().plus(-beyond));
      }
    }
  }

  private void evaluate(CExpr expr, IterationDomain domain, int line) {
    if (expr instanceof CExpr.Binary e && e.operator() == Operator.COMMA) {
      evaluate(e.left(), domain, line);
      evaluate(e.right(), domain, line);
    } else if (!(expr instanceof CExpr.Assign assign)) {
      value(expr, line);
    } else if (assign.value() instanceof CExpr.Assign inner && !inner.postfix()) {
      evaluate(inner, domain, line);
      evaluate(new CExpr.Assign(assign.target(), inner.target(), false), domain, line);
    } else if (assign.target() instanceof CExpr.Use use && changing.contains(use.variable())) {
      define(use.variable(), value(assign.value(), line), domain);
    } else {
      CExpr target = value(assign.target(), line);
      if (!(target.type() instanceof CType.Real)) {
        throw new Declined(Indices.spelled(target) + " is not a float or a double");
      }
      store(new Assignment(domain, target, value(assign.value(), line), line));
    }
  }

  private void define(Variable variable, CExpr value, IterationDomain domain) {
    CType type = variable.type();
    boolean integer =
        type instanceof CType.Integral each && each.bytes() >= 4 && Indices.isInteger(value);
    if (!integer
        && !(type instanceof CType.Pointer && value.type().element().equals(type.element()))) {
      throw new Declined(variable.name() + " is no index, pointer, float or double");
    }
    values.put(
        variable, integer && !type.equals(value.type()) ? new CExpr.Cast(type, value) : value);
    exits.put(variable, new Exit(domain, value, Poly.ZERO));
  }

  /** A choice that the counters decide makes two statements. */
  private void store(Assignment assignment) {
    Optional<CExpr.Choice> choice =
        assignment
            .value()
            .parts()
            .flatMap(part -> part instanceof CExpr.Choice each ? Stream.of(each) : Stream.empty())
            .filter(each -> each.test().varies() && Indices.isInteger(each.test()))
            .findFirst();
    if (choice.isEmpty()) {
      requireAddressable(assignment);
      assignments.add(assignment);
      wrapping.add(assignment);
      if (assignments.size() > MAX_ASSIGNMENTS) {
        throw new Declined("it has more statements than the limit of " + MAX_ASSIGNMENTS);
      }
      return;
    }
    for (boolean truth : List.of(true, false)) {
      CExpr taken = truth ? choice.get().then() : choice.get().otherwise();
      CExpr typed =
          taken.type().equals(choice.get().type())
                  || (taken.type() == CType.Real.FLOAT
                      && assignment.target().type() == CType.Real.FLOAT)
              ? taken
              : new CExpr.Cast(choice.get().type(), taken);
      for (List<Poly> when : cases(choice.get().test(), truth, assignment.domain())) {
        store(
            assignment
                .with(assignment.value().replace(choice.get(), typed))
                .in(assignment.domain().where(when)));
      }
    }
  }

  /** A guard takes the address of each place, so none may rest on a load that a test protects. */
  private static void requireAddressable(Assignment assignment) {
    Stream<CExpr> guarded =
        assignment.domain().mayBeSwitchedOff()
            ? Stream.of(assignment.target(), assignment.value())
            : assignment.value().parts().flatMap(part -> part.conditional().stream());
    boolean unsafe =
        guarded
            .flatMap(expr -> Assignment.loads(expr).stream())
            .flatMap(place -> place.children().stream().flatMap(CExpr::parts))
            .anyMatch(
                part ->
                    part instanceof CExpr.Binary e
                        ? e.operator().isAny(Operator.DIVIDE, Operator.REMAINDER)
                        : isLoad(part));
    if (unsafe) {
      throw new Declined("a test on line " + assignment.line() + " protects the way to an operand");
    }
  }

  private static boolean isLoad(CExpr expr) {
    return expr.isPlace()
        && !(expr instanceof CExpr.Use
            || expr.type() instanceof CType.Array
            || expr.type() instanceof CType.Other);
  }

  /** An expression without effects, in which each variable that the nest sets has its value. */
  private CExpr value(CExpr expr, int line) {
    CExpr value = substitute(expr, line);
    if (value.parts().limit(MAX_TERM).count() == MAX_TERM) {
      throw new Declined("line " + line + " has more terms than the limit of " + MAX_TERM);
    }
    return value;
  }

  private CExpr substitute(CExpr expr, int line) {
    if (expr instanceof CExpr.Assign) {
      throw new Declined("it assigns within an expression on line " + line);
    } else if (expr instanceof CExpr.Call call && !call.mathematical()) {
      throw new Declined("it calls " + call.function() + " on line " + line);
    } else if (expr instanceof CExpr.Named named
        && Splitter.onPattern("(?U)\\W+").splitToStream(named.text()).anyMatch(inner::contains)) {
      throw new Declined("it has " + named.text() + ", which means nothing outside it");
    } else if (expr instanceof CExpr.Unknown unknown) {
      throw new Declined("it has " + unknown.what() + " on line " + line);
    } else if (expr.isPlace() && expr.type() instanceof CType.Other other && !other.isStructure()) {
      throw new Declined(expr + " is " + other.what());
    } else if (expr instanceof CExpr.Use use && changing.contains(use.variable())) {
      CExpr value = values.get(use.variable());
      if (value == null) {
        throw new Declined(use + " is carried from one iteration to the next, on line " + line);
      }
      return value;
    }
    return expr.map(child -> substitute(child, line));
  }

  /** {@code for (i = n; i-- > 0;)} as a loop from n - 1 with a signed test. */
  private static Optional<Stmt.Loop> countingDown(Stmt.Loop loop) {
    if (loop.keyword() == Stmt.Keyword.FOR
        && loop.step().isEmpty()
        && loop.test() instanceof CExpr.Binary test
        && test.operator() == Operator.GREATER
        && test.right().is(0)
        && test.left() instanceof CExpr.Assign step
        && step.postfix()
        && step.value() instanceof CExpr.Binary less
        && less.operator() == Operator.SUBTRACT) {
      Stmt start =
          new Stmt.Block(loop.span(), List.of(loop.start(), new Stmt.Evaluate(loop.span(), step)));
      CExpr signed =
          new CExpr.Binary(
              Operator.AT_LEAST,
              new CExpr.Cast(CType.Integral.LONG, step.target()),
              CExpr.Constant.ZERO);
      return Optional.of(
          new Stmt.Loop(
              loop.span(), loop.keyword(), start, signed, Optional.of(step), loop.body(), false));
    }
    return Optional.empty();
  }

  private void loop(Stmt.Loop loop, IterationDomain domain) {
    int line = loop.span().line();
    Declined uncounted = new Declined("the loop on line " + line + " is not a counted for loop");
    if (domain.depth() == MAX_DEPTH) {
      throw new Declined("it is nested deeper than the limit of " + MAX_DEPTH);
    }
    add(loop.start(), domain);
    if (!(loop.step().orElse(CExpr.Constant.ZERO) instanceof CExpr.Assign step
        && step.target() instanceof CExpr.Use use
        && use.type() instanceof CType.Integral
        && values.containsKey(use.variable())
        && loop.test() instanceof CExpr.Binary test
        && test.isComparison()
        && !loop.body().assigned().contains(use.variable()))) {
      throw uncounted;
    }
    Poly first = Indices.affine(requireNonNull(values.get(use.variable())));
    wrapping.add(requireNonNull(values.get(use.variable())), domain);
    values.keySet().removeAll(loop.body().assigned());
    Variable counter = counter(use.variable(), domain);
    Atom atom = Atom.counter(counter.name());
    values.put(use.variable(), new CExpr.Use(counter));
    Poly stride = Indices.affine(value(step.value(), line)).minus(atom.poly());
    CExpr.Binary bound = (CExpr.Binary) value(test, line);
    Poly last = last(bound, atom, stride).orElseThrow(() -> uncounted);
    long by = stride.constant();
    Axis axis = new Axis(atom, by > 0 ? new Range(first, last) : new Range(last, first), by < 0);
    if (bound.operator() == Operator.UNEQUAL) {
      assumptions.add(domain.hull(axis.range().length()).low());
    }
    unsigned(bound, domain.inside(axis), by < 0 ? -by : 0);
    Poly after = last.plus(by);
    if (Math.abs(by) > 1) {
      Poly count = count(axis.range().length(), Math.abs(by)).orElseThrow(() -> uncounted);
      after = first.plus(count.times(by));
      axis = new Axis(atom, new Range(Poly.ZERO, count.plus(-1)), by < 0);
      Poly value = (by < 0 ? after.plus(-by) : first).plus(atom.poly().times(Math.abs(by)));
      values.put(use.variable(), new CExpr.Cast(use.type(), new CExpr.Affine(value)));
    }
    assumptions.add(domain.inside(axis).hull(atom.poly()).length().plus(-1));
    add(loop.body(), domain.inside(axis));
    values.keySet().removeAll(loop.assigned());
    exits.put(use.variable(), new Exit(domain, new CExpr.Affine(after), axis.range().length()));
  }

  private static Variable counter(Variable variable, IterationDomain domain) {
    String name = "dxt_" + variable.name();
    while (domain.counters().contains(Atom.counter(name))) {
      name += "_";
    }
    return Variable.made(name, variable.type(), Variable.Kind.COUNTER);
  }

  /** The last value for which a test holds, of a counter that moves toward its bound. */
  private static Optional<Poly> last(CExpr.Binary test, Atom counter, Poly stride) {
    long direction = Long.signum(stride.constant());
    Poly excess = Indices.affine(test.left()).minus(Indices.affine(test.right()));
    boolean rises = excess.coefficient(counter) == direction;
    Operator operator = test.operator();
    boolean ends =
        (operator.isOrdering() && operator.isGreater() != rises)
            || (operator == Operator.UNEQUAL && stride.constant() == direction);
    if (!stride.isConstant()
        || direction == 0
        || Math.abs(excess.coefficient(counter)) != 1
        || !ends) {
      return Optional.empty();
    }
    Poly meeting = counter.poly().minus(excess.times(excess.coefficient(counter)));
    return Optional.of(
        operator.isAny(Operator.AT_MOST, Operator.AT_LEAST) ? meeting : meeting.plus(-direction));
  }

  /** How many steps cover a length. */
  private static Optional<Poly> count(Poly length, long step) {
    Poly padded = length.plus(step - 1);
    OptionalLong known = padded.known().stream().map(value -> value / step).findFirst();
    Atom quotient =
        new Atom("(" + padded.bracketed() + " / " + step + ")", false, CType.Integral.LONG, known);
    return Optional.of(padded.isConstant() ? Poly.of(padded.constant() / step) : quotient.poly())
        .filter(count -> length.counters().isEmpty());
  }
}
