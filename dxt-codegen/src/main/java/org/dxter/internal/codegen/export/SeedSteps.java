package org.dxter.internal.codegen.export;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.dxter.internal.codegen.print.Operands;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Export;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;

/** Matches the arguments of an export's step with the operands of its seed. */
public final class SeedSteps {
  private SeedSteps() {}

  /** What each argument must be: a diag, a scalar, pivots or a matrix. */
  public static List<String> kinds(Program seed) {
    List<String> kinds =
        new ArrayList<>(
            Operands.takeDiagonal(seed.operands().values()) ? List.of("diag") : List.of());
    for (Operand operand : seed.seed().operands()) {
      String kind = operand.type().kind();
      kinds.add(kind.equals("scalar") || kind.equals("pivots") ? kind : "matrix");
    }
    return kinds;
  }

  /**
   * A step's arguments as code, in brackets.
   *
   * @param spelling gives that of an argument, if it is of a kind
   */
  public static String arguments(
      Export.Step step, List<String> kinds, BiFunction<Expr, String, Optional<String>> spelling) {
    if (kinds.size() != step.arguments().size()) {
      throw new Diagnostic("it takes " + String.join(", ", kinds));
    }
    List<String> all = new ArrayList<>();
    for (Expr given : step.arguments()) {
      String kind = kinds.get(all.size());
      all.add(
          spelling
              .apply(given, kind)
              .orElseThrow(() -> new Diagnostic(given + " stands where it takes a " + kind)));
    }
    return "(" + String.join(", ", all) + ")";
  }

  /** The arguments that the seed writes. A diagonal may come first, so they match from the end. */
  public static Stream<Expr> written(Export.Step step, Program seed) {
    return Streams.zip(
            Lists.reverse(step.arguments()).stream(),
            seed.operands().values().asList().reverse().stream(),
            (given, operand) -> seed.writes(operand) ? Stream.of(given) : Stream.<Expr>of())
        .flatMap(each -> each);
  }

  /** The arguments that stand for the seed's operands. */
  public static List<Expr> operands(Export.Step step, Program seed) {
    int count = step.arguments().size();
    return step.arguments().subList(count - seed.operands().size(), count);
  }

  /** As in {@code part(A, top, left, rows, columns)}. */
  public static boolean isPart(Expr given) {
    return given instanceof Expr.Apply apply
        && apply.function().equals("part")
        && apply.arguments().size() == 5;
  }

  /**
   * A routine would refuse operands that do not fit together, and that must not wait for a call.
   */
  public static void requireSizes(
      Export.Step step, Program seed, Function<Expr, List<Expr>> extents) {
    List<Operand> wanted = seed.seed().operands();
    Map<String, Expr> equal =
        step.condition()
            .filter(test -> test instanceof Expr.Apply apply && apply.function().equals("=="))
            .map(
                test ->
                    Map.of("" + ((Expr.Apply) test).argument(0), ((Expr.Apply) test).argument(1)))
            .orElse(Map.of());
    List<Expr> given = operands(step, seed);
    Map<String, Expr> bound = new HashMap<>();
    for (int at = 0; at < wanted.size(); at++) {
      List<Expr> sizes = wanted.get(at).type().sizes();
      for (int axis = 0; axis < sizes.size(); axis++) {
        Expr actual = plain(extents.apply(given.get(at)).get(axis).substitute(equal));
        if (sizes.get(axis) instanceof Expr.Name name
            && Operand.Spec.constant(name.text()).isEmpty()) {
          bound.putIfAbsent(name.text(), actual);
        }
        OptionalInt constant = Operand.Spec.constant("" + sizes.get(axis));
        Expr needed =
            constant.isPresent()
                ? new Expr.Num(constant.getAsInt())
                : plain(sizes.get(axis).substitute(bound));
        if (!needed.equals(actual)) {
          throw new Diagnostic(
              "%s has the size %s where it takes %s".formatted(given.get(at), actual, needed));
        }
      }
    }
  }

  /** The lesser of a size and itself is that size. */
  private static Expr plain(Expr size) {
    return size instanceof Expr.Apply apply
            && apply.function().equals("min")
            && apply.argument(0).equals(apply.argument(1))
        ? apply.argument(0)
        : size;
  }
}
