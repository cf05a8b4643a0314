package org.dxter.internal.dla.matrix;

import com.google.common.collect.Collections2;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.core.syntax.Refusal;
import org.dxter.internal.core.syntax.Statement;

/** Finds the interface whose meaning has the form of a statement, and reads off its operands. */
final class Notation {
  private Notation() {}

  static Expr read(Statement.Assign statement, List<Operation> interfaces) {
    if (!Sum.isArithmetic(statement.value()) || isScalar(statement.value())) {
      return foldScalars(statement.value());
    }
    List<String> forms = new ArrayList<>();
    for (Operation operation : interfaces) {
      Statement.Assign meaning = operation.meaning().orElseThrow();
      if (Sum.isArithmetic(meaning.value()) && meaning.target().isPresent()) {
        Optional<Expr> call = match(operation, meaning, statement);
        if (call.isPresent()) {
          return call.get();
        }
        forms.add(meaning.toString());
      }
    }
    throw new Refusal(
        "no operation has the form "
            + statement
            + "; with scalars in lower case and matrices in upper case, the formulas are:\n  "
            + String.join("\n  ", forms));
  }

  /** A formula that does not read its target adds to none of it. */
  private static List<Sum.Term> terms(Expr value, Expr target) {
    List<Sum.Term> terms = new ArrayList<>(sum(value).terms());
    if (value.parts().noneMatch(target::equals)) {
      terms.add(new Sum.Term(new Expr.Num(0), List.of(target)));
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

  private static Optional<Expr> match(
      Operation operation, Statement.Assign meaning, Statement.Assign statement) {
    Expr target = new Expr.Name(statement.target().orElse(""));
    List<Sum.Term> form = terms(meaning.value(), new Expr.Name(meaning.target().orElseThrow()));
    List<Sum.Term> written = terms(statement.value(), target);
    if (form.size() != written.size() || statement.target().isEmpty()) {
      return Optional.empty();
    }
    for (List<Sum.Term> terms : Collections2.permutations(written)) {
      Map<String, Expr> operands = new HashMap<>();
      operands.put(meaning.target().orElseThrow(), target);
      if (IntStream.range(0, form.size()).allMatch(i -> unify(form.get(i), terms.get(i), operands))
          && operation.operands().stream().allMatch(each -> operands.containsKey(each.name()))) {
        return Optional.of(
            new Expr.Apply(
                operation.name(),
                operation.operands().stream().map(each -> operands.get(each.name())).toList()));
      }
    }
    return Optional.empty();
  }

  private static boolean unify(Sum.Term form, Sum.Term term, Map<String, Expr> operands) {
    return unify(form.coefficient(), term.coefficient(), operands)
        && unify(form.factors(), term.factors(), operands);
  }

  private static boolean unify(List<Expr> forms, List<Expr> exprs, Map<String, Expr> operands) {
    return forms.size() == exprs.size()
        && IntStream.range(0, forms.size())
            .allMatch(i -> unify(forms.get(i), exprs.get(i), operands));
  }

  private static boolean unify(Expr form, Expr expr, Map<String, Expr> operands) {
    if (form instanceof Expr.Name name) {
      return expr.parts().noneMatch(Notation::computes)
          && operands.computeIfAbsent(name.text(), unbound -> expr).equals(expr);
    }
    if (form instanceof Expr.Apply pattern && expr instanceof Expr.Apply call) {
      return pattern.function().equals(call.function())
          && unify(pattern.arguments(), call.arguments(), operands);
    }
    return form.equals(expr);
  }

  /** Whether this is work that only a formula can express, and so cannot be a mere operand. */
  private static boolean computes(Expr expr) {
    return expr instanceof Expr.Apply e && Set.of("+", "-", "*", "inv").contains(e.function());
  }
}
