package org.dxter.internal.codegen.kernel;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.dxter.internal.codegen.print.Index;
import org.dxter.internal.codegen.print.Printer;
import org.dxter.internal.codegen.print.Stems;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Schedule;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.matrix.Transposition;

/**
 * Runs one graph on values in place of numbers, which leaves the ops that compute it. Its steps are
 * arithmetic on entries, so whatever the rules did to reach those leaves no other trace.
 */
record Trace(
    Kernel kernel,
    Registers registers,
    Lanes lanes,
    Map<Node, Area> areas,
    Map<Node, Scalar> scalars) {
  /** A scalar's storage. */
  static final class Scalar {
    Value value;

    Scalar(Value value) {
      this.value = value;
    }
  }

  /** Code in which the lanes cannot all go the same way. */
  static final class Divergence extends Diagnostic {
    private static final long serialVersionUID = 1L;

    Divergence(String what) {
      super(what + " cannot run in the lanes of a register");
    }
  }

  Trace(Kernel kernel, Registers registers, Lanes lanes) {
    this(kernel, registers, lanes, new HashMap<>(), new HashMap<>());
  }

  Reals reals() {
    return registers.reals();
  }

  Region region() {
    return reals().region();
  }

  Machine machine() {
    return reals().machine();
  }

  private Numbers numbers() {
    return new Numbers(reals());
  }

  Area area(Node value) {
    return requireNonNull(areas.get(value.home()));
  }

  /** The number of rows (axis 0) or columns, as a value's views show them. */
  Index length(Node value, int axis) {
    return area(value).lengths().get(Printer.storageAxis(value, axis));
  }

  void run(Graph graph) {
    List<Area> temporaries = new ArrayList<>();
    for (Node step : Schedule.of(graph)) {
      for (Node fresh : step instanceof Call call ? Matrices.temporaries(call) : List.<Node>of()) {
        areas.put(
            fresh,
            kernel.allocate(fresh, Stems.declared(fresh).orElse("W"), lengths(fresh), region()));
        temporaries.add(area(fresh));
      }
      boolean idle =
          !step.overwritten().isEmpty()
              && step.overwritten().stream()
                  .allMatch(each -> !Matrices.isScalar(each.type()) && area(each).isEmpty());
      if (!idle && !(step instanceof Call call && call.isTemporary())) {

        run(step);
      }
    }
    temporaries.forEach(registers::drop);
  }

  private void run(Node step) {
    if (step instanceof Loop loop) {
      new Control(this, loop).run();
    } else if (((Call) step).isArithmetic()) {
      compute((Call) step);
    } else {
      new Primitive(this, (Call) step).run();
    }
  }

  private List<Index> lengths(Node fresh) {
    List<Index> lengths = Arrays.asList(Index.of(1), Index.of(1));
    for (int axis = 0; axis < fresh.type().sizes().size(); axis++) {
      lengths.set(
          Printer.storageAxis(fresh, axis),
          size(fresh.type().sizes().get(axis), fresh.step().inputs()));
    }
    return List.copyOf(lengths);
  }

  /** A size that is constant, or that one of some values has. */
  Index size(Size size, List<Node> values) {
    return size.constant().isPresent()
        ? Index.of(size.constant().getAsInt())
        : values.stream()
            .filter(value -> value.type().sizes().contains(size))
            .findFirst()
            .map(value -> length(value, value.type().sizes().indexOf(size)))
            .orElseThrow(() -> new Diagnostic("no operand tells the size " + size));
  }

  private void compute(Call call) {
    Function<String, Node> inputs = name -> call.inputs().get(call.operation().position(name));
    Predicate<Expr> isScalar =
        part -> part instanceof Expr.Name && Matrices.isScalar(inputs.apply("" + part).type());
    Value value =
        new Numbers(reals(), isScalar).of(Matrices.formula(call), inputs.andThen(this::read));
    if (call.isFresh()) {
      scalars.put(call, new Scalar(value));
    } else {
      write(call.overwritten().get(0), value);
    }
  }

  /** A scalar, or the entry of a 1 x 1 block. */
  Value read(Node node) {
    Type type = node.type();
    if (node instanceof Node.Literal literal) {
      return numbers().of(literal.value());
    } else if (node instanceof Call view && view.isView() && Matrices.isScalar(type)) {
      List<Expr> names =
          IntStream.range(0, view.inputs().size())
              .<Expr>mapToObj(at -> new Expr.Name("" + at))
              .toList();
      return numbers()
          .of(
              new Expr.Apply(view.operation().name(), names),
              at -> read(view.inputs().get(Integer.parseInt(at))));
    } else if (Matrices.isScalar(type)) {
      return requireNonNull(scalars.get(node.home())).value;
    } else if (type.is("unit")) {
      return numbers().of(1);
    }
    Value entry = seen(registers.read(area(node), lanes), type);
    return type.is("given")
        ? numbers().choose(kernel.unit(), numbers().of(1), entry)
        : type.is("diagonal") ? numbers().realPart(entry) : entry;
  }

  private Value seen(Value stored, Type type) {
    return Transposition.of(type).conjugates() ? numbers().conj(stored) : stored;
  }

  private void write(Node node, Value value) {
    Type type = node.type();
    if (Matrices.isScalar(type)) {
      requireNonNull(scalars.get(node.home())).value = value;
    } else if (!type.is("unit")) {
      Value entry = type.is("hermitian") ? numbers().realPart(value) : seen(value, type);
      registers.write(
          area(node),
          lanes,
          type.is("given")
              ? numbers().choose(kernel.unit(), registers.read(area(node), lanes), entry)
              : entry);
    }
  }

  /**
   * Runs a loop's body once.
   *
   * @param blocks gives the area of each matrix that enters
   */
  void enter(Loop loop, Registers inner, Lanes active, Function<Node.Parameter, Area> blocks) {
    Trace body = new Trace(kernel, inner, active);
    for (Node.Parameter parameter : loop.body().nodes(Node.Parameter.class)) {
      Node input = loop.inputs().get(parameter.index());
      if (!Matrices.isScalar(input.type())) {
        body.areas.put(parameter, blocks.apply(parameter));
      } else {
        body.scalars.put(
            parameter,
            loop.overwritten().contains(input)
                ? requireNonNull(scalars.get(input.home()))
                : new Scalar(read(input)));
      }
    }
    body.run(loop.body());
  }

  /**
   * Traces the body of a loop or a branch that stays one in the code, and adds it under its head.
   * The scalars that it changes become variables.
   */
  void nest(Loop loop, Region inside, List<Op> operands, Op.Text head, Consumer<Registers> body) {
    Map<Scalar, Variable> variables = new LinkedHashMap<>();
    for (Node each :
        Iterables.filter(loop.overwritten(), input -> Matrices.isScalar(input.type()))) {
      Scalar scalar = requireNonNull(scalars.get(each.home()));
      variables.put(scalar, Variable.of(scalar.value, lanes.areMany(), reals(), kernel.names()));
    }
    Registers inner = registers.inside(inside);
    variables.forEach((scalar, variable) -> scalar.value = variable.read(inner.reals()));
    body.accept(inner);
    variables.forEach((scalar, variable) -> variable.write(scalar.value, inner.reals()));
    registers.leave(inner);
    region().nest(inside, operands, head);
    variables.forEach((scalar, variable) -> scalar.value = variable.read(reals()));
  }
}
