package org.dxter.internal.core.rules;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.dxter.internal.core.graph.Block;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Entry;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.core.syntax.Statement;

/** Turns resolved statements into nodes, type-checking each. One builder serves one loop level. */
final class Builder {
  /** What a rule leaves open and its instance decides. */
  record Site(String rule, String layer, Optional<Block> block, Optional<Declaration.Mode> mode) {}

  private final Typing typing;
  private final Site site;
  private final Variables variables;
  private final UnaryOperator<Call> recursion;

  Builder(Typing typing, Site site, Map<String, Node> variables) {
    this(typing, site, new Variables(variables), call -> call);
  }

  /** The operator turns those calls into recursive ones that a procedure around them serves. */
  Builder(Typing typing, Site site, Variables variables, UnaryOperator<Call> recursion) {
    this.typing = typing;
    this.site = site;
    this.variables = variables;
    this.recursion = recursion;
  }

  /** The variables that existed before the statements and that they assigned. */
  Set<String> assigned() {
    return variables.assigned();
  }

  boolean knows(String name) {
    return variables.knows(name);
  }

  Node get(String name) {
    return variables.get(name);
  }

  void run(List<Statement> statements) {
    for (Statement statement : statements) {
      if (statement instanceof Statement.Sweep sweep) {
        sweep(sweep);
      } else if (statement instanceof Statement.Branch branch) {
        branch(branch);
      } else if (statement instanceof Statement.Repeat repeat) {
        Variables body = variables.inner();
        body.tunnel("" + repeat.test().orElseThrow());
        inside(body).run(repeat.body());
        body.close(Program.REPEAT, new Entry.Repeat(repeat.times()));
      } else {
        Diagnostic.at(statement.location(), () -> simple(statement));
      }
    }
  }

  /**
   * Runs a right side. Equal steps are one node, so one that has a scalar variable gets a block of
   * its own, which keeps that apart from the variable of the rule's next use.
   */
  void runApart(List<Statement> statements) {
    if (statements.stream().noneMatch(this::declares)) {
      run(statements);
      return;
    }
    Variables body = variables.inner();
    inside(body).run(statements);
    body.close(site.rule(), Entry.PLAIN);
  }

  private boolean declares(Statement statement) {
    return statement instanceof Statement.Sweep sweep
        ? sweep.count().isPresent()
        : statement instanceof Statement.Arithmetic arithmetic
            && arithmetic.variable()
            && !knows(arithmetic.assign().targets().get(0));
  }

  private Node simple(Statement statement) {
    if (statement instanceof Statement.Joining joining) {
      return join(joining);
    }
    return statement instanceof Statement.Arithmetic arithmetic
        ? compute(arithmetic)
        : assign((Statement.Assign) statement);
  }

  Node build(Expr expr, String layer) {
    if (expr instanceof Expr.Apply call) {
      List<Node> operands =
          typing.operands(call).stream().map(operand -> build(operand, layer)).toList();
      Call made = typing.call(typing.candidates(call), layer, operands);
      return typing.domain().fold(recursion.apply(made));
    }
    return expr instanceof Expr.Num number
        ? new Node.Literal(number.value())
        : get(expr.toString());
  }

  /** The storage for a new name that a call overwrites. */
  private Node temporary(Expr.Apply call, String name, String layer) {
    List<Node> others =
        typing.operands(call).stream()
            .filter(operand -> !operand.equals(new Expr.Name(name)))
            .map(operand -> build(operand, layer))
            .toList();
    List<Operation> storage =
        Lists.transform(typing.candidates(call), user -> typing.temporaries().of(user, name));
    return typing.call(storage, layer, others);
  }

  private Node assign(Statement.Assign assign) {
    String layer = assign.layer().orElse(site.layer());
    for (String target : assign.targets()) {
      if (!knows(target)
          && assign.value() instanceof Expr.Apply call
          && typing.operands(call).contains(new Expr.Name(target))) {
        variables.set(target, temporary(call, target, layer));
      }
    }
    Node value = build(assign.value(), layer);
    List<Node> results =
        value instanceof Call call && assign.value() instanceof Expr.Apply
            ? call.results()
            : List.of(value);
    if (results.size() != assign.targets().size()) {
      throw new Diagnostic(assign.value() + " gives " + results.size() + " results");
    }
    for (int i = 0; i < results.size(); i++) {
      String target = assign.targets().get(i);
      variables.set(
          target, variables.knows(target) ? store(target, results.get(i)) : results.get(i));
    }
    return value;
  }

  /** An existing variable keeps its storage: it is overwritten, or becomes a destination. */
  private Node store(String target, Node value) {
    Node old = get(target);
    if (old.type().sizes().isEmpty()) {
      throw new Diagnostic(
          target + " is a scalar, which only a rule's arithmetic can assign again");
    }
    boolean inPlace = value.home().equals(old.home());
    if (inPlace && (value.type().equals(old.type()) || !value.overwritten().isEmpty())) {
      return value;
    }
    if (!value.type().equals(old.type())) {
      throw new Diagnostic(target + " is " + old.type() + " and cannot take " + value.type());
    }
    if (value.step() instanceof Call call
        && call.results().size() > 1
        && call.fresh().contains(value)) {
      throw new Diagnostic(
          "a fresh result among several needs a new name, and " + target + " exists");
    } else if (value instanceof Call call && call.isFresh()) {
      return call.into(old);
    }
    throw new Diagnostic("this value lives in another variable, so it cannot be left in " + target);
  }

  private Node compute(Statement.Arithmetic arithmetic) {
    Statement.Assign assign = arithmetic.assign();
    String target = assign.targets().get(0);
    boolean exists = variables.knows(target);
    if (exists
        && !get(target).version().equals(get(target))
        && get(target).type().sizes().isEmpty()) {
      throw new Diagnostic(
          target + " is only a multiple of another scalar, so it cannot be assigned");
    }
    Call call = typing.arithmetic().call(assign, exists, this::get);
    Node value = arithmetic.variable() ? call : typing.domain().fold(call);
    variables.set(target, value);
    return value;
  }

  private Builder inside(Variables body) {
    return new Builder(typing, site, body, recursion);
  }

  /** The joined blocks enter a block of their own, so that no graph holds values that overlap. */
  private Node join(Statement.Joining joining) {
    Variables body = variables.inner();
    Partitioning partitioning = new Partitioning(typing.domain(), variables, body);
    Entry entry = new Entry.Joins(joining.joins().stream().map(partitioning::join).toList());
    Statement.Assign assign = joining.assign();
    if (!assign.targets().stream().allMatch(body::knows)) {
      throw new Diagnostic("a statement with joined blocks must update variables that exist");
    }
    inside(body).assign(assign);
    return body.close(site.rule(), entry);
  }

  /** A condition that the types or the rule's constants decide leaves only its arm. */
  private void branch(Statement.Branch branch) {
    Optional<SizeTest> onSize = SizeTest.of(branch.condition(), typing);
    Optional<Node> holds =
        onSize.isPresent()
            ? Optional.empty()
            : Optional.of(Diagnostic.at(branch.location(), () -> test(branch.test())));
    if (holds.isPresent() && holds.get() instanceof Node.Literal literal) {
      run(literal.value() != 0 ? branch.then() : branch.otherwise());
      return;
    }
    for (boolean first : List.of(true, false)) {
      List<Statement> arm = first ? branch.then() : branch.otherwise();
      if (!arm.isEmpty() && onSize.isPresent()) {
        onSize.get().arm(variables, site.rule(), first, body -> inside(body).run(arm));
      } else if (!arm.isEmpty()) {
        Variables body = variables.inner();
        body.admit(holds.orElseThrow());
        inside(body).run(arm);
        Diagnostic.at(branch.location(), () -> body.close(site.rule(), new Entry.Arm(first)));
      }
    }
  }

  /** Whether a condition asks for a kind or a trait. */
  static boolean isOnTypes(Expr condition) {
    return condition.functions().anyMatch("is"::equals);
  }

  private Node test(Statement.Assign test) {
    if (isOnTypes(test.value())) {
      Map<String, Object> types =
          Maps.toMap(Iterables.filter(test.value().names(), this::knows), name -> get(name).type());
      return new Node.Literal(typing.evaluator().holds(test.value(), types) ? 1 : 0);
    }
    Node holds =
        typing.isArithmetic(test.value())
            ? typing.domain().fold(typing.arithmetic().call(test, false, this::get))
            : build(test.value(), site.layer());
    if (!holds.type().sizes().isEmpty()) {
      throw new Diagnostic("a condition must be a scalar, and not " + holds.type());
    }

    return holds;
  }

  /** The block size of a sweep. */
  Block step(Statement.Sweep sweep) {
    return sweep
        .step()
        .map(typing.vocabulary()::block)
        .or(site::block)
        .orElseThrow(() -> new Diagnostic("a sweep needs a block size: use its rule 'by' one"));
  }

  Loop sweep(Statement.Sweep sweep) {
    return sweep(sweep, Optional.empty());
  }

  private static int tunnel(Expr scalar, Variables body) {
    return scalar instanceof Expr.Num number
        ? body.admit(new Node.Literal(number.value()))
        : body.tunnel("" + scalar);
  }

  /** The pace is that of the sweep around a cut that has no scalar. */
  private Loop sweep(Statement.Sweep sweep, Optional<Entry> pace) {
    sweep.declaration().ifPresent(count -> compute(new Statement.Arithmetic(count, true)));
    Variables body = variables.inner();
    Partitioning partitioning = new Partitioning(typing.domain(), variables, body);
    boolean cut = sweep.control() == Statement.Control.CUT;
    boolean backward = partitioning.isBackward(sweep);
    Optional<Size.Range> range =
        sweep.splits().isEmpty()
            ? Optional.empty()
            : Optional.of(
                Diagnostic.at(
                    sweep.location(),
                    () -> partitioning.split(sweep, () -> cut ? Block.UNIT : step(sweep))));
    Entry entry =
        pace.or(() -> sweep.step().filter(scalar -> cut).map(body::tunnel).map(Entry.Width::new))
            .or(() -> sweep.count().map(body::tunnel).map(Entry.Advancing::new))
            .or(() -> sweep.start().map(start -> new Entry.At(tunnel(start, body))))
            .orElse(Entry.PLAIN);
    if (sweep.body().size() == 1
        && sweep.body().get(0) instanceof Statement.Sweep second
        && second.control() == Statement.Control.CUT
        && second.step().isEmpty()) {
      Entry along =
          new Entry.Pace(range.orElseThrow(), backward != partitioning.isBackward(second));
      inside(body).sweep(second, Optional.of(along));
    } else {
      inside(body).run(sweep.body());
    }
    Optional<Declaration.Mode> mode = sweep.mode().map(typing.vocabulary()::mode).or(site::mode);
    return Diagnostic.at(
        sweep.location(),
        () ->
            body.close(
                new Loop.Header(
                    site.rule(),
                    mode.filter(each -> !cut),
                    range,
                    backward,
                    body.axes(),
                    entry,
                    Optional.empty())));
  }
}
