package org.dxter.internal.elemental;

import com.google.common.base.Ascii;
import java.util.List;
import java.util.stream.IntStream;
import org.dxter.internal.codegen.dispatch.CostPrinter;
import org.dxter.internal.codegen.dispatch.Dispatch;
import org.dxter.internal.codegen.dispatch.ModelPrinter;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Routine;
import org.dxter.internal.codegen.print.Listing;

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

  /** The function that callers know. */
  static String function(Generated generated) {
    return new ElementalPrinter(generated, "").function();
  }

  /** The function that gives a winner's cost. */
  static String cost(ElementalPrinter winner) {
    return winner.function() + "_cost";
  }

  /** A library's header: each winner with its cost, and the function that picks one. */
  static String routine(Routine routine, ModelPrinter model) {
    Dispatch dispatch = Dispatch.of(routine, new LibraryCalls());
    Listing code = new Listing(0);
    code.line("namespace shapes {");
    List<ElementalPrinter> winners = winners(routine);
    for (int i = 0; i < winners.size(); i++) {
      Generated winner = routine.winners().get(i);
      code.line("");
      code.append(winner.derivation(block(winner)));
      code.append(winners.get(i).definition());
      code.paragraph(CostPrinter.definition(winner, model, cost(winners.get(i))));
    }
    ElementalPrinter chooser = new ElementalPrinter(routine.first(), "");
    String function = chooser.function();
    if (winners.size() > 1) {
      code.paragraph(dispatch.definition("inline", function + "_winner"));
    }
    code.gap();
    code.line("}  // namespace shapes");
    code.paragraph(chooser.choice(winners, dispatch));
    return enclose(routine.first().title(), function, "\"../dxter_model.hpp\"", code);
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
