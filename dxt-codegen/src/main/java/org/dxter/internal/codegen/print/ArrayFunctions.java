package org.dxter.internal.codegen.print;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Entry;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Schedule;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.dla.matrix.Matrices;

/**
 * Prints functions that take sizes and column-major arrays, as a target's spellings frame them.
 * Each yields a status, and allocates its own temporaries at their largest before it starts.
 */
public final class ArrayFunctions implements Frames.Functions, ArrayCode {
  /** A function that is being printed. */
  private static final class Frame {
    final Scope scope;
    final boolean allocates;
    final Map<Size, Index> sizes = new LinkedHashMap<>();

    /** Each declaration, and the names in it. */
    final Map<String, List<String>> parameters = new LinkedHashMap<>();

    final List<String> faults = new ArrayList<>();
    final List<String> allocations = new ArrayList<>();
    final List<String> temporaries = new ArrayList<>();

    Frame(Scope scope, boolean allocates) {
      this.scope = scope;
      this.allocates = allocates;
    }
  }

  private final Program program;
  private final Spellings spellings;
  private final char type;
  private final Printer printer;
  private final Deque<Frame> frames = new ArrayDeque<>();

  /** The type is s, d, c or z. */
  public ArrayFunctions(Program program, Stems stems, Spellings spellings, char type) {
    this.program = program;
    this.spellings = spellings.forType(type);
    this.type = type;
    this.printer = new Printer(program, stems, this.spellings, this);
  }

  @Override
  public String function() {
    return spellings.text("function_name", program.name().replaceAll("\\W", "_"));
  }

  @Override
  public Listing definition() {
    Frame frame = enterSeed();
    program
        .temporaries()
        .values()
        .forEach(
            each ->
                allocate(
                    printer.top().variable(each), each, size -> size(size, frame), frame.scope));
    printer.print(frame.scope);
    Listing function = leave(frame, function(), true, printer.body());
    Listing out = new Listing(0);
    spellings.lines("preamble").forEach(out::line);
    List.of(printer.definitions(), function).forEach(out::paragraph);
    return out;
  }

  /** A file has either this or the definition. */
  @Override
  public List<String> prototypes() {
    return List.of(prototype(enterSeed(), function(), true) + ";");
  }

  private Frame enterSeed() {
    Frame frame =
        new Frame(printer.top(), !program.temporaries().isEmpty() || allocates(program.graph()));
    List<Size> sizes = Lists.transform(program.sizes(), Size.Symbol::new);
    enter(frame, sizes, program.operands().values(), program::writes);
    program
        .bounds()
        .forEach(
            each -> frame.faults.add(size(each.less(), frame) + " > " + size(each.more(), frame)));
    return frame;
  }

  private static boolean allocates(Graph graph) {
    return Schedule.of(graph).stream()
        .anyMatch(
            step ->
                step instanceof Loop loop
                    ? !(loop.header().entry() instanceof Entry.Procedure) && allocates(loop.body())
                    : !Matrices.temporaries((Call) step).isEmpty());
  }

  private Frame enter(
      Frame frame,
      List<Size> sizes,
      Collection<Node.Parameter> operands,
      Predicate<Node.Parameter> written) {
    frames.push(frame);
    Scope scope = frame.scope;
    frame.parameters.put(spellings.optional("context_parameter"), List.of());
    if (Operands.takeDiagonal(operands)) {
      frame.parameters.put(spellings.text("unit_parameter"), List.of(spellings.text("unit")));
    }
    for (Size size : Iterables.filter(sizes, each -> each.constant().isEmpty())) {
      String name = scope.names().local(size instanceof Size.Argument own ? own.name() : "" + size);
      frame.sizes.put(size, Index.of(name));
      frame.parameters.put(spellings.text("size_parameter", name), List.of(name));
      frame.faults.add(spellings.text("size_fault", name));
    }
    for (Node.Parameter operand : operands) {
      String name = scope.variable(operand);
      List<String> names = new ArrayList<>(List.of(name));
      if (Matrices.isMatrix(operand.type())) {
        names.add(scope.names().local("ld" + name));
      }
      if (!Matrices.isScalar(operand.type())) {
        String stride = names.size() > 1 ? names.get(1) : "1";
        List<Index> lengths = lengths(operand, size -> size(size, frame));
        scope.place(
            name, new Array(name, stride, lengths, Index.ZERO, false, written.test(operand)));
      }
      List<Word> word = List.of(Word.of(operand, scope));
      Spellings own = printer.values(scope).spellings().with("written", written.test(operand));
      frame.parameters.put(own.text("operand_parameter", word), names);
      frame.faults.add(own.text("operand_fault", word));
    }
    frame.parameters.remove("");
    frame.faults.removeIf(String::isEmpty);
    return frame;
  }

  private Index size(Size size, Frame frame) {
    return printer
        .values(frame.scope)
        .size(size, each -> Optional.ofNullable(frame.sizes.get(each)));
  }

  /** The rows and the columns of a value's storage. */
  private static List<Index> lengths(Node value, Function<Size, Index> sizes) {
    List<Index> lengths = Arrays.asList(Index.of(1), Index.of(1));
    for (int axis = 0; axis < value.type().sizes().size(); axis++) {
      lengths.set(Printer.storageAxis(value, axis), sizes.apply(value.type().sizes().get(axis)));
    }
    return lengths;
  }

  private String prototype(Frame frame, String name, boolean exported) {
    String head = spellings.with("exported", exported).text("function_head", name);
    List<String> parameters = List.copyOf(frame.parameters.keySet());
    return head + "(" + Listing.wrap(parameters, ",", head.length() + 1) + ")";
  }

  private Listing leave(Frame frame, String name, boolean exported, Listing statements) {
    Spellings own = printer.values(frame.scope).spellings().with("exported", exported);
    frames.pop();
    Listing code = new Listing(0);
    frame.allocations.forEach(code::line);
    code.append(statements);
    Listing constants = new Listing(0);
    printer.blockSizes().declare(code, constants);
    frame.faults.stream().filter(each -> exported).forEach(code::line);
    Iterables.concat(frame.parameters.values())
        .forEach(
            each -> {
              if (!code.mentions(each)) {
                constants.line(own.text("unused", each));
              }
            });
    List<String> missing = Lists.transform(frame.temporaries, each -> own.text("missing", each));
    List<String> releases = Lists.transform(frame.temporaries, each -> own.text("release", each));
    Listing out = new Listing(0);
    out.around(
        own.with("prototype", prototype(frame, name, exported))
            .with("checks", exported && !frame.faults.isEmpty())
            .with("faults", Listing.wrap(frame.faults, " ||", "if (".length()))
            .with("constants", constants.toString().strip())
            .with("allocations", String.join("\n", frame.allocations))
            .with("shortages", Listing.wrap(missing, " ||", "if (".length()))
            .with("releases", String.join("\n", releases))
            .with("fails", code.mentions(own.text("status")))
            .around("function"),
        () -> out.append(statements));
    return out;
  }

  @Override
  public Spellings placeholders(Spellings common, Scope scope) {
    return common.with("allocates", frames.getFirst().allocates);
  }

  @Override
  public String temporary(String stem, Node result, Scope scope) {
    String name = printer.top().names().global(stem);
    allocate(name, result, size -> printer.values(scope).size(size, result.step().inputs()), scope);
    return name;
  }

  private void allocate(String name, Node value, Function<Size, Index> sizes, Scope scope) {
    Frame frame = frames.getFirst();
    if (value.type().is("pivots")) {
      List<Index> lengths = lengths(value, size -> largest(size, frame));
      scope.place(name, new Array(name, "1", lengths, Index.ZERO, false, true));
      frame.temporaries.add(name);
      frame.allocations.addAll(
          spellings.lines("allocate_pivots", Word.of(name), Word.size(lengths.get(0))));
      return;
    }
    String stride = printer.top().names().global("ld" + name);
    scope.place(name, new Array(name, stride, lengths(value, sizes), Index.ZERO, false, true));
    List<Index> most = lengths(value, size -> largest(size, frame));
    frame.temporaries.add(name);
    frame.allocations.addAll(
        printer
            .values(scope)
            .spellings()
            .lines("allocate", Word.of(name), Word.size(most.get(0)), Word.size(most.get(1))));
  }

  /** What a size never exceeds, in terms of a function's own sizes and the block sizes. */
  private Index largest(Size size, Frame frame) {
    if (size instanceof Size.Sum && !frame.sizes.containsKey(size)) {
      return size.operands().stream()
          .map(each -> largest(each, frame))
          .reduce(Index.ZERO, Index::plus);
    } else if (frame.sizes.containsKey(size) || size.limits().isEmpty()) {
      return size(size, frame);
    }
    Index whole = largest(size.limits().get(0), frame);
    return size instanceof Size.Part part && part.index() == 1 && part.range().isBounded()
        ? printer.values(frame.scope).least(printer.blockSizes().name(part.range().block()), whole)
        : whole;
  }

  private static List<Size> sizes(Printer.Procedure procedure) {
    return procedure.parameters().values().stream()
        .flatMap(each -> each.type().sizes().stream())
        .filter(size -> size.constant().isEmpty())
        .distinct()
        .toList();
  }

  @Override
  public Listing define(Printer.Procedure procedure, Scope inner, Supplier<Listing> statements) {
    Frame frame = new Frame(inner, allocates(procedure.loop().body()));
    enter(
        frame,
        sizes(procedure),
        procedure.parameters().values(),
        procedure.loop().written()::contains);
    return leave(frame, procedure.name(), false, statements.get());
  }

  /** A procedure counts a position from its own operand, and the caller adds where that lies. */
  @Override
  public void call(Printer.Procedure procedure, List<Node> operands, Scope scope) {
    Values values = printer.values(scope);
    List<Node.Parameter> parameters = procedure.parameters().values().asList();
    List<String> arguments = new ArrayList<>(List.of(spellings.optional("context_argument")));
    arguments.add(Operands.takeDiagonal(parameters) ? spellings.text("unit") : "");
    for (Size size : sizes(procedure)) {
      int at = Iterables.indexOf(parameters, each -> each.type().sizes().contains(size));
      arguments.add(
          "" + values.length(operands.get(at), parameters.get(at).type().sizes().indexOf(size)));
    }
    operands.forEach(
        each ->
            arguments.add(values.spellings().text("operand_argument", List.of(values.word(each)))));
    arguments.removeIf(String::isEmpty);
    int written = Iterables.indexOf(parameters, procedure.loop().written()::contains);
    values
        .spellings()
        .lines(
            "invoke",
            values.word(operands.get(written)),
            Word.of(procedure.name() + "(" + String.join(", ", arguments) + ")"))
        .forEach(printer.body()::line);
  }

  @Override
  public Listing define(String name, Loop routine) {
    return Unblocked.definition(
        spellings.text("routine_head", name), routine, spellings.language(type));
  }

  @Override
  public void call(String name, Unblocked.Signature routine, Scope scope) {
    Values values = printer.values(scope);
    List<String> arguments =
        new ArrayList<>(
            routine.extents(
                (operand, axis) ->
                    ""
                        + values.length(
                            scope.variable(requireNonNull(routine.operands().get(operand))),
                            axis)));
    arguments.addAll(routine.takesDiagonal() ? List.of(spellings.text("unit")) : List.of());
    for (Node operand : routine.operands().values()) {
      if (operand.type().is("pivots")) {
        throw new Diagnostic("an unblocked routine cannot take pivots");
      }
      Word word = values.word(operand);
      arguments.add(word.text());
      scope.array(word.variable()).ifPresent(array -> arguments.add(array.stride()));
    }
    printer.body().line(name + "(" + String.join(", ", arguments) + ");");
  }
}
