package org.dxter.internal.core.graph;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.Maps;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.dxter.internal.core.syntax.Expr;

/** A kind of value, its sizes, and a value for each trait that the kind has. Types are interned. */
public final class Type {
  private static final Interner<Type> INTERNER = Interners.newWeakInterner();
  private static final Size ANY_SIZE = new Size.Symbol("");

  /** The type of numbers. */
  public static final Type SCALAR = of("scalar", List.of(), ImmutableSortedMap.of());

  private final String kind;
  private final List<Size> sizes;
  private final ImmutableSortedMap<String, Expr> traits;
  private final int hash;

  // Planners ask for the same few variants of a type at every step.
  private final Map<Expr, Type> variants = new ConcurrentHashMap<>(4);

  private Type(String kind, List<Size> sizes, ImmutableSortedMap<String, Expr> traits) {
    this.kind = kind;
    this.sizes = List.copyOf(sizes);
    this.traits = traits;
    this.hash = Objects.hash(kind, sizes, traits.values().asList());
  }

  private static Type of(String kind, List<Size> sizes, ImmutableSortedMap<String, Expr> traits) {
    return INTERNER.intern(new Type(kind, sizes, traits));
  }

  public String kind() {
    return kind;
  }

  public List<Size> sizes() {
    return sizes;
  }

  public ImmutableSortedMap<String, Expr> traits() {
    return traits;
  }

  /** Whether the word is this type's kind or the value of one of its traits. */
  public boolean is(Expr word) {
    return traits.containsValue(word)
        || (word instanceof Expr.Name name && name.text().equals(kind));
  }

  public boolean is(String word) {
    return is(new Expr.Name(word));
  }

  public Type with(String trait, Expr value) {
    Type known = variants.get(value);
    if (known == null || !value.equals(known.traits.get(trait))) {
      SortedMap<String, Expr> changed = new TreeMap<>(traits);
      changed.put(trait, value);
      known = of(kind, sizes, ImmutableSortedMap.copyOfSorted(changed));
      variants.put(value, known);
    }
    return known;
  }

  public Type with(String trait, String value) {
    return with(trait, new Expr.Name(value));
  }

  public Type without(String trait) {
    return of(
        kind, sizes, ImmutableSortedMap.copyOf(Maps.filterKeys(traits, t -> !t.equals(trait))));
  }

  public Type resized(List<Size> newSizes) {
    return of(kind, newSizes, traits);
  }

  /** What this type has in common with those that differ from it only in their sizes. */
  public Type shapeless() {
    return resized(Collections.nCopies(sizes.size(), ANY_SIZE));
  }

  public Type ofKind(String newKind) {
    return of(newKind, sizes, traits);
  }

  @Override
  public boolean equals(Object other) {
    return this == other
        || (other instanceof Type type
            && hash == type.hash
            && kind.equals(type.kind)
            && sizes.equals(type.sizes)
            && traits.equals(type.traits));
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    return kind
        + (sizes.isEmpty() ? "" : sizes.toString())
        + traits.values().stream().map(value -> " " + value).collect(joining());
  }

  /** This, but a scalar without its traits. */
  public Type orBareScalar() {
    return kind().equals(SCALAR.kind()) ? SCALAR : this;
  }
}
