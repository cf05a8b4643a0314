package org.dxter.internal.core.rules;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.dxter.internal.core.graph.Block;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Entry;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Sizes;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Statement;

/**
 * Builds a right side that halves its operands. Its calls of the operation on the left are
 * recursive, and a size within the block size ends the recursion by the left side itself.
 */
final class Procedure {
  private final Typing typing;
  private final Builder.Site site;
  private final Statement.Assign left;
  private final Call root;

  Procedure(Typing typing, Builder.Site site, Statement.Assign left, Call root) {
    this.typing = typing;
    this.site = new Builder.Site(site.rule(), site.layer(), site.block(), Optional.empty());
    this.left = left;
    this.root = root;
  }

  /** Whether a rule can be a procedure: it must know its operands by name alone. */
  static boolean fits(Statement.Assign left, Typing typing) {
    List<Expr> operands = typing.operands((Expr.Apply) left.value());
    return !left.targets().isEmpty()
        && operands.stream().filter(Expr.Name.class::isInstance).distinct().count()
            == operands.size();
  }

  /** What replaces the results of the root. */
  List<Node> build(Statement.Sweep halve) {
    if (halve.mode().isPresent()) {
      throw new Diagnostic(halve.location(), "halve takes no loop mode");
    }
    int depth = Variables.levelOf(root.operands()) + 1;
    List<Size.Argument> sizes =
        Streams.zip(
                root.operation().sizes().stream(),
                Typing.sizes(signature(root)).stream(),
                (name, size) -> new Size.Argument(name, size, depth))
            .toList();
    List<Integer> passed =
        IntStream.range(0, root.operands().size())
            .filter(at -> !root.operands().get(at).isConstant())
            .boxed()
            .toList();
    Variables variables = new Variables(parameters(sizes, passed));
    List<SizeTest> ends = Diagnostic.at(halve.location(), () -> ends(halve, variables));
    Loop halves = halves(halve, ends, variables);
    List<List<Size>> calls =
        halves.body().nested(Call.class).stream()
            .filter(Call::isRecursive)
            .map(call -> Typing.sizes(signature(call)))
            .toList();
    Entry entry = new Entry.Procedure(passed, sizes, halves.header().range().orElseThrow(), calls);
    Graph body = new Graph(left.targets().stream().map(variables::get).toList());
    if (!left.targets().containsAll(variables.assigned())) {
      throw new Diagnostic("the right side changes an operand that the left side only reads");
    }
    Loop loop =
        Loop.of(
                Loop.Header.once(site.rule(), passed.size(), entry),
                passed.stream().map(root.operands()::get).toList(),
                body)
            .implementing(root);
    return loop.written().stream().<Node>map(each -> new Node.Combine(loop, each.index())).toList();
  }

  private static Typing.Signature signature(Call call) {
    return new Typing.Signature(call.operation(), call.operandTypes());
  }

  /** The operands as the procedure knows them, with sizes that may differ in each call. */
  private Map<String, Node> parameters(List<Size.Argument> sizes, List<Integer> passed) {
    Map<String, Size> named = new HashMap<>();
    sizes.forEach(
        size ->
            named.put(
                size.name(), Operand.Spec.constant(size.name()).isPresent() ? size.first() : size));
    Map<String, Node> parameters = new LinkedHashMap<>();
    for (int at = 0; at < root.operands().size(); at++) {
      Node operand = root.operands().get(at);
      List<Size> own =
          root.operation().operands().get(at).type().sizes().stream()
              .map(size -> Sizes.of(size, named::get))
              .toList();
      parameters.put(
          ((Expr.Apply) left.value()).argument(at).toString(),
          operand.isConstant()
              ? operand
              : new Node.Parameter(passed.indexOf(at), "", operand.type().resized(own)));
    }
    return parameters;
  }

  /** The lesser of two sides is within the block size if either is. */
  private List<SizeTest> ends(Statement.Sweep halve, Variables variables) {
    Block block = new Builder(typing, site, variables, call -> call).step(halve);
    Size extent = new Partitioning(typing.domain(), variables, variables).extent(halve);
    String control = halve.splits().get(0).variable();
    List<Size> own = variables.get(control).type().sizes();
    List<Size> sides = extent instanceof Size.Min ? extent.operands() : List.of(extent);
    if (!sides.stream().allMatch(side -> side.isAtom() && own.contains(side))) {
      throw new Diagnostic("halve needs a side of " + control + " to halve, and not " + extent);
    }
    return sides.stream().map(side -> new SizeTest(control, own.indexOf(side), block)).toList();
  }

  /** Builds an arm for each end of the recursion, and returns the loop that runs if none does. */
  private Loop halves(Statement.Sweep halve, List<SizeTest> ends, Variables variables) {
    Statement whole =
        new Statement.Assign(left.targets(), left.value(), Optional.empty(), left.location());
    SizeTest end = ends.get(0);
    end.arm(
        variables,
        site.rule(),
        true,
        body -> new Builder(typing, site, body, call -> call).run(List.of(whole)));
    if (ends.size() == 1) {
      return new Builder(typing, site, variables, this::recursive).sweep(halve);
    }
    List<Loop> inner = new ArrayList<>();
    end.arm(
        variables,
        site.rule(),
        false,
        body -> inner.add(halves(halve, ends.subList(1, ends.size()), body)));
    return inner.get(0);
  }

  /** A call is recursive if its operands differ from the root's in their sizes alone. */
  private Call recursive(Call call) {
    boolean alike = call.operation().equals(root.operation()) && call.layer().equals(site.layer());
    for (int at = 0; alike && at < root.operands().size(); at++) {
      Node first = root.operands().get(at);
      Node again = call.operands().get(at);
      alike =
          first.isConstant()
              ? first.equals(again)
              : first.type().shapeless().equals(again.type().shapeless());
    }
    return alike ? typing.recursive(call) : call;
  }
}
