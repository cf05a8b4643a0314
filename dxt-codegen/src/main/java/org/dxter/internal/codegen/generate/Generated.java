package org.dxter.internal.codegen.generate;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Joiner;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.codegen.print.Stems;
import org.dxter.internal.codegen.store.Profile;
import org.dxter.internal.codegen.store.Workers;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.search.Costs;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.core.search.Solution;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Statement;
import org.dxter.internal.dla.numeric.Specification;
import org.dxter.internal.dla.numeric.Verification;
import org.dxter.internal.dla.seed.Lowering;
import org.dxter.internal.dla.seed.Mapping;

/**
 * A finished search, with all that went into it.
 *
 * @param seed as a graph of interfaces
 * @param specification the seed as it is written
 * @param choice present if a profile gave the result, in place of a search
 */
public record Generated(
    Target target,
    Settings settings,
    KnowledgeBase knowledge,
    Additions additions,
    Program seed,
    Specification specification,
    Mapping mapping,
    Map<String, Long> sizes,
    Search.Result result,
    Optional<Profile.Choice> choice) {
  /** The share of the flops below which an unstable identity is mentioned. */
  private static final double WORTH_A_WORD = 0.8;

  /** A kept choice may have temporaries of its own, and so leave the mapping's unused. */
  public Program best() {
    Graph graph = result.best().graph();
    return new Program(
        seed.seed(),
        seed.operands(),
        ImmutableMap.copyOf(
            Maps.filterValues(
                seed.temporaries(), each -> choice.isEmpty() || graph.nodes().contains(each))),
        graph,
        seed.bounds());
  }

  /** Another implementation from the same search. */
  public Generated with(Solution other) {
    return new Generated(
        target,
        settings,
        knowledge,
        additions,
        seed,
        specification,
        mapping,
        sizes,
        new Search.Result(other, result.graphs(), result.fired()),
        choice);
  }

  /** Checks the added rules that this code uses, and runs it against the seed's definition. */
  public Verification verify() {
    return additions
        .fault(mapping.identities())
        .map(Verification::wrong)
        .orElseGet(() -> additions.verify(specification, seed, result.best()));
  }

  /** Refuses code that rests on the user's rules, unless it and they pass their checks. */
  public Generated checked() {
    additions
        .fault(mapping.identities())
        .ifPresent(
            why -> {
              throw new Diagnostic("no code for " + seed.name() + ", since " + why);
            });
    additions.requireRight(specification, seed, result.best());
    return this;
  }

  /** The predicted time, on a machine that has been measured. */
  public Optional<Double> seconds() {
    // The profile's unit is a flop in double precision, which takes as long as two in single.
    double precision = settings.isSingle() ? 0.5 : 1;
    return settings
        .profile()
        .map(profile -> precision * profile.flopSeconds() * result.best().cost());
  }

  public Workers workers() {
    return choice.map(Profile.Choice::workers).orElseGet(() -> target.workers(knowledge));
  }

  /** What the code was chosen for, in words. */
  public String shape() {
    return shape(settings, sizes, workers()) + target.layout(knowledge);
  }

  static String shape(Settings settings, Map<String, Long> sizes, Workers workers) {
    Map<String, Long> open = Maps.filterKeys(sizes, name -> Operand.Spec.constant(name).isEmpty());
    return (settings.isComplex() ? "complex" : "real")
        + (open.isEmpty() ? " data" : " data with ")
        + Joiner.on(", ").withKeyValueSeparator(" = ").join(open)
        + " on "
        + workers;
  }

  /** The value of a parameter of the knowledge base. */
  public long parameter(String name) {
    return knowledge.parameter(name);
  }

  /** The real flops of the seed, by the costs that its interfaces state. */
  public double flops() {
    return (settings.isComplex() ? 4 : 1) * flops(sizes);
  }

  /** The same at other sizes, on real data. */
  public double flops(Map<String, Long> shape) {
    return Costs.outermost(knowledge.typing(), Maps.transformValues(shape, Long::doubleValue))
        .total(seed.graph());
  }

  /** What an unstable identity would save, if that is worth a word. */
  public Optional<String> advice() {
    Mapping daring = mapping.tempted() ? Lowering.daring(knowledge, seed.seed(), sizes) : mapping;
    List<String> unstable =
        knowledge.vocabulary().declarations().stream()
            .filter(each -> each instanceof Declaration.Identity identity && identity.unstable())
            .map(Declaration::name)
            .filter(daring.identities()::contains)
            .toList();
    return Optional.of(unstable)
        .filter(names -> !names.isEmpty() && daring.flops() < WORTH_A_WORD * mapping.flops())
        .map(
            names ->
                String.format(
                    Locale.ROOT,
                    "with --allow %s it would take %.2g flops in place of %.2g, and might be less"
                        + " accurate",
                    String.join(",", names),
                    daring.flops(),
                    mapping.flops()));
  }

  /** The comment that heads a printed file. */
  public Listing title() {
    Listing header = new Listing(0);
    header.line("// " + seed.name() + ", generated by dxter for target " + target.name() + ".");
    header.line("//");
    statements().forEach(line -> header.line("//   " + line));
    List<String> notes = new ArrayList<>();
    specification.assumptions().forEach(each -> notes.add("It assumes that " + each.claim()));
    seed.bounds().forEach(each -> notes.add("It needs " + each.less() + " <= " + each.more()));
    if (seed.seed().real()) {
      notes.add("It takes real data only");
    }
    if (!mapping.identities().isEmpty()) {
      notes.add("Its formulas are rewritten by " + String.join(", ", mapping.identities()));
    }
    if (!notes.isEmpty()) {
      header.line("//");
    }
    notes.stream().distinct().forEach(note -> header.line("// " + note + "."));
    return header;
  }

  /** The seed's statements, as lines. */
  public List<String> statements() {
    return seed.seed().body().stream().flatMap(Generated::lines).toList();
  }

  private static Stream<String> lines(Statement statement) {
    return statement instanceof Statement.Repeat loop
        ? Streams.concat(
            Stream.of(loop.head() + " {"),
            loop.body().stream().flatMap(Generated::lines).map("  "::concat),
            Stream.of("}"))
        : Stream.of("" + statement);
  }

  /** The comment above the function's declaration, which tells inputs from outputs. */
  public Listing contract() {
    Listing comment = new Listing(0);
    statements().forEach(line -> comment.line("// " + line));
    int width = seed.operands().keySet().stream().mapToInt(String::length).max().orElse(0);
    for (Operand each : seed.seed().operands()) {
      Node.Parameter operand = requireNonNull(seed.operands().get(each.name()));
      String use = !seed.writes(operand) ? "input  " : "written";
      String passed =
          each.type().sizes().isEmpty() && seed.writes(operand) ? ", as a 1 x 1 matrix" : "";
      comment.line(
          "//   "
              + Strings.padEnd(each.name(), width, ' ')
              + "  "
              + use
              + "  "
              + each.type()
              + passed);
    }
    return comment;
  }

  /** A header for C and C++ around the function's declaration. */
  public String header(List<String> includes, Listing declaration) {
    Listing out = new Listing(0);
    out.line("// " + seed.name() + ", generated by dxter for target " + target.name() + ".");
    out.line("#pragma once");
    out.gap();
    includes.forEach(out::line);
    out.gap();
    List.of("#ifdef __cplusplus", "extern \"C\" {", "#endif").forEach(out::line);
    out.paragraph(declaration);
    out.gap();
    List.of("#ifdef __cplusplus", "}", "#endif").forEach(out::line);
    return out.toString();
  }

  /** What the rules of the derivation call their temporaries. */
  public Stems stems() {
    return Stems.of(
        knowledge.vocabulary(), Lists.transform(result.best().derivation(), Solution.Line::rule));
  }

  /** The comment that says how the code was found, with some more words on the machine. */
  public Listing derivation(String more) {
    return derivation(more, seed.seed().real() ? "any size" : "any size and element type");
  }

  /** The same for code that serves only some operands. */
  public Listing derivation(String more, String operands) {
    Listing header = new Listing(0);
    header.line(
        (choice.isPresent() ? "// Measured as the fastest for " : "// Chosen for ")
            + shape()
            + more
            + ".");
    List<String> added = additions.primitives(result.best().graph());
    header.line(
        "// It is correct for "
            + operands
            + (added.isEmpty()
                ? "."
                : ", if the code of " + String.join(", ", added) + " does what it means."));
    header.line(
        String.format(Locale.ROOT, "// Predicted cost: %.4e flop times.", result.best().cost()));
    header.line("//");
    header.line("// Derivation:");
    result.best().derivation().forEach(line -> header.line("//   " + line));
    return header;
  }
}
