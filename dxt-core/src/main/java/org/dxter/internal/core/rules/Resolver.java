package org.dxter.internal.core.rules;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.core.syntax.SourceLocation;
import org.dxter.internal.core.syntax.Statement;

/**
 * Reads statements once, when they are loaded: formulas become calls, and every name is known to be
 * bound.
 */
final class Resolver {
  private final Typing typing;
  private final Vocabulary vocabulary;
  private final Domain domain;
  private final Domain.Formulas notation;

  Resolver(Typing typing) {
    this.typing = typing;
    this.vocabulary = typing.vocabulary();
    this.domain = typing.domain();
    this.notation = domain.notation(vocabulary.operations(Operation.Role.INTERFACE));
  }

  /** A left side as one expression, in which each later statement has absorbed the earlier. */
  Statement.Assign pattern(List<Statement> left) {
    Map<String, Expr> values = new HashMap<>();
    List<Statement.Assign> lines = new ArrayList<>();
    for (Statement statement : left) {
      if (!(statement instanceof Statement.Assign assign)) {
        throw new Diagnostic(statement.location(), "the left side of a rule cannot hold a loop");
      }
      if (assign.targets().size() > 1 && left.size() > 1) {
        throw new Diagnostic(
            assign.location(), "a statement with several results must stand alone here");
      }
      Expr value = resolve(assign, values.keySet()).value().substitute(values);
      assign.target().ifPresent(target -> values.put(target, value));
      lines.add(assign.with(value));
    }
    Statement.Assign root = lines.get(lines.size() - 1);
    if (!(root.value() instanceof Expr.Apply)) {
      throw new Diagnostic(root.location(), "the left side of a rule must apply an operation");
    }
    return root;
  }

  /** The statements, which may use these variables and those that they assign. */
  List<Statement> body(List<Statement> statements, Set<String> variables) {
    Set<String> bound = new LinkedHashSet<>(variables);
    List<Statement> resolved = new ArrayList<>();
    for (Statement statement : statements) {
      if (statement instanceof Statement.Assign written) {
        Statement.Assign assign = resolve(written, bound);
        Set<String> read = variables(assign.value());
        Optional<String> unborn =
            assign.targets().stream()
                .filter(name -> read.contains(name) && !bound.contains(name))
                .findFirst();
        if (unborn.isPresent()) {
          throw new Diagnostic(
              assign.location(),
              "unbound name "
                  + unborn.get()
                  + ", which this statement updates in place; make it an operand, or declare its"
                  + " type");
        }
        read.forEach(name -> require(name, bound, assign.location()));
        bound.addAll(assign.targets());
        resolved.add(assign);
      } else {
        resolved.add(sweep((Statement.Sweep) statement, bound));
      }
    }
    return resolved;
  }

  private Statement sweep(Statement.Sweep sweep, Set<String> bound) {
    Set<String> inner = new LinkedHashSet<>(bound);
    Diagnostic.at(sweep.location(), () -> sweep.mode().map(vocabulary::mode));
    for (Statement.Split split : sweep.splits()) {
      require(split.variable(), bound, sweep.location());
      for (String part : parts(Diagnostic.at(sweep.location(), () -> partition(domain, split)))) {
        if (!inner.add(split.variable() + part)) {
          throw new Diagnostic(
              sweep.location(),
              "the name of block " + split.variable() + part + " is already taken");
        }
      }
    }
    return new Statement.Sweep(
        sweep.mode(), sweep.peeled(), sweep.splits(), body(sweep.body(), inner), sweep.location());
  }

  static Domain.Partition partition(Domain domain, Statement.Split split) {
    Domain.Partition partition = domain.partitions().get(split.direction());
    if (partition == null) {
      throw Diagnostic.unknown("direction", split.direction(), domain.partitions().keySet());
    }
    return partition;
  }

  /** The suffixes of a partition's blocks: 0 to 2, or 00 to 22. */
  static List<String> parts(Domain.Partition partition) {
    return Lists.cartesianProduct(
            Collections.nCopies(partition.axes().size(), List.of("0", "1", "2")))
        .stream()
        .map(digits -> String.join("", digits))
        .toList();
  }

  private static void require(String name, Set<String> bound, SourceLocation location) {
    if (!bound.contains(name)) {
      throw new Diagnostic(
          location, "unbound name " + name + "; the names here are " + String.join(", ", bound));
    }
  }

  private Statement.Assign resolve(Statement.Assign assign, Set<String> bound) {
    return Diagnostic.at(
        assign.location(),
        () -> {
          assign.layer().ifPresent(vocabulary::layer);
          Expr value = notation.read(assign, !bound.containsAll(assign.targets()));
          validate(value);
          return assign.with(value);
        });
  }

  private void validate(Expr expr) {
    if (expr instanceof Expr.Apply call) {
      typing.operands(call).forEach(this::validate);
    } else if (expr instanceof Expr.Tuple) {
      throw new Diagnostic(expr + " is not a value");
    }
  }

  Set<String> variables(Expr expr) {
    Set<String> names = new LinkedHashSet<>();
    if (expr instanceof Expr.Name name) {
      names.add(name.text());
    } else if (expr instanceof Expr.Apply call) {
      typing.operands(call).forEach(operand -> names.addAll(variables(operand)));
    }
    return names;
  }
}
