package org.dxter.internal.c.nest;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.math.LongMath;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Declined;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Term;

/** Finds the dimensions of each array from how a nest's statements subscript it. */
public final class Layouts {
  private record Subscripted(Term base, List<Poly> subscripts) {}

  private final Map<Term, List<Storage.Dimension>> dimensions = new HashMap<>();
  private final Map<Term, Access> accesses = new HashMap<>();
  private final Set<Atom> bounding = new HashSet<>();

  /** How many leading coordinates may have lanes. Only those keep ranges of addresses apart. */
  private final Map<Term, Integer> laned = new HashMap<>();

  Layouts(List<Assignment> assignments) {
    for (Assignment each : assignments) {
      bounding.addAll(each.domain().bounding());
      each.domain().conditions().stream().flatMap(Poly::atoms).forEach(bounding::add);
    }
    add(assignments.stream().flatMap(each -> each.places().stream()).toList());
  }

  /** Takes in all the places of some arrays. */
  void add(List<Term> places) {
    Multimaps.index(Lists.transform(places, Layouts::subscripted), Subscripted::base)
        .asMap()
        .forEach((base, uses) -> dimensions.put(base, dimensions(uses)));
    for (Subscripted use : Lists.transform(places, Layouts::subscripted)) {
      List<Poly> coordinates = coordinates(use);
      int fixed = (int) coordinates.stream().takeWhile(each -> each.counters().isEmpty()).count();
      laned.merge(use.base(), coordinates.size() == 1 ? 1 : fixed, Math::min);
    }
  }

  private static Subscripted subscripted(Term place) {
    List<Poly> subscripts = new ArrayList<>();
    Term base = place;
    while (base instanceof Term.Index element
        && (subscripts.isEmpty() || base.type() instanceof CType.Array)) {
      subscripts.add(0, Indices.poly(element.index()));
      base = element.base();
    }
    if (base.varies()) {
      throw new Declined(
          Indices.spelled(place)
              + (base instanceof Term.Member
                  ? " is in an array of structures"
                  : " goes through an array of pointers"));
    }
    return new Subscripted(base, subscripts);
  }

  private static List<Storage.Dimension> dimensions(Collection<Subscripted> uses) {
    List<Storage.Dimension> found = new ArrayList<>();
    for (int at = 0; at < uses.iterator().next().subscripts().size(); at++) {
      int subscript = at;
      List<Poly> all = uses.stream().map(use -> use.subscripts().get(subscript)).toList();
      List<Poly> steps = symbolicSteps(all);
      Stream.concat((steps.isEmpty() ? numericSteps(all) : steps).stream(), Stream.of(Poly.ONE))
          .forEach(step -> found.add(new Storage.Dimension(subscript, step)));
    }
    return List.copyOf(found);
  }

  /** What multiplies the counters, as {@code ld} does in {@code i * ld + j}. Larger ones first. */
  private static List<Poly> symbolicSteps(List<Poly> subscripts) {
    Map<List<Atom>, Long> factors = new LinkedHashMap<>();
    for (Poly subscript : subscripts) {
      subscript
          .terms()
          .forEach(
              (atoms, coefficient) -> {
                List<Atom> others = atoms.stream().filter(atom -> !atom.counter()).toList();
                if (!others.isEmpty() && others.size() < atoms.size()) {
                  factors.merge(others, Math.abs(coefficient), LongMath::gcd);
                }
              });
    }
    return factors.entrySet().stream()
        .sorted(Comparator.comparing(each -> -each.getKey().size()))
        .map(each -> Poly.of(each.getValue(), each.getKey()))
        .toList();
  }

  /** The same for {@code i * 100 + j}. */
  private static List<Poly> numericSteps(List<Poly> subscripts) {
    return subscripts.stream()
        .flatMap(
            each ->
                each.counters().stream()
                    .map(c -> Math.abs(each.coefficient(c)))
                    .distinct()
                    .sorted()
                    .skip(1))
        .distinct()
        .sorted(Comparator.reverseOrder())
        .map(Poly::of)
        .toList();
  }

  public Access access(Term place) {
    return accesses.computeIfAbsent(place, this::locate);
  }

  private Access locate(Term place) {
    Subscripted use = subscripted(place);
    List<Poly> coordinates = coordinates(use);
    List<Poly> lane =
        coordinates.stream()
            .limit(requireNonNull(laned.get(use.base())))
            .map(
                each ->
                    each.filter(
                        atoms ->
                            atoms.stream()
                                .anyMatch(atom -> !atom.counter() && !bounding.contains(atom))))
            .toList();
    return new Access(
        new Storage(use.base(), requireNonNull(dimensions.get(use.base())), lane), coordinates);
  }

  private List<Poly> coordinates(Subscripted use) {
    List<Poly> rest = new ArrayList<>(use.subscripts());
    List<Poly> coordinates = new ArrayList<>();
    for (Storage.Dimension each : requireNonNull(dimensions.get(use.base()))) {
      Poly coordinate = rest.get(each.subscript()).over(each.step());
      if (!coordinate.isAffine()) {
        throw new Declined("a subscript of " + use.base() + " is not affine in the loop counters");
      }
      rest.set(each.subscript(), rest.get(each.subscript()).minus(coordinate.times(each.step())));
      coordinates.add(coordinate);
    }
    return coordinates;
  }
}
