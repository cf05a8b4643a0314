package org.dxter.internal.codegen.kernel;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.codegen.print.Names;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.dla.matrix.Matrices;

/** The functions that the kernels of one file share. Two that come to the same code are one. */
public final class KernelFile {
  private static final String UNNAMED = "\0";

  private final Machine machine;
  private final String prefix;
  private final Names names;
  private final Map<String, String> functions = new LinkedHashMap<>();
  private final Map<List<Object>, String> traced = new HashMap<>();

  /** The names of the shared functions start with the prefix. */
  public KernelFile(KnowledgeBase knowledge, char type, String prefix) {
    this.machine = Machine.of(knowledge, type);
    this.prefix = prefix;
    this.names = new Names(machine.spellings().reserved());
  }

  Machine machine() {
    return machine;
  }

  /** The names of another function. */
  Names names() {
    return names.apart();
  }

  /** The whole file, in which each function comes after those that it calls. */
  public Listing with(List<KernelFunctions> seeds) {
    List<String> own = seeds.stream().flatMap(each -> each.definitions().stream()).toList();
    Listing out = new Listing(0);
    out.verbatim(
        Streams.concat(
                Stream.of(machine.spellings().text("preamble")),
                functions.entrySet().stream()
                    .map(each -> each.getKey().replace(UNNAMED, each.getValue())),
                own.stream())
            .collect(joining("\n\n")));
    return out;
  }

  /** A function, given its parameters by name. */
  String define(String head, Map<String, String> parameters, List<String> body) {
    String attribute = machine.spellings().text("isa_attribute");
    Set<String> words = Set.copyOf(Splitter.onPattern("\\W+").splitToList(String.join(" ", body)));
    return Streams.concat(
            Stream.of(attribute).filter(text -> !text.isEmpty()),
            Stream.of(prototype(head, parameters) + " {"),
            parameters.keySet().stream()
                .filter(name -> !words.contains(name))
                .map(name -> "  (void)" + name + ";"),
            body.stream(),
            Stream.of("}"))
        .collect(joining("\n"));
  }

  static String prototype(String head, Map<String, String> parameters) {
    List<String> declared =
        parameters.isEmpty() ? List.of("void") : List.copyOf(parameters.values());
    return head + "(" + Listing.wrap(declared, ",", head.length() + 1) + ")";
  }

  private String define(Loop block, Trace callee, Arguments arguments) {
    callee.run(block.body());
    String text =
        define(
            "static void " + UNNAMED,
            arguments.parameters(),
            callee.kernel().finish(callee).lines());
    String operation =
        block.summary().map(call -> call.operation().name()).orElse(block.header().rule());
    String name = functions.computeIfAbsent(text, key -> names.global(prefix + "_" + operation));
    traced.put(List.of(block.body(), arguments.shape()), name);
    return name;
  }

  /** Traces a block that runs once as a function of its own, and calls that. */
  void call(Trace caller, Loop block) {
    Kernel kernel = new Kernel(this, names(), Optional.empty(), Optional.empty());
    Trace callee = kernel.start();
    Arguments arguments = new Arguments(machine, kernel.names());
    if (block.inputs().stream().anyMatch(each -> each.type().is("given"))) {
      arguments.pass("unit", "int ", Op.count("unit"));
    }
    List<Node.Parameter> parameters = new ArrayList<>(block.body().nodes(Node.Parameter.class));
    parameters.sort(Comparator.comparing(Node.Parameter::index));
    List<Area> areas = new ArrayList<>();
    for (Node.Parameter parameter : parameters) {
      Node input = block.inputs().get(parameter.index());
      String name =
          block
              .summary()
              .filter(call -> call.operands().contains(input))
              .map(call -> call.operation().operands().get(call.operands().indexOf(input)).name())
              .orElse(Matrices.isScalar(input.type()) ? "alpha" : "X");
      if (Matrices.isScalar(input.type())) {
        callee
            .scalars()
            .put(parameter, new Trace.Scalar(arguments.scalar(name, caller.read(input))));
      } else {
        boolean written = block.overwritten().contains(input);
        Area area = caller.area(input);
        caller.registers().expose(area, written);
        callee.areas().put(parameter, arguments.matrix(name, area, written));
        areas.add(area);
      }
    }
    String name = traced.get(List.of(block.body(), arguments.shape()));
    if (name == null) {
      name = define(block, callee, arguments);
    }
    String function = name;
    Op call =
        caller
            .region()
            .code(
                Op.Kind.NOTHING,
                arguments.values(),
                x -> function + "(" + String.join(", ", x) + ");");
    areas.forEach(area -> area.storage().read(call));
    caller.region().effects.add(call);
  }
}
