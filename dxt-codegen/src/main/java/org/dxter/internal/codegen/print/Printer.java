package org.dxter.internal.codegen.print;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.dxter.internal.core.graph.Block;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Schedule;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.matrix.Transposition;

/**
 * Prints the statements of a graph: its loops, its named blocks, and each step's code template
 * under its formula. A target says how its language spells them.
 */
public abstract class Printer {
  /**
   * A block of a loop, in terms of its storage.
   *
   * @param parts for rows and for columns: 0, 1 or 2, or empty if that axis is not split
   */
  public record View(String name, String whole, Type type, List<OptionalInt> parts) {}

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

  protected final Listing body = new Listing(1);
  protected final Program program;
  protected final Scope top;
  private final Templates templates;
  private final Map<Block, String> blocks = new LinkedHashMap<>();
  private final Map<Size, String> sizes = new HashMap<>();

  /** The reserved words are those that the target prints, apart by spaces. */
  protected Printer(Program program, Typing typing, String reserved) {
    this.program = program;
    this.templates = new Templates(this, typing);
    this.top =
        new Scope(program.graph(), new Names(reserved + " " + Templates.called(typing)), false);
    program
        .variables()
        .forEach(
            (name, operand) -> top.define(operand, top.names().local(name), new Expr.Name(name)));
  }

  /** A number of the element type. */
  protected abstract String number(Expr.Num value);

  /** The conjugate of a scalar. */
  protected abstract String conjugate(String scalar);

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

  /** Prints what must follow a loop. */
  protected void conclude(Sweep sweep, Scope outer) {}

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
      if (size.equals(Size.Symbol.ONE)) {
        // A rule for vectors need not be right for anything wider.
        extents.forEach(extent -> clashes.add(extent + " != 1"));
      } else if (extents.size() > 1) {
        String name = top.names().local(size.toString());
        sizes.put(size, name);
        declare.accept(name, extents.get(0));
        extents.stream().skip(1).forEach(other -> clashes.add(other + " != " + name));
      }
    }
    return clashes;
  }

  /** Items on one line, or on several with the later ones indented. */
  protected static String wrap(List<String> items, String separator, int indent) {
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

  /** One of the seed's sizes, as an expression. */
  protected final String size(Size size) {
    return requireNonNull(extents().get(size)).iterator().next();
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
    block.within().ifPresent(this::blockName);
    return blocks.computeIfAbsent(block, key -> top.names().global(block.name()));
  }

  /** The block sizes that have been named, each after the one that it is within. */
  protected final Map<Block, String> blocks() {
    return ImmutableMap.copyOf(blocks);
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
        print(loop, scope);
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
      String variable = temporary("Z", call, scope);
      scope.define(call, variable, new Expr.Name(variable));
    }
  }

  private void announce(Node step, Scope scope) {
    body.gap();
    if (step instanceof Loop loop) {
      String rule = loop.header().rule();
      body.line(
          "// " + loop.summary().map(call -> scope.update(call) + "  (" + rule + ")").orElse(rule));
    } else if (!isConversion(step)) {
      body.line("// " + scope.update((Call) step));
    }
  }

  private void print(Loop loop, Scope outer) {
    Loop.Header header = loop.header();
    Scope inner =
        new Scope(
            loop.body(), outer.names().inner(), outer.oneThread() || loop.isForSingleWorkers());
    List<View> views = new ArrayList<>();
    List<Node.Parameter> parameters = new ArrayList<>(loop.body().nodes(Node.Parameter.class));
    parameters.sort(
        Comparator.comparing(Node.Parameter::index).thenComparing(Node.Parameter::part));
    for (Node.Parameter parameter : parameters) {
      Node whole = loop.inputs().get(parameter.index());
      if (parameter.part().isEmpty()) {
        boolean isScalar = Matrices.isScalar(whole.type());
        inner.define(
            parameter,
            isScalar ? templates.scalar(whole, outer) : outer.variable(whole),
            outer.formula(whole));
      } else {
        view(loop, parameter, outer, inner, views);
      }
    }
    Optional<String> extent = header.range().map(range -> extent(loop, range, outer));
    Sweep sweep = new Sweep(loop, inner.names().index(index(loop)), extent, views);
    open(sweep, outer, inner);
    print(inner);
    finish(sweep, inner);
    body.close();
    conclude(sweep, outer);
  }

  /** By custom i runs over the rows of a result, j over its columns, and k or p over the rest. */
  private static List<String> index(Loop loop) {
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
    int axis = storageAxis(control, loop.header().axes().get(0).get(0));
    return sizes.getOrDefault(range.extent(), extent(outer.variable(control), axis));
  }

  protected static int storageAxis(Node value, int axis) {
    return Transposition.of(value.type()).transposes() ? 1 - axis : axis;
  }

  /** Names a block. A matrix that enters twice, say once transposed, gives each block once. */
  static void view(Loop loop, Node.Parameter block, Scope outer, Scope inner, List<View> views) {
    Node whole = loop.inputs().get(block.index());
    List<Integer> axes = loop.header().axes().get(block.index());
    List<OptionalInt> parts = Arrays.asList(OptionalInt.empty(), OptionalInt.empty());
    for (int i = 0; i < axes.size(); i++) {
      parts.set(storageAxis(whole, axes.get(i)), OptionalInt.of(block.part().charAt(i) - '0'));
    }
    String variable = outer.variable(whole);
    String digits =
        parts.stream().flatMap(p -> p.stream().mapToObj(d -> "" + d)).collect(joining());
    Predicate<View> same = view -> view.whole().equals(variable) && view.parts().equals(parts);
    if (views.stream().noneMatch(same)) {
      String wish =
          variable
              + (Character.isDigit(variable.charAt(variable.length() - 1)) ? "_" : "")
              + digits;
      views.add(new View(inner.names().local(wish), variable, block.type(), parts));
    }
    String name = views.stream().filter(same).findFirst().orElseThrow().name();
    Expr formula = new Expr.Name(name);
    if (block.type().is("triangular")) {
      formula = new Expr.Apply(Matrices.storesLower(block.type()) ? "tril" : "triu", formula);
    }
    for (String view : Transposition.of(whole.type()).views()) {
      formula = new Expr.Apply(view, formula);
    }
    inner.define(block, name, formula);
  }
}
