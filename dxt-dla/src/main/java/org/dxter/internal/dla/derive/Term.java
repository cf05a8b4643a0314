package org.dxter.internal.dla.derive;

import com.google.common.collect.Lists;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.dxter.internal.dla.matrix.Transposition;

/** A product of scalars and matrices. With no matrix, it is a multiple of the identity. */
record Term(List<Scalar> scalars, List<Factor> factors) {
  static final Term ONE = new Term(List.of(), List.of());

  /** A scalar operand. */
  record Scalar(String name, boolean real, boolean conjugated) {
    @Override
    public String toString() {
      return conjugated ? "conj(" + name + ")" : name;
    }
  }

  Term {
    scalars = scalars.stream().sorted(Comparator.comparing(Scalar::toString)).toList();
    factors = List.copyOf(factors);
  }

  Term times(Term other) {
    return new Term(
        Stream.concat(scalars.stream(), other.scalars.stream()).toList(),
        Stream.concat(factors.stream(), other.factors.stream()).toList());
  }

  Term flipped(Transposition flip) {
    return new Term(
        Lists.transform(
            scalars, x -> new Scalar(x.name, x.real, !x.real && x.conjugated != flip.conjugates())),
        flipped(factors, flip));
  }

  static List<Factor> flipped(List<Factor> factors, Transposition flip) {
    return (flip.transposes() ? Lists.reverse(factors) : factors)
        .stream().map(factor -> factor.flipped(flip)).toList();
  }

  List<Factor> unknowns() {
    return factors.stream().filter(Factor::unknown).toList();
  }

  /** Whether it has what a block held before the operation. */
  boolean readsOld(Block block) {
    return factors.stream().anyMatch(each -> !each.unknown() && each.block().equals(block));
  }
}
