package org.dxter.internal.dla.derive;

import java.util.List;

/** Some storage: an operand, a block of one, or a temporary. */
record Block(String operand, Extent rows, Extent columns) {
  boolean isDiagonal() {
    return rows.equals(columns);
  }

  List<Extent> sides() {
    return List.of(rows, columns);
  }

  /** Where a block lies once its operand is transposed, or else numbered from the other end. */
  Block image(boolean mirrored) {
    return mirrored
        ? new Block(operand, /* rows= */ columns, /* columns= */ rows)
        : new Block(operand, otherHalf(rows), otherHalf(columns));
  }

  private static Extent otherHalf(Extent side) {
    return side.isCut() ? new Extent(side.size(), 3 - side.part()) : side;
  }

  /** Its name in a PME, such as {@code A_TL}. */
  String quadrant() {
    String place =
        (rows.isCut() ? rows.part() == 1 ? "T" : "B" : "")
            + (columns.isCut() ? columns.part() == 1 ? "L" : "R" : "");
    return place.isEmpty() ? operand : operand + "_" + place;
  }

  /** Its name in a sweep, which gives the first size the first digit. */
  String numbered() {
    return operand
        + (rows.size() <= columns.size()
            ? digit(rows) + digit(columns)
            : digit(columns) + digit(rows));
  }

  static String digit(Extent side) {
    return side.isCut() ? "" + side.part() : "";
  }
}
