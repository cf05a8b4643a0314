package org.dxter.internal.c.flow;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Variable;

/** Restates the accesses of a trace in the form that footprints describe best. */
record Normalization(Symbols symbols) {
  /** An access becomes at most two to this power. */
  private static final int MAX_CHOICES = 5;

  Trace of(Trace given) {
    Set<Variable> split =
        given
            .all(Trace.Access.class)
            .flatMap(each -> seenInParts(each.address().location()).stream())
            .collect(toImmutableSet());
    Trace trace =
        split.isEmpty()
            ? given
            : given.mapLeaves(
                leaf -> leaf instanceof Trace.Access access ? inParts(access, split) : leaf);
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

  /** The array, if a location is that of the numbers of which its elements consist. */
  private Optional<Variable> seenInParts(Location location) {
    if (location.root() instanceof Location.Behind behind
        && symbols.meaning(behind.pointer()) instanceof Symbol.View view
        && symbols.meaning(Symbols.only(view.pointer())) instanceof Symbol.AddressOf start) {
      return start.address().location().variable();
    }
    return location.variable().filter(each -> location.isInParts());
  }

  /** Threads can only have copies of such an array if all its accesses are in the same terms. */
  private Trace inParts(Trace.Access access, Set<Variable> split) {
    Location location = access.address().location();
    Optional<Variable> array = seenInParts(location).or(location::variable).filter(split::contains);
    if (array.isEmpty()) {
      return access;
    }
    List<CType> parts = array.get().type().element().parts();
    Location all =
        new Location(new Location.Named(array.get()), List.of(new Location.Parts()), parts.get(0));
    Poly subscript = access.address().subscripts().get(0);
    if (seenInParts(location).isPresent()) {
      return access.at(new Address(all, List.of(subscript)));
    }
    return some(
        location.hasFields() && access.mode() == Trace.Mode.WRITE,
        Trace.of(
            IntStream.range(0, parts.size())
                .<Trace>mapToObj(
                    i ->
                        plain(
                            access,
                            new Address(all, List.of(subscript.times(parts.size()).plus(i)))))
                .toList()));
  }

  private static Trace.Access plain(Trace.Access access, Address address) {
    return new Trace.Access(address, access.mode(), Optional.empty(), access.span(), access.call());
  }

  private Trace some(boolean partly, Trace accesses) {
    return partly
        ? new Trace.Branch(symbols.unknownCondition(), accesses, Trace.Sequence.NOTHING)
        : accesses;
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
    return some(
        access.mode() == Trace.Mode.WRITE,
        cases(plain(access, new Address(whole.get(), subscripts)), MAX_CHOICES));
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
