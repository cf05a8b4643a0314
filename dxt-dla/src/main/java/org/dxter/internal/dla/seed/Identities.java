package org.dxter.internal.dla.seed;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Statement;
import org.dxter.internal.dla.numeric.CheckResult;
import org.dxter.internal.dla.numeric.SharedMemory;
import org.dxter.internal.dla.numeric.Specification;
import org.dxter.internal.dla.numeric.Verification;
import org.dxter.internal.dla.numeric.Verifier;

/** Executes both sides of identities and compares them. */
public final class Identities {
  private static final String RESULT = "the result";

  private Identities() {}

  /** Checks those whose names pass the filter. */
  public static List<CheckResult> check(KnowledgeBase knowledge, Predicate<String> wanted) {
    return Streams.stream(
            Iterables.filter(knowledge.vocabulary().declarations(), Declaration.Identity.class))
        .filter(each -> wanted.test(each.name()))
        .map(each -> check(each, knowledge))
        .toList();
  }

  private static CheckResult check(Declaration.Identity identity, KnowledgeBase knowledge) {
    try {
      List<Size> sizes = Identity.of(identity, knowledge.typing()).left().sizes();
      Operand result = new Operand(RESULT, Temporaries.spec("matrix", sizes, false));
      Function<Expr, Specification> side =
          formula -> {
            Statement.Assign statement =
                new Statement.Assign(
                    List.of(RESULT), formula, Optional.empty(), identity.location());
            Declaration.Seed seed = Identity.seed(identity, List.of(result), List.of(statement));
            Definition definition =
                new Definition(seed, Program.variables(seed, knowledge.typing()));
            definition.formula(statement, false);
            return definition.specification(List.of(), knowledge.algorithms());
          };
      Verification found =
          new Verifier(knowledge.vocabulary(), SharedMemory.FACTORY)
              .verify(side.apply(identity.left()), side.apply(identity.right()).definition());
      return new CheckResult(
          identity.name(),
          found.passed(),
          identity.location() + (found.passed() ? "" : ": " + found.detail()));
    } catch (Diagnostic diagnostic) {
      return new CheckResult(identity.name(), false, diagnostic.getMessage());
    }
  }
}
