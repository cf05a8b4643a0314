package org.dxter.internal.codegen.kernel;

import java.util.List;
import java.util.function.UnaryOperator;

/**
 * An entry or a scalar, or one in each lane. The imaginary part of a real one is the number 0.
 *
 * @param paired whether each part is itself complex, as {@link Pairs} describes
 */
record Value(Op re, Op im, boolean paired) {
  Value(Op re, Op im) {
    this(re, im, false);
  }

  List<Op> parts() {
    return List.of(re, im);
  }

  boolean isVector() {
    return paired || re.isVector() || im.isVector();
  }

  boolean isReal() {
    return Reals.is(im, 0);
  }

  Value map(UnaryOperator<Op> change) {
    return new Value(change.apply(re), isReal() ? im : change.apply(im), paired);
  }
}
