package org.dxter.internal.c.flow;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Variable;

/**
 * What a specialized analysis takes for granted before a statement. Whoever acts on its results
 * must test that at run time.
 *
 * @param constants the values of some integer variables
 * @param descriptorsStay whether a store through one pointer leaves the descriptors alone that
 *     other names reach, though C would let it change them
 */
public record Premises(Map<Variable, Poly> constants, boolean descriptorsStay) {
  public static final Premises NONE = new Premises(Map.of(), false);

  /**
   * Whether a location is of the kind that describes data: a field, a global or a row's pointer.
   */
  public static boolean isDescriptor(Location location) {
    boolean single =
        Iterables.getLast(location.path(), null) instanceof Location.Field
            || location.whole().filter(each -> each.kind() == Variable.Kind.STATIC).isPresent();
    return location.type() instanceof CType.Pointer
        ? location.whole().isEmpty() || single
        : single && location.type() instanceof CType.Integral;
  }

  /**
   * Whether a trace stores to no descriptor by the name that it loads it by. Tests for overlap can
   * then cover all the other stores.
   */
  boolean suit(Trace trace) {
    Set<Location> written = trace.locations(Trace.Mode.WRITE);
    return !descriptorsStay
        || trace.locations(Trace.Mode.READ).stream()
            .filter(Premises::isDescriptor)
            .noneMatch(
                each ->
                    written.stream()
                        .anyMatch(other -> other.root().equals(each.root()) && other.nests(each)));
  }

  public Premises keeping(Predicate<Variable> kept) {
    return new Premises(
        ImmutableMap.copyOf(Maps.filterKeys(constants, kept::test)), descriptorsStay);
  }
}
