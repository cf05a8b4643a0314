package org.dxter.internal.elemental;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.folder.FolderTarget;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Generator;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.codegen.print.Frames;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.codegen.print.Operands;
import org.dxter.internal.codegen.print.Printer;
import org.dxter.internal.codegen.print.Scope;
import org.dxter.internal.codegen.print.Spellings;
import org.dxter.internal.codegen.print.Unblocked;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Source;
import org.dxter.internal.dla.matrix.Matrices;

/** Prints the runtime's recursions within one process, from the rules in the folder "local". */
final class Recursions implements Frames.Functions {
  static final String FILE = "El/recursions.hpp";

  /** Its loops and blocks are spelt as those of the distributed code are. */
  private static final FolderTarget TARGET =
      FolderTarget.of(
          "local",
          () -> {
            List<Source> rules = new ArrayList<>(Bundle.folder("knowledge-bases/elemental"));
            rules.removeIf(file -> !file.name().endsWith("/spellings.dxt"));
            rules.addAll(Bundle.folder("knowledge-bases/local"));
            return rules;
          });

  private static final List<String> SEEDS =
      List.of("solve-*", "update-*", "invert-*", "square-*", "factor");

  private static final Supplier<String> TEXT = Suppliers.memoize(Recursions::generate);

  private final Generated generated;
  private final Printer printer;

  private Recursions(Generated generated) {
    this.generated = generated;
    Spellings spellings = Spellings.of(generated.knowledge().typing());
    this.printer = new Printer(generated.best(), generated.stems(), spellings, this);
  }

  static String text() {
    return TEXT.get();
  }

  private static String generate() {
    Listing out = new Listing(0);
    new Generator(TARGET, Settings.DEFAULT.type('z'), SEEDS)
        .generateAll(Search.Progress.SILENT)
        .forEach(each -> out.paragraph(new Recursions(each).definition()));
    return Bundle.fill(requireNonNull(Bundle.files("elemental/runtime", FILE).get(FILE)), "" + out);
  }

  private Listing definition() {
    printer.print(printer.top());
    Listing out = printer.definitions();
    out.paragraph(function(function(), generated.best().operands(), printer.body()));
    return out;
  }

  @Override
  public String function() {
    return generated.seed().name().replace('-', '_');
  }

  private Listing function(String name, Map<String, Node.Parameter> operands, Listing code) {
    List<String> parameters =
        new ArrayList<>(
            Operands.takeDiagonal(operands.values()) ? List.of("UnitOrNonUnit diag") : List.of());
    operands.forEach(
        (variable, each) ->
            parameters.add((Matrices.isScalar(each.type()) ? "T " : "const Part<T>& ") + variable));
    parameters.add("Context&... context");
    Listing out = new Listing(0);
    out.line("template <typename T, typename... Context>");
    out.open("void " + name + "(" + Listing.wrap(parameters, ",", name.length() + 6) + ")");
    printer.blockSizes().declare(code, out);
    out.append(code);
    out.close();
    return out;
  }

  @Override
  public Listing define(Printer.Procedure procedure, Scope inner, Supplier<Listing> statements) {
    return function(procedure.name(), procedure.parameters(), statements.get());
  }

  @Override
  public void call(Printer.Procedure procedure, List<Node> operands, Scope scope) {
    List<String> diagonal =
        Operands.takeDiagonal(procedure.parameters().values()) ? List.of("diag") : List.of();
    printer.call(procedure.name(), diagonal, operands, List.of("context..."), scope);
  }

  @Override
  public Listing define(String name, Loop routine) {
    throw unsupported();
  }

  @Override
  public void call(String name, Unblocked.Signature routine, Scope scope) {
    throw unsupported();
  }

  @Override
  public String temporary(String stem, Node result, Scope scope) {
    throw unsupported();
  }

  private Diagnostic unsupported() {
    return new Diagnostic(
        function() + ": the runtime's recursions work in place, and end in primitives");
  }
}
