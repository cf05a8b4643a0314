package org.dxter.internal.c.sets;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import com.sun.jna.NativeLong;
import com.sun.jna.Pointer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.Declined;

/**
 * Makes sets of integer points with isl, and owns their memory. One thread may use it.
 *
 * <p>A set has a dimension for each product of atoms, so nothing is known about products but that
 * equal ones are equal. An atom that has a definition is no dimension, and stands for that.
 */
public final class IntSets implements AutoCloseable {
  /** A few seconds' worth. */
  public static final long BUDGET = 2_000_000;

  private static final int MAX_PIECES = 400;

  final Libisl isl = Libisl.LOADED.get();
  private final Pointer context = isl.ctxAlloc();
  private final Function<Atom, Optional<Condition>> definitions;
  private final BiMap<List<Atom>, String> names = HashBiMap.create();
  private final Map<Object, IntSet> known = new HashMap<>();
  private final List<Pointer> owned = new ArrayList<>();

  /** A definition must hold for exactly one value of its atom. */
  public IntSets(Function<Atom, Optional<Condition>> definitions) {
    this.definitions = definitions;
    isl.optionsSetOnError(context, Libisl.CONTINUE_ON_ERROR);
    isl.ctxSetMaxOperations(context, new NativeLong(BUDGET));
  }

  /** Renews the budget, past which every operation throws {@link Declined}. */
  public void renew() {
    isl.ctxResetOperations(context);
  }

  public IntSet all() {
    return of(Condition.always());
  }

  public IntSet none() {
    return of(Condition.always().not());
  }

  public IntSet of(Condition condition) {
    return remember(condition, () -> isl.setCoalesce(isl.setReadFromStr(context, text(condition))));
  }

  private String text(Condition condition) {
    Set<String> dimensions = new LinkedHashSet<>();
    Map<String, Condition> defined = new LinkedHashMap<>();
    Deque<Condition> open = new ArrayDeque<>(List.of(condition));
    Function<List<Atom>, String> naming =
        atoms -> {
          Optional<Condition> definition =
              atoms.size() == 1 ? definitions.apply(atoms.get(0)) : Optional.empty();
          if (definition.isEmpty()) {
            dimensions.add(name(atoms));
          } else if (defined.put(name(atoms), definition.get()) == null) {
            open.add(definition.get());
          }
          return name(atoms);
        };
    List<String> parts = new ArrayList<>();
    while (!open.isEmpty()) {
      parts.add("(" + open.remove().text(naming) + ")");
    }
    String body = String.join(" and ", parts);
    return "[%s] -> { : %s }"
        .formatted(
            String.join(", ", dimensions),
            defined.isEmpty()
                ? body
                : "exists (%s : %s)".formatted(String.join(", ", defined.keySet()), body));
  }

  String name(List<Atom> atoms) {
    return names.computeIfAbsent(atoms, key -> "v" + names.size());
  }

  List<Atom> atoms(String name) {
    return requireNonNull(names.inverse().get(name));
  }

  /** The result of an operation, which is only made once. */
  IntSet remember(Object operation, Supplier<Pointer> result) {
    IntSet set = known.get(operation);
    if (set == null) {
      Pointer made = isl.setDropUnusedParams(result.get());
      owned.add(made);
      require(made != null && isl.setNBasicSet(made) <= MAX_PIECES);
      set = new IntSet(this, requireNonNull(made));
      known.put(operation, set);
    }
    return set;
  }

  /** Declines what is past a limit. */
  public static void require(boolean withinBudget) {
    if (!withinBudget) {
      throw new Declined("its analysis ran past the budget");
    }
  }

  @Override
  public void close() {
    owned.forEach(isl::setFree);
    isl.ctxFree(context);
  }
}
