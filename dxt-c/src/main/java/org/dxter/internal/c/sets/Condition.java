package org.dxter.internal.c.sets;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.Poly;

/** A statement about integers, for isl to decide. A product of atoms counts as one unknown. */
public sealed interface Condition {
  /** In isl's notation, with a name for each product of atoms. */
  String text(Function<List<Atom>, String> names);

  Condition map(UnaryOperator<Poly> change);

  /** {@code value >= 0}. */
  record NotNegative(Poly value) implements Condition {
    @Override
    public String text(Function<List<Atom>, String> names) {
      return value.terms().entrySet().stream()
          .map(
              each ->
                  (each.getValue() < 0 ? " - " : " + ")
                      + Math.abs(each.getValue())
                      + (each.getKey().isEmpty() ? "" : names.apply(each.getKey())))
          .collect(joining("", "0", " >= 0"));
    }

    @Override
    public Condition map(UnaryOperator<Poly> change) {
      return new NotNegative(change.apply(value));
    }
  }

  /** All of the parts, or else any. */
  record Junction(boolean all, List<Condition> parts) implements Condition {
    @Override
    public String text(Function<List<Atom>, String> names) {
      return parts.isEmpty()
          ? (all ? "0 = 0" : "0 = 1")
          : parts.stream()
              .map(part -> "(" + part.text(names) + ")")
              .collect(joining(all ? " and " : " or "));
    }

    @Override
    public Condition map(UnaryOperator<Poly> change) {
      return new Junction(all, parts.stream().map(part -> part.map(change)).toList());
    }
  }

  static Condition always() {
    return all(Stream.empty());
  }

  /** Whether this holds, or fails, whatever the atoms are, as far as its form shows. */
  default boolean is(boolean truth) {
    if (this instanceof Junction junction) {
      return junction.all() == truth
          ? junction.parts().stream().allMatch(part -> part.is(truth))
          : junction.parts().stream().anyMatch(part -> part.is(truth));
    }
    return values().allMatch(value -> value.isConstant() && (value.constant() >= 0) == truth);
  }

  /** All the polynomials in it. */
  default Stream<Poly> values() {
    return this instanceof Junction junction
        ? junction.parts().stream().flatMap(Condition::values)
        : Stream.of(((NotNegative) this).value());
  }

  /** Conditions that hold together if and only if this does. */
  default Stream<Condition> conjuncts() {
    return this instanceof Junction junction && junction.all()
        ? junction.parts().stream().flatMap(Condition::conjuncts)
        : Stream.of(this);
  }

  static Condition atLeast(Poly a, Poly b) {
    return new NotNegative(a.minus(b));
  }

  static Condition less(Poly a, Poly b) {
    return atLeast(b, a.plus(1));
  }

  static Condition equal(Poly a, Poly b) {
    return atLeast(a, b).and(atLeast(b, a));
  }

  static Condition equal(List<Poly> a, List<Poly> b) {
    return all(Streams.zip(a.stream(), b.stream(), Condition::equal));
  }

  static Condition all(Stream<Condition> parts) {
    return new Junction(true, parts.toList());
  }

  static Condition any(Stream<Condition> parts) {
    return new Junction(false, parts.toList());
  }

  /** {@code test ? then : otherwise}. */
  static Condition either(Condition test, Condition then, Condition otherwise) {
    if (then.is(false) || otherwise.is(false)) {
      return otherwise.is(false) ? test.and(then) : test.not().and(otherwise);
    }
    return then.is(true) && otherwise.is(true)
        ? always()
        : any(Stream.of(test.and(then), test.not().and(otherwise)));
  }

  static Condition noneNegative(List<Poly> values) {
    return all(values.stream().map(NotNegative::new));
  }

  default Condition and(Condition other) {
    return all(Stream.of(this, other));
  }

  default Condition not() {
    return this instanceof Junction junction
        ? new Junction(!junction.all(), junction.parts().stream().map(Condition::not).toList())
        : map(value -> value.times(-1).plus(-1));
  }
}
