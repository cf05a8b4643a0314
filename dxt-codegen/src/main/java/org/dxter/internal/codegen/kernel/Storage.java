package org.dxter.internal.codegen.kernel;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import org.dxter.internal.codegen.print.Index;
import org.dxter.internal.core.syntax.Diagnostic;

/**
 * An array of real numbers that holds a matrix by columns, or one of pivots.
 *
 * @param stride the entries from one column to the next
 * @param stores for a temporary, its declaration and the stores to it, which only a load needs
 * @param padded the rows of a temporary whose columns go on to whole registers, or else 0
 * @param stacked in a batch, how its problems lie in it
 * @param panels how it is packed, if it is
 */
record Storage(
    String name,
    Index stride,
    Optional<Op> stores,
    int padded,
    Optional<Stack> stacked,
    Optional<Panels> panels) {
  /** Panels of so many rows, of which the one that starts at row i lies i steps from the first. */
  record Panels(int rows, Index step) {}

  /** Problems of so many entries follow each other, and the lanes take those from the first on. */
  record Stack(int entries, Index first) {}

  static Storage operand(String name, Index stride) {
    return new Storage(name, stride, Optional.empty(), 0, Optional.empty(), Optional.empty());
  }

  /** The panel that starts at a row, as a matrix of its own. */
  Storage panelAt(Index row, int parts) {
    return operand(
        "(%s + %s * %s)".formatted(name, row.times(parts).bracketed(), panels.orElseThrow().step()),
        stride);
  }

  /** How many real numbers come before an entry. In a batch, a column is a whole problem. */
  String offset(Index row, Index column, int parts) {
    if (panels.isPresent()) {
      throw new Diagnostic(name + " is packed, so a sweep must first cut it into its panels");
    }
    Index step = stacked.map(stack -> Index.of(stack.entries())).orElse(stride);
    if (step.isConstant() || column.isConstant()) {
      Index far = step.isConstant() ? column.times(step.constant()) : step.times(column.constant());
      return "" + row.plus(far).times(parts);
    }
    String far =
        (column.terms().size() == 1 && column.constant() == 0 ? "" + column : "(" + column + ")")
            + " * "
            + step;
    String offset = row.equals(Index.ZERO) ? far : row + " + " + far;
    return parts == 1 ? offset : parts + " * (" + offset + ")";
  }

  String address(Index row, Index column, int parts) {
    String offset = offset(row, column, parts);
    return offset.equals("0") ? name : name + (offset.startsWith("-") ? " " : " + ") + offset;
  }

  /** Makes sure of a statement that writes here. */
  void written(Op statement) {
    stores.map(all -> all.needs).orElse(requireNonNull(statement.region).effects).add(statement);
  }

  /** Makes sure of all that an op may read here. */
  Op read(Op op) {
    stores.ifPresent(op.needs::add);
    return op;
  }
}
