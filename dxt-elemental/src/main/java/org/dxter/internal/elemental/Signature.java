package org.dxter.internal.elemental;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.dxter.internal.codegen.export.Exports;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Export;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;

/** The arguments of an export that follows ScaLAPACK's conventions. */
final class Signature {
  /** What an argument is for. Those from {@code SCALAR} on are operands, by their kinds. */
  enum Role {
    OPTION,
    DIAG,
    SIZE,
    DESCRIPTOR,
    WORK,
    LWORK,
    INFO,
    SCALAR,
    REALS,
    MATRIX,
    PIVOTS,
    VECTOR
  }

  /**
   * One argument. A descriptor stands for three: the two offsets, and itself.
   *
   * @param position from 1
   * @param name of its size or operand, or else of its role
   */
  record Argument(int position, Role role, String name, Expr written) {
    int end() {
      return position + (role == Role.DESCRIPTOR ? 3 : 1);
    }

    boolean isLetter() {
      return role == Role.DIAG
          || (role == Role.OPTION && !Exports.isNumber(((Expr.Apply) written).argument(0)));
    }
  }

  static final Map<String, Role> WORDS =
      Map.of("diag", Role.DIAG, "work", Role.WORK, "lwork", Role.LWORK, "info", Role.INFO);

  private static final Map<String, Role> KINDS =
      Map.of(
          "scalar[0]", Role.SCALAR,
          "reals[1]", Role.REALS,
          "matrix[2]", Role.MATRIX,
          "pivots[1]", Role.PIVOTS,
          "vector[1]", Role.VECTOR);

  private final Map<String, Operand.Spec> operands = new LinkedHashMap<>();
  private final List<Argument> arguments = new ArrayList<>();

  Signature(Export export) {
    export.operands().forEach(each -> operands.put(each.name(), each.type()));
    for (Expr written : export.arguments()) {
      Argument next = argument(count() + 1, written);
      if (next.role() != Role.OPTION && find(next.role(), next.name()).isPresent()) {
        throw new Diagnostic(written + " stands twice among the arguments");
      }
      arguments.add(next);
    }
    for (Argument matrix : all(Role.MATRIX)) {
      if (find(Role.DESCRIPTOR, matrix.name()).isEmpty()) {
        throw new Diagnostic(matrix.name() + " lacks its descriptor(" + matrix.name() + ")");
      }
    }
    int lwork = position(Role.LWORK);
    if (position(Role.WORK) != Math.max(0, lwork - 1) || (lwork > 0 && position(Role.INFO) == 0)) {
      throw new Diagnostic("work and lwork come together, in this order, and need info");
    }
  }

  private Argument argument(int position, Expr written) {
    if (written instanceof Expr.Name word) {
      Operand.Spec type = operands.get(word.text());
      Role role =
          type == null
              ? WORDS.getOrDefault(word.text(), Role.SIZE)
              : KINDS.get(type.kind() + "[" + type.sizes().size() + "]");
      if (role == null) {
        throw new Diagnostic(
            word
                + " must be a scalar, a matrix[m, n], or pivots, a vector or reals[n]; a seed says"
                + " what it holds");
      }
      return new Argument(position, role, word.text(), written);
    } else if (written instanceof Expr.Apply apply && !apply.arguments().isEmpty()) {
      String first = "" + apply.argument(0);
      if (apply.function().equals("option")) {
        return new Argument(position, Role.OPTION, "option", written);
      } else if (apply.function().equals("descriptor")
          && apply.arguments().size() == 1
          && is(Role.MATRIX, first)) {
        return new Argument(position, Role.DESCRIPTOR, first, written);
      } else if (Set.of("<=", ">=").contains(apply.function())
          && apply.argument(0) instanceof Expr.Name) {
        return new Argument(position, Role.SIZE, first, written);
      }
    }
    throw new Diagnostic(
        written
            + " is no argument; write a size, an operand with its type, descriptor(MATRIX) after"
            + " its matrix, option(LETTER), diag, work, lwork or info");
  }

  List<Argument> all() {
    return arguments;
  }

  List<Argument> all(Role role) {
    return arguments.stream().filter(each -> each.role() == role).toList();
  }

  Optional<Argument> find(Role role, String name) {
    return all(role).stream().filter(each -> each.name().equals(name)).findFirst();
  }

  boolean is(Role role, String name) {
    return find(role, name).isPresent();
  }

  /** That of the first with this role, or 0. */
  int position(Role role) {
    return all(role).stream().mapToInt(Argument::position).findFirst().orElse(0);
  }

  /** How many addresses a call passes. */
  int count() {
    return arguments.isEmpty() ? 0 : arguments.get(arguments.size() - 1).end() - 1;
  }

  boolean isReal(String scalar) {
    return type(scalar).traits().contains(new Expr.Name("real"));
  }

  /** The rows and the columns of an array. */
  List<Expr> sizes(String name) {
    List<Expr> sizes = type(name).sizes();
    return sizes.size() == 1 ? List.of(sizes.get(0), new Expr.Num(1)) : sizes;
  }

  private Operand.Spec type(String name) {
    return Optional.ofNullable(operands.get(name)).orElseThrow();
  }

  /** The matrix as whose rows some pivots lie, or a vector as its columns: the last before it. */
  Argument model(Argument array) {
    List<Argument> matrices = all(Role.MATRIX);
    return matrices.stream()
        .filter(each -> each.position() < array.position())
        .reduce((earlier, later) -> later)
        .orElse(matrices.get(0));
  }
}
