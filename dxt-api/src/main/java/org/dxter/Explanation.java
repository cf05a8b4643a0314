package org.dxter;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.dxter.internal.api.explain.Dot;
import org.dxter.internal.api.explain.Explainer;
import org.dxter.internal.api.explain.Reasons;
import org.dxter.internal.codegen.files.Output;

/** A finished search for one seed, open for questions. Threads may share it. */
public final class Explanation {
  /**
   * One rewrite of the winner's derivation.
   *
   * @param depth how many loops enclose it
   * @param steps the rule that was applied, or the moves that a planner chose
   * @param site the formula that was rewritten, or nothing for a planner or a fusion
   * @param made the steps that it made
   * @param invariant that of its loop, if the rule was derived from an equation
   */
  public record Rewrite(
      int depth,
      List<String> steps,
      String site,
      List<String> made,
      List<Algorithms.Quadrant> invariant) {}

  private final Explainer explainer;

  Explanation(Explainer explainer) {
    this.explainer = explainer;
  }

  /** The cheapest implementation. */
  public Implementation winner() {
    return new Implementation(explainer.winner());
  }

  /** The winner and its {@linkplain #runnersUp runners-up}, up to so many in all. */
  public List<Implementation> ranked(int count) {
    Dxter.within("the number of candidates", count, Integer.MAX_VALUE);
    return DxterException.guard(() -> explainer.ranked(count)).stream()
        .map(Implementation::new)
        .toList();
  }

  /** How the seed becomes the winner. The rewrites in a loop's body follow those around it. */
  public List<Rewrite> derivation() {
    return explainer.frames().stream()
        .filter(frame -> !frame.steps().isEmpty())
        .map(
            frame ->
                new Rewrite(
                    frame.place().size(),
                    frame.steps().stream().map(Object::toString).toList(),
                    frame.site().orElse(""),
                    frame.formulas(),
                    explainer.invariant(frame).map(Algorithms::invariant).orElse(List.of())))
        .toList();
  }

  /** The winner's steps, in the order of its code. */
  public List<StepCost> costs() {
    return winner().costs();
  }

  /**
   * The best implementation for each other way to take one of the winner's decisions, outside all
   * loops or in the body of an outermost one. The cheapest comes first. Variations of one algorithm
   * within 0.2% of each other count as one.
   */
  public List<RunnerUp> runnersUp() {
    return DxterException.guard(explainer::runnersUp).stream()
        .map(each -> new RunnerUp(each.cost(), each.decision(), each.gained(), each.lost()))
        .toList();
  }

  /**
   * Says whether a rule is in the winner, and else why it did not apply or by how much it lost.
   *
   * @param rule a rule's name, or {@code fuse}
   */
  public List<String> why(String rule) {
    return DxterException.guard(new Reasons(explainer, rule)::lines);
  }

  /** The best implementation that uses a rule, if that applies and has lost. */
  public Optional<Implementation> bestWith(String rule) {
    return DxterException.guard(new Reasons(explainer, rule)::loser).map(Implementation::new);
  }

  /** Writes a self-contained page that steps through the derivation and plots the space's costs. */
  public void writeHtml(Path file) {
    DxterException.run(() -> Output.write(file, Page.of(explainer)));
  }

  /** Writes the winner's graph for Graphviz. */
  public void writeDot(Path file) {
    DxterException.run(() -> Output.write(file, Dot.of(explainer.winner())));
  }
}
