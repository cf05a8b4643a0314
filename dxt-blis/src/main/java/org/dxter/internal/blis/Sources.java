package org.dxter.internal.blis;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.common.math.IntMath;
import java.util.List;
import java.util.stream.IntStream;
import org.dxter.internal.dla.generate.Generated;
import org.dxter.internal.dla.generate.Routine;
import org.dxter.internal.dla.print.Listing;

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

  /** The printer for each winner of a routine. */
  static List<BlisPrinter> winners(Routine routine) {
    return IntStream.range(0, routine.winners().size())
        .mapToObj(i -> new BlisPrinter(routine.winners().get(i), "_" + (i + 1)))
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
      out.paragraph(routine.winners().get(i).derivation(""));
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
    out.open("switch (winners[dxt_has_unpacked_kernels(" + chooser.type() + ")][dxt_cell])");
    for (int i = winners.size() - 1; i >= 0; i--) {
      String label = i == 0 ? "default" : "case " + (i + 1);
      out.line(
          "%s: return %s(%s);".formatted(label, winners.get(i).function(), chooser.arguments()));
    }
    out.close();
    out.close();
    return out.toString();
  }
}
