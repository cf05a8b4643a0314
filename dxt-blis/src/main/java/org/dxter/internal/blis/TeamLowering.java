package org.dxter.internal.blis;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.dxter.internal.codegen.print.Unblocked;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Entry;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Schedule;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.dla.matrix.Matrices;

/**
 * Decides where threads wait, which temporaries share room, and how sums are formed in parts.
 *
 * <p>A wait stands before a step that touches what an unfinished one writes, or writes what an
 * unfinished one touches. The blocks of one iteration are disjoint, so storage tells what
 * conflicts.
 */
final class TeamLowering {
  private final Workspace workspace;
  private final Plan.Owner owner;
  private final boolean repeats;
  private final List<Plan.Instruction> instructions = new ArrayList<>();
  private final List<Node> shared = new ArrayList<>();
  private final List<Node> tasks = new ArrayList<>();
  private final Map<Node, Plan.Slot> tenants = new HashMap<>();

  private TeamLowering(Workspace workspace, Plan.Owner owner, boolean repeats) {
    this.workspace = workspace;
    this.owner = owner;
    this.repeats = repeats;
  }

  /** The plan of a whole function. The runtime waits for all its work at the end. */
  static Plan of(Program program) {
    TeamLowering lowering = new TeamLowering(new Workspace(), Plan.Owner.SHARED, false);
    program
        .temporaries()
        .values()
        .forEach(
            each ->
                lowering.instructions.add(
                    new Plan.Reserve(each, lowering.room(each, Plan.Owner.SHARED))));
    lowering.steps(program.graph());
    return new Plan(program.graph(), Plan.Owner.SHARED, List.copyOf(lowering.instructions));
  }

  private void steps(Graph graph) {
    List<Node> steps = Schedule.of(graph);
    for (int at = 0; at < steps.size(); at++) {
      Node step = steps.get(at);
      if (conflicts(step, tasks) || conflicts(step, shared)) {
        await(conflicts(step, tasks));
      }
      keepOnly(Iterables.concat(shared, tasks, steps.subList(at, steps.size())));
      if (step instanceof Loop loop) {
        enter(loop);
      } else {
        run((Call) step);
      }
      // One thread finishes each step before it starts the next.
      if (owner != Plan.Owner.PRIVATE && !isOver(step)) {
        (step instanceof Loop loop && loop.isTask() ? tasks : shared).add(step);
      }
    }
  }

  /** The plan of a loop's body, which leaves nothing unfinished. */
  private Plan plan(Graph graph) {
    steps(graph);
    if (!tasks.isEmpty() || !shared.isEmpty()) {
      await(!tasks.isEmpty());
    }
    keepOnly(List.of());
    return new Plan(graph, owner, List.copyOf(instructions));
  }

  private void await(boolean all) {
    instructions.add(new Plan.Wait(all));
    shared.clear();
    if (all) {
      tasks.clear();
    }
  }

  /**
   * A body that all threads run ends in a wait, a scalar is there when each has it, and storage
   * takes no work.
   */
  private static boolean isOver(Node step) {
    return step instanceof Loop loop
        ? loop.header().mode().isEmpty()
        : ((Call) step).isRecursive()
            || ((Call) step).isTemporary()
            || Matrices.isScalar(step.type());
  }

  /** Whether a call's code has a placeholder. */
  static boolean asksFor(Call call, String placeholder) {
    return call.operation().code().stream()
        .flatMap(code -> code.lines().stream())
        .anyMatch(line -> line.contains(placeholder));
  }

  private void run(Call call) {
    boolean needsRoom =
        call.isTemporary() || asksFor(call, "$buffer") || asksFor(call, "$workspace(");
    if (needsRoom && Matrices.isScalar(call.type()) && repeats && owner != Plan.Owner.PRIVATE) {
      throw new Diagnostic(
          "a team can share a scalar only outside its loops; put the branch on it in 'alone { }'");
    }
    instructions.add(
        new Plan.Run(
            call, needsRoom ? Maps.toMap(call.fresh(), result -> room(result, owner)) : Map.of()));
  }

  private void enter(Loop loop) {
    boolean sums = Teams.sums(loop);
    if (Unblocked.isRoutine(loop) && owner != Plan.Owner.PRIVATE) {
      throw new Diagnostic(
          "every thread would run the same unblocked routine; put its call in 'alone { }'");
    } else if (sums && owner != Plan.Owner.SHARED) {
      throw new Diagnostic(loop + " sums in parts, which only the whole team can");
    } else if (sums) {
      instructions.add(new Plan.ReserveSums(loop, room(loop, Plan.Owner.SUMS)));
    }
    boolean again =
        loop.header().range().isPresent() || loop.header().entry() instanceof Entry.Procedure;
    instructions.add(
        new Plan.Enter(
            loop, new TeamLowering(workspace, ownerOf(loop), repeats || again).plan(loop.body())));
    if (sums) {
      instructions.add(new Plan.Wait(false));
      instructions.add(new Plan.AddSums(loop));
    }
  }

  private Plan.Owner ownerOf(Loop loop) {
    if (loop.header().mode().isEmpty() || loop.isForSingleWorkers()) {
      return loop.isForSingleWorkers() ? Plan.Owner.PRIVATE : owner;
    } else if (loop.header().range().filter(range -> !range.peeled()).isEmpty()) {
      throw new Diagnostic(loop + " runs once, so it has nothing to deal to groups");
    }
    boolean across = Teams.goesAcrossSockets(loop);
    if (owner == Plan.Owner.PRIVATE || (across && owner != Plan.Owner.SHARED)) {
      throw new Diagnostic(loop + " deals to groups that are no part of the team that runs it");
    }
    return across ? Plan.Owner.SOCKET : Plan.Owner.CACHE;
  }

  private Plan.Slot room(Node tenant, Plan.Owner holder) {
    Plan.Slot slot = workspace.take(holder);
    tenants.put(tenant, slot);
    return slot;
  }

  /**
   * Frees the room that these steps do not need. A thread that is late may need a scalar at any
   * time.
   */
  private void keepOnly(Iterable<Node> steps) {
    Set<Node> needed = new HashSet<>();
    steps.forEach(
        step ->
            needed.addAll(
                Sets.union(touches(step), step instanceof Loop ? Set.of(step) : Set.of())));
    for (Node tenant : List.copyOf(tenants.keySet())) {
      if (!needed.contains(tenant)
          && !(tenant.step() instanceof Call && Matrices.isScalar(tenant.type()))) {
        workspace.free(requireNonNull(tenants.remove(tenant)));
      }
    }
  }

  /** A recursive call takes the room of its caller's temporaries again. */
  private static boolean conflicts(Node step, List<Node> unfinished) {
    return unfinished.stream()
        .anyMatch(
            other ->
                (step instanceof Call call && call.isRecursive())
                    || !Collections.disjoint(touches(step), writes(other))
                    || !Collections.disjoint(writes(step), touches(other)));
  }

  private static Set<Node> writes(Node step) {
    return homes(step instanceof Call call ? call.results() : step.overwritten());
  }

  private static Set<Node> touches(Node step) {
    return Sets.union(writes(step), homes(step.inputs()));
  }

  private static Set<Node> homes(List<Node> values) {
    return values.stream().map(Node::home).collect(Collectors.toSet());
  }

  /** The slots of one function. */
  private static final class Workspace {
    private final List<Plan.Slot> slots = new ArrayList<>();
    private final Set<Plan.Slot> taken = new HashSet<>();

    Plan.Slot take(Plan.Owner owner) {
      Plan.Slot slot =
          slots.stream()
              .filter(each -> each.owner() == owner && !taken.contains(each))
              .findFirst()
              .orElse(new Plan.Slot(slots.size(), owner));
      if (slot.index() == slots.size()) {
        slots.add(slot);
      }
      taken.add(slot);
      return slot;
    }

    void free(Plan.Slot slot) {
      taken.remove(slot);
    }
  }
}
