package org.dxter.internal.dla.seed;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.rules.Vocabulary;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.core.syntax.Statement;

/**
 * The same seed for real matrices that are stored by rows. Each of its matrices is the transpose of
 * the first seed's.
 */
public final class ByRows {
  /** What follows the first seed's name. */
  public static final String SUFFIX = "-by-rows";

  private final Map<String, Expr> turned = new HashMap<>();

  private ByRows() {}

  /**
   * There is none if some statement depends on how a matrix is stored, or if no matrix would turn.
   */
  public static Optional<Declaration.Seed> of(Declaration.Seed seed, Vocabulary vocabulary) {
    ByRows byRows = new ByRows();
    List<Operand> operands = seed.operands().stream().map(byRows::turned).toList();
    boolean upper =
        seed.operands().stream()
            .anyMatch(each -> each.type().traits().contains(new Expr.Name("upper")));
    boolean calls =
        seed.body().stream()
            .flatMap(Statement::calls)
            .anyMatch(
                name ->
                    name.equals("chol")
                        ? upper
                        : vocabulary.operations(name).stream()
                            .anyMatch(each -> each.role() != Operation.Role.VIEW));
    boolean blocks =
        seed.operands().stream()
            .flatMap(each -> each.type().sizes().stream())
            .anyMatch(Expr.Apply.class::isInstance);
    return calls || blocks || byRows.turned.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Declaration.Seed(
                seed.name() + SUFFIX,
                List.of(),
                operands,
                seed.temporaries(),
                byRows.turned(seed.body()),
                true,
                seed.location()));
  }

  /** Whether an operand is a matrix, and no vector. */
  public static boolean turns(Operand operand) {
    List<Expr> sizes = operand.type().sizes();
    return sizes.size() == 2 && !sizes.contains(new Expr.Name(Operand.Spec.ONE));
  }

  private Operand turned(Operand operand) {
    if (!turns(operand)) {
      return operand;
    }
    Operand.Spec type = operand.type();
    List<Expr> traits = new ArrayList<>(type.traits());
    traits.remove(new Expr.Name("lower"));
    if (!traits.remove(new Expr.Name("upper")) && !type.kind().equals("matrix")) {
      traits.add(new Expr.Name("upper"));
    }
    turned.put(operand.name(), new Expr.Apply(Expr.ADJOINT, new Expr.Name(operand.name())));
    return new Operand(
        operand.name(),
        new Operand.Spec(type.base(), List.copyOf(Lists.reverse(type.sizes())), traits));
  }

  private List<Statement> turned(List<Statement> statements) {
    return statements.stream().map(this::turned).toList();
  }

  private Statement turned(Statement statement) {
    if (statement instanceof Statement.Repeat loop) {
      return new Statement.Repeat(
          loop.counter()
              .map(
                  each ->
                      new Statement.Counter(
                          each.name(),
                          each.first().substitute(turned),
                          each.last().substitute(turned))),
          loop.test().map(test -> test.substitute(turned)),
          turned(loop.body()),
          loop.location());
    }
    Statement.Assign assign = Program.requireAssignment(statement);
    Expr value = assign.value().substitute(turned);
    return assign.with(
        turned.containsKey(assign.targets().get(0)) ? new Expr.Apply(Expr.ADJOINT, value) : value);
  }
}
