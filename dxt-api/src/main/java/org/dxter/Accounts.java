package org.dxter;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.print.Captions;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Schedule;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.search.Costs;
import org.dxter.internal.core.syntax.Expr;

/**
 * Splits the cost of each step. The knowledge base lists the prices of communication and of
 * copying; a cost is a sum of prices, so what a small rise in some adds to it shows their part.
 */
final class Accounts {
  private static final double RISE = 1e-4;

  private final List<StepCost> lines = new ArrayList<>();

  private Accounts() {}

  /** Each step in the order of the code. A loop comes before its steps, and includes them. */
  static List<StepCost> of(Generated generated) {
    Typing typing = generated.knowledge().typing();
    Map<String, Double> sizes = Maps.transformValues(generated.sizes(), Long::doubleValue);
    List<Costs> costs =
        Stream.of(typing, dearer(typing, "communication"), dearer(typing, "copying"))
            .map(each -> Costs.outermost(each, sizes))
            .toList();
    Accounts accounts = new Accounts();
    Graph graph = generated.best().graph();
    accounts.add(graph, Captions.of(generated.seed(), graph), costs, 0);
    return List.copyOf(accounts.lines);
  }

  private static Typing dearer(Typing typing, String account) {
    Map<String, Double> prices = new HashMap<>();
    typing.vocabulary().definition(account).stream()
        .flatMap(list -> list.body().parts())
        .filter(Expr.Name.class::isInstance)
        .forEach(
            name ->
                prices.put(
                    "" + name, typing.evaluator().formula(name, Map.of()).at() * (1 + RISE)));
    return typing.repriced(prices);
  }

  private void add(Graph graph, Captions captions, List<Costs> costs, int depth) {
    for (Node step : Schedule.of(graph)) {
      List<Double> totals =
          Lists.transform(
              costs,
              each ->
                  step instanceof Loop loop
                      ? each.overhead(loop) + each.inside(loop).total(loop.body())
                      : each.of((Call) step));
      double total = totals.get(0);
      double communication = Math.max(0, (totals.get(1) - total) / RISE);
      double copying = Math.max(0, (totals.get(2) - total) / RISE);
      double rest = total - communication - copying;
      lines.add(
          new StepCost(
              depth,
              captions.title(step),
              captions.formula(step),
              rest > 1e-6 * total ? rest : 0,
              communication,
              copying));
      if (step instanceof Loop loop) {
        add(
            loop.body(),
            captions.inside(loop),
            costs.stream().map(each -> each.inside(loop)).toList(),
            depth + 1);
      }
    }
  }
}
