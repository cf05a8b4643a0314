package org.dxter.internal.codegen.generate;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Joiner;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.MoreCollectors;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.RuleFingerprints;
import org.dxter.internal.core.search.Costs;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.core.syntax.Reader;
import org.dxter.internal.core.syntax.Source;
import org.dxter.internal.dla.seed.Lowering;

/** The small seeds that {@code tune} times, at the sizes that a target's probes.dxt gives. */
public final class Probes {
  private static final String FILE = "probes.dxt";

  /** A seed's winner, and how often its cost formulas pay each price. */
  public record Probe(Generated code, SortedMap<String, Double> counts) {
    public String name() {
      return "%s %s on %s"
          .formatted(
              code.seed().name(), Joiner.on('x').join(code.sizes().values()), code.workers());
    }
  }

  private final Target target;
  private final KnowledgeBase knowledge;
  private final Prices prices;
  private final List<Declaration> text;

  /** Probes run in double precision. */
  private Probes(Target target, KnowledgeBase knowledge) {
    this.target = target;
    this.knowledge = Machines.with(knowledge, Map.of("complex", 0));
    this.prices = new Prices(this.knowledge);
    String file = requireNonNull(Bundle.files(target.name(), FILE).get(FILE));
    this.text = Reader.read(List.of(new Source(target.name() + "/" + FILE, file)));
  }

  /** Those of the file, and more for each price that none of their primitives has. */
  public static List<Probe> all(Target target, KnowledgeBase knowledge) {
    Probes team = new Probes(target, knowledge);
    Probes alone =
        new Probes(target, Machines.with(knowledge, target.alone(Settings.DEFAULT).parameters()));
    List<Probe> probes = new ArrayList<>(alone.listed("alone"));
    probes.addAll(team.listed("together"));
    SortedSet<String> missed = new TreeSet<>();
    team.primitives().forEach(each -> missed.addAll(team.prices.in(each)));
    probes.stream()
        .flatMap(probe -> calls(probe.code().best().graph()))
        .forEach(call -> missed.removeAll(team.prices.in(call.operation())));
    missed.forEach(price -> probes.addAll(team.paying(price)));
    probes.forEach(probe -> alone.prices.requireLinear(probe.code()));
    return probes;
  }

  /** The large product that shows the machine's rate during a race of some code. */
  public static Probe yardstick(Generated raced) {
    Target target = raced.target();
    try {
      return new Probes(target, raced.knowledge()).listed("yardstick").get(0);
    } catch (Diagnostic switchedOff) {
      // The race may be without the rules that a product needs.
      KnowledgeBase builtIn = new Loader(target, Settings.DEFAULT).load(List.of());
      return new Probes(target, Machines.with(builtIn, Machines.counts(target, raced.knowledge())))
          .listed("yardstick")
          .get(0);
    }
  }

  private Stream<Operation> primitives() {
    return Stream.of(Operation.Role.PRIMITIVE, Operation.Role.CONVERSION)
        .flatMap(role -> knowledge.vocabulary().operations(role).stream());
  }

  private static Stream<Call> calls(Graph graph) {
    return Stream.concat(
        graph.nodes(Call.class).stream(),
        graph.nodes(Loop.class).stream().flatMap(loop -> calls(loop.body())));
  }

  private <T extends Declaration> Stream<T> named(Class<T> sort, String name) {
    return text.stream()
        .filter(each -> each.name().equals(name) && sort.isInstance(each))
        .map(sort::cast);
  }

  private Stream<Expr> items(String list) {
    return named(Declaration.Definition.class, list)
        .flatMap(definition -> ((Expr.Tuple) definition.body()).items().stream());
  }

  /** Each item is a seed, applied to its sizes. */
  private List<Probe> listed(String list) {
    return items(list).map(item -> listed((Expr.Apply) item)).toList();
  }

  private Probe listed(Expr.Apply item) {
    Declaration.Seed seed =
        named(Declaration.Seed.class, item.function()).collect(MoreCollectors.onlyElement());
    return probe(
        knowledge,
        seed,
        Maps.toMap(seed.sizes(), name -> number(item.argument(seed.sizes().indexOf(name)))));
  }

  private static long number(Expr size) {
    return (long) ((Expr.Num) size).value();
  }

  /**
   * The latest seed whose winner pays a price, if that is nothing. If there is none, no value of
   * the price is likely to matter.
   */
  private List<Probe> paying(String price) {
    KnowledgeBase free = Machines.with(knowledge, Map.of(price, 0));
    RuleFingerprints reach = new RuleFingerprints(free);
    List<String> payers =
        primitives().filter(each -> prices.in(each).contains(price)).map(Operation::name).toList();
    return Lists.reverse(free.seeds()).stream()
        .map(
            seed ->
                items("orders")
                    .flatMap(order -> reaching(free, reach, payers, seed, number(order)).stream())
                    .filter(probe -> probe.counts().containsKey(price))
                    .toList())
        .filter(found -> !found.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  private Optional<Probe> reaching(
      KnowledgeBase rules,
      RuleFingerprints reach,
      List<String> operations,
      Declaration.Seed seed,
      long order) {
    Map<String, Long> sizes = Machines.sizes(seed.sizes(), name -> order);
    try {
      Set<String> met = reach.operations(Lowering.of(rules, seed, sizes).program().graph());
      return operations.stream().anyMatch(met::contains)
          ? Optional.of(probe(rules, seed, sizes))
          : Optional.empty();
    } catch (Diagnostic unfinished) {
      return Optional.empty();
    }
  }

  private Probe probe(KnowledgeBase rules, Declaration.Seed seed, Map<String, Long> sizes) {
    Lowering.Lowered lowered = Lowering.of(rules, seed, sizes);
    Costs costs = Costs.outermost(rules.typing(), Maps.transformValues(sizes, Long::doubleValue));
    Generated code =
        new Generated(
            target,
            Settings.DEFAULT,
            rules,
            // Nobody reads a probe's results, so its rules need no check.
            new Additions(rules, target.simulator(), declaration -> false),
            lowered.program(),
            lowered.specification(),
            lowered.mapping(),
            sizes,
            Search.run(
                rules, lowered.program(), costs, Search.Limits.DEFAULT, Search.Progress.SILENT),
            Optional.empty());
    return new Probe(code, prices.counts(code));
  }
}
