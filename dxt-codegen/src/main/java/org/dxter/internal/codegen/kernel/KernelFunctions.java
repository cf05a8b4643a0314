package org.dxter.internal.codegen.kernel;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.dxter.internal.codegen.print.ArrayCode;
import org.dxter.internal.codegen.print.Index;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.codegen.print.Names;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Program;

/**
 * Prints a seed as C that needs nothing else: one function and, if the knowledge base asks for a
 * batch, another that runs it on many problems.
 */
public final class KernelFunctions implements ArrayCode {
  /** Two groups with more instructions than this outgrow the cache of decoded ones. */
  private static final int SHORT = 600;

  private final String function;
  private final boolean batch;
  private final KernelFile file;
  private final Machine machine;
  private final Names names;
  private final Signature signature;
  private final Workspace workspace;
  private final Kernel single;
  private final Emitter body;

  public KernelFunctions(Program program, KnowledgeBase knowledge, char type) {
    this(
        program,
        name(program),
        new KernelFile(knowledge, type, name(program)),
        knowledge.parameter("batch") != 0);
  }

  /** Traces a seed into a file that others may share. */
  public KernelFunctions(Program program, String function, KernelFile file, boolean batch) {
    this.function = function;
    this.batch = batch;
    this.file = file;
    machine = file.machine();
    names = file.names();
    signature = new Signature(program, machine, names);
    workspace = new Workspace(machine, size -> "" + signature.size(size));
    single = new Kernel(file, names.inner(), Optional.of(workspace), Optional.empty());
    body = signature.trace(single);
  }

  private static String name(Program program) {
    return "dxter_" + program.name().replaceAll("\\W", "_");
  }

  @Override
  public String function() {
    return function;
  }

  @Override
  public boolean hasStride(Node.Parameter operand) {
    return signature.hasStride(operand);
  }

  @Override
  public boolean hasBatch() {
    return batch;
  }

  @Override
  public boolean takesWorkspace() {
    return workspace.entries().isPresent();
  }

  private Map<String, String> parameters() {
    Map<String, String> parameters = signature.parameters();
    workspace.entries().ifPresent(any -> parameters.put("work", machine.entry() + " *work"));
    return parameters;
  }

  private Map<String, String> batchParameters() {
    return ImmutableMap.<String, String>builder()
        .put("count", "long count")
        .putAll(parameters())
        .put("info", "int *info")
        .buildOrThrow();
  }

  @Override
  public List<String> prototypes() {
    List<String> lines =
        new ArrayList<>(List.of(KernelFile.prototype("int " + function, parameters()) + ";"));
    if (takesWorkspace()) {
      lines.addAll(List.of("", "// The entries that `work` must have."));
      lines.add(KernelFile.prototype("long " + function + "_workspace", signature.sizes()) + ";");
    }
    if (batch) {
      lines.add("");
      lines.add(
          "// The same for `count` problems, whose matrices follow each other in each array. They"
              + " share the");
      lines.add(
          "// scalars. Each one's result goes to `info`, and the number of those that are not 0 is"
              + " returned.");
      lines.add(KernelFile.prototype("long " + function + "_batch", batchParameters()) + ";");
    }
    return lines;
  }

  @Override
  public Listing definition() {
    return file.with(List.of(this));
  }

  /** The seed's own functions, without those that it shares. */
  List<String> definitions() {
    List<String> lines = new ArrayList<>();
    if (!machine.internal() && !signature.faults().isEmpty()) {
      lines.add("  if (" + Listing.wrap(signature.faults(), " ||", 6) + ") return -1;");
    }
    lines.addAll(single.reports() ? List.of("  int info = 0;") : List.of());
    lines.addAll(body.lines());
    lines.add(single.reports() ? "  return info;" : "  return 0;");
    List<String> functions = new ArrayList<>();
    functions.add(
        file.define((machine.internal() ? "static int " : "int ") + function, parameters(), lines));
    workspace
        .entries()
        .ifPresent(
            entries ->
                functions.add(
                    file.define(
                        "long " + function + "_workspace",
                        signature.sizes(),
                        List.of("  return " + entries + ";"))));
    if (batch) {
      functions.add(batch());
    }
    return functions;
  }

  private String batch() {
    Names own = names.inner();
    Index problem = Index.of(own.local("p"));
    List<String> lines =
        new ArrayList<>(
            List.of("  long " + problem + " = 0;", "  int " + Kernel.REPORTED + " = 0;"));
    List<Emitter> groups = inLanes(own, problem);
    if (!groups.isEmpty()) {
      int step = groups.size() * machine.lanes();
      lines.add("  for (; %s <= count; %s += %s) {".formatted(problem.plus(step), problem, step));
      IntStream.range(0, step)
          .forEach(lane -> lines.add("    info[" + problem.plus(lane) + "] = 0;"));
      Emitter.inTurns(groups).forEach(line -> lines.add("  " + line));
      lines.add("  }");
    }
    Map<String, String> addresses = signature.at(problem);
    String arguments =
        parameters().keySet().stream()
            .map(name -> addresses.getOrDefault(name, name))
            .collect(joining(", "));
    String failed = own.local("failed");
    lines.add(
        "  for (; %s < count; %1$s++) %s |= info[%1$s] = %s(%s);"
            .formatted(problem, Kernel.REPORTED, function, arguments));
    lines.add("  if (!" + Kernel.REPORTED + ") return 0;");
    lines.add("  long " + failed + " = 0;");
    lines.add(
        "  for (%s = 0; %1$s < count; %1$s++) %s += info[%1$s] != 0;".formatted(problem, failed));
    lines.add("  return " + failed + ";");
    return file.define("long " + function + "_batch", batchParameters(), lines);
  }

  private Emitter group(Names own, Index first) {
    return signature.trace(new Kernel(file, own, Optional.empty(), Optional.of(first)));
  }

  /**
   * The code for one problem in each lane, if there is such and it takes fewer cycles. A chain of
   * roots and quotients leaves the processor waiting, so a second group of problems fills the gaps.
   */
  private List<Emitter> inLanes(Names own, Index problem) {
    if (machine.lanes() == 1 || !signature.sizes().isEmpty() || takesWorkspace()) {
      return List.of();
    }
    try {
      Emitter first = group(own, problem);
      if (first.cost() >= machine.lanes() * body.cost()) {
        return List.of();
      }
      return (first.has("sqrt") || first.has("/")) && first.size() <= SHORT
          ? List.of(first, group(own, problem.plus(machine.lanes())))
          : List.of(first);
    } catch (Trace.Divergence byData) {
      return List.of();
    }
  }
}
