package org.dxter;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Optional;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Reader;
import org.dxter.internal.core.syntax.Source;

/**
 * An operation of one's own, parsed or built up. A seed is immutable.
 *
 * <pre>{@code
 * Seed gram =
 *     Seed.named("gram")
 *         .operand("A", "matrix[m, n]")
 *         .operand("G", "hermitian[n, n] lower")
 *         .statement("G := A' * A");
 * }</pre>
 */
public final class Seed {
  private final String name;
  private final String text;
  private final Optional<Parts> parts;

  private record Parts(List<String> operands, List<String> statements) {}

  private Seed(String name, String text, Optional<Parts> parts) {
    this.name = name;
    this.text = text;
    this.parts = parts;
  }

  /** A seed with no operands or statements yet. */
  public static Seed named(String name) {
    return built(name, List.of(), List.of());
  }

  /**
   * Reads a text with one {@code operation}, and any rules that it needs.
   *
   * @throws DxterException if the text has a syntax error, or not exactly one operation
   */
  public static Seed parse(String text) {
    return DxterException.guard(
        () -> {
          List<Declaration> seeds =
              Reader.read(List.of(new Source("seed", text))).stream()
                  .filter(Declaration.Seed.class::isInstance)
                  .toList();
          if (seeds.size() != 1) {
            throw new Diagnostic("a seed's text must hold one operation, not " + seeds.size());
          }
          return new Seed(seeds.get(0).name(), text, Optional.empty());
        });
  }

  private static Seed built(String name, Iterable<String> operands, Iterable<String> statements) {
    Parts parts = new Parts(ImmutableList.copyOf(operands), ImmutableList.copyOf(statements));
    String body = parts.statements().stream().map(line -> "  " + line + "\n").collect(joining());
    return new Seed(
        name,
        "operation " + name + "(" + String.join(", ", operands) + ") {\n" + body + "}\n",
        Optional.of(parts));
  }

  private Parts parts() {
    return parts.orElseThrow(() -> new IllegalStateException("a parsed seed is complete"));
  }

  /**
   * Adds an operand to a seed from {@link #named}.
   *
   * @param type as the rule language writes it: {@code scalar}, {@code matrix[m, n]} and so on
   */
  public Seed operand(String operand, String type) {
    return built(
        name,
        Iterables.concat(parts().operands(), List.of(operand + ": " + type)),
        parts().statements());
  }

  /** Adds a statement, such as {@code C := A * B}, to a seed from {@link #named}. */
  public Seed statement(String statement) {
    return built(
        name, parts().operands(), Iterables.concat(parts().statements(), List.of(statement)));
  }

  /** The name by which {@link Dxter} knows the seed once it has its {@link #text}. */
  public String name() {
    return name;
  }

  /** The seed as a {@code .dxt} file would hold it, for {@link Dxter#knowledge(String, String)}. */
  public String text() {
    return text;
  }
}
