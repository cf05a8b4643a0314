package org.dxter.internal.blis;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.dxter.internal.codegen.dispatch.Dispatch;
import org.dxter.internal.codegen.dispatch.Quantity;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Routine;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.core.rules.Program;

/** Puts printed functions into C files. */
final class Sources {
  private static final String CHOOSE = "dxt_choose";

  private static final String RUN = "dxt_run_winner";

  private Sources() {}

  /** The routine as the standard names call it, on pointers to its matrices. */
  static String inner(Program seed) {
    return BlisPrinter.function(seed).replaceFirst("dxter_", "dxt_call_");
  }

  /** The file that {@code gen} prints. */
  static String single(Generated generated, String suffix) {
    BlisPrinter printer = new BlisPrinter(generated, suffix);
    Listing out = generated.title();
    out.line("//");
    out.append(generated.derivation(""));
    out.gap();
    out.line("#include \"dxt_blis.h\"");
    Optional<FixedKernels> fixed = FixedKernels.of(generated, printer.function());
    out.paragraph(printer.operands());
    out.paragraph(
        new BlisPrinter(generated, fixed.isPresent() ? suffix + "_threaded" : suffix).definition());
    fixed.ifPresent(
        kernels -> {
          out.paragraph(kernels.definitions());
          out.gap();
          out.open(printer.prototype());
          kernels.shortcut(printer, generated.seed(), out);
          out.line(
              "return %s_threaded(%s);"
                  .formatted(printer.function(), printer.parameters().arguments()));
          out.close();
        });
    if (generated.parameter("batch") != 0) {
      out.paragraph(new Batch(printer, generated.seed()).definition(fixed));
    }
    return out.toString();
  }

  /** The printer for each winner of a routine. The bounded one comes last. */
  static List<BlisPrinter> winners(Routine routine) {
    List<Generated> code = routine.code();
    return IntStream.range(0, code.size())
        .mapToObj(i -> new BlisPrinter(code.get(i), "_" + (i + 1)))
        .toList();
  }

  /** A library's file: each winner, and the function that picks one. */
  static String routine(Routine routine, Dispatch dispatch, SmallKernels small) {
    BlisPrinter chooser = new BlisPrinter(routine.first(), "");
    List<BlisPrinter> winners = winners(routine);
    Listing out = routine.first().title();
    out.gap();
    out.line("#include \"" + MachineHeader.NAME + "\"");
    out.paragraph(chooser.operands());
    for (int i = 0; i < winners.size(); i++) {
      String more = i < routine.winners().size() ? "" : ", in bounded workspace";
      out.paragraph(routine.code().get(i).derivation(more));
      out.paragraph(winners.get(i).definition());
    }
    out.paragraph(dispatch.definition("static", CHOOSE));
    out.gap();
    out.open("static " + chooser.parameters().byValue(RUN));
    if (dispatch.variables().contains(LibraryCalls.THREADS)) {
      out.line("const double dxt_worth = " + chooser.worth() + ";");
    }
    dispatch.call("const int dxt_winner", CHOOSE, each -> value(each, chooser), out);
    out.line("int dxt_status;");
    out.open("switch (dxt_winner)");
    List<String> calls =
        Lists.transform(
            winners, winner -> winner.function() + "(" + chooser.parameters().arguments() + ")");
    for (int i = routine.winners().size() - 1; i >= 0; i--) {
      String label = i == 0 ? "default" : "case " + (i + 1);
      out.line("%s: dxt_status = %s; break;".formatted(label, calls.get(i)));
    }
    out.close();
    if (routine.bounded().isPresent()) {
      out.line("if (dxt_status == DXT_NO_MEMORY) return " + Iterables.getLast(calls) + ";");
    }
    out.line("return dxt_status;");
    out.close();
    out.paragraph(small.prototypes(routine.first().seed(), chooser));
    out.gap();
    out.open(chooser.parameters().byAddress(inner(routine.first().seed())));
    small.shortcut(routine.first().seed(), chooser, out);
    out.line("return %s(%s);".formatted(RUN, chooser.parameters().arguments("*")));
    out.close();
    out.gap();
    out.open(chooser.prototype());
    out.line(
        "return %s(%s);"
            .formatted(inner(routine.first().seed()), chooser.parameters().arguments("&")));
    out.close();
    return out.toString();
  }

  private static String value(Quantity.Variable variable, BlisPrinter chooser) {
    if (variable.isSize()) {
      return chooser.size(variable.name());
    } else if (variable.equals(LibraryCalls.THREADS)) {
      return "dxt_team_size(" + chooser.type() + ", dxt_worth)";
    }
    return chooser.type() + " >= DXT_COMPLEX_FLOAT";
  }
}
