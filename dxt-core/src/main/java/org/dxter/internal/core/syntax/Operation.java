package org.dxter.internal.core.syntax;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a node computes. Each instance of a template is an operation of its own, told from its
 * namesakes by its attributes.
 *
 * @param result the type of the first result, if it is fresh and has no name or if it changes
 * @param fresh the fresh results that have names, which the meaning's last targets repeat
 * @param aligned operands that the target must lay out alike; {@code result} names the result
 * @param meaning the formula that checks execute; the operands among its targets are overwritten.
 *     Where the contract defines the operation, this only calls it by its name
 */
public record Operation(
    Role role,
    String name,
    List<Expr> attributes,
    List<Operand> operands,
    Optional<Operand.Spec> result,
    List<Operand> fresh,
    Optional<Expr> condition,
    List<String> aligned,
    Optional<Statement.Assign> meaning,
    Contract contract,
    Optional<Expr> cost,
    List<Code> code,
    SourceLocation location)
    implements Declaration {

  /** How a node takes part in a program. */
  public enum Role {
    /** Has no code yet, so it must be refined. */
    INTERFACE,
    /** Has a cost and code. */
    PRIMITIVE,
    /** A primitive that yields its operand in another form. Planners chain these. */
    CONVERSION,
    /** A primitive that a statement of arithmetic declares. Its meaning is its code. */
    ARITHMETIC,
    /** Storage for a name that a rule's formula sets. Its entries have no values yet. */
    TEMPORARY,
    /** An interface's call that the procedure around it serves. */
    RECURSION,
    /** Another way to look at its first operand. It is free, and shares the operand's storage. */
    VIEW
  }

  /** A code template, and the condition under which it is the one to print. */
  public record Code(Optional<Expr> condition, List<String> lines) {}

  /** The positions of the operands that are overwritten; none if the result is a fresh value. */
  public List<Integer> overwrites() {
    // Arithmetic names its target even if that is fresh.
    if (meaning.isEmpty() || (role == Role.ARITHMETIC && result.isPresent())) {
      return List.of();
    }
    List<String> targets = meaning.get().targets();
    return Lists.transform(targets.subList(0, targets.size() - fresh.size()), this::position);
  }

  /** The types of the fresh results, as they are written. */
  public List<Operand.Spec> freshTypes() {
    return fresh.isEmpty() && overwrites().isEmpty()
        ? result.stream().toList()
        : Lists.transform(fresh, Operand::type);
  }

  /** Whether the meaning calls any of these functions. */
  public boolean applies(String... functions) {
    return meaning.stream()
        .flatMap(formula -> formula.value().functions())
        .anyMatch(List.of(functions)::contains);
  }

  /** The names of the functions and operations that its definition rests on. */
  public Stream<String> calls() {
    return Stream.concat(meaning.stream().flatMap(Statement::calls), contract.calls());
  }

  /** The position of the operand with this name, or -1. */
  public int position(String operand) {
    for (int i = 0; i < operands.size(); i++) {
      if (operands.get(i).name().equals(operand)) {
        return i;
      }
    }
    return -1;
  }

  /** Whether a call has this name, and after its operands either nothing or these attributes. */
  public boolean isCalledBy(Expr.Apply call) {
    List<Expr> arguments = call.arguments();
    int arity = operands.size();
    return name.equals(call.function())
        && arguments.size() >= arity
        && (arguments.size() == arity
            || arguments.subList(arity, arguments.size()).equals(attributes));
  }

  /** The names of the sizes, in order of first use. */
  public List<String> sizes() {
    return Operand.sizes(operands);
  }

  /** What stands for this interface within a procedure that implements it. */
  public Operation recursive() {
    return new Operation(
        Role.RECURSION,
        name + "*",
        attributes,
        operands,
        result,
        fresh,
        condition,
        List.of(),
        meaning,
        contract,
        Optional.empty(),
        List.of(),
        location);
  }

  /** Whether this is {@code X[D]}, which asks a planner for conversions and has no layer. */
  public boolean isRequest() {
    return name.equals(Expr.CONVERT);
  }

  // Each declaration is read once, so identity is equality, and far cheaper.
  @Override
  public boolean equals(Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return System.identityHashCode(this);
  }

  @Override
  public String toString() {
    return attributes.isEmpty()
        ? name
        : attributes.stream().map(Expr::toString).collect(joining(" ", name + " ", ""));
  }
}
