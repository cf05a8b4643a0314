package org.dxter.internal.dla.matrix;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Collections2;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.dxter.internal.core.rules.Domain;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.core.syntax.Statement;

/** Finds the interface whose meaning has the form of a statement, and reads off its operands. */
final class Notation implements Domain.Formulas {
  /** Work that only a formula can express, and that therefore cannot be a mere operand. */
  private static final ImmutableSet<String> COMPUTING =
      ImmutableSet.of("+", "-", "*", "inv", "full");

  /** An interface's meaning, as terms. */
  private record Form(Operation operation, Statement.Assign meaning, List<Sum.Term> terms) {}

  private final List<Form> forms = new ArrayList<>();

  Notation(List<Operation> interfaces) {
    for (Operation operation : interfaces) {
      Statement.Assign meaning = operation.meaning().orElseThrow();
      if (isFormula(meaning.value())) {
        forms.add(new Form(operation, meaning, terms(meaning)));
      }
    }
  }

  private static boolean isFormula(Expr expr) {
    return Sum.isArithmetic(expr) || (expr instanceof Expr.Apply e && e.function().equals("inv"));
  }

  @Override
  public Expr read(Statement.Assign statement, boolean newTarget) {
    if (!isFormula(statement.value()) || isScalar(statement.value())) {
      return foldScalars(statement.value());
    }
    Optional<Expr> fresh =
        newTarget && !readsTarget(statement) ? match(statement.bare()) : Optional.empty();
    return fresh.or(() -> match(statement)).orElseThrow(() -> unknown(statement));
  }

  @Override
  public boolean ignoresTarget(Expr.Apply call) {
    return forms.stream()
        .filter(form -> form.operation().isCalledBy(call))
        .anyMatch(form -> form.terms().stream().anyMatch(term -> clears(term, form, call)));
  }

  /** Whether a term is the target, times an operand for which a call passes zero. */
  private static boolean clears(Sum.Term term, Form form, Expr.Apply call) {
    int factor = form.operation().position("" + term.coefficient());
    return Lists.transform(term.factors(), Expr::toString).equals(form.meaning().targets())
        && (factor < 0 ? term.coefficient() : call.argument(factor)).equals(new Expr.Num(0));
  }

  /** Between scalars and matrices only numbers can pass, and only arithmetic adds scalars. */
  @Override
  public boolean isForNumbers(Statement.Assign statement) {
    Expr value = statement.value();
    boolean scalars = value.names().stream().allMatch(Sum::isScalarName);
    return Scalars.isForNumbers(value)
        || (isScalarName(statement.targets().get(0)) ? !scalars || !isScalar(value) : scalars);
  }

  @Override
  public boolean isScalarName(String name) {
    return Sum.isScalarName(name);
  }

  private Diagnostic unknown(Statement.Assign statement) {
    return new Diagnostic(
        "no operation has the form "
            + statement
            + "; with scalars in lower case and matrices in upper case, the formulas are:"
            + forms.stream().map(form -> "\n  " + form.meaning()).distinct().collect(joining()));
  }

  private static boolean readsTarget(Statement.Assign statement) {
    return statement
        .value()
        .parts()
        .anyMatch(e -> e instanceof Expr.Name name && statement.targets().contains(name.text()));
  }

  /** A formula that does not read its target adds to none of it. */
  private static List<Sum.Term> terms(Statement.Assign statement) {
    List<Sum.Term> terms = new ArrayList<>(sum(statement.value()).terms());
    if (statement.target().isPresent() && !readsTarget(statement)) {
      terms.add(new Sum.Term(new Expr.Num(0), List.of(new Expr.Name(statement.target().get()))));
    }
    return terms;
  }

  private static Sum sum(Expr expr) {
    return Sum.of(expr, Sum::isScalarName);
  }

  private static boolean isScalar(Expr expr) {
    List<Sum.Term> terms = sum(expr).terms();
    return terms.size() == 1 && terms.get(0).factors().isEmpty();
  }

  /** Spells scalar operands as formulas do, so that one pattern matches both. */
  private static Expr foldScalars(Expr expr) {
    if (isScalar(expr)) {
      return sum(expr).terms().get(0).coefficient();
    }
    return expr instanceof Expr.Apply call ? call.map(Notation::foldScalars) : expr;
  }

  private Optional<Expr> match(Statement.Assign statement) {
    List<Sum.Term> written = terms(statement);
    for (Form form : forms) {
      if (form.terms().size() == written.size()
          && form.meaning().targets().size() == statement.targets().size()) {
        for (List<Sum.Term> terms : Collections2.permutations(written)) {
          Optional<Expr> call = call(form, terms, statement);
          if (call.isPresent()) {
            return call;
          }
        }
      }
    }
    return Optional.empty();
  }

  /** The call names the instance, since {@code tril} and {@code triu} make different ones. */
  private static Optional<Expr> call(Form form, List<Sum.Term> terms, Statement.Assign statement) {
    Map<String, Expr> operands = new HashMap<>();
    statement
        .target()
        .ifPresent(name -> operands.put(form.meaning().targets().get(0), new Expr.Name(name)));
    for (int i = 0; i < terms.size(); i++) {
      Sum.Term pattern = form.terms().get(i);
      if (!unify(pattern.factors(), terms.get(i).factors(), operands)
          || !unify(pattern.coefficient(), terms.get(i).coefficient(), operands)) {
        return Optional.empty();
      }
    }
    List<Expr> arguments = new ArrayList<>();
    for (Operand operand : form.operation().operands()) {
      if (!operands.containsKey(operand.name())) {
        return Optional.empty();
      }
      arguments.add(operands.get(operand.name()));
    }
    arguments.addAll(form.operation().attributes());
    return Optional.of(new Expr.Apply(form.operation().name(), List.copyOf(arguments)));
  }

  private static boolean unify(List<Expr> forms, List<Expr> exprs, Map<String, Expr> operands) {
    boolean alike = forms.size() == exprs.size();
    for (int i = 0; alike && i < forms.size(); i++) {
      alike = unify(forms.get(i), exprs.get(i), operands);
    }
    return alike;
  }

  private static boolean unify(Expr form, Expr expr, Map<String, Expr> operands) {
    if (form instanceof Expr.Name name) {
      return !computes(expr) && operands.computeIfAbsent(name.text(), unbound -> expr).equals(expr);
    }
    if (form instanceof Expr.Apply pattern && expr instanceof Expr.Apply call) {
      return pattern.function().equals(call.function())
          && unify(pattern.arguments(), call.arguments(), operands);
    }
    return form.equals(expr);
  }

  private static boolean computes(Expr expr) {
    return expr instanceof Expr.Apply && expr.functions().anyMatch(COMPUTING::contains);
  }
}
