package org.dxter.internal.codegen.kernel;

import java.util.List;
import java.util.function.UnaryOperator;

/** An entry or a scalar, or one in each lane. The imaginary part of a real one is the number 0. */
record Value(Op re, Op im) {
  List<Op> parts() {
    return List.of(re, im);
  }

  boolean isVector() {
    return re.isVector() || im.isVector();
  }

  boolean isReal() {
    return Reals.is(im, 0);
  }

  Value map(UnaryOperator<Op> change) {
    return new Value(change.apply(re), isReal() ? im : change.apply(im));
  }
}
