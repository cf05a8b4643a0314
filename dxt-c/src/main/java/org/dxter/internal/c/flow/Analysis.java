package org.dxter.internal.c.flow;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.dxter.internal.c.program.Aliases;
import org.dxter.internal.c.program.CProgram;
import org.dxter.internal.c.program.CRoutine;
import org.dxter.internal.c.sets.IntSets;
import org.dxter.internal.c.tree.Variable;

/**
 * The facts about one program, which are worked out as they are asked for. One thread may use it.
 */
public final class Analysis implements AutoCloseable {
  private final CProgram program;
  private final Aliases aliases;
  private final Symbols symbols = new Symbols();
  private final IntSets sets = new IntSets(symbols::definition);
  private final Map<CRoutine, Execution> executions = new HashMap<>();
  private final Map<CRoutine, Summary> summaries = new HashMap<>();

  public Analysis(CProgram program) {
    this.program = program;
    this.aliases = new Aliases(program);
    // From the leaves up, so that a long chain of calls takes no stack.
    program
        .bottomUp()
        .forEach(
            each ->
                summaries.put(
                    each, Summary.of(this, each, execution(each).of(each.procedure().body()))));
  }

  public CProgram program() {
    return program;
  }

  public Aliases aliases() {
    return aliases;
  }

  public Symbols symbols() {
    return symbols;
  }

  public IntSets sets() {
    return sets;
  }

  public Execution execution(CRoutine routine) {
    return executions.computeIfAbsent(routine, key -> new Execution(this, key, Optional.empty()));
  }

  public Summary summary(CRoutine routine) {
    return requireNonNull(summaries.get(routine));
  }

  /** One for each location. */
  public List<Footprint> footprints(Trace trace) {
    return new Normalization(symbols)
        .of(trace).split().values().stream()
            .map(part -> new Footprint(sets, symbols, part))
            .toList();
  }

  /** Whether two locations may share bytes. */
  public boolean mayOverlap(Location one, Location other) {
    if (one.root().equals(other.root()) && isOneObject(one)) {
      return one.nests(other);
    }
    if (!(one.root() instanceof Location.Behind mine)) {
      return other.root() instanceof Location.Behind && mayOverlap(other, one);
    }
    Optional<Variable> pointer = symbols.holder(mine.pointer());
    if (!aliases.mayOverlay(one.type(), other.type())) {
      return false;
    } else if (other.root() instanceof Location.Behind theirs) {
      Optional<Variable> second = symbols.holder(theirs.pointer());
      boolean restricted =
          parameter(theirs).filter(each -> isRestricted(mine, each, true)).isPresent()
              || parameter(mine).filter(each -> isRestricted(theirs, each, true)).isPresent();
      return !restricted && aliases.mayMeet(pointer, second);
    }
    Variable object = other.variable().orElseThrow();
    return aliases.mayReach(pointer, object)
        && !isRestricted(mine, object, false)
        && parameter(mine).filter(each -> aliases.isOlder(each, object)).isEmpty();
  }

  /**
   * Only the function's own pointers count. An unknown one may be a callee's, whose promises have
   * ended.
   */
  private Optional<Variable> parameter(Location.Behind root) {
    return symbols
        .holder(root.pointer())
        .filter(each -> symbols.meaning(root.pointer()) instanceof Symbol.Load);
  }

  private boolean isRestricted(Location.Behind root, Variable other, boolean throughOther) {
    return parameter(root).filter(each -> aliases.excludes(each, other, throughOther)).isPresent();
  }

  /** Whether a location lies in an object that the memory before the statement decides. */
  public boolean isOneObject(Location location) {
    return !(location.root() instanceof Location.Behind behind)
        || symbols.isDetermined(behind.pointer());
  }

  @Override
  public void close() {
    sets.close();
  }
}
