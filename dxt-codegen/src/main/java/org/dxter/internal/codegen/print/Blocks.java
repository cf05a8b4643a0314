package org.dxter.internal.codegen.print;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.dxter.internal.core.graph.Entry;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Schedule;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.matrix.Transposition;

/** Names the parameters of a loop's body, and finds the views that its code needs. */
final class Blocks {
  private final Loop loop;
  private final Scope outer;
  private final Scope inner;
  private final List<View> named = new ArrayList<>();

  private Blocks(Loop loop, Scope outer, Scope inner) {
    this.loop = loop;
    this.outer = outer;
    this.inner = inner;
  }

  /** The function spells a scalar of the outer scope. Returns the views to declare. */
  static List<View> define(Loop loop, Scope outer, Scope inner, Function<Node, String> scalars) {
    Blocks blocks = new Blocks(loop, outer, inner);
    List<Node.Parameter> parameters = new ArrayList<>(loop.body().nodes(Node.Parameter.class));
    parameters.sort(
        Comparator.comparing(Node.Parameter::index).thenComparing(Node.Parameter::part));
    Map<Node, View> views = new LinkedHashMap<>();
    for (Node.Parameter parameter : parameters) {
      if (parameter.part().isEmpty()) {
        blocks.pass(parameter, scalars);
      } else {
        views.put(parameter, blocks.block(parameter));
      }
    }
    Set<View> needed = new HashSet<>();
    for (List<Node> run : runs(loop.body())) {
      if (views.containsKey(run.get(0))) {
        needed.add(
            blocks.joined(run.stream().map(each -> requireNonNull(views.get(each))).toList()));
      }
    }
    return blocks.named.stream().filter(needed::contains).toList();
  }

  /** The storage that a graph's steps take, alone or as runs of joined blocks. */
  private static Set<List<Node>> runs(Graph graph) {
    Set<List<Node>> runs = new LinkedHashSet<>();
    for (Node step : Schedule.of(graph)) {
      if (step instanceof Loop loop && !(loop.header().entry() instanceof Entry.Procedure)) {
        if (loop.header().range().isPresent() || loop.header().entry() instanceof Entry.Base) {
          runs.add(List.of(loop.inputs().get(0).home()));
        }
        for (List<Node> run : runs(loop.body())) {
          if (run.get(0) instanceof Node.Parameter) {
            // Blocks that this loop cuts are all views of one input.
            runs.add(
                run.stream()
                    .flatMap(each -> loop.sources((Node.Parameter) each).stream())
                    .distinct()
                    .map(at -> loop.inputs().get(at).home())
                    .toList());
          }
        }
      } else {
        step.inputs().forEach(input -> runs.add(List.of(input.home())));
      }
    }
    return runs;
  }

  private void pass(Node.Parameter parameter, Function<Node, String> scalars) {
    List<Node> sources = loop.sources(parameter).stream().map(loop.inputs()::get).toList();
    Node whole = sources.get(0);
    if (sources.size() > 1) {
      List<Expr> pieces = sources.stream().map(outer::formula).toList();
      inner.define(
          parameter,
          outer.joined(sources.stream().map(outer::variable).toList()),
          loop.run(parameter).orElseThrow().axis() == 0
              ? new Expr.Apply(Expr.STACK, pieces)
              : new Expr.Tuple(pieces));
    } else {
      inner.define(
          parameter,
          Matrices.isScalar(whole.type()) ? scalars.apply(whole) : outer.variable(whole),
          outer.formula(whole));
    }
  }

  private View block(Node.Parameter block) {
    Node whole = loop.inputs().get(block.index());
    List<Integer> axes = loop.header().axes().get(block.index());
    Size extent = loop.header().range().orElseThrow().extent();
    List<Optional<View.Span>> parts = Arrays.asList(Optional.empty(), Optional.empty());
    for (int i = 0; i < axes.size(); i++) {
      int part = block.digit(i);
      boolean beyond = part == 2 && !whole.type().sizes().get(axes.get(i)).equals(extent);
      parts.set(
          Printer.storageAxis(whole, axes.get(i)), Optional.of(new View.Span(part, part, beyond)));
    }
    View view = view(outer.variable(whole), block.type(), parts);
    Expr formula = new Expr.Name(view.name());
    if (block.type().is("triangular")) {
      formula = new Expr.Apply(Matrices.storesLower(block.type()) ? "tril" : "triu", formula);
    }
    for (String flip : Transposition.of(whole.type()).views()) {
      formula = new Expr.Apply(flip, formula);
    }
    inner.define(block, view.name(), formula);
    return view;
  }

  private View joined(List<View> pieces) {
    View first = pieces.get(0);
    View view = view(first.whole(), first.type(), first.through(Lists.reverse(pieces).get(0)));
    inner.join(Lists.transform(pieces, View::name), view.name());
    return view;
  }

  /** A matrix that enters twice, say once transposed, gives each block once. */
  private View view(String whole, Type type, List<Optional<View.Span>> parts) {
    for (View view : named) {
      if (view.whole().equals(whole) && view.parts().equals(parts)) {
        return view;
      }
    }
    StringBuilder wish = new StringBuilder(whole);
    wish.append(Character.isDigit(whole.charAt(whole.length() - 1)) ? "_" : "");
    for (int axis = 0; axis < parts.size(); axis++) {
      wish.append(parts.get(axis).isPresent() ? parts.get(axis).get().label(axis) : "");
    }
    View view = new View(inner.names().local(wish.toString()), whole, type, parts);
    named.add(view);
    return view;
  }
}
