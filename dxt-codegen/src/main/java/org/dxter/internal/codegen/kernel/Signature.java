package org.dxter.internal.codegen.kernel;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.Stream;
import org.dxter.internal.codegen.print.Index;
import org.dxter.internal.codegen.print.Names;
import org.dxter.internal.codegen.print.Operands;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.dla.matrix.Matrices;

/** The parameters of a seed's function, and how a kernel comes to know its operands. */
final class Signature {
  /** Offsets are worked out as whole numbers of 32 bits, also across a batch's lanes. */
  private static final int LARGEST_CONSTANT = 2048;

  private final Program program;
  private final Machine machine;
  private final Map<Size, Index> sizes = new LinkedHashMap<>();
  private final Map<Node.Parameter, String> variables = new LinkedHashMap<>();
  private final Map<Node.Parameter, Index> strides = new HashMap<>();

  private final Map<Node.Parameter, Storage.Panels> panels = new HashMap<>();

  Signature(Program program, Machine machine, Names names) {
    this.program = program;
    this.machine = machine;
    for (Size size : Lists.transform(program.sizes(), Size.Symbol::new)) {
      if (size.constant().orElse(0) > LARGEST_CONSTANT) {
        throw new Diagnostic(
            program.seed().location(),
            "a size that is a number can be at most "
                + LARGEST_CONSTANT
                + " here; give "
                + size
                + " a name");
      }
      sizes.put(
          size,
          size.constant().isPresent()
              ? Index.of(size.constant().getAsInt())
              : Index.of(names.local("" + size)));
    }
    program.operands().forEach((name, operand) -> variables.put(operand, names.local(name)));
    variables.forEach(
        (operand, name) ->
            strides.put(
                operand,
                hasStride(operand) ? Index.of(names.local("ld" + name)) : lengths(operand).get(0)));
    Maps.filterKeys(variables, this::hasStride)
        .forEach(
            (operand, name) ->
                panel(operand)
                    .ifPresent(
                        rows ->
                            panels.put(
                                operand,
                                new Storage.Panels(rows, Index.of(names.local("step" + name))))));
  }

  private OptionalInt panel(Node.Parameter operand) {
    return machine.panel(List.copyOf(variables.values()).get(operand.index()));
  }

  /** A matrix whose height is a number is dense, so that all its addresses are constants too. */
  boolean hasStride(Node.Parameter operand) {
    return Matrices.isMatrix(operand.type())
        && (operand.type().sizes().get(0).atoms().anyMatch(size -> size.constant().isEmpty())
            || (machine.internal() && panel(operand).isEmpty()));
  }

  /** One of the seed's sizes, or a sum or minimum of them. */
  Index size(Size size) {
    List<Index> parts = size.operands().stream().map(this::size).toList();
    if (size instanceof Size.Min) {
      Index excess = parts.get(0).minus(parts.get(1));
      return excess.isConstant()
          ? parts.get(excess.constant() < 0 ? 0 : 1)
          : Index.of("(%s < %s ? %1$s : %2$s)".formatted(parts.get(0), parts.get(1)));
    }
    return size.isAtom()
        ? requireNonNull(sizes.get(size))
        : parts.stream().reduce(Index.ZERO, Index::plus);
  }

  private List<Index> lengths(Node operand) {
    return Stream.concat(
            operand.type().sizes().stream().map(this::size), Stream.generate(() -> Index.of(1)))
        .limit(2)
        .toList();
  }

  /** The declarations of the sizes that are no numbers, by name. */
  Map<String, String> sizes() {
    Map<String, String> parameters = new LinkedHashMap<>();
    sizes.values().stream()
        .filter(size -> !size.isConstant())
        .forEach(size -> parameters.put("" + size, "long " + size));
    return parameters;
  }

  /** The same of all the parameters, but for workspace. */
  Map<String, String> parameters() {
    Map<String, String> parameters = new LinkedHashMap<>();
    if (Operands.takeDiagonal(variables.keySet())) {
      parameters.put("unit", "int unit");
    }
    parameters.putAll(sizes());
    variables.forEach(
        (operand, name) -> {
          Type type = operand.type();
          String entry =
              type.is("pivots") ? "int" : type.is("real") ? machine.real() : machine.entry();
          parameters.put(
              name, Matrices.isScalar(type) ? entry + " " + name : pointer(operand, entry) + name);
          if (hasStride(operand)) {
            parameters.put("" + strides.get(operand), "long " + strides.get(operand));
          }
          Optional.ofNullable(panels.get(operand))
              .ifPresent(own -> parameters.put("" + own.step(), "long " + own.step()));
        });
    return parameters;
  }

  private String pointer(Node.Parameter operand, String entry) {
    return (program.writes(operand) ? "" : "const ") + entry + " *";
  }

  /** The conditions under which a call is refused. */
  List<String> faults() {
    return Stream.concat(
            sizes().keySet().stream().map(size -> size + " < 0"),
            variables.keySet().stream()
                .filter(this::hasStride)
                .map(
                    each ->
                        "%s < 1 || %1$s < %s".formatted(strides.get(each), lengths(each).get(0))))
        .toList();
  }

  /** For each array of a batch, by name, where one problem's matrix starts. */
  Map<String, String> at(Index problem) {
    Map<String, String> addresses = new HashMap<>();
    Maps.filterKeys(variables, operand -> !Matrices.isScalar(operand.type()))
        .forEach(
            (operand, name) ->
                addresses.put(name, name + " + " + problem + " * " + entries(operand).bracketed()));
    return addresses;
  }

  /** From one problem of a batch to the next. */
  private Index entries(Node.Parameter operand) {
    Index stride = requireNonNull(strides.get(operand));
    Index columns = lengths(operand).get(1);
    return columns.isConstant()
        ? stride.times(columns.constant())
        : Index.of(stride.bracketed() + " * " + columns.bracketed());
  }

  /** Traces the whole seed. */
  Emitter trace(Kernel kernel) {
    Trace trace = kernel.start();
    variables.forEach((operand, name) -> enter(trace, operand, name));
    Optional<Interleaving> copies = kernel.problem().map(any -> new Interleaving(trace, variables));
    program
        .temporaries()
        .forEach(
            (name, temporary) ->
                trace
                    .areas()
                    .put(
                        temporary,
                        kernel.allocate(temporary, name, lengths(temporary), trace.region())));
    copies.ifPresent(Interleaving::copyIn);
    trace.run(program.graph());
    copies.ifPresent(each -> each.copyOut(program::writes));
    program
        .temporaries()
        .values()
        .forEach(temporary -> trace.registers().drop(trace.area(temporary)));
    return kernel.finish(trace);
  }

  /** Kernels know a complex array as one of twice as many real numbers. */
  private void enter(Trace trace, Node.Parameter operand, String name) {
    boolean complex =
        machine.parts() == 2 && !operand.type().is("real") && !operand.type().is("pivots");
    if (Matrices.isScalar(operand.type())) {
      Function<String, Op> part =
          function ->
              trace
                  .region()
                  .code(
                      Op.Kind.SCALAR,
                      List.of(),
                      none -> function + (machine.isSingle() ? "f(" : "(") + name + ")");
      Value value =
          complex
              ? new Value(part.apply("creal"), part.apply("cimag"))
              : new Value(Op.word(Op.Kind.SCALAR, () -> name), machine.number(0));
      trace.scalars().put(operand, new Trace.Scalar(value));
      return;
    }
    String array = complex ? trace.kernel().names().local(name + "_parts") : name;
    if (complex) {
      trace
          .region()
          .declare(
              array,
              "%sconst %s = (%1$s)%s;".formatted(pointer(operand, machine.real()), array, name));
    }
    Optional<Storage.Stack> stack =
        trace
            .kernel()
            .problem()
            .map(first -> new Storage.Stack(entries(operand).constant(), first));
    trace
        .areas()
        .put(
            operand,
            Area.of(
                new Storage(
                    array,
                    requireNonNull(strides.get(operand)),
                    Optional.empty(),
                    0,
                    stack,
                    Optional.ofNullable(panels.get(operand))),
                lengths(operand)));
  }
}
