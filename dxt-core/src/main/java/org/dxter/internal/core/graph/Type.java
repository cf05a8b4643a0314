package org.dxter.internal.core.graph;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dxter.internal.core.syntax.Expr;

/** A kind of value, its sizes, and a value for each trait that the kind has. */
public record Type(String kind, List<Size> sizes, ImmutableSortedMap<String, Expr> traits) {
  /** The type of numbers. */
  public static final Type SCALAR = new Type("scalar", List.of(), ImmutableSortedMap.of());

  /** Whether the word is this type's kind or the value of one of its traits. */
  public boolean is(Expr word) {
    return traits.containsValue(word) || word.equals(new Expr.Name(kind));
  }

  public boolean is(String word) {
    return is(new Expr.Name(word));
  }

  public Type with(String trait, Expr value) {
    Map<String, Expr> changed = new HashMap<>(traits);
    changed.put(trait, value);
    return new Type(kind, sizes, ImmutableSortedMap.copyOf(changed));
  }

  public Type with(String trait, String value) {
    return with(trait, new Expr.Name(value));
  }

  public Type without(String trait) {
    return new Type(
        kind, sizes, ImmutableSortedMap.copyOf(Maps.filterKeys(traits, t -> !t.equals(trait))));
  }

  public Type resized(List<Size> newSizes) {
    return new Type(kind, List.copyOf(newSizes), traits);
  }

  public Type ofKind(String newKind) {
    return new Type(newKind, sizes, traits);
  }

  @Override
  public String toString() {
    return kind
        + (sizes.isEmpty() ? "" : sizes.toString())
        + traits.values().stream().map(value -> " " + value).collect(joining());
  }
}
