package org.dxter.internal.blis;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.math.IntMath;
import java.util.List;
import java.util.stream.IntStream;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Routine;
import org.dxter.internal.codegen.print.Listing;

/** Puts printed functions into C files. */
final class Sources {
  private Sources() {}

  /** The file that {@code gen} prints. */
  static String single(Generated generated, String suffix) {
    BlisPrinter printer = new BlisPrinter(generated, suffix);
    Listing out = generated.title();
    out.line("//");
    out.append(generated.derivation(""));
    out.gap();
    out.line("#include \"dxt_blis.h\"");
    out.paragraph(printer.operands());
    out.paragraph(printer.definition());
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
  static String routine(Routine routine) {
    BlisPrinter chooser = new BlisPrinter(routine.first(), "");
    List<BlisPrinter> winners = winners(routine);
    Listing out = routine.first().title();
    out.gap();
    out.line("#include \"dxt_blis.h\"");
    out.paragraph(chooser.operands());
    for (int i = 0; i < winners.size(); i++) {
      String more = i < routine.winners().size() ? "" : ", in bounded workspace";
      out.paragraph(routine.code().get(i).derivation(more));
      out.paragraph(winners.get(i).definition());
    }
    List<String> axes = SizeClasses.axes(routine.first().seed());
    out.gap();
    out.open(chooser.prototype());
    out.line(
        "// By the classes of " + String.join(", ", axes) + "; without unpacked kernels and with.");
    out.open(
        "static const unsigned char winners[2][%s] ="
            .formatted(IntMath.pow(SizeClasses.count(), axes.size())));
    for (boolean unpacked : List.of(false, true)) {
      out.open("");
      Lists.partition(
              SizeClasses.table(routine, unpacked), SizeClasses.count() * SizeClasses.count())
          .forEach(row -> out.line(row.stream().map(i -> i + 1 + ",").collect(joining(" "))));
      out.close(",");
    }
    out.close(";");
    out.line("int dxt_cell = 0;");
    for (String axis : axes) {
      out.line(
          "dxt_cell = %s * dxt_cell + %s;"
              .formatted(SizeClasses.count(), SizeClasses.classOf(chooser.size(axis))));
    }
    out.line("int dxt_status;");
    out.open("switch (winners[dxt_has_unpacked_kernels(" + chooser.type() + ")][dxt_cell])");
    List<String> calls =
        Lists.transform(winners, winner -> winner.function() + "(" + chooser.arguments() + ")");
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
    return out.toString();
  }
}
