package org.dxter.internal.c.source;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import com.google.common.collect.TreeRangeSet;
import com.google.common.graph.Traverser;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.Procedure;
import org.dxter.internal.c.tree.Span;
import org.eclipse.cdt.core.dom.ast.IASTDeclaration;
import org.eclipse.cdt.core.dom.ast.IASTFunctionDefinition;
import org.eclipse.cdt.core.dom.ast.IASTName;
import org.eclipse.cdt.core.dom.ast.IASTNode;
import org.eclipse.cdt.core.dom.ast.IASTParameterDeclaration;
import org.eclipse.cdt.core.dom.ast.IASTPreprocessorMacroExpansion;
import org.eclipse.cdt.core.dom.ast.IASTTranslationUnit;

/**
 * The macros and conditionals that made a file what was read. Code that is derived from that
 * reading may be wrong under other flags or headers, so it gets checks that then stop the compiler.
 */
public final class Configuration {
  /** The analyses take long and pointers to have 64 bits. */
  public static final String SIZES = condition("defined __LP64__", true);

  private static final String SAME =
      """
      #define DXT_QUOTE(text) #text
      #define DXT_TEXT(text) DXT_QUOTE(text)
      #ifdef __cplusplus
      #define DXT_ASSERT static_assert
      #else
      #define DXT_ASSERT __extension__ _Static_assert
      #endif
      #define DXT_SAME(now, then) DXT_ASSERT( \\
          !__builtin_strcmp(DXT_TEXT(now), DXT_TEXT(then)), #now " has changed; run dxter again")
      """;

  /** Conditions that cannot be asked again elsewhere, or that no compiler of C passes. */
  private static final Pattern UNASKED =
      Pattern.compile("__has_.*|__(cplusplus|COUNTER__|LINE__|INCLUDE_LEVEL__)");

  /**
   * A declaration at file scope, outside the system's headers.
   *
   * @param body where it stands in the file, if it defines a function
   */
  private record Declaration(
      Range<Integer> extent, Optional<Span> body, Set<String> mentions, boolean runs) {}

  /** A macro in the file's own text, with all the macros that it leads to. */
  private record Expansion(Span span, String text, Set<String> macros) {}

  private final Preprocessing read;
  private final List<Declaration> declarations = new ArrayList<>();
  private final SetMultimap<String, Declaration> declaring = LinkedHashMultimap.create();
  private final List<Expansion> expansions = new ArrayList<>();

  Configuration(IASTTranslationUnit tree, Preprocessing read, Splice splice, Directives text) {
    this.read = read;
    for (IASTDeclaration each : tree.getDeclarations()) {
      if (each.getFileLocation() != null && !Parser.isSystem(each)) {
        add(each, splice, text);
      }
    }
    for (IASTPreprocessorMacroExpansion each : splice.expansions()) {
      Set<String> macros =
          Stream.concat(
                  Stream.of(each.getMacroReference()), Stream.of(each.getNestedMacroReferences()))
              .map(String::valueOf)
              .collect(toImmutableSet());
      expansions.add(new Expansion(splice.span(each), each.getRawSignature(), macros));
    }
  }

  /** Whether a macro has an {@code #undef}, and so may mean different things in two places. */
  public boolean isUndefined(String name) {
    return read.undefined.contains(name);
  }

  /** Whether the program can tell the numbers of its lines, other than by a failed assertion. */
  public boolean readsLineNumbers() {
    return expansions.stream()
        .map(Expansion::macros)
        .anyMatch(macros -> macros.contains("__LINE__") && !macros.contains("assert"));
  }

  private void add(IASTDeclaration node, Splice splice, Directives text) {
    boolean function = node instanceof IASTFunctionDefinition;
    Span span = splice.span(node);
    Declaration declaration =
        new Declaration(
            Preprocessing.extent(node),
            Optional.of(span).filter(each -> function),
            Macro.names(
                function && splice.holds(node)
                    ? text.code(span.start(), span.end())
                    : read.directives(node).code(node)),
            function || node.isPartOfTranslationUnitFile());
    declarations.add(declaration);
    if (!function) {
      for (IASTNode part : Nesting.parts(node)) {
        if (part instanceof IASTName name
            && name.isDeclaration()
            && !(name.getParent().getParent() instanceof IASTParameterDeclaration)) {
          declaring.put("" + name, declaration);
        }
      }
    }
  }

  /**
   * Adds the checks for code that rests on all of the file.
   *
   * @param when a macro without which that code is idle, if there is one
   */
  public void require(Edits edits, Optional<String> when) {
    Set<String> names = needed(declarations.stream().filter(Declaration::runs), each -> true);
    List<Range<Integer>> extents = declarations.stream().map(Declaration::extent).toList();
    insert(edits, when, names, extents, true);
  }

  /**
   * Adds those for code that replaces some statements, and rests on their functions alone. It
   * follows or tests the numbers that macros stand for, unless another macro hides an expression.
   */
  public void require(Edits edits, List<Procedure> procedures, List<Span> replaced) {
    RangeSet<Integer> changed = covered(replaced.stream());
    List<Declaration> functions =
        declarations.stream()
            .filter(
                each ->
                    each.body().map(Configuration::range).filter(changed::intersects).isPresent())
            .toList();
    RangeSet<Integer> bodies = covered(functions.stream().flatMap(each -> each.body().stream()));
    Set<String> all = needed(functions.stream(), span -> bodies.encloses(range(span)));
    Set<String> hidden = hidden(procedures, changed);
    List<Range<Integer>> extents =
        Stream.concat(
                functions.stream(), all.stream().flatMap(each -> declaring.get(each).stream()))
            .map(Declaration::extent)
            .toList();
    insert(
        edits,
        Optional.empty(),
        Sets.filter(all, each -> hidden.contains(each) || !isNumber(each)),
        extents,
        false);
  }

  private static Range<Integer> range(Span span) {
    return Range.closedOpen(span.start(), span.end());
  }

  private static RangeSet<Integer> covered(Stream<Span> spans) {
    return TreeRangeSet.create(spans.map(Configuration::range).toList());
  }

  /** The macros whose values some statements hold without their names, and without a test. */
  private Set<String> hidden(List<Procedure> procedures, RangeSet<Integer> statements) {
    Set<String> kept =
        procedures.stream()
            .flatMap(each -> each.body().allExpressions())
            .flatMap(each -> each instanceof CExpr.Named e ? Stream.of(e.text()) : Stream.empty())
            .collect(toImmutableSet());
    Set<String> hidden = new HashSet<>();
    for (Expansion each : expansions) {
      if (!kept.contains(each.text()) && statements.encloses(range(each.span()))) {
        Set<String> names = read.expanded(Sets.union(each.macros(), Macro.names(each.text())));
        hidden.addAll(
            names.contains("sizeof")
                ? reached(names)
                : Sets.filter(
                    names,
                    name -> !read.definitions.get(name).stream().allMatch(Macro::isLiteral)));
      }
    }
    return hidden;
  }

  private boolean isNumber(String name) {
    return read.expanded(Set.of(name)).stream()
        .allMatch(
            each ->
                read.definitions.containsKey(each)
                    && read.definitions.get(each).stream()
                        .allMatch(
                            macro -> macro.parameters().isEmpty() && !macro.body().isEmpty()));
  }

  private Set<String> needed(Stream<Declaration> roots, Predicate<Span> within) {
    return reached(
        Streams.concat(
                roots.map(Declaration::mentions),
                expansions.stream().filter(each -> within.test(each.span())).map(Expansion::macros),
                Stream.of(read.headers))
            .flatMap(Set::stream)
            .collect(toImmutableSet()));
  }

  /** Some names, and all that their macros and declarations mention. */
  private Set<String> reached(Set<String> names) {
    return ImmutableSet.copyOf(
        Traverser.<String>forGraph(
                name ->
                    Iterables.concat(
                        read.inBodies(name),
                        Iterables.concat(
                            Iterables.transform(declaring.get(name), Declaration::mentions))))
            .breadthFirst(names));
  }

  private boolean canCompare(String name) {
    Set<String> within = read.expanded(read.inBodies(name));
    return !within.contains(name)
        && Sets.union(within, Set.of(name)).stream()
            .flatMap(each -> read.definitions.get(each).stream())
            .allMatch(Macro::expandsAnywhere);
  }

  /**
   * Most is checked at the end of the file. A macro that has changed by then is also checked at the
   * top, where the flags give it.
   */
  private void insert(
      Edits edits,
      Optional<String> when,
      Set<String> names,
      List<Range<Integer>> code,
      boolean all) {
    Set<String> top = new LinkedHashSet<>();
    Set<String> end = new LinkedHashSet<>();
    RangeSet<Integer> extents = TreeRangeSet.create(code);
    for (String name : new TreeSet<>(names)) {
      end.add(state(name, read.last));
      if (read.undefined.contains(name) || !canCompare(name)) {
        top.add(state(name, read.first));
        read.changes.get(name).forEach(each -> extents.add(Range.singleton(each)));
      }
    }
    if (names.contains("assert") && read.last.containsKey("NDEBUG")) {
      end.add(condition("defined NDEBUG", true));
    }
    read.conditionals.stream()
        .filter(each -> (all && each.holdsCode()) || extents.intersects(each.extent()))
        .flatMap(each -> each.tests().stream())
        .forEach(each -> check(each, top, end));
    edits.atTop(block(top, when));
    edits.atEnd(block(end, when));
  }

  private void check(Preprocessing.Test test, Set<String> top, Set<String> end) {
    Set<String> names = read.expanded(Macro.names(test.condition()));
    if (names.stream().anyMatch(UNASKED.asMatchPredicate())) {
      return;
    }
    List<String> later =
        names.stream()
            .filter(name -> read.changes.get(name).stream().anyMatch(at -> at > test.position()))
            .toList();
    if (later.isEmpty()) {
      end.add(condition(test.condition(), test.held()));
    } else {
      later.forEach(name -> top.add(anyState(name, read.first)));
      Sets.difference(names, Set.of("defined")).forEach(name -> end.add(anyState(name, read.last)));
    }
  }

  /** The check of a name in code, if the user's flags or files can make it a macro. */
  private String state(String name, Map<String, Macro> macros) {
    boolean string = macros.containsKey(name) && requireNonNull(macros.get(name)).isString();
    return (read.definitions.containsKey(name) || read.changes.containsKey(name))
            && (!string || read.headers.contains(name))
        ? anyState(name, macros)
        : "";
  }

  private String anyState(String name, Map<String, Macro> macros) {
    Macro macro = macros.get(name);
    if (name.matches("(DXT|dxt)_.*") || (macro != null && macro.system())) {
      return "";
    }
    return macro != null && canCompare(name)
        ? macro.assertion()
        : condition("defined " + name, macro != null);
  }

  private static String condition(String condition, boolean held) {
    return "#if %s\n#error dxter read this file where (%s) was %s; run it again\n#endif\n"
        .formatted(held ? "!(" + condition + ")" : condition, condition, held);
  }

  private static String block(Set<String> checks, Optional<String> when) {
    String text = String.join("", checks);
    return text.isEmpty()
        ? ""
        : "/* What dxter added to this program is only right for the macros that it read. */\n"
            + when.map("#ifdef %s\n"::formatted).orElse("")
            + (text.contains("DXT_SAME") ? SAME : "")
            + text
            + when.map(each -> "#endif\n").orElse("");
  }
}
