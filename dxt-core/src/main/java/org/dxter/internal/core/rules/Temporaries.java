package org.dxter.internal.core.rules;

import com.google.common.base.Joiner;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.syntax.Contract;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Operation;

/** Makes the storage for a new name that a formula sets, as {@code W := A * B} does. */
public final class Temporaries {
  private static final String PREFIX = "new ";

  private final Map<Map.Entry<Operation, String>, Operation> operations = new ConcurrentHashMap<>();

  /**
   * What yields storage for the one operand that an interface overwrites. It takes the interface's
   * other operands, which tell its sizes and tell it from the storage of other statements.
   */
  public Operation of(Operation user, String name) {
    return operations.computeIfAbsent(Map.entry(user, name), key -> operation(user, name));
  }

  /** The name that the rule gives a temporary. */
  public static String name(Call temporary) {
    return temporary.operation().name().substring(PREFIX.length());
  }

  private static Operation operation(Operation user, String name) {
    List<Operand> others = new ArrayList<>(user.operands());
    Operand.Spec type = others.remove((int) user.overwrites().get(0)).type();
    if (type.kind().equals(Operand.Spec.ANY)
        || !type.sizes().stream()
            .map(Expr::toString)
            .allMatch(
                size ->
                    Operand.sizes(others).contains(size)
                        || Operand.Spec.constant(size).isPresent())) {
      throw new Diagnostic(
          "the other operands of %s do not tell the type of %s; make it first, as a copy of a block"
              .formatted(user.name(), name));
    }
    String like =
        others.stream()
            .filter(each -> !each.type().sizes().isEmpty())
            .findFirst()
            .orElseThrow()
            .name();
    String code =
        "$temporary(%s, %s, %s)"
            .formatted(Contract.RESULT, like, Joiner.on(", ").join(type.sizes()));
    return new Operation(
        Operation.Role.TEMPORARY,
        PREFIX + name,
        user.attributes(),
        List.copyOf(others),
        Optional.of(type),
        List.of(),
        Optional.empty(),
        List.of(),
        Optional.empty(),
        Contract.NONE,
        Optional.empty(),
        List.of(new Operation.Code(Optional.empty(), List.of(code))),
        user.location());
  }
}
