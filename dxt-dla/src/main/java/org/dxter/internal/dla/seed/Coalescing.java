package org.dxter.internal.dla.seed;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Statement;

/**
 * Each step that works in place starts from a copy, so that no value is lost. This takes out the
 * copies that nothing needs, and lets temporaries that are never needed together share storage.
 */
final class Coalescing {
  private final Steps steps;
  private final Map<String, Type> types;
  private final List<Statement.Assign> statements;

  private Coalescing(Steps steps, Map<String, Type> types) {
    this.steps = steps;
    this.types = types;
    this.statements = new ArrayList<>(steps.statements());
  }

  /** The seed with these steps for its statements. */
  static Declaration.Seed of(Declaration.Seed seed, Steps steps, Typing typing) {
    List<Operand> all =
        ImmutableList.copyOf(Iterables.concat(seed.temporaries(), steps.temporaries().values()));
    Coalescing coalescing =
        new Coalescing(
            steps,
            Maps.transformValues(Program.variables(seed.with(all, List.of()), typing), Node::type));
    for (int at = 0; at < coalescing.statements.size(); at++) {
      coalescing.elide(at);
    }
    List<Operand> storage = new ArrayList<>(seed.temporaries());
    storage.addAll(coalescing.allocate());
    return seed.with(
        storage, coalescing.statements.stream().flatMap(Coalescing::spelledOut).toList());
  }

  private static Optional<Expr.Apply> copied(Statement.Assign statement) {
    return statement.value() instanceof Expr.Apply copy && copy.function().equals(Steps.COPY)
        ? Optional.of((Expr.Apply) copy.argument(0))
        : Optional.empty();
  }

  private List<Integer> uses(String variable) {
    Expr name = new Expr.Name(variable);
    return IntStream.range(0, statements.size())
        .filter(at -> statements.get(at).value().parts().anyMatch(name::equals))
        .boxed()
        .toList();
  }

  /** A value that is only made to be copied can be made where it is going. */
  private void elide(int at) {
    String source = copied(statements.get(at)).map(update -> "" + update.argument(1)).orElse("");
    String target = statements.get(at).targets().get(0);
    if (!steps.temporaries().containsKey(source)
        || !Objects.equals(types.get(source), types.get(target))) {
      return;
    }
    List<Integer> life = uses(source);
    int birth = life.get(0);
    boolean fromTarget =
        copied(statements.get(birth))
            .filter(update -> target.equals("" + update.argument(1)))
            .isPresent();
    if (Lists.reverse(life).get(0) == at
        && uses(target).stream()
            .noneMatch(use -> use < at && use >= (fromTarget ? birth + 1 : birth))) {
      rename(source, target);
    }
  }

  private void rename(String old, String name) {
    statements.replaceAll(
        each ->
            new Statement.Assign(
                each.targets().stream().map(target -> target.equals(old) ? name : target).toList(),
                each.value().substitute(Map.of(old, new Expr.Name(name))),
                each.layer(),
                each.location()));
  }

  /** Names the temporaries that are left. */
  private List<Operand> allocate() {
    List<Operand> storage = new ArrayList<>();
    for (Operand temporary : steps.temporaries().values()) {
      List<Integer> life = uses(temporary.name());
      if (!life.isEmpty()) {
        Optional<Operand> free =
            storage.stream()
                .filter(
                    old ->
                        old.type().equals(temporary.type())
                            && Lists.reverse(uses(old.name())).get(0) < life.get(0))
                .findFirst();
        if (free.isEmpty()) {
          storage.add(new Operand(steps.name(storage.size()), temporary.type()));
        }
        rename(temporary.name(), free.orElse(Lists.reverse(storage).get(0)).name());
      }
    }
    return storage;
  }

  private static Stream<Statement> spelledOut(Statement.Assign statement) {
    Optional<Expr.Apply> update = copied(statement);
    if (update.isEmpty()) {
      return Stream.of(statement);
    }
    Expr alpha = update.get().argument(0);
    Expr target = update.get().argument(2);
    if (!update.get().argument(1).equals(target)) {
      return Stream.of(
          statement.with(new Expr.Apply("scale", Term.ZERO, target)), statement.with(update.get()));
    }
    return alpha.equals(Term.ONE)
        ? Stream.of()
        : Stream.of(statement.with(new Expr.Apply("scale", alpha, target)));
  }
}
