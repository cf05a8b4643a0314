package org.dxter.internal.blis;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.core.graph.Block;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Sizes;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.syntax.Expr;

/**
 * Prints the call that starts a function's threads: how many it is worth, and its workspace.
 *
 * @param sizes gives each of the seed's sizes as an expression
 */
record Launch(Generated generated, Function<Size, String> sizes) {
  /** The block sizes that the runtime decides. */
  static final ImmutableList<String> BOUNDS = ImmutableList.of("MC", "KC", "NC", "IB");

  /** A temporary, and its slot. */
  record Buffer(Plan.Slot slot, List<Size> sizes, String name) {}

  /** Prints what the call needs, and returns the call. */
  String prepare(Listing out, String type, String task, List<Buffer> buffers) {
    long sockets = Math.max(1, generated.parameter("sockets"));
    long sharers = Math.max(1, generated.parameter("cache_sharers"));
    long caches =
        sharers == 1 ? 1 : Math.max(1, generated.parameter("threads") / sockets / sharers);
    out.line("const double worth = " + worth() + ";");
    out.line("const dxt_topology topology = {%s, %s};".formatted(sockets, caches));
    if (!buffers.isEmpty()) {
      out.open("const dxt_buffer buffers[] =");
      for (Buffer buffer : buffers) {
        String extents =
            Stream.concat(buffer.sizes().stream(), Stream.generate(() -> Size.Symbol.ONE))
                .limit(2)
                .map(this::room)
                .collect(joining(", "));
        out.line(
            "{%s, DXT_%s, %s},  // %s"
                .formatted(buffer.slot().index(), buffer.slot().owner(), extents, buffer.name()));
      }
      out.close(";");
    }
    return "dxt_run(%s, worth, topology, %s, &operands, %s, %s)"
        .formatted(type, task, buffers.isEmpty() ? "0" : "buffers", buffers.size());
  }

  /**
   * The threads that the seed's flops are worth, or else its entries, if fetching those takes
   * longer. A cost that C cannot spell counts nothing.
   */
  String worth() {
    Multiset<String> terms = LinkedHashMultiset.create();
    for (Call call : generated.seed().graph().nested(Call.class)) {
      Typing.Signature signature = new Typing.Signature(call.operation(), call.operandTypes());
      Map<String, Size> named = new HashMap<>();
      for (Size size : call.isView() ? List.<Size>of() : Typing.sizes(signature)) {
        named.put(call.operation().sizes().get(named.size()), size);
      }
      call.operation()
          .cost()
          .filter(cost -> !cost.names().isEmpty())
          .filter(cost -> cost.parts().allMatch(part -> isArithmetic(part, named.keySet())))
          .ifPresent(cost -> terms.add("" + spelled(cost, named)));
    }
    String flops =
        terms.isEmpty()
            ? "0.0"
            : terms.entrySet().stream()
                .map(
                    term ->
                        term.getCount() == 1
                            ? term.getElement()
                            : "%s * (%s)".formatted(term.getCount(), term.getElement()))
                .collect(joining(" + "));
    String entries =
        shapes(generated.seed())
            .map(shape -> shape.stream().map(this::factor).collect(joining(" * ")))
            .collect(joining(" + "));
    return "__builtin_fmax(%s, %s * (%s)) / %s"
        .formatted(
            flops,
            generated.parameter("per_entry"),
            entries.isEmpty() ? "0" : entries,
            generated.parameter("per_thread"));
  }

  /** The sizes of each operand that has two. */
  static Stream<List<Size>> shapes(Program seed) {
    return seed.operands().values().stream()
        .map(operand -> operand.type().sizes())
        .filter(both -> both.size() == 2);
  }

  private String factor(Size size) {
    if (size.isOne()) {
      return "1.0";
    }
    return (size instanceof Size.Sum ? "(double)(%s)" : "(double)%s").formatted(sizes.apply(size));
  }

  private Expr spelled(Expr cost, Map<String, Size> named) {
    if (isSize(cost, named.keySet())) {
      return new Expr.Name(factor(Sizes.of(cost, named::get)));
    }
    if (!(cost instanceof Expr.Apply apply)) {
      return cost;
    }
    String function = apply.function().replaceFirst("^(min|max)$", "__builtin_f$1");
    return new Expr.Apply(function, apply.map(each -> spelled(each, named)).arguments());
  }

  private static boolean isSize(Expr part, Set<String> names) {
    return part instanceof Expr.Apply apply
        ? apply.function().equals("min")
            && apply.arguments().stream().allMatch(each -> isSize(each, names))
        : names.contains("" + part);
  }

  private static boolean isArithmetic(Expr part, Set<String> names) {
    return part instanceof Expr.Num
        || isSize(part, names)
        || (part instanceof Expr.Apply apply && apply.function().matches("[-+*/]|min|max"));
  }

  /** A size at its largest: that of the seed which it is a part of, cut to a block size. */
  private String room(Size size) {

    String bound =
        size.bounds().stream()
            .flatMap(
                block ->
                    Stream.iterate(
                        Optional.of(block), Optional::isPresent, b -> b.flatMap(Block::within)))
            .map(block -> block.orElseThrow().name())
            .filter(BOUNDS::contains)
            .findFirst()
            .orElse("WHOLE");
    return "{" + sizes.apply(largest(size)) + ", DXT_" + bound + "}";
  }

  /** A size of the seed, or a sum of them, that this one never exceeds. */
  private static Size largest(Size size) {
    if (size instanceof Size.Sum) {
      List<Size> terms = size.operands().stream().map(Launch::largest).toList();
      return terms.stream()
          .flatMap(Size::atoms)
          .distinct()
          .filter(each -> Sizes.atMost(size, each))
          .findFirst()
          .orElseGet(() -> terms.stream().reduce(Sizes.ZERO, Sizes::sum));
    }
    return size.limits().isEmpty() ? size : largest(size.limits().get(0));
  }
}
