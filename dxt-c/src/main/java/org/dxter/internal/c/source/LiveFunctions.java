package org.dxter.internal.c.source;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.cdt.core.dom.ast.IASTDeclaration;
import org.eclipse.cdt.core.dom.ast.IASTFunctionDefinition;
import org.eclipse.cdt.core.dom.ast.IASTIdExpression;
import org.eclipse.cdt.core.dom.ast.IASTTranslationUnit;

/** A header may offer many functions to many files. Each file answers only for those it can run. */
final class LiveFunctions {
  private LiveFunctions() {}

  /**
   * Those of the main file, those that other files can call, and all that these name. What dxter
   * has added is not among them.
   *
   * @param internal the names that are static
   */
  static Set<IASTFunctionDefinition> of(IASTTranslationUnit tree, Set<String> internal) {
    Map<String, IASTDeclaration> offered = new HashMap<>();
    List<IASTDeclaration> roots = new ArrayList<>();
    for (IASTDeclaration each : tree.getDeclarations()) {
      if (each.getFileLocation() == null || Parser.isSystem(each)) {
        continue;
      }
      if (each instanceof IASTFunctionDefinition function
          && !each.isPartOfTranslationUnitFile()
          && (internal.contains(Parser.name(function)) || function.getDeclSpecifier().isInline())) {
        offered.put(Parser.name(function), each);
      } else {
        roots.add(each);
      }
    }
    Iterable<IASTDeclaration> reached =
        offered.isEmpty()
            ? roots
            : Traverser.<IASTDeclaration>forGraph(each -> named(each, offered)).breadthFirst(roots);
    return Streams.stream(reached)
        .filter(IASTFunctionDefinition.class::isInstance)
        .map(IASTFunctionDefinition.class::cast)
        .filter(each -> !Parser.name(each).startsWith("dxt_"))
        .collect(ImmutableSet.toImmutableSet());
  }

  private static List<IASTDeclaration> named(
      IASTDeclaration declaration, Map<String, IASTDeclaration> offered) {
    return Streams.stream(Nesting.parts(declaration))
        .filter(IASTIdExpression.class::isInstance)
        .flatMap(each -> Stream.ofNullable(offered.get("" + ((IASTIdExpression) each).getName())))
        .toList();
  }
}
