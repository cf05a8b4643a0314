package org.dxter.internal.c.source;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Range;
import com.google.common.collect.SetMultimap;
import com.google.common.graph.Traverser;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.eclipse.cdt.core.dom.ast.IASTNode;
import org.eclipse.cdt.core.dom.ast.IASTPreprocessorElifStatement;
import org.eclipse.cdt.core.dom.ast.IASTPreprocessorElseStatement;
import org.eclipse.cdt.core.dom.ast.IASTPreprocessorEndifStatement;
import org.eclipse.cdt.core.dom.ast.IASTPreprocessorIfStatement;
import org.eclipse.cdt.core.dom.ast.IASTPreprocessorIfdefStatement;
import org.eclipse.cdt.core.dom.ast.IASTPreprocessorIfndefStatement;
import org.eclipse.cdt.core.dom.ast.IASTPreprocessorIncludeStatement;
import org.eclipse.cdt.core.dom.ast.IASTPreprocessorMacroDefinition;
import org.eclipse.cdt.core.dom.ast.IASTPreprocessorStatement;
import org.eclipse.cdt.core.dom.ast.IASTPreprocessorUndefStatement;
import org.eclipse.cdt.core.dom.ast.IASTTranslationUnit;
import org.eclipse.cdt.internal.core.dom.parser.ASTNode;

/**
 * What the preprocessor did with a file and its headers: the macros that it had, and the way that
 * it took at each conditional. A position counts the characters of all those files as they are
 * read.
 */
final class Preprocessing {
  /** The condition of an {@code #if} or {@code #elif}, and whether it held. */
  record Test(String condition, boolean held, int position) {}

  /**
   * All from an {@code #if} to its {@code #endif}, in one of the user's files.
   *
   * @param tests those that were evaluated
   * @param holdsCode whether it decides on more than macros
   */
  record Conditional(Range<Integer> extent, List<Test> tests, boolean holdsCode) {}

  /** A conditional whose end is still to come. */
  private record Open(IASTNode start, boolean reached, List<Test> tests) {}

  final Map<String, Macro> first = new HashMap<>();
  final Map<String, Macro> last = new HashMap<>();
  final List<Conditional> conditionals = new ArrayList<>();

  /** All that the user's flags and files define. */
  final SetMultimap<String, Macro> definitions = LinkedHashMultimap.create();

  /** The positions of the user's {@code #define} and {@code #undef}, skipped ones too. */
  final SetMultimap<String, Integer> changes = LinkedHashMultimap.create();

  final Set<String> undefined = new HashSet<>();

  /** The macros that name headers. */
  final Set<String> headers = new HashSet<>();

  private final Map<String, Directives> files = new HashMap<>();
  private final Function<String, Directives> reader;
  private final Deque<Open> open = new ArrayDeque<>();
  private boolean active = true;

  /** Where in its file the last directive stood. */
  private int previous;

  /**
   * Goes through the directives of a file.
   *
   * @param macros those that the compiler starts with
   * @param reader gives the directives of a file by its name
   */
  Preprocessing(
      IASTTranslationUnit tree, Map<String, String> macros, Function<String, Directives> reader) {
    this.reader = reader;
    macros.forEach(
        (name, body) ->
            define(Macro.of(Unit.bytes(name + " " + body), name.matches("__.*|linux|unix"))));
    boolean started = false;
    for (IASTPreprocessorStatement each : tree.getAllPreprocessorStatements()) {
      // The headers of -include come first.
      if (each.getFileLocation() == null || each.getFileLocation().getNodeLength() == 0) {
        continue;
      }
      if (!started && each.getFileLocation().getFileName().equals(tree.getFilePath())) {
        first.putAll(last);
        started = true;
      }
      visit(each);
    }
    first.putAll(started ? Map.of() : last);
  }

  static Range<Integer> extent(IASTNode node) {
    int start = ((ASTNode) node).getOffset();
    return Range.closed(start, start + ((ASTNode) node).getLength());
  }

  Directives directives(IASTNode node) {
    return files.computeIfAbsent(node.getFileLocation().getFileName(), reader);
  }

  /** What follows the directive's own name. */
  private String operand(IASTNode directive) {
    return directives(directive).code(directive).replaceFirst("^\\W*\\w+", "").strip();
  }

  private void define(Macro macro) {
    last.put(macro.name(), macro);
    if (!macro.system()) {
      definitions.put(macro.name(), macro);
    }
  }

  private void visit(IASTPreprocessorStatement node) {
    boolean system = Parser.isSystem(node);
    int offset = node.getFileLocation().getNodeOffset();
    if (!active && !system && previous <= offset) {
      directives(node).within(previous, offset).forEach(each -> skip(each, node));
    }
    previous = offset;
    if (node instanceof IASTPreprocessorMacroDefinition e) {
      String name = "" + e.getName();
      if (e.isActive()) {
        define(Macro.of(system ? name : operand(node), system));
      }
      changes.putAll(name, system ? Set.of() : Set.of(extent(node).lowerEndpoint()));
    } else if (node instanceof IASTPreprocessorUndefStatement e) {
      String name = "" + e.getMacroName();
      if (e.isActive()) {
        last.remove(name);
      }
      if (!system) {
        changes.put(name, extent(node).lowerEndpoint());
        undefined.add(name);
      }
    } else if (!system) {
      branch(node);
    }
  }

  /** CDT does not tell of the definitions that it skips on the way to a directive. */
  private void skip(Directives.Directive skipped, IASTNode next) {
    if (skipped.is("define|undef")) {
      String name = Macro.of(skipped.text().replaceFirst("\\w+", ""), false).name();
      changes.put(name, extent(next).lowerEndpoint());
      undefined.addAll(skipped.is("undef") ? Set.of(name) : Set.of());
    }
  }

  private void branch(IASTPreprocessorStatement node) {
    if (node instanceof IASTPreprocessorIncludeStatement && !operand(node).startsWith("<")) {
      headers.addAll(Macro.names(operand(node)));
    } else if (node instanceof IASTPreprocessorIfStatement e) {
      open(node, operand(node), e.taken());
    } else if (node instanceof IASTPreprocessorIfdefStatement e) {
      open(node, "defined " + operand(node), e.taken());
    } else if (node instanceof IASTPreprocessorIfndefStatement e) {
      open(node, "!defined " + operand(node), e.taken());
    } else if (node instanceof IASTPreprocessorElifStatement e && !open.isEmpty()) {
      test(node, operand(node), e.taken());
    } else if (node instanceof IASTPreprocessorElseStatement e && !open.isEmpty()) {
      active = open.element().reached() && e.taken();
    } else if (node instanceof IASTPreprocessorEndifStatement && !open.isEmpty()) {
      close(node, open.pop());
    }
  }

  private void open(IASTNode node, String condition, boolean held) {
    open.push(new Open(node, active, new ArrayList<>()));
    test(node, condition, held);
  }

  private void test(IASTNode node, String condition, boolean held) {
    Open inner = open.element();
    boolean evaluated = inner.reached() && inner.tests().stream().noneMatch(Test::held);
    if (evaluated) {
      inner.tests().add(new Test(condition, held, extent(node).lowerEndpoint()));
    }
    active = evaluated && held;
  }

  private void close(IASTNode end, Open group) {
    active = group.reached();
    int from = group.start().getFileLocation().getNodeOffset();
    int to = end.getFileLocation().getNodeOffset();
    Directives lines = directives(end);
    if (active && !lines.isIncludeGuard(from) && !lines.holdsOnlyParallel(from, to)) {
      conditionals.add(
          new Conditional(
              extent(group.start()).span(extent(end)), group.tests(), lines.holdsCode(from, to)));
    }
  }

  /** Some names, and those that their macros expand to. */
  Set<String> expanded(Set<String> names) {
    return ImmutableSet.copyOf(Traverser.forGraph(this::inBodies).breadthFirst(names));
  }

  Set<String> inBodies(String name) {
    return definitions.get(name).stream()
        .flatMap(each -> each.names().stream())
        .collect(toImmutableSet());
  }
}
