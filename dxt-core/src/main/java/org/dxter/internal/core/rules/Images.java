package org.dxter.internal.core.rules;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.dxter.internal.core.syntax.Contract;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.core.syntax.SourceLocation;
import org.dxter.internal.core.syntax.Statement;

/** The instances that {@code also} derives from a rule or an interface. */
public record Images(Domain domain) {
  /** A rule as written, and under every combination of its symmetries. */
  List<Declaration.Rewrite> of(Declaration.Rewrite rule) {
    return all(rule, rule.symmetries(), rule.location(), UnaryOperator::apply);
  }

  /** The declarations, with those interfaces after each that its symmetries define. */
  public List<Declaration> withInterfaces(List<Declaration> declarations) {
    List<Declaration> all = new ArrayList<>();
    for (Declaration each : declarations) {
      if (each instanceof Operation operation && !operation.contract().symmetries().isEmpty()) {
        all.addAll(
            all(
                image(UnaryOperator.identity(), operation),
                operation.contract().symmetries(),
                operation.location(),
                Images::image));
      } else {
        all.add(each);
      }
    }
    return all;
  }

  private <T> List<T> all(
      T written,
      List<String> symmetries,
      SourceLocation location,
      BiFunction<UnaryOperator<Declaration.Rewrite>, T, T> image) {
    Map<String, UnaryOperator<Declaration.Rewrite>> known = domain.symmetries();
    List<T> forms = new ArrayList<>(List.of(written));
    for (String name : new LinkedHashSet<>(symmetries)) {
      UnaryOperator<Declaration.Rewrite> symmetry = known.get(name);
      if (symmetry == null) {
        throw new Diagnostic(
            location, Diagnostic.unknown("symmetry", name, known.keySet()).getMessage());
      }
      forms.addAll(forms.stream().map(form -> image.apply(symmetry, form)).toList());
    }
    return forms;
  }

  /** A symmetry acts on rules, so each part of an interface goes through it as one. */
  private static Operation image(UnaryOperator<Declaration.Rewrite> symmetry, Operation old) {
    BiFunction<List<Statement>, Optional<Expr>, Declaration.Rewrite> asRule =
        (body, words) ->
            symmetry.apply(
                new Declaration.Rewrite(
                    Declaration.RuleKind.REFINEMENT,
                    old.name(),
                    List.of(),
                    List.of(),
                    List.of(),
                    words,
                    Optional.empty(),
                    body,
                    old.location()));
    UnaryOperator<List<Statement>> statements =
        body -> asRule.apply(body, Optional.empty()).right();
    UnaryOperator<Expr> expr =
        word -> asRule.apply(List.of(), Optional.of(word)).condition().orElseThrow();
    UnaryOperator<List<Expr>> words = some -> some.stream().map(expr).toList();
    UnaryOperator<Operand> operand =
        each ->
            new Operand(
                each.name(),
                new Operand.Spec(
                    each.type().base(), each.type().sizes(), words.apply(each.type().traits())));
    Contract contract = old.contract();
    return new Operation(
        old.role(),
        old.name(),
        words.apply(old.attributes()),
        List.copyOf(Lists.transform(old.operands(), operand::apply)),
        old.result(),
        old.fresh(),
        old.condition().map(expr),
        old.aligned(),
        old.meaning(),
        new Contract(
            statements.apply(contract.algorithm()),
            List.of(),
            contract.draws().stream()
                .map(draw -> new Contract.Draw(draw.name(), statements.apply(draw.statements())))
                .toList(),
            List.of()),
        old.cost(),
        old.code(),
        old.location());
  }
}
