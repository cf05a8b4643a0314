package org.dxter.internal.core.graph;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.dxter.internal.core.syntax.Contract;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Operation;
import org.jspecify.annotations.Nullable;

/**
 * An operation applied to inputs. One input more than the operation has operands is a destination:
 * existing storage that takes what would have been a fresh result.
 *
 * <p>The call is its own first result. Each further one is a {@link Node.Combine} or a {@link
 * Node.Fresh}.
 */
public final class Call implements Node {
  /** The layer of everything but interfaces. */
  public static final String NO_LAYER = "";

  private static final Interner<Call> INTERNER = Interners.newWeakInterner();

  private final Operation operation;
  private final String layer;
  private final List<Node> inputs;
  private final Type type;
  private final List<Type> further;
  private final int hash;

  // Found on first use. Threads that race to find them find the same.
  private @Nullable List<Node> overwritten;
  private @Nullable List<Node> results;

  private Call(
      Operation operation, String layer, List<Node> inputs, Type type, List<Type> further) {
    this.operation = operation;
    this.layer = layer;
    this.inputs = List.copyOf(inputs);
    this.type = type;
    this.further = further;
    this.hash = Objects.hash(operation, layer, inputs);
  }

  public static Call of(Operation operation, String layer, List<Node> inputs, Type type) {
    return of(operation, layer, inputs, type, List.of());
  }

  /** The further types are those of the fresh results after the first result. */
  public static Call of(
      Operation operation, String layer, List<Node> inputs, Type type, List<Type> further) {
    return INTERNER.intern(new Call(operation, layer, inputs, type, further));
  }

  public Operation operation() {
    return operation;
  }

  public String layer() {
    return layer;
  }

  @Override
  public Type type() {
    return type;
  }

  @Override
  public List<Node> inputs() {
    return inputs;
  }

  public List<Node> operands() {
    return inputs.subList(0, operation.operands().size());
  }

  public List<Type> operandTypes() {
    return List.copyOf(Lists.transform(operands(), Node::type));
  }

  public Optional<Node> destination() {
    int arity = operation.operands().size();
    return inputs.size() > arity ? Optional.of(inputs.get(arity)) : Optional.empty();
  }

  public Call into(Node destination) {
    return on(ImmutableList.<Node>builder().addAll(operands()).add(destination).build());
  }

  public boolean isView() {
    return operation.role() == Operation.Role.VIEW;
  }

  public boolean isArithmetic() {
    return operation.role() == Operation.Role.ARITHMETIC;
  }

  public boolean isTemporary() {
    return operation.role() == Operation.Role.TEMPORARY;
  }

  public boolean isRecursive() {
    return operation.role() == Operation.Role.RECURSION;
  }

  public boolean isInterface() {
    return operation.role() == Operation.Role.INTERFACE;
  }

  /** Whether the first result needs storage of its own. */
  public boolean isFresh() {
    return !isView() && overwritten().isEmpty();
  }

  @Override
  public List<Node> overwritten() {
    List<Node> known = overwritten;
    if (known == null) {
      List<Integer> positions = operation.overwrites();
      known =
          List.copyOf(
              positions.isEmpty()
                  ? inputs.subList(operation.operands().size(), inputs.size())
                  : Lists.transform(positions, inputs::get));
      overwritten = known;
    }
    return known;
  }

  /** The values that this call yields. */
  public List<Node> results() {
    List<Node> known = results;
    if (known == null) {
      List<Node> all = new ArrayList<>(List.of(this));
      operation.overwrites().stream().skip(1).forEach(at -> all.add(new Combine(this, at)));
      further.forEach(each -> all.add(new Fresh(this, all.size(), each)));
      known = List.copyOf(all);
      results = known;
    }
    return known;
  }

  /** Those of its results that need storage of their own. They come last. */
  public List<Node> fresh() {
    List<Node> all = results();
    return all.subList(isFresh() ? 0 : all.size() - further.size(), all.size());
  }

  /** What a declaration calls {@code result}: the first that is fresh, or else the first. */
  public Node result() {
    return fresh().isEmpty() ? this : fresh().get(0);
  }

  /** The operand or the result that a name in the operation's declaration stands for. */
  public Optional<Node> named(String name) {
    List<Node> all = results();
    List<String> fresh = Lists.transform(operation.fresh(), Operand::name);
    if (operation.position(name) >= 0) {
      return Optional.of(inputs.get(operation.position(name)));
    } else if (fresh.contains(name)) {
      return Optional.of(all.get(all.size() - fresh.size() + fresh.indexOf(name)));
    }
    return Optional.of(result()).filter(any -> name.equals(Contract.RESULT));
  }

  public boolean isRequest() {
    return operation.isRequest();
  }

  @Override
  public Call on(List<Node> newInputs) {
    return newInputs.equals(inputs) ? this : of(operation, layer, newInputs, type, further);
  }

  @Override
  public boolean equals(Object other) {
    return this == other
        || (other instanceof Call call
            && hash == call.hash
            && operation.equals(call.operation)
            && layer.equals(call.layer)
            && inputs.equals(call.inputs));
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    String types = operandTypes().stream().map(Type::toString).collect(joining(", ", "(", ")"));
    return operation + types + (layer.isEmpty() ? "" : " @" + layer);
  }
}
