package org.dxter.internal.codegen.print;

import java.util.List;

/**
 * A matrix that printed code knows by an address and a leading dimension.
 *
 * @param lengths its rows and its columns, as stored
 * @param origin its first row within the operand that it is a block of
 * @param byRows whether the entries of a row are neighbours
 */
record Array(
    String address,
    String stride,
    List<Index> lengths,
    Index origin,
    boolean byRows,
    boolean writable) {

  /** The address of an entry. */
  String address(List<Index> at) {
    Index near = at.get(byRows ? 1 : 0);
    Index far = at.get(byRows ? 0 : 1);
    return address
        + (near.equals(Index.ZERO) ? "" : " + " + near)
        + (far.equals(Index.ZERO) ? "" : " + " + far.bracketed() + " * " + stride);
  }

  /** The block that starts at an entry, once a variable holds that entry's address. */
  Array block(String variable, List<Index> at, List<Index> sizes) {
    return new Array(variable, stride, sizes, origin.plus(at.get(0)), byRows, writable);
  }

  /** The step between the entries of one column or else of one row. */
  String increment() {
    return lengths.get(1).isOne() == byRows ? stride : "1";
  }

  /** The first entry. */
  String first() {
    return address.startsWith("&") ? address.substring(1) : "*" + address;
  }
}
