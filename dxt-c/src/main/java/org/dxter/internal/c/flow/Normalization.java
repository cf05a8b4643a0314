package org.dxter.internal.c.flow;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.Poly;

/** Restates the accesses of a trace in the form that footprints describe best. */
record Normalization(Symbols symbols) {
  /** An access becomes at most two to this power. */
  private static final int MAX_CHOICES = 5;

  Trace of(Trace trace) {
    ListMultimap<Location.Root, Location> structures =
        Multimaps.index(
            trace
                .all(Trace.Access.class)
                .map(each -> each.address().location())
                .filter(each -> each.type().isStructure())
                .distinct()
                .toList(),
            Location::root);
    return trace.mapLeaves(
        leaf ->
            leaf instanceof Trace.Access access
                ? widened(access, structures.get(access.address().location().root()))
                : leaf);
  }

  /** A field counts as its structure where that is also accessed whole, but fills no part of it. */
  private Trace widened(Trace.Access access, List<Location> structures) {
    Location location = access.address().location();
    Optional<Location> whole =
        structures.stream()
            .filter(each -> each.path().size() < location.path().size() && each.nests(location))
            .min(Comparator.comparing(each -> each.path().size()));
    if (whole.isEmpty()) {
      return cases(access, MAX_CHOICES);
    }
    List<Poly> subscripts =
        access
            .address()
            .subscripts()
            .subList(0, Collections.frequency(whole.get().path(), Location.SUBSCRIPT));
    Trace wide =
        cases(
            new Trace.Access(
                new Address(whole.get(), subscripts),
                access.mode(),
                Optional.empty(),
                access.span(),
                access.call()),
            MAX_CHOICES);
    return access.mode() == Trace.Mode.READ
        ? wide
        : new Trace.Branch(symbols.unknownCondition(), wide, Trace.Sequence.NOTHING);
  }

  /** A choice between subscripts with products, as at a stencil's edge, would hide their rows. */
  private Trace cases(Trace.Access access, int choices) {
    Optional<Atom> choice =
        access.address().subscripts().stream()
            .flatMap(each -> each.terms().keySet().stream())
            .flatMap(
                product ->
                    product.stream()
                        .filter(atom -> varies(atom) && (product.size() > 1 || hidesProduct(atom))))
            .findFirst();
    if (choice.isEmpty() || choices == 0) {
      return access;
    }
    Symbol.Choice e = (Symbol.Choice) symbols.meaning(choice.get());
    Function<Poly, Trace> with =
        value ->
            cases(
                access.at(
                    new Address(
                        access.address().location(),
                        access.address().subscripts().stream()
                            .map(each -> each.substitute(choice.get(), value))
                            .toList())),
                choices - 1);
    return new Trace.Branch(e.test(), with.apply(e.then()), with.apply(e.otherwise()));
  }

  private boolean varies(Atom atom) {
    return symbols.meaning(atom) instanceof Symbol.Choice
        && symbols.parts(atom).anyMatch(Atom::counter);
  }

  private boolean hidesProduct(Atom atom) {
    return symbols.meaning(atom) instanceof Symbol.Choice e
        && Stream.of(e.then(), e.otherwise())
            .anyMatch(each -> !each.isAffine() || each.atoms().anyMatch(this::hidesProduct));
  }
}
