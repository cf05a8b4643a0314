package org.dxter.internal.codegen.folder;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.print.ArrayCode;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.codegen.print.Operands;
import org.dxter.internal.codegen.print.Spellings;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.dla.matrix.Matrices;

/** Prints the C that runs a printed function on all the problems of {@code batches.cpp}. */
final class BatchCaller {
  private BatchCaller() {}

  /** What the driver calls, for us and for a peer. The result counts the problems that failed. */
  static String head(String name, Program seed) {
    Stream<String> unit =
        Operands.takeDiagonal(seed.operands().values())
            ? Stream.of("int unit __attribute__((unused))")
            : Stream.empty();
    return Stream.concat(
            unit,
            seed.operands().values().stream().map(each -> "struct dxt_batch dxt_" + each.index()))
        .collect(joining(", ", "int " + name + "(", ")"));
  }

  /** It sees only the header, so that the calls cost what a user's do. */
  static String source(String name, Generated generated, ArrayCode code) {
    Spellings spellings = FolderTarget.spellings(generated);
    Program seed = generated.seed();
    String entry = spellings.text("scalar_type");
    List<String> sizes =
        FolderTarget.openSizes(seed).stream().map(size -> "" + value(size, generated)).toList();
    List<String> arguments = new ArrayList<>();
    if (Operands.takeDiagonal(seed.operands().values())) {
      arguments.add("unit");
    }
    arguments.addAll(sizes);
    for (Node.Parameter operand : seed.operands().values()) {
      String type = operand.type().is("real") ? spellings.text("real") : entry;
      String data = "(%s *)dxt_%s.data".formatted(type, operand.index());
      long rows = rows(operand, generated);
      arguments.add(
          Matrices.isScalar(operand.type())
              ? "*" + data
              : data + (code.hasBatch() ? "" : " + p * " + rows * columns(operand, generated)));
      if (code.hasStride(operand)) {
        arguments.add("" + rows);
      }
    }
    Listing out = new Listing(0);
    out.line("#include <stdlib.h>");
    out.line("#include \"batch.h\"");
    code.prototypes().forEach(out::verbatim);
    out.open(head(name, seed));
    if (code.takesWorkspace()) {
      out.line("static " + entry + " *work;");
      out.line(
          "if (!work) work = malloc(sizeof *work * %s_workspace(%s));"
              .formatted(code.function(), String.join(", ", sizes)));
      arguments.add("work");
    }
    String all = String.join(", ", arguments);
    if (code.hasBatch()) {
      out.line("int info[dxt_0.count];");
      out.line("return (int)%s_batch(dxt_0.count, %s, info);".formatted(code.function(), all));
    } else {
      out.line("int failed = 0;");
      out.line(
          "for (long p = 0; p < dxt_0.count; p++) failed += %s(%s) != 0;"
              .formatted(code.function(), all));
      out.line("return failed;");
    }
    out.close();
    return out.toString();
  }

  static long rows(Node variable, Generated generated) {
    return extent(variable, 0, generated);
  }

  static long columns(Node variable, Generated generated) {
    return extent(variable, 1, generated);
  }

  private static long extent(Node variable, int dimension, Generated generated) {
    List<Size> sizes = variable.type().sizes();
    return dimension < sizes.size() ? value(sizes.get(dimension), generated) : 1;
  }

  /** What a size comes to in the race. */
  static long value(Size size, Generated generated) {
    if (size.isAtom()) {
      return requireNonNull(generated.sizes().get("" + size));
    }
    LongStream parts = size.operands().stream().mapToLong(each -> value(each, generated));
    return size instanceof Size.Min ? parts.min().orElseThrow() : parts.sum();
  }
}
