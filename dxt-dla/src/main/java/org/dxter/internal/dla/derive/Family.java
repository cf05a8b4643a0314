package org.dxter.internal.dla.derive;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * All the algorithms of one equation.
 *
 * @param pmes by the sizes that they cut
 * @param recursions for each size, the updates of its halves
 * @param baseCase none if a size is a number above 1, or if the user has written one
 */
record Family(
    Equation equation,
    Map<List<Integer>, Pme> pmes,
    List<Variant> variants,
    Map<Integer, List<Update>> recursions,
    Optional<BaseCase> baseCase) {
  /** The other equations that its algorithms solve. */
  List<Equation> callees() {
    return Stream.concat(variants.stream().map(Variant::body), recursions.values().stream())
        .flatMap(List::stream)
        .flatMap(each -> each instanceof Update.Call call ? Stream.of(call.callee()) : Stream.of())
        .filter(callee -> !callee.equals(equation))
        .distinct()
        .toList();
  }
}
