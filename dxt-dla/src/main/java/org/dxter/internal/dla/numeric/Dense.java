package org.dxter.internal.dla.numeric;

import java.util.Objects;
import org.apache.commons.math3.complex.Complex;
import org.dxter.internal.dla.matrix.Transposition;

/** A small complex matrix for checks: a mutable window on storage that views of it share. */
public final class Dense {
  /** The global indices that one axis holds: {@code first}, then every {@code stride}-th. */
  public record Axis(int length, int first, int stride) {
    public static Axis whole(int length) {
      return new Axis(length, 0, 1);
    }

    public int global(int local) {
      return first + local * stride;
    }

    /** How many of the indices are below this one. */
    public int below(int global) {
      return global <= first ? 0 : (global - first - 1) / stride + 1;
    }

    public boolean holds(int global) {
      return global % stride == first;
    }
  }

  /** A function of a row and a column. */
  public interface Entries {
    Complex at(int row, int column);
  }

  private record Layout(int offset, int rowStep, int columnStep, boolean conjugated) {}

  private final Complex[] storage;
  private final Layout layout;
  private final Axis rows;
  private final Axis columns;

  private Dense(Complex[] storage, Layout layout, Axis rows, Axis columns) {
    this.storage = storage;
    this.layout = layout;
    this.rows = rows;
    this.columns = columns;
  }

  /** A new matrix, from a function of local indices. */
  public static Dense of(Axis rows, Axis columns, Entries entries) {
    Complex[] storage = new Complex[rows.length() * columns.length()];
    for (int j = 0; j < columns.length(); j++) {
      for (int i = 0; i < rows.length(); i++) {
        storage[i + j * rows.length()] = entries.at(i, j);
      }
    }
    return new Dense(storage, new Layout(0, 1, rows.length(), false), rows, columns);
  }

  public static Dense scalar(Complex value) {
    return new Dense(
        new Complex[] {value}, new Layout(0, 1, 1, false), Axis.whole(1), Axis.whole(1));
  }

  public Dense map(Entries entries) {
    return of(rows, columns, entries);
  }

  public Dense copy() {
    return map(this::get);
  }

  /** A copy whose indices are its own, and not those of a matrix that it is a part of. */
  Dense alone() {
    return of(Axis.whole(rows.length()), Axis.whole(columns.length()), this::get);
  }

  public boolean isEmpty() {
    return rows.length() == 0 || columns.length() == 0;
  }

  Axis axis(int axis) {
    return axis == 0 ? rows : columns;
  }

  public Axis rows() {
    return rows;
  }

  public Axis columns() {
    return columns;
  }

  private int index(int i, int j) {
    return layout.offset()
        + Objects.checkIndex(i, rows.length()) * layout.rowStep()
        + Objects.checkIndex(j, columns.length()) * layout.columnStep();
  }

  public Complex get(int i, int j) {
    Complex stored = storage[index(i, j)];
    return layout.conjugated() ? stored.conjugate() : stored;
  }

  public void set(int i, int j, Complex value) {
    storage[index(i, j)] = layout.conjugated() ? value.conjugate() : value;
  }

  /** Positive below the diagonal of the global matrix, zero on it, negative above. */
  int depth(int i, int j) {
    return rows.global(i) - columns.global(j);
  }

  /** The view with this name. Those that only change a type leave the data alone. */
  public Dense view(String name) {
    Transposition order = Transposition.ofView(name);
    if (order == Transposition.PLAIN) {
      return this;
    }
    Layout turned =
        new Layout(
            layout.offset(),
            /* rowStep= */ layout.columnStep(),
            /* columnStep= */ layout.rowStep(),
            layout.conjugated() != order.conjugates());
    return new Dense(storage, turned, /* rows= */ columns, /* columns= */ rows);
  }

  /** This block together with the one that follows it in storage along an axis. */
  public Dense join(Dense next, int axis) {
    if (axis == 1) {
      return view("transpose").join(next.view("transpose"), 0).view("transpose");
    }
    Axis both = new Axis(rows.length() + next.rows.length(), rows.first(), rows.stride());
    return new Dense(storage, layout, both, columns);
  }

  /** The entries with a global index in a range, numbered from the start of the range. */
  public Dense slice(int axis, int from, int to) {
    if (axis == 1) {
      return view("transpose").slice(0, from, to).view("transpose");
    }
    int skipped = rows.below(from);
    Layout moved =
        new Layout(
            layout.offset() + skipped * layout.rowStep(),
            layout.rowStep(),
            layout.columnStep(),
            layout.conjugated());
    Axis kept = new Axis(rows.below(to) - skipped, rows.global(skipped) - from, rows.stride());
    return new Dense(storage, moved, kept, columns);
  }
}
