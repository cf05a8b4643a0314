package org.dxter.internal.dla.seed;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.rules.Formula;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.dla.matrix.Transposition;

/**
 * Finds the order of a chain of products that takes the fewest flops, by the costs of the
 * interfaces. A part that has been computed costs nothing, and neither does its adjoint.
 */
final class Chains {
  /** The last operation of a chain, and the parts that are its operands. */
  record Plan(double flops, String function, List<List<Factor>> parts) {
    /** Whether the operation computes one triangle only. */
    boolean isTriangle() {
      return function.matches("gemd?mt|trtrmm|two_sided.*");
    }
  }

  private record Question(List<Factor> chain, boolean triangle) {}

  private final Typing typing;
  private final Map<String, Long> sizes;
  private final Function<List<Factor>, Optional<Factor>> known;
  private final Map<Question, Plan> plans = new HashMap<>();

  Chains(Typing typing, Map<String, Long> sizes, Function<List<Factor>, Optional<Factor>> known) {
    this.typing = typing;
    this.sizes = sizes;
    this.known = known;
  }

  /** Of equal plans, the one that works from left to right. The chain has two factors or more. */
  Plan plan(List<Factor> chain, boolean triangle) {
    Question question = new Question(chain, triangle);
    Plan best = plans.get(question);
    if (best == null) {
      List<Plan> all = new ArrayList<>(sandwiches(chain));
      for (int cut = chain.size() - 1; cut > 0; cut--) {
        all.addAll(cuts(chain.subList(0, cut), chain.subList(cut, chain.size()), triangle));
      }
      best = Collections.min(all, Comparator.comparing(Plan::flops));
      plans.put(question, best);
    }
    return best;
  }

  double flops(List<Factor> chain) {
    if (known.apply(chain).isPresent()) {
      return 0;
    } else if (chain.size() > 1) {
      return plan(chain, Factor.isHermitian(chain)).flops();
    }
    return chain.get(0).inverse() ? cost("triinv", chain.get(0).rows()) : 0;
  }

  /** The sizes come in the order of the interface's signature. */
  private double cost(String function, Size... extents) {
    Operation operation = typing.vocabulary().operations(function).get(0);
    return typing
        .evaluator()
        .formula(operation.cost().orElseThrow(), Formula.variables(operation.sizes()))
        .at(Stream.of(extents).mapToDouble(size -> requireNonNull(sizes.get("" + size))).toArray());
  }

  private static boolean isOne(List<Factor> part, String kind) {
    return part.size() == 1 && part.get(0).is(kind);
  }

  private double both(List<Factor> left, List<Factor> right) {
    return left.equals(Factor.flipped(right, Transposition.ADJOINT))
        ? Math.min(flops(left), flops(right))
        : flops(left) + flops(right);
  }

  private List<Plan> cuts(List<Factor> left, List<Factor> right, boolean triangle) {
    Size m = left.get(0).rows();
    Size k = right.get(0).rows();
    Size n = Lists.reverse(right).get(0).columns();
    List<List<Factor>> parts = List.of(left, right);
    double product = triangle ? cost("gemmt", n, k) : cost("gemm", m, k, n);
    List<Plan> found = new ArrayList<>();
    if (right.size() > 1 && right.get(0).is("diagonal")) {
      List<Factor> rest = right.subList(1, right.size());
      found.add(
          new Plan(
              both(left, rest) + product,
              triangle ? "gemdmt" : "gemdm",
              List.of(left, right.subList(0, 1), rest)));
    }
    inPlace(left, "left")
        .ifPresent(name -> found.add(new Plan(copied(right) + cost(name, m, n), name, parts)));
    inPlace(right, "right")
        .ifPresent(name -> found.add(new Plan(copied(left) + cost(name, n, m), name, parts)));
    // The libraries' Hermitian products take no transposed operand, which therefore is copied.
    boolean copies =
        left.size() + right.size() == 2
            && (left.get(0).isSelfImage() ? right : left).get(0).order() != Transposition.PLAIN
            && (left.get(0).isSelfImage() || right.get(0).isSelfImage());
    found.add(
        new Plan(
            both(left, right) + product + (copies ? cost("axpy", m, n) : 0),
            triangle ? "gemmt" : "gemm",
            parts));
    return found;
  }

  /** A part that is overwritten must be copied first, unless it is made for that. */
  private double copied(List<Factor> part) {
    Factor first = part.get(0);
    boolean copies =
        part.size() == 1 || known.apply(part).filter(value -> !value.isBare()).isPresent();
    return flops(part)
        + (copies ? cost("axpy", first.rows(), Lists.reverse(part).get(0).columns()) : 0);
  }

  /** The operation by which a part multiplies the rest in its place. */
  private static Optional<String> inPlace(List<Factor> part, String side) {
    if (isOne(part, "triangular")) {
      return Optional.of((part.get(0).inverse() ? "trsm_" : "trmm_") + side);
    }
    return isOne(part, "diagonal") ? Optional.of("dmm_" + side) : Optional.empty();
  }

  /** The LAPACK-level operations with a triangle and its adjoint around a Hermitian middle. */
  private List<Plan> sandwiches(List<Factor> chain) {
    Factor first = chain.get(0);
    if (!first.is("triangular") || first.hasUnitDiagonal() || !Factor.isHermitian(chain)) {
      return List.of();
    }
    Factor stored = first.order() == Transposition.PLAIN ? first : Lists.reverse(chain).get(0);
    List<Factor> middle = chain.subList(1, chain.size() - 1);
    Size n = first.rows();
    if (stored.order() != Transposition.PLAIN) {
      return List.of();
    } else if (middle.isEmpty()) {
      // This one takes a real diagonal, which only a Hermitian matrix's factor is known to have.
      return first.is("upper") && stored.stored().is("hermitian")
          ? List.of(
              new Plan(
                  flops(List.of(stored)) + cost("trtrmm", n), "trtrmm", List.of(List.of(stored))))
          : List.of();
    }
    String function = first.inverse() ? "two_sided_trsm" : "two_sided_trmm";
    return first.is("lower") == first.inverse()
        ? List.of(
            new Plan(flops(middle) + cost(function, n), function, List.of(List.of(stored), middle)))
        : List.of();
  }
}
