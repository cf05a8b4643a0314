package org.dxter;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.dxter.internal.api.explain.Explainer;
import org.dxter.internal.codegen.driver.Timings;
import org.dxter.internal.codegen.files.Output;
import org.dxter.internal.codegen.generate.Choices;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.store.Profile;
import org.dxter.internal.core.syntax.Diagnostic;

/** The best candidates for some seeds, timed against each other and the peers. */
public final class Contest {
  private final String target;
  private final List<List<String>> decisions;
  private final List<List<Generated>> candidates;
  private final List<Timings> timings;
  private final List<Race> races;

  Contest(
      String target,
      List<Explainer> searches,
      List<List<Generated>> candidates,
      List<Timings> timings) {
    this.target = target;
    this.candidates = candidates;
    this.timings = timings;
    this.races = Streams.zip(candidates.stream(), timings.stream(), Race::of).toList();
    this.decisions =
        Streams.zip(
                searches.stream(),
                candidates.stream(),
                (search, ranked) ->
                    search.runnersUp().stream()
                        .limit(ranked.size() - 1L)
                        .map(Explainer.Variation::decision)
                        .toList())
            .toList();
  }

  /** One race for each seed. Its first entries are the candidates, in the order of their costs. */
  public List<Race> races() {
    return races;
  }

  /** For each race, the decision in which each candidate after the first differs from it. */
  public List<List<String>> decisions() {
    return decisions;
  }

  /**
   * Adds the fastest right candidate for each seed to a profile, for searches that are given it.
   *
   * @return those candidates
   */
  public List<Race.Entry> keep(Path profile) {
    return DxterException.guard(
        () -> {
          Profile kept = Profile.read(profile, target);
          List<Race.Entry> fastest = new ArrayList<>();
          for (Race race : races) {
            Race.Entry entry =
                race.entries().stream()
                    .filter(each -> each.ours() && each.right())
                    .min(Comparator.comparing(Race.Entry::ratio))
                    .orElseThrow(
                        () ->
                            new Diagnostic(
                                "no candidate for " + race.seed() + " gave the right result"));
            int block =
                requireNonNull(timings.get(fastest.size()).best().get(entry.name())).block();
            kept =
                kept.with(
                    Choices.of(
                        candidates.get(fastest.size()).get(race.entries().indexOf(entry)), block));
            fastest.add(entry);
          }
          Output.write(profile, kept.text());
          return fastest;
        });
  }
}
