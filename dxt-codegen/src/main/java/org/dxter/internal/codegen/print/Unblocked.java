package org.dxter.internal.codegen.print;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Entry;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Schedule;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.rules.Temporaries;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.matrix.Scalars;
import org.dxter.internal.dla.matrix.Transposition;

/**
 * Prints a routine whose loops go entry by entry and whose steps are all arithmetic. Its blocks
 * leave no trace in the code, which indexes plain column-major arrays.
 */
public final class Unblocked {
  /** The loop mode of a block that is such a routine. */
  private static final String MODE = "unblocked";

  /**
   * How a routine is written for one element type, or for all.
   *
   * @param integer the type of sizes and indices
   * @param least the format of the lesser of two integers
   * @param vector the format of a local array's declaration, given its name and its length
   */
  public record Language(
      String element, String integer, String least, String vector, Dialect dialect) {}

  /**
   * What a routine takes, in this order: the sizes, whether a diagonal is all ones, the operands.
   */
  public record Signature(
      ImmutableMap<String, Size> sizes,
      boolean takesDiagonal,
      ImmutableMap<String, Node> operands) {
    /** The sizes, given how to ask an operand for its rows (axis 0) or its columns as stored. */
    public List<String> extents(BiFunction<String, Integer, String> extent) {
      Map<Size, String> known = new HashMap<>();
      operands.forEach(
          (name, value) -> {
            for (int axis = 0; axis < value.type().sizes().size(); axis++) {
              known.putIfAbsent(
                  value.type().sizes().get(axis),
                  extent.apply(name, Printer.storageAxis(value, axis)));
            }
          });
      return sizes.values().stream().map(size -> requireNonNull(known.get(size))).toList();
    }
  }

  /** The arrays and the scalars of one graph. */
  private record Frame(Names names, Map<Node, Window> windows, Map<Node, Expr> scalars) {
    Frame(Names names) {
      this(names, new HashMap<>(), new HashMap<>());
    }
  }

  private static final String RESERVED =
      "T Base Int std conj creal cimag fabs sqrt log exp hypot copysign unit diag";

  private final Loop routine;
  private final Language language;
  private final Listing out = new Listing(1);

  private Unblocked(Loop routine, Language language) {
    this.routine = routine;
    this.language = language;
  }

  public static boolean isRoutine(Loop loop) {
    return loop.header().mode().filter(mode -> mode.name().equals(MODE)).isPresent()
        && loop.summary().isPresent();
  }

  /** Why a routine among a graph's steps cannot be printed, if one cannot. */
  public static Optional<String> objection(Graph graph) {
    return graph.nodes(Loop.class).stream()
        .filter(Unblocked::isRoutine)
        .flatMap(
            loop ->
                Stream.concat(
                    loop.body().nested(Call.class).stream(),
                    loop.body().nested(Loop.class).stream()))
        .filter(step -> !isPlain(step))
        .map(
            step ->
                "an unblocked routine holds only arithmetic, vectors of its own and loops by 1, or"
                    + " by a number with 'advancing', and not "
                    + step)
        .findFirst();
  }

  private static boolean isPlain(Node step) {
    if (step instanceof Loop loop) {
      return UnblockedLoop.isPlain(loop);
    }
    Call call = (Call) step;
    return call.isView()
        || call.isArithmetic()
        || (call.isTemporary() && call.type().sizes().stream().anyMatch(Size::isOne));
  }

  /**
   * The operands are the loop's inputs. They and their sizes have the names that the interface
   * gives them.
   */
  public static Signature signature(Loop routine) {
    Call call = routine.summary().orElseThrow();
    Names names = new Names(RESERVED);
    Map<String, Size> sizes = new LinkedHashMap<>();
    Map<String, Node> operands = new LinkedHashMap<>();
    for (int at = 0; at < call.operands().size(); at++) {
      Operand operand = call.operation().operands().get(at);
      Node value = call.operands().get(at);
      if (!routine.inputs().contains(value) || operands.containsValue(value)) {
        continue;
      }
      operands.put(names.local(operand.name()), value);
      for (int axis = 0; axis < value.type().sizes().size(); axis++) {
        Size size = value.type().sizes().get(axis);
        if (size.constant().isEmpty() && !sizes.containsValue(size)) {
          Expr written = operand.type().sizes().get(axis);
          sizes.put(names.local(written instanceof Expr.Name ? "" + written : "r"), size);
        }
      }
    }
    boolean given = operands.values().stream().anyMatch(each -> each.type().is("given"));
    return new Signature(ImmutableMap.copyOf(sizes), given, ImmutableMap.copyOf(operands));
  }

  /** The definition of a function, whose result type and name are given. */
  public static Listing definition(String head, Loop routine, Language language) {
    return new Unblocked(routine, language).definition(head);
  }

  private Listing definition(String head) {
    Signature signature = signature(routine);
    Frame frame = new Frame(new Names(RESERVED));
    Stream.concat(signature.operands().keySet().stream(), signature.sizes().keySet().stream())
        .forEach(frame.names()::local);
    Map<String, String> parameters = new LinkedHashMap<>();
    signature.sizes().keySet().forEach(name -> parameters.put(name, language.integer() + " "));
    if (signature.takesDiagonal()) {
      parameters.put("unit", "bool ");
    }
    signature
        .operands()
        .forEach((name, value) -> declare(name, value, signature, frame, parameters));
    print(routine.body(), frame);
    Listing function = new Listing(0);
    List<String> declared =
        parameters.entrySet().stream().map(each -> each.getValue() + each.getKey()).toList();
    function.open(head + "(" + Listing.wrap(declared, ",", head.length() + 1) + ")");
    parameters.keySet().stream()
        .filter(name -> !out.mentions(name))
        .forEach(name -> function.line("(void)" + name + ";"));
    function.append(out);
    function.close();
    return function;
  }

  private void declare(
      String name, Node value, Signature signature, Frame frame, Map<String, String> parameters) {
    List<Node.Parameter> entering =
        routine.body().nodes(Node.Parameter.class).stream()
            .filter(each -> routine.inputs().get(each.index()).equals(value))
            .toList();
    if (Matrices.isScalar(value.type())) {
      parameters.put(name, language.element() + " ");
      entering.forEach(each -> frame.scalars().put(each, new Expr.Name(name)));
      return;
    }
    String stride = frame.names().local("ld" + name);
    parameters.put(
        name, (routine.overwritten().contains(value) ? "" : "const ") + language.element() + " *");
    parameters.put(stride, language.integer() + " ");
    List<Index> lengths = Arrays.asList(Index.of(1), Index.of(1));
    for (int axis = 0; axis < value.type().sizes().size(); axis++) {
      Size size = value.type().sizes().get(axis);
      lengths.set(
          Printer.storageAxis(value, axis),
          size.constant().isPresent()
              ? Index.of(size.constant().getAsInt())
              : Index.of(
                  Maps.filterValues(signature.sizes(), size::equals).keySet().iterator().next()));
    }
    entering.forEach(
        each ->
            frame
                .windows()
                .put(each, new Window(name, stride, List.of(Index.ZERO, Index.ZERO), lengths)));
  }

  private void print(Graph graph, Frame frame) {
    List<Node> steps = Schedule.of(graph);
    for (int at = 0; at < steps.size(); at++) {
      if (steps.get(at) instanceof Loop loop) {
        print(loop, frame, at > 0 && Printer.completes(loop, steps.get(at - 1)));
      } else if (((Call) steps.get(at)).isTemporary()) {
        reserve((Call) steps.get(at), frame);
      } else {
        compute((Call) steps.get(at), steps.subList(at + 1, steps.size()), frame);
      }
    }
  }

  /** A temporary is a row or a column, whose sizes are among those of the call's operands. */
  private void reserve(Call temporary, Frame frame) {
    Map<Size, Index> known = new HashMap<>();
    for (Node operand : Iterables.filter(temporary.inputs(), x -> Matrices.isMatrix(x.type()))) {
      for (int axis = 0; axis < 2; axis++) {
        known.put(
            operand.type().sizes().get(axis),
            window(operand, frame).lengths().get(Printer.storageAxis(operand, axis)));
      }
    }
    List<Index> lengths =
        Lists.transform(temporary.type().sizes(), size -> requireNonNull(known.get(size)));
    String name = frame.names().local(Temporaries.name(temporary));
    Index length = lengths.get(temporary.type().sizes().get(0).isOne() ? 1 : 0);
    // No array may be empty.
    out.line(language.vector().formatted(name, length.isConstant() ? length : length.plus(1)));
    frame
        .windows()
        .put(
            temporary,
            new Window(name, "1", List.of(Index.ZERO, Index.ZERO), List.copyOf(lengths)));
  }

  private void compute(Call call, List<Node> later, Frame frame) {
    Map<String, Expr> operands = new HashMap<>();
    Streams.forEachPair(
        call.operation().operands().stream(),
        call.inputs().stream(),
        (operand, value) -> operands.put(operand.name(), read(value, frame)));
    Expr value = language.dialect().simplified(Matrices.formula(call).substitute(operands));
    if (!call.isFresh()) {
      assign(call.overwritten().get(0), value, frame);
    } else if (isOnlyTested(call, later)) {
      frame.scalars().put(call, value);
    } else {
      String name = frame.names().local(Stems.scalar(call));
      boolean changes = later.stream().anyMatch(step -> step.overwritten().contains(call));
      out.line(
          "%s%s %s = %s;"
              .formatted(changes ? "" : "const ", language.element(), name, code(value)));
      frame.scalars().put(call, new Expr.Name(name));
    }
  }

  /**
   * Whether a value is only the condition of the branch that comes next, and so needs no variable.
   */
  private static boolean isOnlyTested(Call call, List<Node> later) {
    List<Node> readers = later.stream().filter(step -> step.inputs().contains(call)).toList();
    return call.operation().meaning().orElseThrow().targets().isEmpty()
        && readers.equals(later.subList(0, readers.size()))
        && (readers.size() == 1
            || (readers.size() == 2 && Printer.completes((Loop) readers.get(1), readers.get(0))));
  }

  private void assign(Node target, Expr value, Frame frame) {
    Expr old =
        Matrices.isScalar(target.type())
            ? read(target, frame)
            : new Expr.Name(window(target, frame).entry());
    if (Matrices.isMatrix(target.type()) && Transposition.of(target.type()).conjugates()) {
      out.line(old + " = " + code(new Expr.Apply("conj", value)) + ";");
    } else if (value instanceof Expr.Apply e
        && e.function().matches("[-+*/]")
        && e.argument(0).equals(old)) {
      out.line(old + " " + e.function() + "= " + code(e.argument(1)) + ";");
    } else if (!value.equals(old)) {
      out.line(old + " = " + code(value) + ";");
    }
  }

  private String code(Expr value) {
    return language.dialect().element(value, name -> name);
  }

  private static Window window(Node value, Frame frame) {
    return requireNonNull(frame.windows().get(value.home()));
  }

  /** A scalar or an entry, as an expression whose names are code. */
  private static Expr read(Node value, Frame frame) {
    if (value instanceof Node.Literal literal) {
      return new Expr.Num(literal.value());
    } else if (Matrices.isScalar(value.type())) {
      return value instanceof Call view && view.isView()
          ? new Expr.Apply(
              view.inputs().size() > 1 ? "*" : view.operation().name(),
              view.inputs().stream().map(each -> read(each, frame)).toList())
          : requireNonNull(frame.scalars().get(value.home()));
    } else if (value.type().is("unit")) {
      return new Expr.Num(1);
    }
    Expr stored = new Expr.Name(window(value, frame).entry());
    Expr entry =
        Matrices.isMatrix(value.type()) && Transposition.of(value.type()).conjugates()
            ? new Expr.Apply("conj", stored)
            : stored;
    return value.type().is("given")
        ? new Expr.Apply(
            "if", new Expr.Apply(Dialect.FLAG, new Expr.Name("unit")), new Expr.Num(1), entry)
        : entry;
  }

  private void print(Loop loop, Frame outer, boolean otherwise) {
    Optional<Expr> test = condition(loop, outer);
    if (test.filter(Scalars::isZero).isPresent()) {
      return;
    }
    boolean branches = test.isPresent() && !(test.get() instanceof Expr.Num);
    boolean braced = branches || loop.header().range().filter(range -> !range.peeled()).isPresent();
    Frame inner = new Frame(braced ? outer.names().inner() : outer.names());
    UnblockedLoop blocks =
        new UnblockedLoop(
            loop, language, value -> window(value, outer), value -> read(value, outer));
    Consumer<List<Index>> body =
        current -> {
          for (Node.Parameter parameter : loop.body().nodes(Node.Parameter.class)) {
            Node whole = loop.inputs().get(parameter.index());
            if (Matrices.isScalar(whole.type())) {
              inner.scalars().put(parameter, read(whole, outer));
            } else {
              inner.windows().put(parameter, blocks.block(parameter, current));
            }
          }
          print(loop.body(), inner);
        };
    if (loop.header().range().isPresent()) {
      blocks.print(inner.names(), out, body);
      return;
    } else if (branches && otherwise && out.isClosed()) {
      out.reopen("else");
    } else if (branches) {
      out.open("if (" + language.dialect().truth(test.get(), name -> name) + ")");
    }
    body.accept(List.of());
    if (braced) {
      out.close();
    }
  }

  /** When the arm of a branch runs. The element type may decide that. */
  private static Optional<Expr> condition(Loop loop, Frame frame) {
    if (!(loop.header().entry() instanceof Entry.Arm arm)) {
      return Optional.empty();
    }
    Expr test = read(loop.inputs().get(0), frame);
    return Optional.of(Scalars.simplified(arm.first() ? test : new Expr.Apply("not", test)));
  }
}
