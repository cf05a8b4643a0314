package org.dxter.internal.c.nest;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.dxter.internal.c.dependence.Layout;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Declined;
import org.dxter.internal.c.tree.Poly;

/** Reads the places of a nest as accesses, with one layout for all those to an array. */
public final class Accesses {
  private record Subscripted(CExpr base, List<Poly> subscripts) {}

  private final Map<CExpr, Layout> layouts = new HashMap<>();
  private final Map<CExpr, Access> accesses = new HashMap<>();
  private final Set<Atom> bounding = new HashSet<>();

  /** How many leading coordinates may have lanes. Only those keep ranges of addresses apart. */
  private final Map<CExpr, Integer> laned = new HashMap<>();

  Accesses(List<Assignment> assignments) {
    for (Assignment each : assignments) {
      bounding.addAll(each.domain().bounding());
      each.domain().conditions().stream().flatMap(Poly::atoms).forEach(bounding::add);
    }
    add(assignments.stream().flatMap(each -> each.places().stream()).toList());
  }

  /** Takes in all the places of some arrays. */
  void add(List<CExpr> places) {
    Multimaps.index(Lists.transform(places, Accesses::subscripted), Subscripted::base)
        .asMap()
        .forEach((base, uses) -> layouts.put(base, layout(uses)));
    for (Subscripted use : Lists.transform(places, Accesses::subscripted)) {
      List<Poly> coordinates = coordinates(use);
      int fixed = (int) coordinates.stream().takeWhile(each -> each.counters().isEmpty()).count();
      laned.merge(use.base(), coordinates.size() == 1 ? 1 : fixed, Math::min);
    }
  }

  private static Subscripted subscripted(CExpr place) {
    List<Poly> subscripts = new ArrayList<>();
    CExpr base = place;
    while (base instanceof CExpr.Index element
        && (subscripts.isEmpty() || base.type() instanceof CType.Array)) {
      subscripts.add(0, Indices.poly(element.index()));
      base = element.base();
    }
    if (base.varies()) {
      throw new Declined(
          Indices.spelled(place)
              + (base instanceof CExpr.Member
                  ? " is in an array of structures"
                  : " goes through an array of pointers"));
    }
    return new Subscripted(base, subscripts);
  }

  private static Layout layout(Collection<Subscripted> uses) {
    List<List<Poly>> all = uses.stream().map(Subscripted::subscripts).toList();
    return Layout.of(all, atom -> !atom.counter()).withConstantStrides(all);
  }

  public Access access(CExpr place) {
    return accesses.computeIfAbsent(place, this::locate);
  }

  private Access locate(CExpr place) {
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
        new Storage(use.base(), requireNonNull(layouts.get(use.base())), lane), coordinates);
  }

  private List<Poly> coordinates(Subscripted use) {
    List<Poly> coordinates = requireNonNull(layouts.get(use.base())).coordinates(use.subscripts());
    if (!coordinates.stream().allMatch(Poly::isAffine)) {
      throw new Declined("a subscript of " + use.base() + " is not affine in the loop counters");
    }
    return coordinates;
  }
}
