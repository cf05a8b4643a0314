package org.dxter.internal.c.source;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.graph.Traverser;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import org.dxter.internal.core.syntax.Refusal;
import org.eclipse.cdt.core.dom.ast.IASTDeclaration;
import org.eclipse.cdt.core.dom.ast.IASTNode;
import org.eclipse.cdt.core.dom.ast.IASTStatement;

/** The analyses recurse over statements, expressions and calls. This gives them the room for it. */
public final class Nesting {
  /** Each {@code else if} is a level too. */
  private static final int MAX_STATEMENTS = 2_000;

  private static final int MAX_PARTS = 20_000;

  /** Only what is used of it takes memory. */
  private static final long STACK_BYTES = 1L << 30;

  private record Level(IASTNode node, int statements, int parts) {}

  private Nesting() {}

  /** Does some work on a stack that is deep enough for all that is within the limits. */
  public static <T> T withRoom(Supplier<T> work) {
    FutureTask<T> task = new FutureTask<>(work::get);
    Thread thread = new Thread(null, task, "dxter-c", STACK_BYTES);
    thread.start();
    try {
      return task.get();
    } catch (ExecutionException failed) {
      Throwables.throwIfUnchecked(requireNonNull(failed.getCause()));
      throw new IllegalStateException(failed);
    } catch (InterruptedException e) {
      thread.interrupt();
      Thread.currentThread().interrupt();
      throw new Refusal("interrupted");
    }
  }

  /** A node and all within it. */
  static Iterable<IASTNode> parts(IASTNode node) {
    return Traverser.<IASTNode>forTree(each -> List.of(each.getChildren()))
        .depthFirstPreOrder(node);
  }

  /** Refuses a declaration that is past the limits. */
  static void require(Path file, IASTDeclaration declaration) {
    Deque<Level> rest = new ArrayDeque<>(List.of(new Level(declaration, 0, 0)));
    while (!rest.isEmpty()) {
      Level level = rest.pop();
      if (level.statements() > MAX_STATEMENTS || level.parts() > MAX_PARTS) {
        throw new Refusal(
            "%s:%d: %s nested deeper than the limit of %d"
                .formatted(
                    file,
                    Statements.span(level.node()).line(),
                    level.parts() > MAX_PARTS
                        ? "an expression or a type is"
                        : "statements, with each else if, are",
                    level.parts() > MAX_PARTS ? MAX_PARTS : MAX_STATEMENTS));
      }
      for (IASTNode each : level.node().getChildren()) {
        rest.push(
            each instanceof IASTStatement
                ? new Level(each, level.statements() + 1, level.parts())
                : new Level(each, level.statements(), level.parts() + 1));
      }
    }
  }
}
