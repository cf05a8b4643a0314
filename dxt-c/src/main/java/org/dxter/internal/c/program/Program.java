package org.dxter.internal.c.program;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Table;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.dxter.internal.c.graph.StrongComponents;
import org.dxter.internal.c.source.Compiler;
import org.dxter.internal.c.source.Linkage;
import org.dxter.internal.c.source.Parser;
import org.dxter.internal.c.source.Unit;
import org.dxter.internal.c.tree.Procedure;
import org.dxter.internal.c.tree.Stmt;
import org.dxter.internal.c.tree.Term;
import org.dxter.internal.c.tree.Variable;
import org.dxter.internal.core.syntax.Diagnostic;
import org.jgrapht.Graph;
import org.jgrapht.Graphs;
import org.jgrapht.graph.DefaultDirectedGraph;
import org.jgrapht.graph.DefaultEdge;
import org.jgrapht.graph.EdgeReversedGraph;
import org.jgrapht.traverse.BreadthFirstIterator;

/** The files that are analysed together, and which of their functions calls which. */
public final class Program {
  private final List<Unit> units;
  private final Linkage linkage;
  private final Table<Path, String, Routine> byFile = HashBasedTable.create();
  private final Map<String, Routine> external = new HashMap<>();
  private final Set<String> ambiguous = new HashSet<>();
  private final Set<String> replaceable = new HashSet<>();
  private final Graph<Routine, DefaultEdge> calls = new DefaultDirectedGraph<>(DefaultEdge.class);
  private final Set<Routine> recursive = new HashSet<>();
  private final List<Routine> bottomUp;
  private final Compiler compiler;

  /** Reads the files. */
  public static Program of(List<Path> files, Compiler compiler) {
    requireDistinct(files);
    Linkage linkage = new Linkage();
    Parser parser = new Parser(compiler);
    return new Program(
        files.stream().map(file -> parser.read(file, linkage)).toList(), linkage, compiler);
  }

  private static void requireDistinct(List<Path> files) {
    Set<Path> seen = new HashSet<>();
    for (Path each : files) {
      if (!seen.add(each.toAbsolutePath().normalize())) {
        throw new Diagnostic(each + ": is named twice");
      }
    }
  }

  private Program(List<Unit> units, Linkage linkage, Compiler compiler) {
    this.units = units;
    this.compiler = compiler;
    this.linkage = linkage;
    for (Unit unit : units) {
      for (Procedure procedure : Iterables.concat(unit.procedures(), unit.included())) {
        Routine routine = new Routine(unit, procedure);
        calls.addVertex(routine);
        byFile.put(unit.file(), procedure.name(), routine);
        if (linkage.isReplaceable(unit.file(), procedure.name())) {
          replaceable.add(procedure.name());
        } else if (!procedure.internal() && external.put(procedure.name(), routine) != null) {
          ambiguous.add(procedure.name());
        }
      }
    }
    for (Routine caller : calls.vertexSet()) {
      callees(caller, caller.procedure().body()).forEach(callee -> calls.addEdge(caller, callee));
    }
    List<List<Routine>> components = StrongComponents.inOrder(new EdgeReversedGraph<>(calls));
    bottomUp = components.stream().flatMap(List::stream).toList();
    components.stream()
        .filter(each -> each.size() > 1 || calls.containsEdge(each.get(0), each.get(0)))
        .forEach(recursive::addAll);
  }

  public List<Unit> units() {
    return units;
  }

  Linkage linkage() {
    return linkage;
  }

  boolean aliasesStrictly() {
    return compiler.aliasesStrictly();
  }

  public boolean wrapsSigned() {
    return compiler.wrapsSigned();
  }

  /** About how many bytes a variable takes, or each element of it, if it is no plain number. */
  public long elementBytes(Variable variable) {
    return linkage.elementBytes(variable);
  }

  /** Each function after those that it calls, but for recursion. */
  public List<Routine> bottomUp() {
    return bottomUp;
  }

  /** The functions that a file itself defines, in its order. */
  public List<Routine> routines(Unit unit) {
    return unit.procedures().stream()
        .map(each -> requireNonNull(byFile.get(unit.file(), each.name())))
        .toList();
  }

  /** The definition that a call means, if the files hold exactly one. */
  public Optional<Routine> callee(Routine caller, String name) {
    return Optional.ofNullable(byFile.get(caller.unit().file(), name))
        .filter(each -> !linkage.isReplaceable(caller.unit().file(), name))
        .or(() -> Optional.ofNullable(ambiguous.contains(name) ? null : external.get(name)));
  }

  /** Whether a function has a definition that is weak, or that goes by another name. */
  public boolean isReplaceable(String name) {
    return replaceable.contains(name);
  }

  public boolean hasAlias(Variable variable) {
    return variable.kind() == Variable.Kind.STATIC && linkage.hasAlias(variable.name());
  }

  /** All the functions that a statement may lead to. */
  public Set<Routine> reached(Routine caller, Stmt statement) {
    return ImmutableSet.copyOf(
        new BreadthFirstIterator<>(calls, ImmutableSet.copyOf(callees(caller, statement))));
  }

  /** One for each call in a statement. */
  public List<Routine> callees(Routine caller, Stmt statement) {
    return statement
        .allTerms()
        .flatMap(
            term ->
                term instanceof Term.Call call
                    ? callee(caller, call.function()).stream()
                    : Stream.empty())
        .toList();
  }

  public Set<Routine> callers(Routine routine) {
    return ImmutableSet.copyOf(Graphs.predecessorListOf(calls, routine));
  }

  public boolean isRecursive(Routine routine) {
    return recursive.contains(routine);
  }

  /** Whether these files call a function, and only by its name. */
  public boolean isOnlyCalled(Routine routine) {
    return !callers(routine).isEmpty() && !linkage.isAddressed(routine.name());
  }

  /** Whether no other file can call it either. */
  public boolean hasKnownCallers(Routine routine) {
    return routine.procedure().internal() && isOnlyCalled(routine);
  }
}
