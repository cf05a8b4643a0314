package org.dxter.internal.elemental;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.dxter.internal.codegen.dispatch.Dispatch;
import org.dxter.internal.codegen.dispatch.Quantity;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Routine;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.codegen.print.Names;
import org.dxter.internal.codegen.print.Operands;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.dla.matrix.Matrices;

/** Puts printed functions into header files. */
final class Headers {
  private static final String RESERVED =
      "T diag El Base DistMatrix DistPermutation UnitOrNonUnit Model model shapes winner";

  private Headers() {}

  /** The header that {@code gen} prints. */
  static String single(Generated generated, String suffix) {
    ElementalPrinter printer = new ElementalPrinter(generated, suffix);
    Listing out = generated.title();
    out.line("//");
    out.append(generated.derivation(block(generated)));
    return enclose(out, printer.function(), "<El.hpp>", printer.definition());
  }

  /** The height and width in such words. */
  static List<Integer> sides(String grid) {
    List<Integer> sides =
        Pattern.compile("\\d{1,9}")
            .matcher(grid)
            .results()
            .map(side -> Integer.parseInt(side.group()))
            .toList();
    if (sides.size() != 2) {
      throw new Diagnostic("the profile has a choice for '" + grid + "', which is no grid");
    }
    return sides;
  }

  private static String block(Generated generated) {
    return ", with nb = "
        + generated
            .choice()
            .map(choice -> (long) choice.block())
            .orElse(generated.parameter(Elemental.BLOCK));
  }

  /** The printer for each winner of a routine, whose function is in namespace {@code shapes}. */
  static List<ElementalPrinter> winners(Routine routine) {
    return IntStream.range(0, routine.winners().size())
        .mapToObj(i -> new ElementalPrinter(routine.winners().get(i), "_" + (i + 1)))
        .toList();
  }

  /** A library's header: each winner, and the function that picks one. */
  static String routine(Routine routine, Dispatch dispatch) {
    Listing code = new Listing(0);
    code.line("namespace shapes {");
    List<ElementalPrinter> winners = winners(routine);
    for (int i = 0; i < winners.size(); i++) {
      Generated winner = routine.winners().get(i);
      code.line("");
      code.append(winner.derivation(block(winner)));
      code.append(winners.get(i).definition());
    }
    String function = new ElementalPrinter(routine.first(), "").function();
    if (winners.size() > 1) {
      code.paragraph(dispatch.definition("inline", function + "_winner"));
    }
    code.gap();
    code.line("}  // namespace shapes");
    code.paragraph(entryPoint(routine.first().seed(), function, winners, dispatch));
    return enclose(routine.first().title(), function, "\"../dxter_model.hpp\"", code);
  }

  private static Listing entryPoint(
      Program seed, String function, List<ElementalPrinter> winners, Dispatch dispatch) {
    Names names = new Names(RESERVED);
    Map<String, String> parameters = new LinkedHashMap<>();
    Map<String, String> sizes = new HashMap<>();
    List<String> grids = new ArrayList<>();
    if (Operands.takeDiagonal(seed.operands().values())) {
      parameters.put("diag", "UnitOrNonUnit");
    }
    seed.operands()
        .forEach(
            (wish, operand) -> {
              String name = names.local(wish);
              parameters.put(name, declaration(operand.type(), seed.writes(operand)));
              List<Size> own = operand.type().is("pivots") ? List.of() : operand.type().sizes();
              for (int axis = 0; axis < own.size(); axis++) {
                sizes.putIfAbsent(
                    "" + own.get(axis), name + (axis == 0 ? ".Height()" : ".Width()"));
                grids.add(name + ".Grid()");
              }
            });
    Listing out = new Listing(0);
    out.line("template <typename T>");
    out.open(
        parameters.entrySet().stream()
            .map(each -> each.getValue() + " " + each.getKey())
            .collect(joining(", ", "void " + function + "(", ")")));
    if (winners.size() > 1) {
      if (!dispatch.variables().stream().allMatch(Quantity.Variable::isSize)) {
        out.line("const Model model = shapes::ModelFor<T>(" + grids.get(0) + ");");
      }
      dispatch.call(
          "int winner",
          "shapes::" + function + "_winner",
          each -> each.isSize() ? requireNonNull(sizes.get(each.name())) : "model." + each.name(),
          out);
      out.line("shapes::Agree(winner, " + grids.get(0) + ");");
    }
    String arguments = "(" + String.join(", ", parameters.keySet()) + ");";
    for (int i = 1; i < winners.size(); i++) {
      out.line(
          "if (winner == " + (i + 1) + ") return shapes::" + winners.get(i).function() + arguments);
    }
    out.line("shapes::" + winners.get(0).function() + arguments);
    out.close();
    return out;
  }

  private static String declaration(Type type, boolean written) {
    if (Matrices.isScalar(type)) {
      return type.is("real") ? "Base<T>" : "T";
    }
    return (written ? "" : "const ") + (type.is("pivots") ? "DistPermutation&" : "DistMatrix<T>&");
  }

  private static String enclose(Listing out, String function, String include, Listing code) {
    String guard = "DXTER_" + Ascii.toUpperCase(function) + "_HPP";
    out.gap();
    List.of("#ifndef " + guard, "#define " + guard, "", "#include " + include, "")
        .forEach(out::line);
    List.of("namespace dxter {", "using namespace El;").forEach(out::line);
    out.paragraph(code);
    List.of("", "}  // namespace dxter", "", "#endif").forEach(out::line);
    return out.toString();
  }
}
