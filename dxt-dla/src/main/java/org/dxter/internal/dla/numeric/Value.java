package org.dxter.internal.dla.numeric;

import org.apache.commons.math3.complex.Complex;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.syntax.Diagnostic;

/** A matrix or a number as it is stored, and what its other entries stand for. */
record Value(Structure structure, Dense data) {
  static Value general(Dense data) {
    return new Value(Structure.GENERAL, data);
  }

  static Value number(Complex value) {
    return new Value(Structure.of(Type.SCALAR, false), Dense.scalar(value));
  }

  /** Its only entry. The name is for a message. */
  Complex number(Object name) {
    if (data.rows().length() != 1 || data.columns().length() != 1) {
      throw new Diagnostic(name + " is not a single number");
    }
    return (isTriangle() ? expanded() : data).get(0, 0);
  }

  boolean isScalar() {
    return structure.shape() == Structure.Shape.SCALAR;
  }

  boolean isTriangle() {
    return structure.shape() == Structure.Shape.TRIANGULAR;
  }

  boolean isFinite() {
    return Double.isFinite(structure.norm(data));
  }

  Dense expanded() {
    return structure.expand(data);
  }

  Value transposed(String view) {
    return new Value(structure.transposed(), data.view(view));
  }

  /** A copy in which all that is not stored is zero. */
  Dense stored() {
    return data.map((i, j) -> structure.stores(data.depth(i, j)) ? data.get(i, j) : Complex.ZERO);
  }

  /** Takes the entries that this stores from another matrix. */
  void assign(Dense from) {
    Algebra.requireAlike(from.rows(), data.rows());
    Algebra.requireAlike(from.columns(), data.columns());
    for (int j = 0; j < data.columns().length(); j++) {
      for (int i = 0; i < data.rows().length(); i++) {
        if (structure.stores(data.depth(i, j))) {
          data.set(i, j, from.get(i, j));
        }
      }
    }
  }
}
