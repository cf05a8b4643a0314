package org.dxter.internal.blis;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.Optional;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.codegen.print.Printer;
import org.dxter.internal.core.rules.Program;

/** Prints the function that runs a seed on many problems, which the threads share. */
record Batch(BlisPrinter routine, Program seed) {
  private String function() {
    return routine.function() + "_batch";
  }

  private String head(String start, String... more) {
    List<String> parameters =
        ImmutableList.<String>builder()
            .add("dxt_int dxt_count")
            .addAll(routine.parameters().declarations())
            .add(more)
            .build();
    return Parameters.head(start, parameters);
  }

  private String prototype() {
    return head("dxt_int " + function(), "int *dxt_info");
  }

  Listing declaration() {
    Listing out = new Listing(0);
    out.line(
        "// The same for many problems, of which these are the first. The matrices of the others"
            + " follow");
    out.line(
        "// them in each array, and they share the scalars. Each one's result goes to `dxt_info`,"
            + " and the");
    out.line("// number of those that are not 0 is returned.");
    out.line(prototype() + ";");
    return out;
  }

  /** The arguments for a later problem, from a function's own or from those in a structure. */
  private String shifted(String prefix, String by) {
    return routine.parameters().declarations().stream()
        .map(
            each ->
                each.startsWith("dxt_matrix")
                    ? "dxt_later(%s%s, %s)".formatted(prefix, Printer.nameOf(each), by)
                    : prefix + Printer.nameOf(each))
        .collect(joining(", "));
  }

  Listing definition(Optional<FixedKernels> fixed) {
    String some = function() + "_some";
    Listing out = new Listing(0);
    out.open(head("static void " + some, "int *dxt_info"));
    fixed.ifPresent(kernels -> kernels.batchShortcut(routine, seed, out));
    out.line("for (dxt_int dxt_p = 0; dxt_p < dxt_count; dxt_p++)");
    out.line("  dxt_info[dxt_p] = %s(%s);".formatted(routine.function(), shifted("", "dxt_p")));
    out.close();
    out.gap();
    out.open("static void " + some + "_of(const void *arguments, dxt_range problems, int *info)");
    out.line("const struct operands *operands = arguments;");
    out.line(
        "%s(problems.end - problems.begin, %s, info);"
            .formatted(some, shifted("operands->", "problems.begin")));
    out.close();
    out.gap();
    out.open(prototype());
    out.line("const struct operands operands = {" + routine.parameters().arguments() + "};");
    out.line("const double worth = " + routine.worth() + ";");
    out.line(
        "return dxt_run_batch(%s, worth, dxt_count, %s_of, &operands, dxt_info);"
            .formatted(routine.type(), some));
    out.close();
    return out;
  }
}
