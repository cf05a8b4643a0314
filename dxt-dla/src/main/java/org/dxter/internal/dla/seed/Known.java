package org.dxter.internal.dla.seed;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.dxter.internal.dla.matrix.Transposition;

/** What has been computed and is still valid, so that nothing is computed twice. */
final class Known {
  /** A function other than a product, such as a factorization, and what it is applied to. */
  record Question(String function, List<MatrixSum> arguments) {
    Stream<String> variables() {
      return arguments.stream().flatMap(MatrixSum::variables);
    }
  }

  private final Map<List<Stored>, Stored> values = new HashMap<>();
  private final Map<Question, MatrixSum> answers = new HashMap<>();

  Known copy() {
    Known copy = new Known();
    copy.values.putAll(values);
    copy.answers.putAll(answers);
    return copy;
  }

  /** The value of a chain, if it needs no call. */
  Optional<Stored> value(List<Stored> chain) {
    if (chain.size() == 1 && !chain.get(0).inverse() && !chain.get(0).is("pivots")) {
      return Optional.of(chain.get(0));
    }
    return Optional.ofNullable(values.get(chain));
  }

  /** The parts of some products that have been computed. */
  Map<List<Stored>, Stored> within(List<Product> terms) {
    return Map.copyOf(
        Maps.filterKeys(
            values,
            part ->
                Iterables.any(terms, term -> Collections.indexOfSubList(term.chain(), part) >= 0)));
  }

  void remember(List<Stored> chain, Stored value) {
    values.put(Stored.adjoint(chain), value.flipped(Transposition.ADJOINT));
    values.put(List.copyOf(chain), value);
  }

  Optional<MatrixSum> answer(Question question) {
    return Optional.ofNullable(answers.get(question));
  }

  void remember(Question question, MatrixSum answer) {
    answers.put(question, answer);
  }

  /** Drops what was computed from a variable that has been written, or is held in it. */
  void forget(String variable) {
    values
        .entrySet()
        .removeIf(
            each ->
                Stream.concat(each.getKey().stream(), Stream.of(each.getValue()))
                    .anyMatch(factor -> factor.variable().equals(variable)));
    answers
        .entrySet()
        .removeIf(
            each ->
                Stream.concat(each.getKey().variables(), each.getValue().variables())
                    .anyMatch(variable::equals));
  }
}
