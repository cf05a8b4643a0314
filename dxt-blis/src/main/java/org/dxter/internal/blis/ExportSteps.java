package org.dxter.internal.blis;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.dxter.internal.codegen.export.SeedSteps;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Export;
import org.dxter.internal.core.syntax.Expr;

/**
 * Prints the steps of an export, each of which runs unless an earlier one has met a bad pivot.
 *
 * @param seeds gives each by its name or alias
 */
record ExportSteps(Export export, Convention convention, Function<String, Program> seeds) {
  private static final String SERVE_ONLY = "serve_only";

  /** The steps that the headers in abi/ define, with their arguments. */
  static final Map<String, List<String>> BUILT_IN =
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
    return export.steps().stream()
        .filter(ExportSteps::isSeed)
        .flatMap(step -> SeedSteps.written(step, seeds.apply(step.seed())))
        .anyMatch(given -> named(given).equals(name));
  }

  private String call(Export.Step step) {
    if (!isSeed(step)) {
      return step.seed()
          + SeedSteps.arguments(
              step, BUILT_IN.getOrDefault(step.seed(), List.of()), this::argument);
    }
    Program seed = seeds.apply(step.seed());
    String arguments = SeedSteps.arguments(step, SeedSteps.kinds(seed), this::argument);
    SeedSteps.requireSizes(step, seed, this::sizes);
    return "ran(" + Sources.inner(seed) + arguments + ")";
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

  private boolean isPart(Expr given) {
    return SeedSteps.isPart(given) && convention.isMatrix("" + ((Expr.Apply) given).argument(0));
  }

  private List<Expr> sizes(Expr given) {
    return isPart(given)
        ? ((Expr.Apply) given).arguments().subList(3, 5)
        : convention.sizes(named(given));
  }
}
