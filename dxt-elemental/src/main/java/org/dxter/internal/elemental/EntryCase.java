package org.dxter.internal.elemental;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.dxter.internal.codegen.dispatch.CostPrinter;
import org.dxter.internal.codegen.dispatch.ModelPrinter;
import org.dxter.internal.codegen.export.Exports;
import org.dxter.internal.codegen.export.SeedSteps;
import org.dxter.internal.codegen.generate.Routine;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.rules.Evaluator;
import org.dxter.internal.core.rules.Formula;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Export;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.elemental.Signature.Argument;
import org.dxter.internal.elemental.Signature.Role;

/**
 * Prints the function for one case of an export, which says whether it has dealt with a call. Each
 * local is its argument's name and an underscore, so that none is a keyword.
 *
 * @param routines gives each by the name or alias of its seed
 */
record EntryCase(
    Export export,
    Signature signature,
    Function<String, Routine> routines,
    Evaluator evaluator,
    ModelPrinter model) {
  private static final String RIVAL = "rival";
  private static final String NONZERO = "nonzero";

  /** The steps that are no seeds, with their arguments. The last is the one that they write. */
  static final ImmutableMap<String, List<String>> BUILT_IN =
      ImmutableMap.of(
          RIVAL,
          List.of("number", "cost"),
          NONZERO,
          List.of("scalar"),
          "nonsingular",
          List.of("diag", "matrix"),
          "real_diagonal",
          List.of("matrix"),
          "swap_rows",
          List.of("pivots", "matrix"),
          "unswap_rows",
          List.of("pivots", "matrix"),
          "assign",
          List.of("number", "reals"));

  private static final Map<String, String> DIAGONALS =
      Map.of("unit", "UNIT", "non_unit", "NON_UNIT", "diag", "diag");

  /** Whether ScaLAPACK has a routine of this name, to which a call can be passed on. */
  static boolean hasRival(Export export) {
    return export.steps().stream().anyMatch(step -> step.seed().equals(RIVAL));
  }

  Listing definition(String function) {
    Listing out = new Listing(0);
    out.line(
        "// "
            + export.name()
            + export.arguments().stream().map(Expr::toString).collect(joining(", ", "(", ")")));
    out.line("template <typename T>");
    out.open("bool " + function + "(Call& call)");
    for (Argument size : signature.all(Role.SIZE)) {
      out.line(
          "[[maybe_unused]] const Int %s_ = call.Size(%s);"
              .formatted(size.name(), size.position()));
    }
    if (hasRival(export)) {
      out.line("if (call.Slight(%s)) return false;".formatted(ofSizes(rival().get(0))));
    } else if (signature.position(Role.INFO) == 0 || !steps(NONZERO).isEmpty()) {
      throw new Diagnostic("without a rival, it needs info and cannot pass a call on");
    }
    // Pivots and vectors refer to a matrix, which may come after them.
    Stream.of(Role.SIZE, Role.DIAG, Role.SCALAR, Role.REALS, Role.MATRIX, Role.PIVOTS, Role.VECTOR)
        .flatMap(role -> signature.all(role).stream())
        .forEach(argument -> declaration(argument).ifPresent(out::line));
    steps(NONZERO)
        .forEach(step -> out.line("if (%s == T(0)) return false;".formatted(arguments(step))));
    out.open(
        "const auto needs = [&]([[maybe_unused]] const Model& model, [[maybe_unused]] Need& need)");
    actions().forEach(step -> need(step).ifPresent(line -> out.line(guarded(step, line))));
    out.close(";");
    out.open("const auto steps = [&]([[maybe_unused]] const int* winners)");
    actions().forEach(step -> out.line(guarded(step, call(step))));
    out.close(";");
    if (hasRival(export)) {
      out.line("if (!call.Valid()) return false;");
      out.line("[[maybe_unused]] const Model model = call.Prices();");
      out.line("return call.Contest(%s, needs, steps);".formatted(formula(rival().get(1))));
    } else {
      out.line("return call.Serve(needs, steps);");
    }
    out.close();
    return out;
  }

  private List<Export.Step> steps(String name) {
    List<Export.Step> steps =
        export.steps().stream().filter(step -> step.seed().equals(name)).toList();
    if (steps.stream().anyMatch(step -> step.condition().isPresent())) {
      throw new Diagnostic(name + " takes no condition");
    }
    return steps;
  }

  /** A call's volume, and its cost in ScaLAPACK. */
  private List<Expr> rival() {
    if (steps(RIVAL).size() > 1) {
      throw new Diagnostic("it has two rivals");
    }
    arguments(steps(RIVAL).get(0));
    return steps(RIVAL).get(0).arguments();
  }

  private List<Export.Step> actions() {
    return export.steps().stream()
        .filter(step -> !List.of(RIVAL, NONZERO).contains(step.seed()))
        .toList();
  }

  private Optional<String> declaration(Argument argument) {
    String name = argument.name();
    int at = argument.position();
    return switch (argument.role()) {
      case SIZE ->
          Optional.of(argument.written())
              .filter(Expr.Apply.class::isInstance)
              .map(limit -> "call.Require(%s, %s);".formatted(ofSizes(limit), at));
      case DIAG ->
          Optional.of("[[maybe_unused]] const UnitOrNonUnit diag = call.Diag(" + at + ");");
      case SCALAR ->
          Optional.of(
              "[[maybe_unused]] const auto %s_ = *call.Array<%s>(%s);"
                  .formatted(name, signature.isReal(name) ? "Base<T>" : "T", at));
      case REALS ->
          Optional.of(
              "[[maybe_unused]] auto* const %s_ = call.Array<Base<T>>(%s);".formatted(name, at));
      case MATRIX ->
          Optional.of(
              "Submatrix<T> %s_(call, %s, %s, %s, %s);"
                  .formatted(
                      name,
                      at,
                      signature.find(Role.DESCRIPTOR, name).orElseThrow().position(),
                      wholes(signature.sizes(name)),
                      writes(name)));
      default ->
          Optional.of(
              "%s %s_(call, %s, %s_.layout, %s, %s);"
                  .formatted(
                      argument.role() == Role.PIVOTS ? "Pivots" : "ByColumns<T>",
                      name,
                      at,
                      signature.model(argument).name(),
                      wholes(signature.sizes(name).subList(0, 1)),
                      writes(name)));
    };
  }

  private boolean writes(String name) {
    return actions().stream()
        .flatMap(
            step ->
                BUILT_IN.containsKey(step.seed())
                    ? Lists.reverse(step.arguments()).stream()
                        .limit(step.seed().equals("nonsingular") ? 0 : 1)
                    : SeedSteps.written(step, seed(step)))
        .anyMatch(given -> named(given).equals(name));
  }

  private Program seed(Export.Step step) {
    return routines.apply(step.seed()).first().seed();
  }

  private String guarded(Export.Step step, String line) {
    return step.condition().map(test -> "if (" + ofSizes(test) + ") ").orElse("") + line;
  }

  private String call(Export.Step step) {
    String arguments = arguments(step);
    return BUILT_IN.containsKey(step.seed())
        ? step.seed() + arguments + ";"
        : Needs.run(routines.apply(step.seed()))
            + "<T>(*winners++, "
            + arguments.substring(1)
            + ";";
  }

  private Optional<String> need(Export.Step step) {
    // This refuses a step whose arguments are not of the kinds that the rest relies on.
    arguments(step);
    if (BUILT_IN.containsKey(step.seed())) {
      return Optional.of(step)
          .filter(any -> step.seed().endsWith("swap_rows"))
          .map(any -> Lists.transform(sizes(step.arguments().get(1)), this::ofSizes))
          .map(
              size ->
                  "need.Reserve(Workspace(model).Moves(%s, MC, %s, MR));"
                      .formatted(size.get(0), size.get(1)));
    }
    Routine routine = routines.apply(step.seed());
    List<Expr> given = SeedSteps.operands(step, seed(step));
    String sizes =
        CostPrinter.sizes(routine.first()).stream()
            .map(
                name ->
                    seed(step)
                        .extent(
                            new Size.Symbol(name),
                            (operand, axis) -> sizes(given.get(operand.index())).get(axis)))
            .map(size -> ", " + ofSizes(size))
            .collect(joining());
    return Optional.of(Needs.need(routine) + "(need, model" + sizes + ");");
  }

  /** Checks that the operands of each step fit its seed. */
  void requireSizes() {
    for (Export.Step step : actions()) {
      if (!BUILT_IN.containsKey(step.seed())) {
        Diagnostic.at(
            Exports.place(export) + ": " + step.seed(),
            () -> {
              SeedSteps.requireSizes(step, seed(step), this::sizes);
              return step;
            });
      }
    }
  }

  private String arguments(Export.Step step) {
    List<String> kinds =
        Optional.ofNullable(BUILT_IN.get(step.seed())).orElseGet(() -> SeedSteps.kinds(seed(step)));
    return Diagnostic.at(step.seed(), () -> SeedSteps.arguments(step, kinds, this::argument));
  }

  private Optional<String> argument(Expr given, String kind) {
    String name = named(given);
    boolean matrix = signature.is(Role.MATRIX, name) || signature.is(Role.VECTOR, name);
    return switch (kind) {
      case "cost" -> Optional.of(formula(given));
      case "number" -> Optional.of(ofSizes(given));
      case "diag" ->
          Optional.ofNullable(DIAGONALS.get(name))
              .filter(any -> !name.equals("diag") || signature.position(Role.DIAG) > 0);
      case "scalar" ->
          Optional.of(
              signature.is(Role.SCALAR, name) ? name + "_" : "Base<T>(" + ofSizes(given) + ")");
      case "reals" -> Optional.of(name + "_").filter(any -> signature.is(Role.REALS, name));
      case "pivots" -> Optional.of("*" + name + "_").filter(any -> signature.is(Role.PIVOTS, name));
      default ->
          Optional.of(
                  given instanceof Expr.Apply part && matrix
                      ? "part(*%s_, %s)".formatted(name, wholes(part.arguments().subList(1, 5)))
                      : "*" + name + "_")
              .filter(any -> matrix);
    };
  }

  /** The operand of which a step takes all or a part. */
  private static String named(Expr given) {
    return "" + (SeedSteps.isPart(given) ? ((Expr.Apply) given).argument(0) : given);
  }

  private List<Expr> sizes(Expr given) {
    return given instanceof Expr.Apply part
        ? part.arguments().subList(3, 5)
        : signature.sizes("" + given);
  }

  private String wholes(List<Expr> sizes) {
    return sizes.stream()
        .map(size -> size instanceof Expr.Name ? ofSizes(size) : "Int(" + ofSizes(size) + ")")
        .collect(joining(", "));
  }

  /** A formula that does not depend on the machine. */
  private String ofSizes(Expr expr) {
    for (String name : expr.names()) {
      if (!signature.is(Role.SIZE, name)) {
        throw new Diagnostic(name + " is no size among the arguments");
      }
    }
    return formula(expr);
  }

  private String formula(Expr expr) {
    List<String> sizes = Lists.transform(signature.all(Role.SIZE), Argument::name);
    Formula formula = evaluator.formula(expr, Formula.variables(sizes));
    // Products of sizes would overflow as integers.
    boolean plain = formula instanceof Formula.Variable;
    return model.code(
        formula, Lists.transform(sizes, name -> plain ? name + "_" : "double(" + name + "_)"));
  }
}
