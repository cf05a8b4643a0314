package org.dxter;

import java.nio.file.Path;
import java.util.List;
import org.dxter.internal.c.facts.StatementFacts;

/**
 * What is known of a function or a statement. Variables stand for their values before it.
 *
 * @param ofFunction whether these are the facts of the whole function
 * @param transformer the integers that it changes, and what holds of their new values, such as
 *     {@code n'}
 * @param precondition what holds of the integers whenever it starts
 * @param operations an estimate, in which {@code ?} is a number of iterations that is not known
 * @param notes what may do more than is listed, and the {@code for} that a {@code while} is
 */
public record Facts(
    String file,
    int line,
    String function,
    boolean ofFunction,
    List<Effect> effects,
    String transformer,
    String precondition,
    List<Region> regions,
    String operations,
    List<String> notes) {
  /** Copies the lists. */
  public Facts {
    effects = List.copyOf(effects);
    regions = List.copyOf(regions);
    notes = List.copyOf(notes);
  }

  static Facts of(Path file, StatementFacts facts) {
    return new Facts(
        "" + file,
        facts.line(),
        facts.function(),
        facts.ofFunction(),
        facts.effects().stream()
            .map(each -> new Effect(each.location(), each.written(), each.sure()))
            .toList(),
        facts.transformer(),
        facts.precondition(),
        facts.regions().stream()
            .map(each -> new Region(each.name(), each.written(), each.exact(), each.constraints()))
            .toList(),
        facts.operations(),
        facts.notes());
  }

  /**
   * A read or a write of a scalar, or of some elements of an array.
   *
   * @param sure whether it always takes place
   */
  public record Effect(String location, boolean written, boolean sure) {}

  /**
   * The elements that are read or written.
   *
   * @param elements with the coordinates {@code PHI1}, {@code PHI2} and so on
   * @param exact whether all that meet the constraints are, or else may be
   */
  public record Region(String elements, boolean written, boolean exact, String constraints) {}
}
