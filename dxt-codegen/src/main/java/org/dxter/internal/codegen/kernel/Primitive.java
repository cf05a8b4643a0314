package org.dxter.internal.codegen.kernel;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.dxter.internal.codegen.print.Word;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.dla.matrix.Matrices;

/**
 * Traces a primitive with code of its own. Only a matrix whose address that names goes to memory.
 */
final class Primitive {
  private final Trace trace;
  private final Call call;
  private final Set<Node> addressed = new LinkedHashSet<>();
  private final List<Op> scalars = new ArrayList<>();

  Primitive(Trace trace, Call call) {
    this.trace = trace;
    this.call = call;
  }

  void run() {
    if (Matrices.isScalar(call.type())) {
      throw new Diagnostic(
          call.operation().location(),
          "in a kernel, only arithmetic yields a scalar, and not " + call.operation().name());
    } else if (trace.lanes().areMany()) {
      throw new Trace.Divergence(call.operation().name());
    } else if (!trace.kernel().isBatch()) {
      add(trace.region(), code(0), scalars);
      return;
    }
    // In a batch, a report is made for each lane, once any has something to report.
    Region report = trace.region().arm();
    Reals inside = new Reals(trace.machine(), report);
    for (int lane = 0; lane < trace.machine().lanes(); lane++) {
      int at = lane;
      String code = code(lane);
      if (!addressed.isEmpty() || scalars.size() != 1) {
        throw new Trace.Divergence(call.operation().name());
      }
      add(report, code, scalars.stream().map(each -> inside.lane(each, at)).toList());
    }
    report.effects.add(report.code(Op.Kind.NOTHING, List.of(), none -> Kernel.REPORTED + " = 1;"));
    trace
        .region()
        .nest(
            report, List.of(trace.reals().any(scalars.get(0))), x -> "if (" + x.get(0) + " != 0)");
  }

  private void add(Region region, String code, List<Op> values) {
    List<Area> areas = addressed.stream().map(trace::area).toList();
    for (Node each : addressed) {
      trace
          .registers()
          .expose(
              trace.area(each),
              call.results().stream().anyMatch(result -> result.home().equals(each.home())));
    }
    Op statement =
        region.code(
            Op.Kind.NOTHING,
            List.copyOf(values),
            names ->
                IntStream.range(0, names.size())
                    .boxed()
                    .reduce(
                        code, (text, at) -> text.replace(mark(at), names.get(at)), (a, b) -> b));
    areas.forEach(area -> area.storage().read(statement));
    region.effects.add(statement);
  }

  /** Stands for a scalar, which has no name until the kernel is printed. */
  private static String mark(int position) {
    return "\0" + position + "\0";
  }

  private String code(int lane) {
    Map<String, String> locals = new HashMap<>();
    Function<Word, Area> area = word -> trace.area((Node) word.fact());
    scalars.clear();
    List<String> lines =
        trace
            .machine()
            .spellings()
            .with("status", Word.lazy(() -> trace.kernel().status(lane)))
            .withBuiltIn(
                "local",
                word ->
                    Word.of(locals.computeIfAbsent(word.text(), trace.kernel().names()::numbered)))
            .withBuiltIn("ld", area.andThen(each -> Word.size(each.storage().stride())))
            .withBuiltIn("position", area.andThen(each -> Word.size(each.starts().get(0).plus(1))))
            .code(
                call,
                this::word,
                fact ->
                    fact instanceof Size size
                        ? Word.size(trace.size(size, call.inputs()))
                        : Word.of("" + fact));
    return String.join("\n", lines);
  }

  /** Of a scalar, code gets the real part. */
  private Word word(Node value) {
    if (Matrices.isScalar(value.type())) {
      scalars.add(new Numbers(trace.reals()).realPart(trace.read(value)).re());
      String mark = mark(scalars.size() - 1);
      return new Word(() -> mark, value, "", false);
    }
    return new Word(
        () -> {
          addressed.add(value);
          Area area = trace.area(value);
          int parts = value.type().is("pivots") ? 1 : trace.machine().parts();
          String address =
              area.storage().address(area.starts().get(0), area.starts().get(1), parts);
          return parts == 1 ? address : "(%s *)(%s)".formatted(trace.machine().entry(), address);
        },
        value,
        "",
        false);
  }
}
