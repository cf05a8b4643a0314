package org.dxter.internal.codegen.print;

import java.util.List;
import java.util.function.Supplier;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;

/**
 * What surrounds the statements that the {@link Printer} prints: functions, the storage of
 * temporaries, and whatever else a runtime needs that spellings cannot say.
 */
public interface Frames {
  /** Names the temporary that holds a call's result, starting from a stem. */
  String temporary(String stem, Node result, Scope scope);

  /** Adds the placeholders that only this runtime can fill. */
  default Spellings placeholders(Spellings spellings, Scope scope) {
    return spellings;
  }

  /** Prints what must come before a loop, and adds to what its spelling can name. */
  default Spellings open(Printer.Sweep sweep, Spellings spellings, Scope outer, Scope inner) {
    return spellings;
  }

  /** Prints what must come between the steps before this one and the comment above it. */
  default void separate(Node step, Scope scope) {}

  /** Prints what must come directly before a step. */
  default void prepare(Node step, Scope scope) {}

  /** Prints what must end a loop's body. */
  default void finish(Printer.Sweep sweep, Scope inner) {}

  /** Frames in which a graph's procedures and unblocked routines become functions. */
  interface Functions extends Frames {
    /** The name of the seed's function, with which those of the others start. */
    String function();

    /**
     * The definition of a procedure.
     *
     * @param statements prints its statements
     */
    Listing define(Printer.Procedure procedure, Scope inner, Supplier<Listing> statements);

    /** The definition of an unblocked routine. */
    Listing define(String name, Loop routine);

    void call(Printer.Procedure procedure, List<Node> operands, Scope scope);

    void call(String name, Unblocked.Signature routine, Scope scope);
  }
}
