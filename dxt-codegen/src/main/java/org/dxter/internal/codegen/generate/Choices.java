package org.dxter.internal.codegen.generate;

import java.util.List;
import java.util.Set;
import org.dxter.internal.codegen.store.Profile;
import org.dxter.internal.codegen.store.SavedGraph;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.rules.RuleFingerprints;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.core.search.Solution;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Glob;
import org.dxter.internal.dla.numeric.Verification;

/** The candidates that a profile keeps in place of the search's winners. */
public final class Choices {
  private Choices() {}

  private static String statements(Program seed) {
    return RuleFingerprints.hash(
        RuleFingerprints.spell(
            List.of(seed.seed().operands(), seed.seed().temporaries(), seed.seed().body())));
  }

  /** A candidate, for a profile to keep with the block size at which it ran, or 0. */
  public static Profile.Choice of(Generated candidate, int block) {
    Solution best = candidate.result().best();
    return new Profile.Choice(
        candidate.seed().name(),
        statements(candidate.seed()),
        candidate.settings().isComplex(),
        candidate.sizes(),
        candidate.workers(),
        block,
        best.derivation(),
        SavedGraph.of(best.graph(), candidate.knowledge().vocabulary()));
  }

  /** The choices for a seed as it now is, but for those that need a rule which is switched off. */
  static List<Profile.Choice> of(Settings settings, Program seed) {
    return settings.profile().stream()
        .flatMap(profile -> profile.choices().stream())
        .filter(
            choice ->
                choice.seed().equals(seed.name()) && choice.statements().equals(statements(seed)))
        .filter(
            choice ->
                choice.derivation().stream()
                    .noneMatch(line -> Glob.any(settings.without(), line.rule())))
        .toList();
  }

  /** The rules may have changed since a choice was kept, or the file, so it is verified again. */
  static Generated restore(Generator generator, Program seed, Profile.Choice choice) {
    try {
      Graph graph = choice.graph().restore(generator.knowledge().typing());
      if (!choice.sizes().keySet().equals(Set.copyOf(seed.sizes()))) {
        throw new Diagnostic("it has other sizes");
      }
      Generated kept = generator.kept(seed, choice, graph);
      if (choice.workers().extents().size()
          != Machines.counts(kept.target(), kept.knowledge()).size()) {
        throw new Diagnostic("it is for " + choice.workers());
      }
      if (!Search.isGuarded(kept.knowledge(), kept.seed(), choice.derivation())) {
        throw new Diagnostic("it lacks the safeguards against extreme data");
      }
      Verification verification = kept.verify();
      if (!verification.passed()) {
        throw new Diagnostic(verification.detail());
      }
      return kept;
    } catch (Diagnostic diagnostic) {
      throw new Diagnostic(
          "the profile's choice for %s no longer holds: %s; keep another with 'bench --top', or tune again"
              .formatted(seed.name(), diagnostic.getMessage()));
    }
  }
}
