package org.dxter.internal.codegen.kernel;

import java.util.ArrayList;
import java.util.List;
import org.dxter.internal.codegen.print.Printer;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Entry;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.core.syntax.Statement;
import org.dxter.internal.dla.matrix.Matrices;

/** Traces a node that holds a graph. */
record Control(Trace trace, Loop loop) {
  void run() {
    Loop.Header header = loop.header();
    if (header.range().filter(range -> range.control() == Statement.Control.SWEEP).isPresent()
        && header.entry().equals(Entry.PLAIN)) {
      new Sweep(trace, loop).run();
    } else if (Placing.serves(header.entry())) {
      new Placing(trace, loop).run();
    } else if (header.entry() instanceof Entry.Arm arm) {
      branch(arm.first());
    } else if (header.entry() instanceof Entry.Joins) {
      join();
    } else if (header.range().isPresent() || !header.entry().equals(Entry.PLAIN)) {
      throw new Diagnostic(
          header.rule()
              + ": a kernel has no for, while, peel, recursion, branch on a size, or sweep through"
              + " two sizes");
    } else if (header.mode().isPresent() && isWorthAFunction()) {
      trace.kernel().file().call(trace, loop);
    } else {
      enter(trace.registers());
    }
  }

  private void enter(Registers registers) {
    trace.enter(loop, registers, trace.lanes(), this::whole);
  }

  /** A primitive may report a position, which only the seed's own function knows. */
  private boolean isWorthAFunction() {
    return !trace.lanes().areMany()
        && !trace.kernel().isBatch()
        && !areas().stream().allMatch(Area::isConstant)
        && loop.overwritten().stream().noneMatch(each -> Matrices.isScalar(each.type()))
        && loop.body().nested(Call.class).stream()
            .noneMatch(call -> call.operation().role() == Operation.Role.PRIMITIVE);
  }

  private List<Area> areas() {
    return loop.inputs().stream()
        .filter(each -> !Matrices.isScalar(each.type()))
        .map(trace::area)
        .toList();
  }

  private Area whole(Node.Parameter parameter) {
    Node first = loop.inputs().get(parameter.index());
    return loop.sources(parameter).stream()
        .map(at -> trace.area(loop.inputs().get(at)))
        .reduce(
            (one, next) ->
                one.join(
                    next, Printer.storageAxis(first, loop.run(parameter).orElseThrow().axis())))
        .orElseThrow();
  }

  /** An entry must not be known by two anchors at once. */
  private void join() {
    List<Area> joined = new ArrayList<>();
    for (Node.Parameter parameter : loop.body().nodes(Node.Parameter.class)) {
      List<Area> pieces =
          loop.run(parameter).stream()
              .flatMap(run -> run.inputs().stream())
              .map(at -> trace.area(loop.inputs().get(at)))
              .toList();
      if (pieces.stream().map(Area::anchor).distinct().count() > 1) {
        pieces.forEach(trace.registers()::forget);
        joined.add(whole(parameter));
      }
    }
    enter(trace.registers());
    joined.forEach(trace.registers()::forget);
  }

  private void branch(boolean first) {
    Op holds = new Numbers(trace.reals()).holds(trace.read(loop.inputs().get(0)));
    if (holds.isVector()) {
      throw new Trace.Divergence("a branch of " + loop.header().rule());
    } else if (Reals.constant(holds).isEmpty()) {
      trace.nest(
          loop,
          trace.region().arm(),
          List.of(holds),
          x -> "if (%s %s 0)".formatted(x.get(0), first ? "!=" : "=="),
          this::enter);
    } else if (Reals.is(holds, 0) != first) {
      enter(trace.registers());
    }
  }
}
