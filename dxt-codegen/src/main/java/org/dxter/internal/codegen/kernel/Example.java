package org.dxter.internal.codegen.kernel;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.commons.math3.complex.Complex;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.dla.matrix.Scalars;

/**
 * Operands for one instruction, and what its meaning makes of them in the JVM.
 *
 * @param range the lanes that a load or a store has, from the first to the end
 * @param late whether the end of that range is only known as the code runs
 */
record Example(int lanes, Map<String, Datum> operands, Range range, boolean late) {
  private static final ImmutableList<Double> NUMBERS =
      ImmutableList.of(-3.0, -0.75, 0.0, 0.5, 1.25, 2.0, 7.0, 11.5, Double.NaN);

  /** The numbers in a register, at an address, or of a scalar or a count. */
  record Datum(Op.Kind kind, List<Double> numbers) {
    int count() {
      return numbers.get(0).intValue();
    }
  }

  record Range(int first, int end) {
    boolean has(int lane) {
      return first <= lane && lane < end;
    }
  }

  /** Every range that kernels use, if the instruction takes one, and otherwise a few dozen. */
  static List<Example> of(Operation instruction, int lanes) {
    Expr.Apply meaning = InstructionSet.meaning(instruction);
    Random random = new Random(0);
    List<Example> all = new ArrayList<>();
    BiConsumer<Range, Boolean> add =
        (range, late) ->
            all.add(
                new Example(
                    lanes, operands(instruction, lanes, range, all.size(), random), range, late));
    if (meaning.functions().noneMatch(Set.of("load", "store")::contains)) {
      IntStream.range(0, 3 * (lanes + 8)).forEach(any -> add.accept(new Range(0, lanes), false));
      return all;
    }
    for (int end = -lanes; end <= 2 * lanes; end++) {
      add.accept(new Range(0, end), true);
      for (int first = 0; first < end && end <= lanes; first++) {
        add.accept(new Range(first, end), false);
      }
    }
    return all;
  }

  private static Map<String, Datum> operands(
      Operation instruction, int lanes, Range range, int number, Random random) {
    Map<String, List<Double>> counts = new HashMap<>();
    for (Expr.Apply call :
        Iterables.filter(InstructionSet.meaning(instruction).parts().toList(), Expr.Apply.class)) {
      List<Expr> last = Lists.reverse(call.arguments());
      if (call.function().equals("lane")) {
        counts.put("" + last.get(0), List.of((double) (number % lanes)));
      } else if (call.function().equals("shuffle")) {
        counts.put(
            "" + last.get(0), random.ints(lanes, 0, 2 * lanes).asDoubleStream().boxed().toList());
      } else if (Set.of("load", "store").contains(call.function()) && last.size() > 2) {
        counts.put("" + last.get(1), List.of((double) range.first()));
        counts.put("" + last.get(0), List.of((double) range.end()));
      }
    }
    Map<String, Datum> operands = new LinkedHashMap<>();
    for (Operand each : instruction.operands()) {
      Op.Kind kind = InstructionSet.kind(each.type());
      // Now and then all lanes but one are zero. What only moves has a number of its own in each.
      IntToDoubleFunction lane =
          at ->
              !counts.isEmpty()
                  ? 1 + at + lanes * operands.size()
                  : number % 3 == 0 && kind == Op.Kind.REGISTER && at != number / 3
                      ? 0
                      : NUMBERS.get(random.nextInt(NUMBERS.size()));
      operands.put(
          each.name(),
          new Datum(
              kind,
              kind == Op.Kind.COUNT
                  ? counts.getOrDefault(each.name(), List.of(0.0))
                  : IntStream.range(0, kind == Op.Kind.SCALAR ? 1 : lanes)
                      .mapToDouble(lane)
                      .boxed()
                      .toList()));
    }
    return operands;
  }

  /** A store yields the numbers at its address. A NaN stands where nothing is promised. */
  Datum value(Expr expr) {
    if (!(expr instanceof Expr.Apply call)) {
      Datum operand = operands.get("" + expr);
      if (operand == null) {
        throw new Diagnostic("a meaning has only operands and functions, and not " + expr);
      }
      return operand;
    }
    List<Datum> x = call.arguments().stream().map(this::value).toList();
    String signature =
        x.stream()
            .map(each -> Ascii.toLowerCase(each.kind().name()))
            .collect(joining(", ", call.function() + "(", ")"));
    IntFunction<List<Double>> of = position -> x.get(position).numbers();
    return switch (signature) {
      case "load(address, count, count)" -> register(at -> range.has(at) ? of.apply(0).get(at) : 0);
      case "store(address, register, count, count)" ->
          new Datum(
              Op.Kind.NOTHING,
              register(at -> range.has(at) ? of.apply(1).get(at) : Double.NaN).numbers());
      case "shuffle(register, register, count)" ->
          register(
              at ->
                  of.apply(of.apply(2).get(at).intValue() / lanes)
                      .get(of.apply(2).get(at).intValue() % lanes));
      case "broadcast(scalar)" -> register(at -> of.apply(0).get(0));
      case "lane(register, count)" -> scalar(of.apply(0).get(x.get(1).count()));
      case "any(register)" -> scalar(of.apply(0).stream().anyMatch(each -> each != 0) ? 1 : 0);
      default -> arithmetic(call, x, signature);
    };
  }

  /** Kernels put a scalar into all lanes first, but for one that chooses between registers. */
  private Datum arithmetic(Expr.Apply call, List<Datum> x, String signature) {
    List<Op.Kind> kinds = Lists.transform(x, Datum::kind);
    Op.Kind kind = kinds.get(kinds.size() - 1);
    boolean alike =
        kinds.stream().skip(call.function().equals("if") ? 1 : 0).allMatch(kind::equals);
    boolean numbers = kind == Op.Kind.SCALAR || kind == Op.Kind.REGISTER;
    if (!Scalars.has(call)
        || !alike
        || !numbers
        || (kinds.get(0) != kind && kinds.get(0) != Op.Kind.SCALAR)) {
      throw new Diagnostic("no kernel asks for " + signature);
    }
    IntToDoubleFunction lane =
        at ->
            Scalars.apply(
                    call.function(),
                    x.stream()
                        .map(each -> new Complex(each.numbers().get(at % each.numbers().size())))
                        .toList())
                .getReal();
    return kind == Op.Kind.SCALAR ? scalar(lane.applyAsDouble(0)) : register(lane);
  }

  private static Datum scalar(double number) {
    return new Datum(Op.Kind.SCALAR, List.of(number));
  }

  private Datum register(IntToDoubleFunction lane) {
    return new Datum(
        Op.Kind.REGISTER, IntStream.range(0, lanes).mapToDouble(lane).boxed().toList());
  }
}
