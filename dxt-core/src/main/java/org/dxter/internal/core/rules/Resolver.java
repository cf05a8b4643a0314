package org.dxter.internal.core.rules;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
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
        throw new Diagnostic(
            statement.location(),
            "the left side of a rule cannot hold a loop, a branch or joined blocks");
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

  /** The statements of a seed. The test of a loop among them is a scalar that its body assigns. */
  List<Statement> seed(List<Statement> statements, Set<String> operands) {
    Set<String> bound = new LinkedHashSet<>(operands);
    List<Statement> resolved = new ArrayList<>();
    for (Statement statement : statements) {
      if (statement instanceof Statement.Repeat loop) {
        resolved.add(
            new Statement.Repeat(
                loop.counter(), loop.test(), seed(loop.body(), bound), loop.location()));
      } else if (statement instanceof Statement.Arithmetic arithmetic) {
        bound.addAll(arithmetic.assign().targets());
        resolved.add(arithmetic);
      } else {
        resolved.add(assign(Program.requireAssignment(statement), bound));
      }
    }
    return resolved;
  }

  /** The statements of a right side, which may use these variables and those that they assign. */
  List<Statement> body(List<Statement> statements, Set<String> variables) {
    Multiset<String> targets = HashMultiset.create(variables);
    statements.stream()
        .flatMap(Statement::assignments)
        .forEach(each -> targets.addAll(each.targets()));
    return body(
        statements, variables, name -> notation.isScalarName(name) && targets.count(name) > 1);
  }

  /** The predicate tells the scalars that are assigned more than once. */
  private List<Statement> body(
      List<Statement> statements, Set<String> variables, Predicate<String> changes) {
    Set<String> bound = new LinkedHashSet<>(variables);
    List<Statement> resolved = new ArrayList<>();
    for (Statement statement : statements) {
      if (statement instanceof Statement.Sweep sweep) {
        Statement.Sweep loop = cut(sweep, bound);
        resolved.add(loop.with(loop.splits(), body(loop.body(), inside(loop, bound), changes)));
      } else if (statement instanceof Statement.Branch branch) {
        resolved.add(
            new Statement.Branch(
                condition(branch.test(), bound),
                body(branch.then(), bound, changes),
                body(branch.otherwise(), bound, changes),
                branch.location()));
      } else if (statement instanceof Statement.Joining joining) {
        resolved.add(joining(joining, bound));
      } else {
        Statement.Assign assign = (Statement.Assign) statement;
        resolved.add(
            isArithmetic(assign, changes)
                ? arithmetic(assign, bound, changes)
                : assignOrMake(assign, bound));
      }
    }
    return resolved;
  }

  /** A multiple of a scalar is only a view of it, which will not do for one that changes. */
  private boolean isArithmetic(Statement.Assign assign, Predicate<String> changes) {
    return assign.targets().size() == 1
        && typing.isArithmetic(assign.value())
        && (notation.isForNumbers(assign)
            || (notation.isScalarName(assign.targets().get(0))
                && Stream.concat(assign.targets().stream(), assign.value().names().stream())
                    .anyMatch(changes)));
  }

  private Statement arithmetic(
      Statement.Assign assign, Set<String> bound, Predicate<String> changes) {
    String target = assign.targets().get(0);
    assign.value().names().forEach(name -> require(name, bound, assign.location()));
    if (!notation.isScalarName(target)) {
      require(target, bound, assign.location());
    }
    bound.add(target);
    return new Statement.Arithmetic(assign, changes.test(target));
  }

  private Expr condition(Statement.Assign test, Set<String> bound) {
    Optional<SizeTest> onSize =
        Diagnostic.at(test.location(), () -> SizeTest.of(test.value(), typing));
    if (onSize.isPresent()) {
      require(onSize.get().variable(), bound, test.location());
      return test.value();
    }
    if (!typing.isArithmetic(test.value()) && !Builder.isOnTypes(test.value())) {
      return assign(test, bound).value();
    }
    test.value().names().stream()
        .filter(name -> !vocabulary.isWord(new Expr.Name(name)))
        .forEach(name -> require(name, bound, test.location()));
    return test.value();
  }

  private Statement joining(Statement.Joining joining, Set<String> bound) {
    Set<String> inner = new LinkedHashSet<>(bound);
    for (Statement.Join join : joining.joins()) {
      join.blocks().forEach(block -> require(block, bound, joining.location()));
      inner.add(join.name());
    }
    return new Statement.Joining(joining.joins(), assign(joining.assign(), inner));
  }

  /** In a rule, a new name gets storage if the operation does not read what it overwrites. */
  private Statement.Assign assignOrMake(Statement.Assign written, Set<String> bound) {
    Statement.Assign assign = resolve(written, bound);
    if (assign.value() instanceof Expr.Apply call && notation.ignoresTarget(call)) {
      Expr target = call.argument(typing.candidates(call).get(0).overwrites().get(0));
      if (assign.targets().equals(List.of("" + target))
          && call.parts().filter(target::equals).count() == 1) {
        bound.add("" + target);
      }
    }
    return bind(assign, bound);
  }

  private Statement.Assign assign(Statement.Assign written, Set<String> bound) {
    return bind(resolve(written, bound), bound);
  }

  /** Binds the statement's targets. */
  private Statement.Assign bind(Statement.Assign assign, Set<String> bound) {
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
    return assign;
  }

  /** A peel by a scalar is a cut. A block size hides a scalar of its name. */
  private Statement.Sweep cut(Statement.Sweep sweep, Set<String> bound) {
    String step = sweep.step().orElse("");
    if (!bound.contains(step)
        || !notation.isScalarName(step)
        || vocabulary.blocks().containsKey(step)) {
      Diagnostic.at(sweep.location(), () -> sweep.step().map(vocabulary::block));
      return sweep;
    } else if (sweep.control() != Statement.Control.PEEL || sweep.mode().isPresent()) {
      throw new Diagnostic(
          sweep.location(),
          "only a peel without a mode goes by a scalar; a sweep's body decides its step with"
              + " 'advancing'");
    }
    return new Statement.Sweep(
        sweep.mode(),
        Statement.Control.CUT,
        sweep.splits(),
        sweep.step(),
        sweep.count(),
        sweep.start(),
        sweep.body(),
        sweep.location());
  }

  /** The names that a sweep's body may use. */
  private Set<String> inside(Statement.Sweep sweep, Set<String> bound) {
    Set<String> inner = new LinkedHashSet<>(bound);
    Diagnostic.at(sweep.location(), () -> sweep.mode().map(vocabulary::mode));
    for (String start : sweep.start().stream().flatMap(at -> at.names().stream()).toList()) {
      require(start, bound, sweep.location());
      if (!notation.isScalarName(start)) {
        throw new Diagnostic(sweep.location(), "'at' takes a scalar or a number, and not " + start);
      }
    }
    for (String count : sweep.count().stream().toList()) {
      boolean assigned =
          sweep.assignments().skip(1).anyMatch(each -> each.targets().contains(count));
      if (!notation.isScalarName(count) || !inner.add(count) || !assigned) {
        throw new Diagnostic(
            sweep.location(),
            "'advancing' takes a new name for a scalar that the body assigns, and not " + count);
      }
    }
    for (Statement.Split split : sweep.splits()) {
      require(split.variable(), bound, sweep.location());
      Domain.Partition partition =
          Diagnostic.at(sweep.location(), () -> Partitioning.partition(domain, split));
      for (String part : Partitioning.parts(partition, sweep.control())) {
        if (!inner.add(split.variable() + part)) {
          throw new Diagnostic(
              sweep.location(),
              "the name of block " + split.variable() + part + " is already taken");
        }
      }
    }
    return inner;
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
