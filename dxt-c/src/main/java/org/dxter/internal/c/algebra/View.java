package org.dxter.internal.c.algebra;

import com.google.common.collect.Streams;
import java.util.List;
import java.util.Optional;
import org.dxter.internal.c.dependence.Layout;
import org.dxter.internal.c.nest.Access;
import org.dxter.internal.c.nest.Storage;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.Poly;

/**
 * Part of an array as a matrix. A vector has one column.
 *
 * @param down the elements from one row to the next, or 1 if there is no next
 * @param across the same for columns
 */
public record View(Access first, Access last, Poly rows, Poly down, Poly columns, Poly across) {
  private static final Access NOWHERE =
      new Access(
          new Storage(CExpr.Constant.ZERO, new Layout(List.of()), List.of(), Optional.empty()),
          List.of());

  /** A vector that the program does not hold. */
  static View vector(Poly length) {
    return new View(NOWHERE, NOWHERE, length, Poly.ONE, Poly.ONE, Poly.ONE);
  }

  public static View entry(Access access) {
    return new View(access, access, Poly.ONE, Poly.ONE, Poly.ONE, Poly.ONE);
  }

  public Storage storage() {
    return first.storage();
  }

  public View transposed() {
    return new View(first, last, columns, across, rows, down);
  }

  /** Whether a leading dimension can describe it, one way round or the other. */
  boolean hasUnitStep() {
    return down.equals(Poly.ONE) || across.equals(Poly.ONE);
  }

  /** Whether this is the way round in which a row-major library takes it. */
  public boolean isRowMajor() {
    return columns.equals(Poly.ONE) || (across.equals(Poly.ONE) && !rows.equals(Poly.ONE));
  }

  public View rowMajor() {
    return isRowMajor() ? this : transposed();
  }

  /** The same for a column-major library, to which a strided vector is a row. */
  public boolean isColumnMajor() {
    boolean contiguousRow =
        rows.equals(Poly.ONE) && across.equals(Poly.ONE) && !columns.equals(Poly.ONE);
    return down.equals(Poly.ONE) && !contiguousRow;
  }

  /** Whether a vector is the diagonal of this matrix. */
  boolean hasDiagonal(View vector) {
    return first.equals(vector.first)
        && last.equals(vector.last)
        && rows.equals(vector.rows)
        && down.plus(across).equals(vector.down);
  }

  /** Whether two views may share an element that no guard rules out. */
  public boolean mayOverlap(View other) {
    return storage().base().equals(other.storage().base())
        && !(storage().equals(other.storage()) && (endsBefore(other) || other.endsBefore(this)));
  }

  private boolean endsBefore(View other) {
    return Streams.zip(
            last.coordinates().stream(),
            other.first.coordinates().stream(),
            (end, start) -> start.covers(end.plus(1)))
        .anyMatch(before -> before);
  }
}
