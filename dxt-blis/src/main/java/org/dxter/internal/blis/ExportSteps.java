package org.dxter.internal.blis;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.codegen.print.Operands;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Export;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;

/**
 * Prints the steps of an export, each of which runs unless an earlier one has met a bad pivot.
 *
 * @param seeds gives each by its name or alias
 */
record ExportSteps(Export export, Convention convention, Function<String, Program> seeds) {
  private static final String SERVE_ONLY = "serve_only";

  /** The steps that the headers in abi/ define, with their arguments. */
  private static final Map<String, List<String>> BUILT_IN =
      Map.of(
          "nonsingular",
          List.of("diag", "matrix"),
          "real_diagonal",
          List.of("matrix"),
          "copy_diagonal",
          List.of("matrix", "matrix"),
          "copy_entries",
          List.of("matrix", "matrix"),
          "report",
          List.of("matrix"),
          "assign",
          List.of("scalar", "matrix"),
          SERVE_ONLY,
          List.of("scalar"),
          "eigenvalues",
          List.of("matrix", "matrix"));

  private static final Map<String, String> DIAGONALS =
      Map.of("unit", "DXT_UNIT", "non_unit", "DXT_NON_UNIT", "diag", "(dxt_diag)diag");

  static boolean isSeed(Export.Step step) {
    return !BUILT_IN.containsKey(step.seed());
  }

  /** Whether the calls that it does not serve go on to the program's own LAPACK. */
  static boolean passesOn(Export export) {
    return export.steps().stream().anyMatch(step -> step.seed().equals(SERVE_ONLY));
  }

  void print(Listing out) {
    for (Convention.Argument pivots : convention.pivots()) {
      String count = formulas().size(convention.sizes(pivots.name()).get(0));
      out.line(
          "const dxt_matrix %s_ = %s%s, %s);"
              .formatted(
                  pivots.name(),
                  writes(pivots.name()) ? "dxt_pivots(" : "given_pivots(call, ",
                  pivots.address(),
                  count));
    }
    List<Convention.Argument> columns =
        convention.all(Convention.Role.OPERAND).stream()
            .filter(each -> convention.isColumn(each.name()))
            .toList();
    columns.forEach(column -> take(column, out));
    convention
        .locals()
        .forEach(name -> out.line("const dxt_matrix %s_ = LOCAL(call);".formatted(name)));
    for (Convention.Argument work : convention.all(Convention.Role.WORK)) {
      if (export.steps().stream()
          .flatMap(step -> step.arguments().stream())
          .anyMatch(given -> given.names().contains("work"))) {
        out.line(
            "const dxt_matrix work_ = dxt_view(call.type, %s, lwork, 1, lwork);"
                .formatted(work.address()));
      }
    }
    out.line("int status = 0;");
    for (Export.Step step : export.steps()) {
      String call = Diagnostic.at(step.seed(), () -> call(step));
      out.line(
          "if (status == 0%s) status = %s;"
              .formatted(
                  step.condition().map(test -> " && (" + formulas().spell(test) + ")").orElse(""),
                  call));
    }
    for (Convention.Argument pivots : convention.pivots()) {
      out.line(
          "return_%s_pivots(call, %s_);"
              .formatted(writes(pivots.name()) ? "new" : "given", pivots.name()));
    }
    for (Convention.Argument column : columns) {
      out.line(
          "return_column(call, &%s_given, %1$s_, %s);"
              .formatted(column.name(), writes(column.name())));
    }
    convention.answer().ifPresent(line -> out.line(line + ";"));
    out.line("return status;");
  }

  private ExportFormulas formulas() {
    return new ExportFormulas(convention);
  }

  private void take(Convention.Argument column, Listing out) {
    String name = column.name();
    Optional<Convention.Argument> step = convention.find(Convention.Role.INC, name);
    out.line(
        "COLUMN(%s_, call, %s, %s, %s, %s, %s);"
            .formatted(
                name,
                Ascii.toUpperCase(convention.kind(name)),
                column.address(),
                step.stream()
                    .flatMap(each -> each.details().stream().skip(1))
                    .map(formulas()::size)
                    .findFirst()
                    .orElse("0"),
                formulas().size(convention.sizes(name).get(0)),
                step.isPresent() ? Convention.increment(name) : "1"));
  }

  private boolean writes(String name) {
    if (export.steps().stream()
        .anyMatch(
            step -> !isSeed(step) && named(Lists.reverse(step.arguments()).get(0)).equals(name))) {
      return true;
    }
    for (Export.Step step : Iterables.filter(export.steps(), ExportSteps::isSeed)) {
      Program seed = seeds.apply(step.seed());
      // A diagonal may come before the operands, so they are matched from the end.
      if (Streams.zip(
              Lists.reverse(step.arguments()).stream(),
              seed.operands().values().asList().reverse().stream(),
              (given, operand) -> named(given).equals(name) && seed.writes(operand))
          .anyMatch(written -> written)) {
        return true;
      }
    }
    return false;
  }

  private String call(Export.Step step) {
    if (!isSeed(step)) {
      return step.seed() + arguments(step, BUILT_IN.getOrDefault(step.seed(), List.of()));
    }
    Program seed = seeds.apply(step.seed());
    List<String> kinds =
        new ArrayList<>(
            Operands.takeDiagonal(seed.operands().values()) ? List.of("diag") : List.of());
    for (Operand operand : seed.seed().operands()) {
      String kind = operand.type().kind();
      kinds.add(kind.equals("scalar") || kind.equals("pivots") ? kind : "matrix");
    }
    String arguments = arguments(step, kinds);
    requireSizes(step, seed.seed().operands());
    return "ran(" + Sources.inner(seed) + arguments + ")";
  }

  private String arguments(Export.Step step, List<String> kinds) {
    if (kinds.size() != step.arguments().size()) {
      throw new Diagnostic("it takes " + String.join(", ", kinds));
    }
    List<String> all = new ArrayList<>();
    for (Expr given : step.arguments()) {
      String kind = kinds.get(all.size());
      all.add(
          argument(given, kind)
              .orElseThrow(() -> new Diagnostic(given + " stands where it takes a " + kind)));
    }
    return "(" + String.join(", ", all) + ")";
  }

  private Optional<String> argument(Expr given, String kind) {
    String name = given.toString();
    if (kind.equals("diag")) {
      return Optional.ofNullable(DIAGONALS.get(name))
          .filter(any -> !name.equals("diag") || !convention.all(Convention.Role.DIAG).isEmpty());
    } else if (kind.equals("scalar")) {
      return Optional.of(given)
          .filter(any -> convention.operand(name).isEmpty() || convention.kind(name).equals(kind))
          .map(formulas()::spell);
    } else if (kind.equals("matrix") && isConjugate(given)) {
      return Optional.of("(const dxt_matrix[]){conjugate(%s_)}".formatted(named(given)));
    } else if (kind.equals("matrix") && isPart(given)) {
      List<Expr> details = ((Expr.Apply) given).arguments();
      String bounds =
          String.join(", ", Lists.transform(details.subList(1, details.size()), formulas()::size));
      return Optional.of("(const dxt_matrix[]){part(%s_, %s)}".formatted(details.get(0), bounds));
    }
    return Optional.of("&" + name + "_")
        .filter(
            any ->
                kind.equals("matrix")
                    ? convention.isMatrix(name)
                    : convention.kind(name).equals(kind));
  }

  /** The operand of which a step takes all, a part or the conjugate. */
  private String named(Expr given) {
    return "" + (isPart(given) || isConjugate(given) ? ((Expr.Apply) given).argument(0) : given);
  }

  private boolean isConjugate(Expr given) {
    return given instanceof Expr.Apply apply
        && apply.function().equals("conj")
        && apply.arguments().size() == 1
        && convention.isMatrix("" + apply.argument(0));
  }

  /** As in {@code part(A, top, left, rows, columns)}. */
  private boolean isPart(Expr given) {
    return given instanceof Expr.Apply apply
        && apply.function().equals("part")
        && apply.arguments().size() == 5
        && convention.isMatrix("" + apply.argument(0));
  }

  private List<Expr> sizes(Expr given) {
    return isPart(given)
        ? ((Expr.Apply) given).arguments().subList(3, 5)
        : convention.sizes(named(given));
  }

  /**
   * A routine would refuse operands that do not fit together, and that must not wait for a call.
   */
  private void requireSizes(Export.Step step, List<Operand> wanted) {
    Map<String, Expr> equal =
        step.condition()
            .filter(test -> test instanceof Expr.Apply apply && apply.function().equals("=="))
            .map(
                test ->
                    Map.of("" + ((Expr.Apply) test).argument(0), ((Expr.Apply) test).argument(1)))
            .orElse(Map.of());
    List<Expr> given =
        step.arguments().subList(step.arguments().size() - wanted.size(), step.arguments().size());
    Map<String, Expr> bound = new HashMap<>();
    for (int at = 0; at < wanted.size(); at++) {
      List<Expr> sizes = wanted.get(at).type().sizes();
      for (int axis = 0; axis < sizes.size(); axis++) {
        Expr actual = plain(sizes(given.get(at)).get(axis).substitute(equal));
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
