package org.dxter.internal.c.flow;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Optional;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Variable;

/**
 * A scalar, or the elements of an array, whatever their subscripts.
 *
 * @param path the subscripts and the fields that lead on from the root
 * @param type that of what the path leads to
 */
public record Location(Root root, List<Step> path, CType type) {
  public static final Step SUBSCRIPT = new Subscript();

  /** One step of a path. */
  public sealed interface Step {}

  private record Subscript() implements Step {}

  /** A field of a structure. */
  public record Field(String name) implements Step {}

  /** A subscript that counts the parts of all the elements of an array. */
  record Parts() implements Step {}

  /** Where a path starts. */
  public sealed interface Root {}

  /** A variable. */
  public record Named(Variable variable) implements Root {}

  /** What a pointer points into. The first step is a subscript. */
  public record Behind(Atom pointer) implements Root {}

  /** The variable that holds it. */
  public Optional<Variable> variable() {
    return root instanceof Named named ? Optional.of(named.variable()) : Optional.empty();
  }

  /** The variable, if this is all of it. */
  public Optional<Variable> whole() {
    return variable().filter(each -> path.isEmpty());
  }

  public boolean hasFields() {
    return !path.stream().allMatch(SUBSCRIPT::equals);
  }

  /** Whether it is the numbers of which the elements of an array consist. */
  public boolean isInParts() {
    return path.contains(new Parts());
  }

  /** Whether one path leads on from the other. */
  boolean nests(Location other) {
    int common = Math.min(path.size(), other.path.size());
    return path.subList(0, common).equals(other.path.subList(0, common))
        || isInParts()
        || other.isInParts();
  }

  Location then(List<Step> steps, CType reached) {
    return new Location(root, ImmutableList.copyOf(Iterables.concat(path, steps)), reached);
  }
}
