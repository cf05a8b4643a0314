package org.dxter.internal.elemental;

import com.google.common.base.Ascii;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Routine;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.core.syntax.Diagnostic;

/** Puts printed functions into header files. */
final class Headers {
  private Headers() {}

  /** The header that {@code gen} prints. */
  static String single(Generated generated, String suffix) {
    ElementalPrinter printer = new ElementalPrinter(generated, suffix);
    Listing out = generated.title();
    out.line("//");
    out.append(generated.derivation(block(generated)));
    return enclose(out, printer.function(), "<El.hpp>", printer.definition());
  }

  static String grid(long height, long width) {
    return "a " + height + " x " + width + " grid";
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

  /** A library's header: each winner with its cost, and the function that picks the cheapest. */
  static String routine(Routine routine, ModelPrinter model) {
    Listing code = new Listing(0);
    code.line("namespace shapes {");
    List<ElementalPrinter> winners = winners(routine);
    for (int i = 0; i < winners.size(); i++) {
      Generated winner = routine.winners().get(i);
      code.line("");
      code.append(winner.derivation(block(winner)));
      code.append(winners.get(i).definition());
      code.paragraph(
          model.cost(
              winner.best(), winner.knowledge().typing(), winners.get(i).function() + "_cost"));
    }
    code.gap();
    code.line("}  // namespace shapes");
    ElementalPrinter chooser = new ElementalPrinter(routine.first(), "");
    code.paragraph(chooser.choice(winners));
    return enclose(routine.first().title(), chooser.function(), "\"../dxter_model.hpp\"", code);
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
