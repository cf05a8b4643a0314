package org.dxter.internal.dla.seed;

import static java.util.stream.Collectors.toSet;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Vocabulary;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operation;

/**
 * What a knowledge base gives the mapping of formulas.
 *
 * @param forms those of the interfaces that the target has rules for
 * @param hasEntries whether it can compute with single entries
 * @param pivots whether it has storage for pivots
 */
record Algebra(List<Form> forms, List<Identity> identities, boolean hasEntries, boolean pivots) {
  private static final Cache<KnowledgeBase, Algebra> ALL =
      CacheBuilder.newBuilder().weakKeys().build();

  static Algebra of(KnowledgeBase knowledge) {
    Algebra known = ALL.getIfPresent(knowledge);
    Algebra algebra = known == null ? read(knowledge) : known;
    ALL.put(knowledge, algebra);
    return algebra;
  }

  private static Algebra read(KnowledgeBase knowledge) {
    Vocabulary vocabulary = knowledge.vocabulary();
    Set<String> refined =
        knowledge.rules().stream()
            .filter(
                rule -> rule.layer().orElse(vocabulary.topLayer()).equals(vocabulary.topLayer()))
            .filter(rule -> rule.kind() != Declaration.RuleKind.SAFEGUARD)
            .map(rule -> rule.pattern().function())
            .collect(toSet());
    List<Form> forms =
        vocabulary.operations(Operation.Role.INTERFACE).stream()
            .filter(each -> refined.contains(each.name()))
            .flatMap(each -> form(each).stream())
            .toList();
    return new Algebra(
        forms,
        Streams.stream(Iterables.filter(vocabulary.declarations(), Declaration.Identity.class))
            .map(each -> Identity.of(each, knowledge.typing()))
            .toList(),
        refined.contains("only_entry"),
        knowledge.parameter("pivoting") != 0);
  }

  /** The language has no word for the permutation that some pivots stand for. */
  private static Optional<Form> form(Operation operation) {
    Function<Expr, Optional<Form>> permuting =
        pivots -> Form.of(operation, new Expr.Apply("*", pivots, new Expr.Name("A")));
    return switch (operation.name()) {
      case "swap_rows" -> permuting.apply(new Expr.Name("P"));
      case "unswap_rows" -> permuting.apply(new Expr.Apply("inv", new Expr.Name("P")));
      default -> Form.of(operation);
    };
  }

  int mostSummands() {
    return forms.stream().mapToInt(form -> form.summands().size()).max().orElse(1);
  }

  /** The same with the unstable identities too. */
  Algebra daring() {
    return with(identities.stream().map(Identity::allowed).toList());
  }

  Algebra with(List<Identity> others) {
    return new Algebra(forms, others, hasEntries, pivots);
  }
}
