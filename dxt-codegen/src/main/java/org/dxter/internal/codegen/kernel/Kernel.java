package org.dxter.internal.codegen.kernel;

import com.google.common.math.IntMath;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.dxter.internal.codegen.print.Index;
import org.dxter.internal.codegen.print.Names;
import org.dxter.internal.codegen.print.Printer;
import org.dxter.internal.codegen.print.Sweeps;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.syntax.Diagnostic;

/** One function as it is being traced: its names, its whole numbers, and its temporaries. */
final class Kernel {
  /** The most registers that the operands of a tiny batch would fill. */
  private static final int TINY = 100;

  /** The variable of a batch that says whether any problem has set its status. */
  static final String REPORTED = "dxt_reported";

  private final KernelFile file;
  private final Machine machine;
  private final Names names;
  private final Region body = new Region();
  private final Optional<Workspace> workspace;
  private final Optional<Index> problem;
  private final Set<Index> limits = new HashSet<>();
  private boolean reports;
  private boolean tiny;

  /** The bytes of its temporaries so far. */
  private long stacked;

  /**
   * Starts a function.
   *
   * @param workspace where temporaries lie that the stack cannot take
   * @param problem the first of those that the lanes have, in a batch
   */
  Kernel(KernelFile file, Names names, Optional<Workspace> workspace, Optional<Index> problem) {
    this.file = file;
    this.machine =
        problem.isPresent() ? file.machine().with(Machine.Layout.PROBLEMS) : file.machine();
    this.names = names;
    this.workspace = workspace;
    this.problem = problem;
  }

  KernelFile file() {
    return file;
  }

  Names names() {
    return names;
  }

  Optional<Index> problem() {
    return problem;
  }

  boolean isBatch() {
    return problem.isPresent();
  }

  /** Whether it is a batch of so few entries that it is best unrolled, and left to the compiler. */
  boolean isTiny() {
    return tiny;
  }

  /** Called once the operands of a batch have their copies. */
  void weigh() {
    tiny = stacked <= (long) TINY * machine.lanes() * (machine.isSingle() ? 4 : 8);
  }

  /** Whether it has a primitive that can set its status. */
  boolean reports() {
    return reports;
  }

  Trace start() {
    return new Trace(this, new Registers(new Reals(machine, body)), Lanes.NONE);
  }

  Emitter finish(Trace trace) {
    trace.registers().storeAll();
    return new Emitter(machine, names, body);
  }

  /** Whether the caller takes a diagonal to be all ones. */
  Value unit() {
    return new Value(Op.word(Op.Kind.SCALAR, () -> "unit"), machine.number(0));
  }

  String status(int lane) {
    reports = true;
    return problem.map(first -> "info[" + first.plus(lane) + "]").orElse("info");
  }

  Index counter(Loop loop) {
    return Index.of(names.numbered(Sweeps.counters(loop).get(0)));
  }

  Index constant(String wish, String value, Region region) {
    String name = names.numbered(wish);
    region.declare(name, "const long %s = %s;".formatted(name, value));
    return Index.of(name);
  }

  Index least(Index one, Index other, Region region) {
    Index excess = one.minus(other);
    return excess.isConstant()
        ? (excess.constant() < 0 ? one : other)
        : constant("b", "%s < %s ? %1$s : %2$s".formatted(one, other), region);
  }

  /** A number of rows that is from 1 to the lanes of a register. */
  Index limit(Index rows, Region region) {
    Index limit = constant("rest", "" + rows, region);
    limits.add(limit);
    return limit;
  }

  /** The limit by which a length exceeds a constant, if it does so. */
  Optional<Index> limitOf(Index length) {
    return Optional.of(length.plus(-length.constant())).filter(limits::contains);
  }

  /** The most that a length can be, if that is plain from it. */
  OptionalInt most(Index length) {
    return length.isConstant() || limitOf(length).isPresent()
        ? OptionalInt.of(length.constant() + (length.isConstant() ? 0 : machine.width()))
        : OptionalInt.empty();
  }

  /** A temporary's array is printed only if some of it has to leave the registers. */
  Area allocate(Node temporary, String wish, List<Index> lengths, Region region) {
    List<OptionalInt> most = new ArrayList<>();
    for (int axis = 0; axis < 2; axis++) {
      List<Size> sizes = temporary.type().sizes();
      int own = Printer.storageAxis(temporary, axis);
      OptionalInt plain = most(lengths.get(axis));
      most.add(
          plain.isPresent()
              ? plain
              : sizes.get(own).bounds().stream().mapToInt(block -> (int) block.value()).min());
    }
    String name = names.local(wish);
    int rows =
        IntMath.divide(most.get(0).orElse(0), machine.width(), RoundingMode.UP) * machine.width();
    long entries = Math.max(1, (long) rows * most.get(1).orElse(0));
    long numbers = entries * machine.parts() * (isBatch() ? machine.lanes() : 1);
    stacked += numbers * (machine.isSingle() ? 4 : 8);
    if (isBatch() && (temporary.type().is("pivots") || stacked > machine.stackBytes())) {
      throw new Trace.Divergence(wish);
    } else if (temporary.type().is("pivots")) {
      throw new Diagnostic("a kernel has no storage for temporary pivots, such as " + wish);
    } else if (!isBatch()
        && (most.contains(OptionalInt.empty())
            || numbers * (machine.isSingle() ? 4 : 8) > machine.stackBytes())) {
      Workspace room =
          workspace.orElseThrow(
              () ->
                  new Diagnostic(
                      wish
                          + " is too large for the stack, and only a seed's own function has"
                          + " workspace"));
      return Area.of(room.take(temporary, name, region), lengths);
    }
    String declaration =
        "%s %s[%s]%s;"
            .formatted(machine.real(), name, numbers, machine.spellings().text("isa_alignment"));
    return Area.of(
        new Storage(
            name,
            Index.of(rows),
            Optional.of(region.code(Op.Kind.NOTHING, List.of(), none -> declaration)),
            !lengths.get(0).isConstant() ? 0 : lengths.get(0).constant(),
            Optional.empty(),
            Optional.empty()),
        lengths);
  }
}
