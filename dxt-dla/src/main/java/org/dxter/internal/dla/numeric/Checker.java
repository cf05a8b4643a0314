package org.dxter.internal.dla.numeric;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.dxter.internal.core.graph.Block;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Rule;
import org.dxter.internal.core.run.Examples;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.core.syntax.SourceLocation;
import org.dxter.internal.dla.matrix.Transposition;

/** Executes both sides of rule instances and compares them. */
public record Checker(KnowledgeBase knowledge, Simulator.Factory machine) {
  private static final String UNTRIED = "it applies to no operands, so nothing was checked";

  private static final int EXAMPLES = 3 * Trial.KINDS;

  /** However many ways a condition has to hold, each gets the large cases and some small ones. */
  private static final int LEAST_EXAMPLES = Trial.KINDS + 4;

  /** Sizes beyond this would take too long. */
  private static final int LONGEST_STEP = 64;

  private record Sides(Map<String, Node> variables, Graph left, Graph right, Set<Size> bounded) {}

  /** Checks every instance of the rules, conversions and equations whose names pass the filter. */
  public List<CheckResult> check(Predicate<String> wanted) {
    return check(wanted, instance -> true);
  }

  private List<CheckResult> check(Predicate<String> wanted, Predicate<Rule> instances) {
    List<Supplier<CheckResult>> checks = new ArrayList<>();
    Map<Object, Supplier<Optional<String>>> runs = new ConcurrentHashMap<>();
    for (Rule rule : knowledge.rules()) {
      // Such an instance may apply to nothing. The rule's others are checked, and so is any winner.
      // A definition would only be compared with itself.
      if (wanted.test(rule.name())
          && instances.test(rule)
          && !knowledge.isOfferedAMode(rule)
          && !rule.isDefinition()) {
        String instance = rule.title();
        String layer = rule.layer().map(name -> " @" + name).orElse("");
        // Layers mean nothing to the data, so instances that differ only in those share a run.
        Function<List<List<Sides>>, Optional<String>> once =
            all ->
                runs.computeIfAbsent(
                        rule.apartFromLayers(), key -> Suppliers.memoize(() -> run(all)))
                    .get();
        checks.add(() -> verdict(instance + layer, rule.location(), () -> sides(rule), once));
      }
    }
    for (Operation conversion : knowledge.vocabulary().operations(Operation.Role.CONVERSION)) {
      if (wanted.test(conversion.name())) {
        checks.add(
            () ->
                verdict(
                    conversion.toString(),
                    conversion.location(),
                    () -> List.of(sides(conversion)),
                    this::run));
      }
    }
    for (Operation defined : knowledge.vocabulary().operations(Operation.Role.INTERFACE)) {
      if (!defined.contract().equations().isEmpty() && wanted.test(defined.name())) {
        checks.add(
            () ->
                verdict(
                    "" + defined, defined.location(), () -> List.of(itself(defined)), this::run));
      }
    }
    return checks.parallelStream().map(Supplier::get).toList();
  }

  /** Why a conversion, or one of some instances of a rule, is wrong, if that is shown. */
  public Optional<String> fault(String name, Predicate<Rule> instances) {
    return check(name::equals, instances).stream()
        .filter(verdict -> !verdict.passed() && !verdict.detail().endsWith(UNTRIED))
        .map(
            verdict ->
                "rule "
                    + verdict.subject()
                    + (verdict.detail().contains(Execution.CANNOT_RUN)
                        ? " is not checked: "
                        : " is wrong: ")
                    + verdict.detail())
        .findFirst();
  }

  private CheckResult verdict(
      String instance,
      SourceLocation location,
      Supplier<List<List<Sides>>> examples,
      Function<List<List<Sides>>, Optional<String>> run) {
    Optional<String> failure = failure(examples, run);
    // A refusal from the rule starts with its place and name, which the verdict has already.
    failure =
        failure.map(
            why -> why.replaceFirst("^" + Pattern.quote(location + ": rule ") + "[^:]*: ", ""));
    String prefix = location + ": ";
    String detail =
        failure.map(why -> why.startsWith(prefix) ? why : prefix + why).orElse("" + location);
    return new CheckResult(instance, failure.isEmpty(), detail);
  }

  private Examples examples() {
    return new Examples(knowledge.typing(), new Random(0));
  }

  /** Some examples for each way in which the rule's condition can hold. */
  private List<List<Sides>> sides(Rule rule) {
    List<List<Sides>> usual = sides(rule, 1);
    // A sweep over the lesser of two sizes needs both to be uncut, which few draws are.
    return usual.stream().allMatch(List::isEmpty) ? sides(rule, 4) : usual;
  }

  private List<List<Sides>> sides(Rule rule, int effort) {
    List<Rule> disjuncts = rule.disjuncts();
    int count = effort * Math.max(LEAST_EXAMPLES, EXAMPLES / disjuncts.size());
    List<List<Rule.Match>> matches =
        disjuncts.stream().map(each -> examples().of(each, count)).toList();
    List<List<Sides>> sides =
        matches.stream()
            .map(some -> some.stream().flatMap(match -> sides(rule, match).stream()).toList())
            .toList();
    if (sides.stream().allMatch(List::isEmpty)) {
      // Say why, if it is for a block that is not there.
      Iterables.concat(matches).forEach(rule::insist);
    }
    return sides;
  }

  private Optional<Sides> sides(Rule rule, Rule.Match match) {
    // A heuristic cannot make a rule wrong, but it must be one that can be asked.
    rule.isWorthTrying(match);
    try {
      return rule.right(match).map(right -> sides(match, right));
    } catch (Diagnostic illTyped) {
      // A rule for another machine may call a primitive that requires that machine.
      if (rule.match(match.root()).isPresent()) {
        throw illTyped;
      }
      return Optional.empty();
    }
  }

  /**
   * A left side may update other operands on the way to its result, and an optimization may count
   * on such an update nearby. Both sides then make those updates.
   */
  private Sides sides(Rule.Match match, Graph right) {
    Graph left = new Graph(match.root().results());
    List<Node> steps = new ArrayList<>(left.nodes());
    if (match.rule().kind() == Declaration.RuleKind.OPTIMIZATION) {
      steps.addAll(right.nodes());
    }
    Map<Node, Node> others = new LinkedHashMap<>();
    for (Node step : steps) {
      if (step instanceof Call call && !call.overwritten().isEmpty()) {
        call.results().stream()
            .filter(result -> result.home() instanceof Node.Parameter)
            .forEach(result -> others.put(result.home(), result));
      }
    }
    left.results().forEach(result -> others.remove(result.home()));
    UnaryOperator<Graph> whole =
        side -> new Graph(ImmutableList.copyOf(Iterables.concat(side.results(), others.values())));
    List<Block> blocks = ranges(right).stream().map(Size.Range::block).toList();
    Set<Size> bounded =
        sizes(match.variables()).stream()
            .filter(
                size -> blocks.stream().anyMatch(size::fits) && examples().needsBound(match, size))
            .collect(toSet());
    return new Sides(match.variables(), whole.apply(left), whole.apply(right), bounded);
  }

  private static Set<Size> sizes(Map<String, Node> variables) {
    return variables.values().stream()
        .flatMap(each -> each.type().sizes().stream())
        .flatMap(Size::atoms)
        .collect(ImmutableSet.toImmutableSet());
  }

  private static List<Size.Range> ranges(Graph graph) {
    return graph.nested(Loop.class).stream()
        .flatMap(loop -> loop.header().range().stream())
        .toList();
  }

  /** A conversion claims to yield the view of its operand that its result type names. */
  private List<Sides> sides(Operation conversion) {
    String name = conversion.operands().get(0).name();
    Transposition order = Transposition.ofViews(conversion.result().orElseThrow().base());
    List<Sides> sides = new ArrayList<>();
    for (Call call : examples().of(conversion, EXAMPLES)) {
      Node operand = call.inputs().get(0);
      Node claimed = order.view(operand, knowledge.typing());
      sides.add(
          new Sides(
              Map.of(name, operand),
              new Graph(List.of(claimed)),
              new Graph(List.of(call)),
              Set.of()));
    }
    return sides;
  }

  /** An interface claims that the way in which it is run satisfies its equations. */
  private List<Sides> itself(Operation defined) {
    List<Sides> sides = new ArrayList<>();
    for (Call call : examples().of(defined, EXAMPLES)) {
      Map<String, Node> operands = new LinkedHashMap<>();
      defined.operands().forEach(x -> operands.put(x.name(), call.inputs().get(operands.size())));
      Graph graph = new Graph(call.results());
      sides.add(new Sides(operands, graph, graph, Set.of()));
    }
    return sides;
  }

  private static Optional<String> failure(
      Supplier<List<List<Sides>>> examples, Function<List<List<Sides>>, Optional<String>> run) {
    try {
      List<List<Sides>> all = examples.get();
      return all.stream().allMatch(List::isEmpty) ? Optional.of(UNTRIED) : run.apply(all);
    } catch (Diagnostic diagnostic) {
      return Optional.of(diagnostic.getMessage());
    }
  }

  private Optional<String> run(List<List<Sides>> all) {
    Branches branches = new Branches();
    for (List<Sides> some : all) {
      for (int number = 0; number < some.size(); number++) {
        Sides sides = some.get(number);
        Simulator.Factory watched = branches.watching(sides.right(), machine);
        for (Case example : cases(sides, number)) {
          if (difference(sides, example, watched).isPresent()) {
            return difference(sides, shrink(sides, example), machine);
          }
        }
      }
    }
    return branches.missed();
  }

  /** Arithmetic may treat some scalars apart, so it gets all sorts of them. */
  private List<Case> cases(Sides sides, int number) {
    Graph right = sides.right();
    int variants =
        samples(sides).variants(right.nested(Call.class).stream().anyMatch(Call::isArithmetic));
    return Case.of(number, sizes(sides.variables()), sides.bounded(), blocksNeeded(right)).stream()
        .flatMap(usual -> IntStream.range(0, variants).mapToObj(usual::variant))
        .toList();
  }

  /** One for each loop, and enough to pass the longest step or period that is a number. */
  private static int blocksNeeded(Graph graph) {
    double longest =
        DoubleStream.concat(
                graph.nested(Loop.class).stream().mapToDouble(Loop::period),
                ranges(graph).stream()
                    .map(Size.Range::block)
                    .filter(Block::isFixed)
                    .mapToDouble(Block::value))
            .filter(length -> length <= LONGEST_STEP)
            .max()
            .orElse(0);
    return ranges(graph).size() + (int) longest / 2;
  }

  private Samples samples(Sides sides) {
    return new Samples(
        knowledge.algorithms(),
        Maps.transformValues(sides.variables(), value -> (Node.Parameter) value),
        sides.left());
  }

  private Optional<String> difference(Sides sides, Case example, Simulator.Factory watched) {
    Graph right = sides.right();
    // In half the cases, a block size that only branches ask about is 1, so that both arms run.
    List<Block> steps = ranges(right).stream().map(Size.Range::block).toList();
    boolean low = example.number() / 2 % 2 == 1;
    Trial trial =
        new Trial(
            samples(sides),
            example.number(),
            example.variant(),
            example::size,
            block -> low && !steps.contains(block) ? 1 : example.block());
    String blocks = right.nodes(Loop.class).isEmpty() ? "" : " in blocks of " + example.block();
    try {
      return trial
          .compare(new Trial.Side(sides.left(), machine), new Trial.Side(right, watched))
          .map(why -> why + blocks);
    } catch (Diagnostic diagnostic) {
      return Optional.of(diagnostic.getMessage());
    }
  }

  /** A case that fails too, though none does that is simpler in any one way. */
  private Case shrink(Sides sides, Case failing) {
    return failing
        .simpler()
        .filter(each -> difference(sides, each, machine).isPresent())
        .findFirst()
        .map(each -> shrink(sides, each))
        .orElse(failing);
  }
}
