package org.dxter.internal.elemental;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.dxter.internal.codegen.dispatch.CostPrinter;
import org.dxter.internal.codegen.dispatch.ModelPrinter;
import org.dxter.internal.codegen.driver.RoutineUnderTest;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Routine;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.codegen.print.Operands;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.dla.matrix.Matrices;

/** The files of a library's CMake project. */
final class Project {
  private final Map<String, String> files = new LinkedHashMap<>();
  private final List<RoutineUnderTest> subjects = new ArrayList<>();
  private final Listing includes = new Listing(0);
  private final Listing predictions = new Listing(1);

  /** The example's n. */
  private static final int ORDER = 300;

  private final ModelPrinter model;

  private Project(ModelPrinter model) {
    this.model = model;
  }

  static Map<String, String> of(List<Routine> routines, Map<String, String> runtime) {
    Project project = new Project(LibraryCalls.model(routines.get(0).first().knowledge()));
    project.fill("CMakeLists.txt", "");
    routines.forEach(project::add);
    project.put("include/", ModelPrinter.header());
    project.put("runtime/", runtime);
    project.put("test/", RoutineUnderTest.projectFiles(project.subjects));
    project.put(
        "test/", Bundle.files("elemental/drivers", "verify.cpp", "words.cpp", "operands.hpp"));
    project.put("", StandIn.files(routines, project.model));
    project.fill("README.md", "");
    project.fill("cmake/dxterConfig.cmake", "");
    project.fill("include/dxter.hpp", project.includes.toString());
    project.fill("include/dxter_model.hpp", project.model.members());
    project.fill("test/generated.hpp", project.predictions.toString());
    project.fill("example.cpp", example(routines));
    return project.files;
  }

  static String file(Generated generated) {
    return "include/dxter/" + Headers.function(generated) + ".hpp";
  }

  private void put(String folder, Map<String, String> more) {
    more.forEach((name, text) -> files.put(folder + name, text));
  }

  private void fill(String name, String lines) {
    files.put(name, filled(name, lines));
  }

  /** A file that comes with dxter, with generated lines in the place that it marks. */
  static String filled(String name, String lines) {
    return Bundle.fill(requireNonNull(Bundle.files("elemental/project", name).get(name)), lines);
  }

  private void add(Routine routine) {
    Program seed = routine.first().seed();
    String function = Headers.function(routine.first());
    files.put(file(routine.first()), Headers.routine(routine, model));
    includes.line("#include \"dxter/" + function + ".hpp\"");
    subjects.add(new RoutineUnderTest(seed.name(), "dxter::" + function, routine.first()));

    String sizes = ", size".repeat(CostPrinter.sizes(routine.first()).size());
    List<ElementalPrinter> winners = Headers.winners(routine);
    for (int i = 0; i < winners.size(); i++) {
      String name = seed.name() + " shape " + (i + 1);
      String winner = "dxter::shapes::" + winners.get(i).function();
      subjects.add(new RoutineUnderTest(name, winner, routine.first()));
      predictions.line(
          "costs[\"%s\"] = dxter::shapes::%s(model%s);"
              .formatted(name, Headers.cost(winners.get(i)), sizes));
    }
  }

  private static int extent(Size size) {
    return (int) size.at(atom -> atom.constant().orElse(ORDER));
  }

  /** Operands for one routine, and the call. */
  private static String example(List<Routine> routines) {
    Generated generated =
        routines.stream()
            .map(Routine::first)
            .filter(each -> each.seed().name().equals("chol-l"))
            .findFirst()
            .orElse(routines.get(0).first());
    Program seed = generated.seed();
    Listing out = new Listing(1);
    List<String> arguments =
        new ArrayList<>(
            Operands.takeDiagonal(seed.operands().values()) ? List.of("El::NON_UNIT") : List.of());
    String result = "";
    for (Node.Parameter operand : seed.operands().values()) {
      String name = "X" + operand.index();
      if (Matrices.isScalar(operand.type())) {
        arguments.add("1.0");
      } else if (operand.type().is("pivots")) {
        out.line("El::DistPermutation " + name + "(grid);");
        arguments.add(name);
      } else {
        List<Size> sizes = operand.type().sizes();
        int rows = extent(sizes.get(0));
        int columns = sizes.size() > 1 ? extent(sizes.get(1)) : 1;
        int order = Math.max(rows, columns);
        out.line("Sample %s(%s, grid);".formatted(name, order == ORDER ? "n" : order));
        if (rows != columns) {
          out.line(
              "auto %s_part = %1$s.matrix(El::IR(0, %s), El::IR(0, %s));"
                  .formatted(name, rows, columns));
        }
        arguments.add(name + (rows == columns ? ".matrix" : "_part"));
        result = seed.writes(operand) ? name : result;
      }
    }
    String function = Headers.function(generated);
    out.line("dxter::" + function + "(" + String.join(", ", arguments) + ");");
    out.line("report(\"" + seed.name() + "\", " + result + ".matrix);");
    return out.toString();
  }
}
