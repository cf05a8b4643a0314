package org.dxter.internal.core.run;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.dxter.internal.core.graph.Block;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Sizes;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Rule;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.core.syntax.Statement;

/**
 * Draws operand types on which a rule applies. A rule leaves traits open, so checking it means
 * trying many. Sizes are as distinct as the left side allows, so that a mix-up shows.
 */
public final class Examples {
  private static final int DRAWS_PER_EXAMPLE = 200;

  /** How likely each size of one draw is to be 1. */
  private static final ImmutableList<Double> SHARES_OF_VECTORS =
      ImmutableList.of(0.0, 0.0, 0.0, 0.5);

  private final Typing typing;
  private final Random random;
  private final Random orders = new Random(0);

  public Examples(Typing typing, Random random) {
    this.typing = typing;
    this.random = random;
  }

  /** Up to {@code count} matches of the rule on bare parameters. */
  public List<Rule.Match> of(Rule rule, int count) {
    return draw(
        () -> collect(rule.pattern(), new LinkedHashMap<>()),
        count,
        values -> rule.match(rule.left(values)));
  }

  /** Up to {@code count} calls of the operation on bare parameters. */
  public List<Call> of(Operation operation, int count) {
    Map<String, Operand.Spec> operands = new LinkedHashMap<>();
    operation.operands().forEach(operand -> operands.put(operand.name(), operand.type()));
    return draw(
        () -> operands,
        count,
        values -> Optional.of(typing.call(operation, Call.NO_LAYER, List.copyOf(values.values()))));
  }

  /** Whether a rule matches only because a loop has cut this size to a block size. */
  public boolean needsBound(Rule.Match match, Size size) {
    Rule rule = match.rule();
    UnaryOperator<Size> free = each -> each.equals(size) ? new Size.Symbol("free") : each;
    Map<String, Type> types =
        new LinkedHashMap<>(Maps.transformValues(match.variables(), Node::type));
    replace(types, free);
    return conform(types, values -> rule.match(rule.left(values))).isEmpty();
  }

  /** Each variable, with the type that its first use asks for. */
  private Map<String, Operand.Spec> collect(Expr.Apply call, Map<String, Operand.Spec> variables) {
    List<Operand> operands = pick(typing.candidates(call)).operands();
    for (int i = 0; i < operands.size(); i++) {
      if (call.argument(i) instanceof Expr.Apply inner) {
        collect(inner, variables);
      } else if (call.argument(i) instanceof Expr.Name name) {
        variables.putIfAbsent(name.text(), operands.get(i).type());
      }
    }
    return variables;
  }

  private <T> List<T> draw(
      Supplier<Map<String, Operand.Spec>> specs,
      int count,
      Function<Map<String, Node>, Optional<T>> use) {
    List<T> found = new ArrayList<>();
    for (int draw = 0; found.size() < count && draw < count * DRAWS_PER_EXAMPLE; draw++) {
      Map<String, Type> types = new LinkedHashMap<>();
      double vectors = pick(SHARES_OF_VECTORS);
      specs.get().forEach((name, spec) -> types.put(name, type(name, spec, vectors)));
      Map<String, Type> drawn = new LinkedHashMap<>(types);
      conform(types, use).or(() -> conform(ordered(drawn), use)).ifPresent(found::add);
    }
    return found;
  }

  /** The types with one size made at least as large as another, as a condition may ask. */
  private Map<String, Type> ordered(Map<String, Type> types) {
    List<Size> sizes =
        types.values().stream().flatMap(type -> type.sizes().stream()).distinct().toList();
    if (sizes.size() > 1) {
      Size large = sizes.get(orders.nextInt(sizes.size()));
      Size small = sizes.get(orders.nextInt(sizes.size()));
      replace(
          types,
          size -> size.equals(large) && !large.equals(small) ? Sizes.sum(small, large) : size);
    }
    return types;
  }

  private static void replace(Map<String, Type> types, UnaryOperator<Size> atoms) {
    types.replaceAll(
        (name, type) ->
            type.resized(type.sizes().stream().map(size -> Sizes.replace(size, atoms)).toList()));
  }

  /** Merges sizes until the operands conform. */
  private <T> Optional<T> conform(
      Map<String, Type> types, Function<Map<String, Node>, Optional<T>> use) {
    while (true) {
      Map<String, Node> values = new LinkedHashMap<>();
      types.forEach((name, type) -> values.put(name, new Node.Parameter(values.size(), "", type)));
      try {
        return use.apply(values);
      } catch (Typing.Nonconforming clash) {
        // A free size gives way to a constant or a compound one.
        Optional<Size> free =
            Lists.reverse(clash.sizes()).stream()
                .filter(size -> size.isAtom() && size.constant().isEmpty())
                .findFirst();
        Size both = clash.sizes().get(free.equals(Optional.of(clash.sizes().get(0))) ? 1 : 0);
        if (free.isEmpty() || both.atoms().anyMatch(free.get()::equals)) {
          return Optional.empty();
        }
        replace(types, size -> size.equals(free.get()) ? both : size);
      } catch (Typing.Mismatch unfit) {
        return Optional.empty();
      }
    }
  }

  private Type type(String variable, Operand.Spec spec, double vectors) {
    Declaration.Kind kind =
        pick(
            typing.vocabulary().kinds().values().stream()
                .filter(k -> k.sizes().size() == spec.sizes().size())
                .filter(k -> spec.kind().equals(Operand.Spec.ANY) || spec.kind().equals(k.name()))
                .toList());
    Map<String, Size> sizes = new HashMap<>();
    // An operand may name a kind with sizes that only its views have.
    List<String> names =
        spec.kind().equals(kind.name())
                && Set.copyOf(spec.sizes()).size() > Set.copyOf(kind.sizes()).size()
            ? Lists.transform(spec.sizes(), Expr::toString)
            : kind.sizes();
    names.forEach(name -> sizes.computeIfAbsent(name, n -> size(variable + "_" + n, vectors)));
    Type type = Type.SCALAR.ofKind(kind.name()).resized(names.stream().map(sizes::get).toList());
    for (Declaration.Trait trait : typing.vocabulary().traits(kind.name())) {
      List<Expr> asked = trait.values().stream().filter(spec.traits()::contains).toList();
      // Rules mostly ask for defaults, so half of all draws are.
      List<Expr> choice = random.nextBoolean() ? trait.values() : trait.values().subList(0, 1);
      type = type.with(trait.name(), pick(asked.isEmpty() ? choice : asked));
    }
    return type;
  }

  /** A free size, one that a loop has cut to a block size, or 1. */
  private Size size(String name, double vectors) {
    if (random.nextDouble() < vectors) {
      return Size.Symbol.ONE;
    }
    List<Block> blocks = List.copyOf(typing.vocabulary().blocks().values());
    Size symbol = new Size.Symbol(name);
    return blocks.isEmpty() || random.nextInt(3) == 0
        ? symbol
        : new Size.Part(new Size.Range(symbol, pick(blocks), 0, Statement.Control.SWEEP), 1);
  }

  private <T> T pick(List<T> choices) {
    if (choices.isEmpty()) {
      throw new Diagnostic("no kind of value has the sizes that this operand asks for");
    }
    return choices.get(random.nextInt(choices.size()));
  }
}
