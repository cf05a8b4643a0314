package org.dxter.internal.blis;

import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Map;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;

/**
 * A graph as its threads run it: its steps in order, with their waits and their workspace. The
 * printer spells a plan and decides nothing, so what the JVM checks is what runs.
 */
record Plan(Graph graph, Owner owner, List<Instruction> instructions) {
  /** Who runs a plan together, and so shares a copy of its workspace. */
  enum Owner {
    SHARED,
    SOCKET,
    CACHE,
    PRIVATE,
    /** Not a plan's, but that of the parts of a sum. */
    SUMS
  }

  /** Room in the workspace. Values that are never needed together have the same. */
  record Slot(int index, Owner owner) {}

  /** One thing that all the threads of a plan do. */
  sealed interface Instruction {}

  /** Waits for the work that the team has shared out and, if {@code all}, for its tasks too. */
  record Wait(boolean all) implements Instruction {}

  /** Gives a temporary of the seed its room. */
  record Reserve(Node temporary, Slot slot) implements Instruction {}

  /** A call, with the room for those of its results whose code asks for some. */
  record Run(Call call, Map<Node, Slot> slots) implements Instruction {}

  record Enter(Loop loop, Plan body) implements Instruction {}

  /** Gives the parts of a summing loop's sum their room. It adds to these in place of its total. */
  record ReserveSums(Loop loop, Slot slot) implements Instruction {}

  /** Adds the parts to that matrix. */
  record AddSums(Loop loop) implements Instruction {}

  /** The position of the instruction that runs a step of the graph. */
  int position(Node step) {
    return Iterables.indexOf(
        instructions,
        each ->
            (each instanceof Run run && run.call().equals(step))
                || (each instanceof Enter enter && enter.loop().equals(step)));
  }

  Instruction of(Node step) {
    return instructions.get(position(step));
  }
}
