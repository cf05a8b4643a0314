package org.dxter.internal.c.sets;

import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import com.sun.jna.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.Poly;

/** The values of some atoms that meet a condition. It is immutable. */
public final class IntSet {
  final IntSets sets;
  private final Libisl isl;
  private final Pointer set;
  private final boolean empty;
  private final List<List<Atom>> dimensions;

  IntSet(IntSets sets, Pointer set) {
    this.sets = sets;
    this.isl = sets.isl;
    this.set = set;
    int answer = isl.setIsEmpty(set);
    sets.require(answer >= 0);
    empty = answer == 1;
    dimensions =
        IntStream.range(0, isl.setDim(set, Libisl.PARAMETER))
            .mapToObj(i -> sets.atoms(isl.setGetDimName(set, Libisl.PARAMETER, i)))
            .toList();
  }

  Pointer copy() {
    return isl.setCopy(set);
  }

  private IntSet combine(String name, IntSet other, BinaryOperator<Pointer> operation) {
    return sets.remember(
        List.of(name, this, other), () -> isl.setCoalesce(operation.apply(copy(), other.copy())));
  }

  public boolean isEmpty() {
    return empty;
  }

  public boolean isAll() {
    return !empty && (dimensions.isEmpty() || not().empty);
  }

  List<List<Atom>> dimensions() {
    return dimensions;
  }

  public Stream<Atom> atoms() {
    return dimensions.stream().flatMap(List::stream).distinct();
  }

  public IntSet and(IntSet other) {
    return empty
        ? this
        : other.empty || dimensions.isEmpty() ? other : combine("and", other, isl::setIntersect);
  }

  public IntSet and(Condition condition) {
    return empty ? this : and(sets.of(condition));
  }

  public IntSet or(IntSet other) {
    return empty || equals(other)
        ? other
        : other.empty ? this : combine("or", other, isl::setUnion);
  }

  public IntSet minus(IntSet other) {
    return empty || other.empty ? this : combine("minus", other, isl::setSubtract);
  }

  public IntSet not() {
    return sets.all().minus(this);
  }

  public boolean isWithin(IntSet other) {
    return minus(other).empty;
  }

  /** A simpler set, which is the same wherever the context holds. */
  public IntSet given(IntSet context) {
    return combine("gist", context, isl::setGist);
  }

  /** A convex set that holds this one. */
  public IntSet hull() {
    return sets.remember(
        List.of("hull", this),
        () -> isl.setFromBasicSet(isl.setSimpleHull(isl.setRemoveDivs(copy()))));
  }

  /** A set that holds this one, and says nothing of remainders. */
  public IntSet withoutStrides() {
    return sets.remember(
        List.of("strides", this),
        () -> isl.setRemoveRedundancies(isl.setCoalesce(isl.setRemoveDivs(copy()))));
  }

  /** Where this holds for some values of the chosen products. */
  public IntSet forSome(Predicate<List<Atom>> chosen) {
    List<Integer> places =
        IntStream.range(0, dimensions.size())
            .filter(i -> chosen.test(dimensions.get(i)))
            .boxed()
            .toList();
    if (places.isEmpty()) {
      return this;
    }
    return sets.remember(
        List.of("some", this, places),
        () -> {
          Pointer rest = copy();
          for (int place : Lists.reverse(places)) {
            rest = isl.setProjectOut(rest, Libisl.PARAMETER, place, 1);
          }
          return isl.setCoalesce(rest);
        });
  }

  /** Where this holds for all values of the chosen products. */
  public IntSet forAll(Predicate<List<Atom>> chosen) {
    return dimensions.stream().anyMatch(chosen) ? not().forSome(chosen).not() : this;
  }

  /** Where this holds with each atom replaced by a value, all at once. */
  public IntSet at(Function<Atom, Poly> value) {
    Map<Integer, Atom> places = new TreeMap<>();
    List<Condition> equations = new ArrayList<>();
    for (int i = 0; i < dimensions.size(); i++) {
      Poly old = Poly.of(1, dimensions.get(i));
      Poly changed = old.map(value);
      if (!changed.equals(old)) {
        Atom spare = Atom.counter("spare " + i);
        places.put(i, spare);
        equations.add(Condition.equal(spare.poly(), changed));
      }
    }
    if (places.isEmpty()) {
      return this;
    }
    IntSet renamed =
        sets.remember(
            List.of("rename", this, places),
            () -> {
              Pointer result = copy();
              for (Map.Entry<Integer, Atom> each : places.entrySet()) {
                result =
                    isl.setSetDimName(
                        result,
                        Libisl.PARAMETER,
                        each.getKey(),
                        sets.name(List.of(each.getValue())));
              }
              return result;
            });
    return renamed
        .and(Condition.all(equations.stream()))
        .forSome(atoms -> places.containsValue(atoms.get(0)));
  }

  /** A copy in which these atoms, which it must have, are isl's variables and no parameters. */
  Pointer over(List<Atom> atoms) {
    List<List<Atom>> left = new ArrayList<>(dimensions);
    Pointer result = isl.setFromParams(copy());
    for (int i = 0; i < atoms.size(); i++) {
      int place = left.indexOf(List.of(atoms.get(i)));
      left.remove(place);
      result = isl.setMoveDims(result, Libisl.VARIABLE, i, Libisl.PARAMETER, place, 1);
    }
    return result;
  }

  /** The values of some bounded atoms that come first in lexicographic order. */
  public IntSet first(List<Atom> atoms) {
    return extreme("first", atoms, isl::setLexmin);
  }

  /** And those that come last. */
  public IntSet last(List<Atom> atoms) {
    return extreme("last", atoms, isl::setLexmax);
  }

  private IntSet extreme(String name, List<Atom> atoms, UnaryOperator<Pointer> operation) {
    if (empty) {
      return this;
    }
    return sets.remember(
        List.of(name, this, atoms),
        () -> {
          Pointer result = operation.apply(over(atoms));
          for (Atom each : atoms) {
            result = isl.setSetDimName(result, Libisl.VARIABLE, 0, sets.name(List.of(each)));
            result = isl.setMoveDims(result, Libisl.PARAMETER, 0, Libisl.VARIABLE, 0, 1);
          }
          return isl.setCoalesce(isl.setParams(result));
        });
  }

  /** Convex sets whose union is {@link #withoutStrides}. */
  public List<Polyhedron> pieces() {
    IntSet plain = withoutStrides();
    Pointer list = isl.setGetBasicSetList(plain.set);
    try {
      List<Polyhedron> pieces = new ArrayList<>();
      for (int i = 0; !empty && i < isl.setNBasicSet(plain.set); i++) {
        Pointer piece = isl.basicSetListGetAt(list, i);
        // The columns are the constant, the parameters, and then kinds that we do not have.
        Pointer zero = isl.basicSetEqualitiesMatrix(piece, 0, 1, 3, 4);
        Pointer notNegative = isl.basicSetInequalitiesMatrix(piece, 0, 1, 3, 4);
        isl.basicSetFree(piece);
        pieces.add(new Polyhedron(plain.rows(zero), plain.rows(notNegative)));
      }
      return pieces;
    } finally {
      isl.basicSetListFree(list);
    }
  }

  private List<Poly> rows(Pointer matrix) {
    try {
      int count = isl.matRows(matrix);
      sets.require(count >= 0);
      return IntStream.range(0, count).mapToObj(row -> row(matrix, row)).toList();
    } finally {
      isl.matFree(matrix);
    }
  }

  private Poly row(Pointer matrix, int row) {
    List<Poly> terms = new ArrayList<>();
    for (int i = 0; i <= dimensions.size(); i++) {
      long coefficient = entry(matrix, row, i);
      if (coefficient != 0) {
        terms.add(Poly.of(coefficient, i == 0 ? List.of() : dimensions.get(i - 1)));
      }
    }
    return Poly.sum(terms.stream());
  }

  private long entry(Pointer matrix, int row, int column) {
    Pointer value = isl.matGetElementVal(matrix, row, column);
    sets.require(value != null);
    double number = isl.valGetD(value);
    isl.valFree(value);
    return (long) number;
  }

  /** Bounds on a value throughout this set, which may be infinite. */
  public Range<Double> range(Poly value) {
    Atom probe = Atom.counter("probe");
    double low = Double.POSITIVE_INFINITY;
    double high = Double.NEGATIVE_INFINITY;
    for (Polyhedron piece :
        and(Condition.equal(probe.poly(), value))
            .forSome(atoms -> !atoms.contains(probe))
            .pieces()) {
      low =
          Math.min(
              low,
              piece.bounds(probe, 1).stream()
                  .mapToDouble(Polyhedron.Bound::number)
                  .max()
                  .orElse(Double.NEGATIVE_INFINITY));
      high =
          Math.max(
              high,
              piece.bounds(probe, -1).stream()
                  .mapToDouble(Polyhedron.Bound::number)
                  .min()
                  .orElse(Double.POSITIVE_INFINITY));
    }
    return Range.closed(Math.min(low, high), Math.max(low, high));
  }
}
