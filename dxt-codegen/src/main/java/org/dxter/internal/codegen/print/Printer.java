package org.dxter.internal.codegen.print;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.dxter.internal.core.graph.Block;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Entry;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Schedule;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.matrix.Transposition;

/**
 * Prints the statements of a graph: its loops, its named blocks, and each step's code template
 * under its formula. A target says how its language spells them.
 */
public abstract class Printer {
  /**
   * A loop about to be printed.
   *
   * @param index a free name for its counter
   * @param extent what it runs over, if it splits anything
   */
  public record Sweep(Loop loop, String index, Optional<String> extent, List<View> views) {
    public Loop.Header header() {
      return loop.header();
    }
  }

  /**
   * A procedure about to be printed.
   *
   * @param parameters the variables of its operands, in order
   */
  public record Procedure(
      String name, Loop loop, ImmutableMap<String, Node.Parameter> parameters) {}

  /** The statements of the function that is being printed. */
  protected Listing body = new Listing(1);

  /** The functions that it calls, each after those that it calls in turn. */
  protected final Listing procedures = new Listing(0);

  private final Deque<Procedure> entered = new ArrayDeque<>();
  private final Map<String, String> routines = new HashMap<>();
  protected final Program program;
  protected final Scope top;
  private final Templates templates;
  private final Map<Block, String> blocks = new LinkedHashMap<>();
  private final Map<Size, String> sizes = new HashMap<>();

  /** The reserved words are those that the target prints, apart by spaces. */
  protected Printer(Program program, Typing typing, String reserved) {
    this.program = program;
    this.templates = new Templates(this, typing);
    this.top = new Scope(program.graph(), new Names(reserved + " " + Templates.called(typing)));
    program
        .variables()
        .forEach(
            (name, operand) -> top.define(operand, top.names().local(name), new Expr.Name(name)));
  }

  /** A number of the element type. */
  protected abstract String number(Expr.Num value);

  /** The conjugate of a scalar. */
  protected abstract String conjugate(String scalar);

  /** The name of the function, with which those of its procedures start. */
  protected abstract String function();

  /** How arithmetic is spelled. */
  protected abstract Dialect dialect();

  /** The type of a scalar variable. */
  protected abstract String scalarType();

  /** The lesser of two integers. */
  protected abstract String least(String one, String other);

  /**
   * The definition of a procedure.
   *
   * @param statements prints its statements
   */
  protected abstract Listing define(Procedure procedure, Scope inner, Supplier<Listing> statements);

  /** The definition of an unblocked routine, which takes the operands as the target holds them. */
  protected abstract Listing define(String name, Loop routine);

  /** What a call of a procedure passes before its operands. */
  protected abstract List<String> context(Procedure procedure, Scope caller);

  /** A scalar operand of the seed, in the element type. */
  protected String widened(Node operand) {
    return top.variable(operand);
  }

  /** The number of rows (axis 0) or columns of a variable. */
  protected abstract String extent(String variable, int axis);

  /** Names the temporary that holds a call's result, starting from a stem. */
  protected abstract String temporary(String stem, Call call, Scope scope);

  /** Opens a loop and declares its blocks. */
  protected abstract void open(Sweep sweep, Scope outer, Scope inner);

  /** The value of {@code $name} or {@code $name(operand)}, beyond those that every target has. */
  protected abstract Optional<String> placeholder(String name, Node subject, Scope scope);

  /** A matrix as an argument. */
  protected String matrix(Node value, Scope scope) {
    return scope.variable(value);
  }

  /** Prints what must come directly before a step. */
  protected void prepare(Node step, Scope scope) {}

  /** Prints what must come between the steps before this one and the comment above it. */
  protected void separate(Node step, Scope scope) {}

  /** Prints what must end a loop's body. */
  protected void finish(Sweep sweep, Scope inner) {}

  /** For each of the seed's sizes, in order, the extents of the matrices that have it. */
  protected final Map<Size, Collection<String>> extents() {
    Multimap<Size, String> uses = LinkedHashMultimap.create();
    for (String size : program.sizes()) {
      for (Node.Parameter operand : program.operands().values()) {
        List<Size> own = operand.type().is("pivots") ? List.of() : operand.type().sizes();
        for (int axis = 0; axis < own.size(); axis++) {
          if (own.get(axis).toString().equals(size)) {
            uses.put(own.get(axis), extent(top.variable(operand), axis));
          }
        }
      }
    }
    return uses.asMap();
  }

  /**
   * Names the sizes that operands share.
   *
   * @return conditions under which the operands do not conform
   */
  protected final List<String> declareSizes(BiConsumer<String, String> declare) {
    List<String> clashes = new ArrayList<>();
    for (Map.Entry<Size, Collection<String>> uses : extents().entrySet()) {
      Size size = uses.getKey();
      List<String> extents = List.copyOf(uses.getValue());
      if (size.constant().isPresent()) {
        // A rule for vectors need not be right for anything wider.
        extents.forEach(extent -> clashes.add(extent + " != " + size.constant().getAsInt()));
      } else if (extents.size() > 1) {
        String name = top.names().local(size.toString());
        sizes.put(size, name);
        declare.accept(name, extents.get(0));
        extents.stream().skip(1).forEach(other -> clashes.add(other + " != " + name));
      }
    }
    for (Node.Parameter operand : program.operands().values()) {
      List<Size> own = operand.type().is("pivots") ? List.of() : operand.type().sizes();
      for (int axis = 0; axis < own.size(); axis++) {
        if (!own.get(axis).isAtom()) {
          clashes.add(extent(top.variable(operand), axis) + " != " + size(own.get(axis)));
        }
      }
    }
    return clashes;
  }

  /** Items on one line, or on several with the later ones indented. */
  public static String wrap(List<String> items, String separator, int indent) {
    StringBuilder text = new StringBuilder();
    int column = indent;
    for (String item : items) {
      boolean full = column + item.length() + ") {".length() > Listing.WIDTH;
      if (!text.isEmpty()) {
        text.append(separator).append(full ? "\n" + " ".repeat(indent) : " ");
      }
      text.append(item);
      column = (full ? indent : column) + item.length() + separator.length() + 1;
    }
    return text.toString();
  }

  /** One of the seed's sizes, or a sum or minimum of them, as an expression. */
  protected final String size(Size size) {
    if (size instanceof Size.Min min) {
      return least(size(min.one()), size(min.other()));
    } else if (size instanceof Size.Sum) {
      return size.operands().stream().map(this::size).collect(joining(" + "));
    }
    Collection<String> extents = extents().get(size);
    return extents == null ? "" + size.constant().orElseThrow() : extents.iterator().next();
  }

  /** The variables of the operands that are diagonal, and so must be one column. */
  protected final List<String> diagonals() {
    return program.operands().values().stream()
        .filter(operand -> operand.type().is("diagonal"))
        .map(top::variable)
        .toList();
  }

  /** The variables of the operands that are matrices. */
  protected final List<String> matrices() {
    return program.operands().values().stream()
        .filter(operand -> Matrices.isMatrix(operand.type()))
        .map(top::variable)
        .toList();
  }

  /** The variable that holds a block size. */
  protected final String blockName(Block block) {
    if (block.equals(Block.UNIT)) {
      return "1";
    }
    block.within().ifPresent(this::blockName);
    return blocks.computeIfAbsent(block, key -> top.names().global(block.name()));
  }

  /** The block sizes that some statements need, each after the one that it is within. */
  protected final Map<Block, String> blocks(Listing statements) {
    List<Block> used =
        blocks.keySet().stream().filter(each -> statements.mentions(blockName(each))).toList();
    return ImmutableMap.copyOf(
        Maps.filterKeys(blocks, block -> used.stream().anyMatch(each -> each.atMost(block))));
  }

  /** The name in a parameter's declaration. */
  protected static String nameOf(String parameter) {
    return parameter.substring(parameter.lastIndexOf(' ') + 1);
  }

  /** Whether the caller says if a diagonal is all ones. */
  public static boolean takesDiagonal(Program program) {
    return program.operands().values().stream().anyMatch(each -> each.type().is("given"));
  }

  protected final void print(Scope scope) {
    List<Node> steps = Schedule.of(scope.graph());
    for (Node step : steps) {
      if (step instanceof Call call && call.isFresh()) {
        name(call, scope);
      }
    }
    int announced = -1;
    for (int at = 0; at < steps.size(); at++) {
      Node step = steps.get(at);
      separate(step, scope);
      // Conversions stand under the formula that they serve; a store ends the formula before it.
      boolean stores = isConversion(step) && !step.overwritten().isEmpty();
      if (at > announced && !stores) {
        announced = at;
        while (announced < steps.size() - 1 && isConversion(steps.get(announced))) {
          announced++;
        }
        announce(steps.get(announced), scope);
      }
      prepare(step, scope);
      if (step instanceof Loop loop) {
        print(loop, scope, at > 0 && completes(loop, steps.get(at - 1)));
      } else if (((Call) step).isArithmetic()) {
        compute((Call) step, scope);
      } else if (((Call) step).isRecursive()) {
        List<Integer> passed =
            ((Entry.Procedure) entered.getFirst().loop().header().entry()).operands();
        call(
            entered.getFirst().name(),
            context(entered.getFirst(), scope),
            passed.stream().map(step.inputs()::get).toList(),
            scope);
      } else {
        Diagnostic.at(
                ((Call) step).operation().location(), () -> templates.code((Call) step, scope))
            .forEach(body::line);
      }
    }
  }

  private static boolean isConversion(Node step) {
    return step instanceof Call call && call.operation().role() == Operation.Role.CONVERSION;
  }

  private void name(Call call, Scope scope) {
    if (isConversion(call)) {
      Expr formula = scope.formula(call.operation().result().orElseThrow().base(), call);
      String source = "" + formula.parts().reduce((outer, inner) -> inner).orElseThrow();
      String flip = Transposition.ofViews(formula).choose("", "Trans", "Adj", "Conj");
      scope.define(call, temporary(source + flip, call, scope), formula);
    } else {
      String variable =
          Matrices.isScalar(call.type())
              ? scope.names().local(stem(call))
              : temporary(stem(call), call, scope);
      scope.define(call, variable, new Expr.Name(variable));
    }
  }

  /** What a fresh result is called, unless that is taken. */
  static String stem(Call call) {
    if (call.isArithmetic()) {
      return call.operation().meaning().orElseThrow().target().orElse("holds");
    }
    return Matrices.isScalar(call.type()) ? Ascii.toLowerCase(call.operation().name()) : "Z";
  }

  private void announce(Node step, Scope scope) {
    if (step instanceof Loop loop && !startsParagraph(loop.header())) {
      return;
    }
    body.gap();
    if (step instanceof Loop loop) {
      String rule = loop.header().rule();
      body.line(
          "// "
              + loop.summary()
                  .map(
                      call ->
                          scope.update(call)
                              + (Unblocked.isRoutine(loop) ? "" : "  (" + rule + ")"))
                  .orElse(rule));
    } else if (!isConversion(step) && !Matrices.isScalar(step.type())) {
      body.line("// " + scope.update((Call) step));
    }
  }

  /** The comments within a branch or over joined blocks say all that there is to say. */
  private static boolean startsParagraph(Loop.Header header) {
    return header.entry() instanceof Entry.Procedure
        || (header.entry().equals(Entry.PLAIN)
            && header.range().filter(Size.Range::halved).isEmpty());
  }

  /** Whether a loop runs just if the step before it does not. */
  static boolean completes(Loop loop, Node before) {
    return before instanceof Loop first
        && (first.header().entry() instanceof Entry.Base
            || (first.header().entry().equals(new Entry.Arm(true))
                && loop.header().entry().equals(new Entry.Arm(false))
                && first.inputs().get(0).equals(loop.inputs().get(0))));
  }

  /** All workers compute a scalar, each for itself. */
  private void compute(Call call, Scope scope) {
    if (!call.operandTypes().stream().allMatch(Matrices::isScalar)) {
      throw new Diagnostic(
          "only an unblocked routine can compute with entries, as " + scope.update(call) + " does");
    }
    UnaryOperator<String> variables =
        name -> templates.scalar(call.inputs().get(call.operation().position(name)), scope);
    Expr formula = Matrices.formula(call);
    String variable = scope.variable(call);
    if (call.operation().meaning().orElseThrow().targets().isEmpty()) {
      body.line("const bool %s = %s;".formatted(variable, dialect().truth(formula, variables)));
      return;
    }
    boolean changes =
        scope.graph().nodes().stream().anyMatch(step -> step.overwritten().contains(call));
    String type = !call.isFresh() ? "" : (changes ? "" : "const ") + scalarType() + " ";
    body.line("%s%s = %s;".formatted(type, variable, dialect().element(formula, variables)));
  }

  private void print(Loop loop, Scope outer, boolean otherwise) {
    Entry entry = loop.header().entry();
    if (entry instanceof Entry.Procedure) {
      Procedure procedure = define(loop, outer);
      call(procedure.name(), context(procedure, outer), loop.inputs(), outer);
      return;
    } else if (Unblocked.isRoutine(loop)) {
      Unblocked.Signature signature = Unblocked.signature(loop);
      call(
          routine(loop),
          signature.takesDiagonal() ? List.of("diag") : List.of(),
          signature.operands().values().asList(),
          outer);
      return;
    }
    // Joined blocks are declared with their sweep's others, so they need no braces.
    boolean braced = !(entry instanceof Entry.Joins);
    Scope inner = outer.inside(loop, braced ? outer.names().inner() : outer.names());
    List<View> views = Blocks.define(loop, outer, inner, value -> templates.scalar(value, outer));
    Optional<String> extent = loop.header().range().map(range -> extent(loop, range, outer));
    Sweep sweep =
        new Sweep(loop, extent.isEmpty() ? "" : inner.names().index(index(loop)), extent, views);
    if (otherwise && body.isClosed()) {
      body.reopen("else");
    } else if (entry instanceof Entry.Arm arm) {
      body.open(
          "if (%s%s)"
              .formatted(arm.first() ? "" : "!", templates.scalar(loop.inputs().get(0), outer)));
    } else if (entry instanceof Entry.Base base) {
      Node control = loop.inputs().get(0);
      String size = extent(outer.variable(control), storageAxis(control, base.axis()));
      body.open("if (%s <= %s)".formatted(size, blockName(base.range().block())));
    }
    if (entry.equals(Entry.PLAIN)) {
      open(sweep, outer, inner);
    }
    print(inner);
    finish(sweep, inner);
    if (braced) {
      body.close();
    }
  }

  private Procedure define(Loop loop, Scope outer) {
    Scope inner = outer.inside(loop, outer.names().apart());
    List<Operand> operands = loop.summary().orElseThrow().operation().operands();
    ImmutableMap.Builder<String, Node.Parameter> parameters = ImmutableMap.builder();
    List<Integer> passed = ((Entry.Procedure) loop.header().entry()).operands();
    for (int at = 0; at < passed.size(); at++) {
      int index = at;
      Node.Parameter parameter =
          loop.body().nodes(Node.Parameter.class).stream()
              .filter(each -> each.index() == index)
              .findFirst()
              .orElseThrow();
      String variable = inner.names().local(operands.get(passed.get(at)).name());
      Expr formula = new Expr.Name(variable);
      for (String flip : Transposition.of(parameter.type()).views()) {
        formula = new Expr.Apply(flip, formula);
      }
      inner.define(parameter, variable, formula);
      parameters.put(variable, parameter);
    }
    Procedure procedure =
        new Procedure(
            top.names().global(function() + "_" + loop.header().rule()),
            loop,
            parameters.buildOrThrow());
    Listing caller = body;
    entered.push(procedure);
    Listing definition =
        define(
            procedure,
            inner,
            () -> {
              body = new Listing(1);
              print(inner);
              finish(new Sweep(loop, "", Optional.empty(), List.of()), inner);
              return body;
            });
    entered.pop();
    body = caller;
    procedures.paragraph(definition);
    return procedure;
  }

  /** Routines that come to the same code are one function. */
  private String routine(Loop loop) {
    return routines.computeIfAbsent(
        define("routine", loop).toString(),
        code -> {
          String name =
              top.names()
                  .global(
                      function()
                          + "_"
                          + loop.summary().orElseThrow().operation().name()
                          + "_unblocked");
          procedures.paragraph(define(name, loop));
          return name;
        });
  }

  private void call(String function, List<String> context, List<Node> operands, Scope scope) {
    List<String> arguments = new ArrayList<>(context);
    for (Node operand : operands) {
      arguments.add(
          Matrices.isScalar(operand.type())
              ? templates.scalar(operand, scope)
              : scope.variable(operand));
    }
    body.line(function + "(" + String.join(", ", arguments) + ");");
  }

  /** By custom i runs over the rows of a result, j over its columns, and k or p over the rest. */
  static List<String> index(Loop loop) {
    List<Integer> axes = loop.header().axes().get(0);
    boolean written = loop.overwritten().contains(loop.inputs().get(0));
    if (!written || axes.isEmpty()) {
      return List.of("k", "p", "q");
    }
    String along = axes.get(0) == 0 ? "i" : "j";
    return axes.size() > 1 ? List.of("k", "j", "i", "p") : List.of(along, "p", "q");
  }

  private String extent(Loop loop, Size.Range range, Scope outer) {
    Node control = loop.inputs().get(0);
    List<Integer> axes = loop.header().axes().get(0);
    List<String> sides =
        axes.stream()
            .map(axis -> extent(outer.variable(control), storageAxis(control, axis)))
            .toList();
    int shorter = axes.stream().map(control.type().sizes()::get).toList().indexOf(range.extent());
    return sizes.getOrDefault(
        range.extent(), shorter < 0 ? least(sides.get(0), sides.get(1)) : sides.get(shorter));
  }

  protected static int storageAxis(Node value, int axis) {
    return Transposition.of(value.type()).transposes() ? 1 - axis : axis;
  }
}
