package org.dxter.internal.codegen.kernel;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.dxter.internal.codegen.print.Names;

/** Prints the ops of a function that its effects need, each as one instruction or line. */
final class Emitter {
  private static final Pattern WORD = Pattern.compile("\\w+");

  private final Machine machine;
  private final Names names;
  private final Set<Op> live = new HashSet<>();
  private final Map<Op, InstructionSet.Choice> choices = new HashMap<>();
  private final Map<Op, String> variables = new HashMap<>();
  private final Region body;

  Emitter(Machine machine, Names names, Region body) {
    this.machine = machine;
    this.names = names;
    this.body = body;
    Deque<Op> open = new ArrayDeque<>(body.effects);
    while (!open.isEmpty()) {
      Op op = open.remove();
      if (live.add(op)) {
        open.addAll(
            op.text == null
                ? choices.computeIfAbsent(op, machine.instructions()::require).operands().values()
                : op.operands);
        open.addAll(op.needs);
        if (op.region != null && op.region.head != null) {
          open.add(op.region.head);
        }
      }
    }
  }

  /** The cycles that the instructions take, if none waits for another. */
  double cost() {
    return cost(body);
  }

  private double cost(Region region) {
    return region.runs
        * region.ops.stream()
            .filter(live::contains)
            .mapToDouble(
                op ->
                    op.body != null
                        ? cost(op.body)
                        : choices.containsKey(op) ? choices.get(op).cost() : 0.5)
            .sum();
  }

  /** The instructions in the code, each counted once however often it runs. */
  int size() {
    return choices.size();
  }

  boolean has(String function) {
    return live.stream().anyMatch(op -> op.is(function));
  }

  /** The lines of the function's body, indented by one step. */
  List<String> lines() {
    return inTurns(List.of(this));
  }

  /** The same of bodies that are alike and independent, which take turns statement by statement. */
  static List<String> inTurns(List<Emitter> bodies) {
    List<List<List<String>>> each =
        bodies.stream().map(one -> one.statements(one.body, new HashSet<>())).toList();
    return IntStream.range(0, each.get(0).size())
        .boxed()
        .flatMap(at -> each.stream().flatMap(statements -> statements.get(at).stream()))
        .toList();
  }

  /**
   * A loop that only adds to a tile first loads its registers, and then finishes with each scalar
   * before it takes the next. That needs the fewest registers, and compilers keep the order.
   */
  private List<Op> inOrder(Region region) {
    if (!region.onlyAccumulates) {
      return region.ops;
    }
    Map<Op, Integer> turns = new HashMap<>();
    for (Op op : region.ops) {
      Collection<Op> operands =
          choices.containsKey(op) ? choices.get(op).operands().values() : op.operands;
      int latest = operands.stream().mapToInt(each -> turns.getOrDefault(each, 0)).max().orElse(0);
      turns.put(
          op,
          op.kind == Op.Kind.NOTHING
              ? Integer.MAX_VALUE
              : op.kind == Op.Kind.SCALAR && operands.isEmpty() ? turns.size() : latest);
    }
    return region.ops.stream().sorted(Comparator.comparing(turns::get)).toList();
  }

  /** The lines of each statement. Adds to the words that occur. */
  private List<List<String>> statements(Region region, Set<String> words) {
    List<Op> ops = inOrder(region);
    Map<Op, List<String>> printed = new HashMap<>();
    Map<Op, Set<String>> within = new HashMap<>();
    for (Op op : Iterables.filter(ops, live::contains)) {
      Set<String> own = new HashSet<>();
      printed.put(op, lines(op, own));
      within.put(op, own);
    }
    Deque<List<String>> all = new ArrayDeque<>();
    for (Op op : Lists.reverse(ops)) {
      if (op.kind == Op.Kind.COUNT && words.contains(op.function)) {
        printed.put(op, lines(op, words));
      }
      words.addAll(within.getOrDefault(op, Set.of()));
      if (printed.containsKey(op)) {
        all.push(
            printed.get(op).stream().map(line -> line.isEmpty() ? line : "  " + line).toList());
      }
    }
    return List.copyOf(all);
  }

  private List<String> lines(Op op, Set<String> words) {
    String code = code(op);
    WORD.matcher(code).results().forEach(word -> words.add(word.group()));
    if (op.body != null) {
      Set<String> inner = new HashSet<>();
      Iterable<String> statements = Iterables.concat(statements(op.body, inner));
      words.addAll(inner);
      return ImmutableList.<String>builder()
          .addAll((code + (code.endsWith("\n") ? "{" : " {")).lines().toList())
          .addAll(statements)
          .add("}")
          .build();
    } else if (op.kind == Op.Kind.NOTHING || op.kind == Op.Kind.COUNT) {
      return (op.text == null ? code + ";" : code).lines().toList();
    }
    String name = names.numbered(op.isVector() ? "v" : "s");
    variables.put(op, name);
    return List.of("const %s %s = %s;".formatted(machine.typeOf(op.kind), name, code));
  }

  private String code(Op op) {
    if (op.text != null) {
      return op.text.of(op.operands.stream().map(this::operand).toList());
    }
    InstructionSet.Choice choice = requireNonNull(choices.get(op));
    Map<String, String> operands = Maps.transformValues(choice.operands(), this::operand);
    // A load that nothing is taken from is the other half of a complex register.
    boolean empty = op.is("load") && operand(op.operand(1)).equals(operand(op.operand(2)));
    return empty ? "{0}" : machine.instructions().code(choice.instruction(), operands);
  }

  private String operand(Op op) {
    return op.region == null ? "" + op.identity() : requireNonNull(variables.get(op));
  }
}
