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
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.SourceLocation;
import org.eclipse.cdt.core.dom.ast.IASTDeclaration;
import org.eclipse.cdt.core.dom.ast.IASTForStatement;
import org.eclipse.cdt.core.dom.ast.IASTNode;
import org.eclipse.cdt.core.dom.ast.IASTStatement;
import org.eclipse.cdt.core.dom.ast.IASTWhileStatement;

/** The analyses recurse over statements, expressions and calls. This gives them the room for it. */
public final class Nesting {
  /** Each {@code else if} is a level too. */
  private static final int MAX_STATEMENTS = 2_000;

  private static final int MAX_LOOPS = 40;
  private static final int MAX_BRACKETS = 1_000;
  private static final int MAX_PARTS = 20_000;

  /** Only what is used of it takes memory. */
  private static final long STACK_BYTES = 1L << 30;

  private record Level(IASTNode node, int statements, int loops, int parts) {}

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
      throw new Diagnostic("interrupted");
    }
  }

  /** A node and all within it. */
  static Iterable<IASTNode> parts(IASTNode node) {
    return Traverser.<IASTNode>forTree(each -> List.of(each.getChildren()))
        .depthFirstPreOrder(node);
  }

  /** Refuses brackets that are past the limit, over which CDT would take quadratic time. */
  static void require(Path file, String text) {
    String code = Directives.withoutCommentsOrStrings(text);
    int depth = 0;
    int line = 1;
    for (int i = 0; i < code.length(); i++) {
      char next = code.charAt(i);
      line += next == '\n' ? 1 : 0;
      depth =
          Math.max(
              0, depth + (next == '(' || next == '[' ? 1 : next == ')' || next == ']' ? -1 : 0));
      if (depth > MAX_BRACKETS) {
        throw tooDeep(new SourceLocation("" + file, line), "brackets are", MAX_BRACKETS);
      }
    }
  }

  /** Refuses a declaration that is past the limits. */
  static void require(Path file, IASTDeclaration declaration) {
    Deque<Level> rest = new ArrayDeque<>(List.of(new Level(declaration, 0, 0, 0)));
    while (!rest.isEmpty()) {
      Level level = rest.pop();
      IASTNode node = level.node();
      if (level.statements() > MAX_STATEMENTS) {
        throw tooDeep(place(file, node), "statements, with each else if, are", MAX_STATEMENTS);
      } else if (level.loops() > MAX_LOOPS) {
        throw tooDeep(place(file, node), "loops are", MAX_LOOPS);
      } else if (level.parts() > MAX_PARTS) {
        throw tooDeep(place(file, node), "an expression or a type is", MAX_PARTS);
      }
      for (IASTNode each : node.getChildren()) {
        boolean loop = each instanceof IASTForStatement || each instanceof IASTWhileStatement;
        rest.push(
            each instanceof IASTStatement
                ? new Level(
                    each, level.statements() + 1, level.loops() + (loop ? 1 : 0), level.parts())
                : new Level(each, level.statements(), level.loops(), level.parts() + 1));
      }
    }
  }

  private static SourceLocation place(Path file, IASTNode node) {
    return new SourceLocation(
        node.isPartOfTranslationUnitFile() ? "" + file : node.getContainingFilename(),
        Splice.inFile(node).line());
  }

  private static Diagnostic tooDeep(SourceLocation place, String what, int limit) {
    return new Diagnostic(place, what + " nested deeper than the limit of " + limit);
  }
}
