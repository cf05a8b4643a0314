package org.dxter.internal.elemental;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.dxter.internal.codegen.dispatch.ModelPrinter;
import org.dxter.internal.codegen.export.Exports;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.generate.Routine;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.core.rules.Formula;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Export;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Source;
import org.dxter.internal.elemental.Signature.Argument;
import org.dxter.internal.elemental.Signature.Role;

/** The sources of {@code libdxtscalapack.so}, which stands in for ScaLAPACK. */
final class StandIn {
  static final String BLOCK = "cyclic_block";

  private static final int USUAL_BLOCK = 64;
  private static final String TYPICAL = "typical.dxt";
  private static final ImmutableMap<Character, String> TYPES =
      ImmutableMap.of(
          's', "float", 'd', "double", 'c', "El::Complex<float>", 'z', "El::Complex<double>");

  private final KnowledgeBase knowledge;
  private final ModelPrinter model;
  private final Map<String, Routine> routines;
  private final Exports exports = new Exports();
  private final Listing entries = new Listing(0);
  private final Listing prototypes = new Listing(0);
  private final Map<Character, Listing> symbols =
      Maps.toMap(TYPES.keySet(), type -> new Listing(0));

  private StandIn(List<Routine> routines, ModelPrinter model) {
    this.knowledge = routines.get(0).first().knowledge();
    this.model = model;
    this.routines = Maps.uniqueIndex(routines, each -> each.first().seed().name());
  }

  /** The same machine with block-cyclic operands, and typical prices unless it has a profile. */
  static Settings machine(Settings settings) {
    Settings tiled = settings.parameter(BLOCK, USUAL_BLOCK);
    return settings.profile().isPresent()
        ? tiled
        : tiled.defaults(
            new Source(
                "elemental/" + TYPICAL,
                requireNonNull(Bundle.files("elemental", TYPICAL).get(TYPICAL))));
  }

  /** The files, by their paths in the project. This adds to the model's members. */
  static Map<String, String> files(List<Routine> routines, ModelPrinter model) {
    return new StandIn(routines, model).files();
  }

  private Map<String, String> files() {
    routines.values().forEach(each -> entries.paragraph(new Needs(each, model).definitions()));
    Set<String> builtIn = EntryCase.BUILT_IN.keySet();
    List<List<Export>> declared =
        Exports.routines(knowledge, Exports::isDistributed, builtIn, routines.keySet());
    declared.forEach(cases -> routine(cases).forEach(EntryCase::requireSizes));
    // A seed that an export would run has no other entry point, whatever the library holds.
    Set<String> exported =
        Exports.seeds(
                knowledge,
                knowledge.exports().stream().filter(Exports::isDistributed).toList(),
                builtIn)
            .collect(toSet());
    Maps.filterKeys(routines, name -> !exported.contains(name))
        .values()
        .forEach(each -> routine(List.of(OwnEntry.of(each.first()))));

    Map<String, String> files =
        new LinkedHashMap<>(
            Bundle.files(
                "elemental/project",
                "scalapack/CMakeLists.txt",
                "scalapack/blacs.hpp",
                "scalapack/call.cpp",
                "scalapack/call.hpp",
                "scalapack/need.hpp",
                "scalapack/options.hpp",
                "scalapack/steps.hpp",
                "scalapack/submatrix.hpp",
                "scalapack/vectors.hpp"));
    files.put("scalapack/entries.hpp", Project.filled("scalapack/entries.hpp", "" + entries));
    files.put("scalapack/prices.cpp", Project.filled("scalapack/prices.cpp", "" + prices()));
    files.put(
        "include/dxter_scalapack.h", Project.filled("include/dxter_scalapack.h", "" + prototypes));
    symbols.forEach(
        (type, code) ->
            files.put(
                "scalapack/" + type + ".cpp", Project.filled("scalapack/symbols.cpp", "" + code)));
    return files;
  }

  private Listing prices() {
    Listing out = new Listing(0);
    out.open("static Model Read()");
    out.line("Model model;");
    Routine any = routines.values().iterator().next();
    model.assignments(Lists.reverse(any.machines()).get(0).knowledge()).forEach(out::line);
    out.line("return model;");
    out.close();
    out.gap();
    out.open(
        "double Converting([[maybe_unused]] const Model& model, [[maybe_unused]] double entries)");
    Expr cost = new Expr.Apply("converting", new Expr.Name("w"));
    Formula formula = knowledge.typing().evaluator().formula(cost, Formula.variables(List.of("w")));
    out.line("return " + model.code(formula, List.of("entries")) + ";");
    out.close();
    return out;
  }

  private List<EntryCase> routine(List<Export> cases) {
    Export first = cases.get(0);
    Map<String, Character> names = Diagnostic.at(Exports.place(first), () -> exports.names(first));
    String function = "serve_" + names.keySet().iterator().next();
    List<EntryCase> printed =
        IntStream.range(0, cases.size())
            .mapToObj(
                i ->
                    Diagnostic.at(
                        Exports.place(cases.get(i)),
                        () -> oneCase(cases.get(i), cases.subList(0, i), function + "_" + (i + 1))))
            .toList();
    Signature signature = printed.get(0).signature();
    chooser(function, signature, cases);
    boolean rival = EntryCase.hasRival(first);
    names.forEach((name, type) -> symbol(name, type, function, signature, rival));
    if (!rival) {
      prototypes.gap();
      prototypes.line(
          "/* " + signature.all().stream().map(StandIn::label).collect(joining(", ")) + " */");
      names.forEach((name, type) -> prototypes.line(OwnEntry.prototype(name, type, signature)));
    }
    return printed;
  }

  private static String label(Argument argument) {
    return argument.role() == Role.DESCRIPTOR
        ? "i%s, j%<s, desc%<s".formatted(argument.name())
        : argument.name();
  }

  private EntryCase oneCase(Export export, List<Export> earlier, String function) {
    Signature signature = new Signature(export);
    if (!earlier.isEmpty()) {
      Export first = earlier.get(0);
      if (!roles(new Signature(first)).equals(roles(signature))
          || EntryCase.hasRival(first) != EntryCase.hasRival(export)) {
        throw new Diagnostic(
            "its arguments or its rival differ from those of the first with this name");
      }
    }
    Exports.requireDistinct(export, earlier);
    EntryCase each =
        new EntryCase(
            export,
            signature,
            name -> requireNonNull(routines.get(knowledge.seed(name).name())),
            knowledge.typing().evaluator(),
            model);
    entries.paragraph(each.definition(function));
    return each;
  }

  private static List<Role> roles(Signature signature) {
    return Lists.transform(signature.all(), Argument::role);
  }

  /** The function that reads the options, and goes on to their case. */
  private void chooser(String function, Signature signature, List<Export> cases) {
    List<Argument> options = signature.all(Role.OPTION);
    List<Integer> positions = Lists.transform(options, Argument::position);
    entries.gap();
    entries.line("template <typename T>");
    entries.open("bool " + function + "(Call& call)");
    for (Argument option : options) {
      entries.line(
          "const Int o%s = call.%s(%1$s);"
              .formatted(option.position(), option.isLetter() ? "Letter" : "Integer"));
    }
    for (int at = 0; at < cases.size(); at++) {
      entries.line(
          "%sreturn %s_%s<T>(call);"
              .formatted(Exports.guard(cases.get(at), positions), function, at + 1));
    }
    for (int at = 0; at < options.size(); at++) {
      String test = at == options.size() - 1 ? "false" : Exports.isKnown(cases, positions, at);
      entries.line("call.Require(%s, %s);".formatted(test, options.get(at).position()));
    }
    if (!options.isEmpty()) {
      entries.line("return false;");
    }
    entries.close();
  }

  private void symbol(String name, char type, String function, Signature signature, boolean rival) {
    List<String> addresses =
        IntStream.rangeClosed(1, signature.count()).mapToObj(at -> "a" + at).toList();
    long letters = signature.all().stream().filter(Argument::isLetter).count();
    Listing out = requireNonNull(symbols.get(type));
    out.gap();
    out.open(
        "DXTER_ENTRY "
            + name
            + "_("
            + Listing.wrap(Lists.transform(addresses, each -> "void* " + each), ",", 4)
            + ")");
    out.line(
        "static Routine routine{\"%s_\", %s, %s, %s};"
            .formatted(
                name,
                signature.position(Role.INFO),
                signature.position(Role.LWORK),
                rival ? "Invoke<%s, %s>".formatted(addresses.size(), letters) : "nullptr"));
    out.line("using T = " + TYPES.get(type) + ";");
    out.line("Call::Enter<T>(routine, %s<T>,".formatted(function));
    out.line("    std::array{" + String.join(", ", addresses) + "});");
    out.close();
  }
}
