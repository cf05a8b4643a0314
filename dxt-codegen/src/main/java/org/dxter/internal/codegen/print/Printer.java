package org.dxter.internal.codegen.print;

import com.google.common.collect.ImmutableMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Entry;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Schedule;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.matrix.Transposition;

/**
 * Prints the statements of a graph for any target: its loops, its named blocks, and each step's
 * code under its formula. The target's {@link Spellings} say how each is written.
 */
public final class Printer {
  /**
   * A loop about to be printed.
   *
   * @param index the name of its counter, or nothing if it splits no input
   * @param ranges the variables for the indices of its parts, if the target has such
   */
  public record Sweep(
      Loop loop, String index, String extent, List<View> views, Map<View.Span, String> ranges) {
    static Sweep once(Loop loop) {
      return new Sweep(loop, "", "", List.of(), Map.of());
    }
  }

  /**
   * A procedure about to be printed.
   *
   * @param parameters the variables of its operands, in order
   */
  public record Procedure(
      String name, Loop loop, ImmutableMap<String, Node.Parameter> parameters) {}

  private final Spellings spellings;
  private final Stems stems;
  private final Frames frames;
  private final Scope top;
  private final Operands operands;
  private final BlockSizes blockSizes;
  private final Listing helpers = new Listing(0);
  private final Listing procedures = new Listing(0);
  private final Set<String> helped = new HashSet<>();
  private final Deque<Procedure> entered = new ArrayDeque<>();
  private final Map<String, String> routines = new HashMap<>();
  private Listing body = new Listing(1);

  public Printer(Program program, Stems stems, Spellings spellings, Frames frames) {
    this.stems = stems;
    this.spellings = spellings;
    this.frames = frames;
    this.top =
        new Scope(program.graph(), new Names(spellings.optional("prefix"), spellings.reserved()));
    this.operands = new Operands(program, top, spellings);
    this.blockSizes = new BlockSizes(top.names(), spellings);
    program
        .variables()
        .forEach(
            (name, operand) -> top.define(operand, top.names().local(name), new Expr.Name(name)));
  }

  /** The scope of the seed's own graph. */
  public Scope top() {
    return top;
  }

  public Operands operands() {
    return operands;
  }

  public BlockSizes blockSizes() {
    return blockSizes;
  }

  /** The statements of the function that is being printed. */
  public Listing body() {
    return body;
  }

  /** What must stand before the seed's function: each definition after those that it needs. */
  public Listing definitions() {
    Listing all = new Listing(0);
    List.of(helpers, procedures).forEach(all::paragraph);
    return all;
  }

  Values values(Scope scope) {
    return Values.of(frames.placeholders(spellings.withBuiltIn("once", this::once), scope), scope);
  }

  /** Prints a spelling at the top of the file, unless it stands there already. */
  private Word once(Word name) {
    if (helped.add(name.text())) {
      List<String> lines = spellings.withBuiltIn("once", this::once).lines(name.text());
      helpers.gap();
      lines.forEach(helpers::line);
    }
    return Word.of("");
  }

  /** Prints the seed's statements within some other code. */
  void print(Listing out) {
    body = out;
    print(top);
  }

  public void print(Scope scope) {
    List<Node> steps = Schedule.of(scope.graph());
    for (Node step : steps) {
      if (step instanceof Call call) {
        call.fresh().forEach(result -> name(result, scope));
      }
    }
    Map<Node, String> comments = Comments.of(steps, scope);
    for (int at = 0; at < steps.size(); at++) {
      Node step = steps.get(at);
      frames.separate(step, scope);
      Optional.ofNullable(comments.get(step)).ifPresent(this::comment);
      frames.prepare(step, scope);
      if (step instanceof Loop loop) {
        print(loop, scope, at > 0 && completes(loop, steps.get(at - 1)));
      } else if (((Call) step).isArithmetic()) {
        compute((Call) step, scope);
      } else if (((Call) step).isRecursive()) {
        List<Integer> passed =
            ((Entry.Procedure) entered.getFirst().loop().header().entry()).operands();
        functions()
            .call(entered.getFirst(), passed.stream().map(step.inputs()::get).toList(), scope);
      } else {
        values(scope).code((Call) step).forEach(body::line);
      }
    }
  }

  /** Starts a paragraph, unless the target prints no comments. */
  private void comment(String text) {
    String comment = spellings.text("comment", text);
    if (!comment.isEmpty()) {
      body.gap();
      if (!text.isEmpty()) {
        body.line(comment);
      }
    }
  }

  private Frames.Functions functions() {
    return (Frames.Functions) frames;
  }

  private void name(Node result, Scope scope) {
    Optional<Expr> formula = scope.original(result);
    if (formula.isPresent()) {
      String source = "" + formula.get().parts().reduce((outer, inner) -> inner).orElseThrow();
      String flip = Transposition.ofViews(formula.get()).choose("", "Trans", "Adj", "Conj");
      scope.define(result, frames.temporary(source + flip, result, scope), formula.get());
    } else {
      String variable =
          Matrices.isScalar(result.type())
              ? scope.names().local(Stems.scalar(result))
              : frames.temporary(stems.of(result, scope), result, scope);
      scope.define(result, variable, new Expr.Name(variable));
    }
  }

  /** Whether a loop runs just if the step before it does not. */
  static boolean completes(Loop loop, Node before) {
    if (!(before instanceof Loop first)) {
      return false;
    } else if (first.header().entry() instanceof Entry.Base base) {
      return base.first()
          && (loop.header().range().filter(Size.Range::halved).isPresent()
              || loop.header().entry().equals(new Entry.Base(base.range(), base.axis(), false)));
    }
    return first.header().entry().equals(new Entry.Arm(true))
        && loop.header().entry().equals(new Entry.Arm(false))
        && first.inputs().get(0).equals(loop.inputs().get(0));
  }

  /** All workers compute a scalar, each for itself. */
  private void compute(Call call, Scope scope) {
    if (!call.operandTypes().stream().allMatch(Matrices::isScalar)) {
      throw new Diagnostic(
          "only an unblocked routine can compute with entries, as " + scope.update(call) + " does");
    }
    Values values = values(scope);
    Dialect dialect = values.dialect();
    UnaryOperator<String> variables =
        name -> values.scalar(call.inputs().get(call.operation().position(name)));
    Expr formula = Matrices.formula(call);
    String variable = scope.variable(call);
    if (call.operation().meaning().orElseThrow().targets().isEmpty()) {
      body.line("const bool %s = %s;".formatted(variable, dialect.truth(formula, variables)));
      return;
    }
    boolean changes =
        scope.graph().nodes().stream().anyMatch(step -> step.overwritten().contains(call));
    String type =
        !call.isFresh() ? "" : (changes ? "" : "const ") + spellings.text("scalar_type") + " ";
    body.line("%s%s = %s;".formatted(type, variable, dialect.element(formula, variables)));
  }

  private void print(Loop loop, Scope outer, boolean otherwise) {
    Entry entry = loop.header().entry();
    if (entry instanceof Entry.Procedure) {
      functions().call(define(loop, outer), loop.inputs(), outer);
      return;
    } else if (Unblocked.isRoutine(loop)) {
      functions().call(routine(loop), Unblocked.signature(loop), outer);
      return;
    }
    // Joined blocks are declared with their sweep's others, so they need no braces.
    Scope inner =
        outer.inside(loop, entry instanceof Entry.Joins ? outer.names() : outer.names().inner());
    Values values = values(outer);
    List<View> views = Blocks.define(loop, outer, inner, values::scalar);
    boolean branched = branch(loop, values, otherwise);
    Runnable statements =
        () -> {
          print(inner);
          frames.finish(Sweep.once(loop), inner);
        };
    if (loop.header().range().isPresent()) {
      new Sweeps(this, loop, outer, inner).print(views, frames);
    } else if (!entry.equals(Entry.PLAIN)) {
      statements.run();
    } else {
      body.around(values.spellings().with("in_mode", loop.isTask()).around("run_once"), statements);
    }
    if (branched) {
      body.close();
    }
  }

  /** Opens the test that a loop stands under, if it has one. */
  private boolean branch(Loop loop, Values values, boolean otherwise) {
    Entry entry = loop.header().entry();
    if (otherwise && body.isClosed()) {
      body.reopen("else");
    } else if (entry instanceof Entry.Arm arm) {
      body.open("if (%s%s)".formatted(arm.first() ? "" : "!", values.scalar(loop.inputs().get(0))));
    } else if (loop.repeats()) {
      String test = values.scalar(loop.inputs().get(0));
      Spellings own = values.spellings();
      body.open(
          "while (%s)"
              .formatted(
                  own.has("repeating")
                      ? own.text("repeating", test)
                      : test + " != " + own.text("number", "0")));
    } else if (entry instanceof Entry.Base base) {
      Index size = values.length(loop.inputs().get(0), base.axis());
      body.open(
          "if (%s %s %s)"
              .formatted(size, base.first() ? "<=" : ">", blockSizes.name(base.range().block())));
    } else {
      return false;
    }
    return true;
  }

  private Procedure define(Loop loop, Scope outer) {
    Scope inner = outer.inside(loop, outer.names().apart());
    List<Operand> declared = loop.summary().orElseThrow().operation().operands();
    ImmutableMap.Builder<String, Node.Parameter> parameters = ImmutableMap.builder();
    List<Integer> passed = ((Entry.Procedure) loop.header().entry()).operands();
    for (int at = 0; at < passed.size(); at++) {
      int index = at;
      Node.Parameter parameter =
          loop.body().nodes(Node.Parameter.class).stream()
              .filter(each -> each.index() == index)
              .findFirst()
              .orElseThrow();
      String variable = inner.names().local(declared.get(passed.get(at)).name());
      Expr formula = new Expr.Name(variable);
      for (String flip : Transposition.of(parameter.type()).views()) {
        formula = new Expr.Apply(flip, formula);
      }
      inner.define(parameter, variable, formula);
      parameters.put(variable, parameter);
    }
    Procedure procedure =
        new Procedure(
            top.names().global(functions().function() + "_" + loop.header().rule()),
            loop,
            parameters.buildOrThrow());
    Listing caller = body;
    entered.push(procedure);
    Listing definition =
        functions()
            .define(
                procedure,
                inner,
                () -> {
                  body = new Listing(1);
                  print(inner);
                  frames.finish(Sweep.once(loop), inner);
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
        functions().define("routine", loop).toString(),
        code -> {
          String operation = loop.summary().orElseThrow().operation().name();
          String name = top.names().global(functions().function() + "_" + operation + "_unblocked");
          procedures.paragraph(functions().define(name, loop));
          return name;
        });
  }

  /** Calls a function that takes matrices as the target holds them, after some other arguments. */
  public void call(String function, List<String> context, List<Node> passed, Scope scope) {
    call(function, context, passed, List.of(), scope);
  }

  /** The same with further arguments after them. */
  public void call(
      String function, List<String> before, List<Node> passed, List<String> after, Scope scope) {
    List<String> arguments = new ArrayList<>(before);
    for (Node operand : passed) {
      arguments.add(
          Matrices.isScalar(operand.type())
              ? values(scope).scalar(operand)
              : scope.variable(operand));
    }
    arguments.addAll(after);
    body.line(function + "(" + String.join(", ", arguments) + ");");
  }

  /** The name in a parameter's declaration. */
  public static String nameOf(String parameter) {
    return parameter.substring(parameter.lastIndexOf(' ') + 1);
  }

  /** The axis of a value's storage that one of its own runs along. */
  public static int storageAxis(Node value, int axis) {
    return Transposition.of(value.type()).transposes() ? 1 - axis : axis;
  }
}
