package org.dxter.internal.dla.seed;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;

/**
 * What the names of a seed stand for, at some point of it. A new name for a product stays a formula
 * for as long as it can, so that a later product can take its factors in the best order.
 */
final class Bindings {
  /** A longer formula is computed where it is named, so that formulas cannot grow without end. */
  private static final int MOST_FACTORS = 24;

  private final Functions functions;
  private final Mapper mapper;
  private final Map<String, Reading> values = new LinkedHashMap<>();

  /** For a name whose value is in storage, the product that it is. */
  private final Map<String, MatrixSum> products = new HashMap<>();

  /** The variables that statements write: the declared ones, and those that a loop carries. */
  private final Map<String, Stored> matrices = new HashMap<>();

  private final Map<String, String> scalars = new HashMap<>();

  /** What is known of each scalar that is passed as a 1 by 1 matrix. */
  private final Map<String, Sign> results = new HashMap<>();

  Bindings(Functions functions) {
    this.functions = functions;
    this.mapper = functions.mapper();
  }

  boolean knows(String name) {
    return values.containsKey(name);
  }

  Reading get(String name) {
    Reading value = values.get(name);
    if (value == null && name.equals("I")) {
      return Reading.of(MatrixSum.IDENTITY);
    } else if (value == null) {
      throw new Diagnostic(
          "unbound name "
              + name
              + "; the names here are "
              + String.join(", ", values.keySet())
              + (name.matches("(" + String.join("|", values.keySet()) + "){2,4}")
                  ? "; write * for a product"
                  : ""));
    } else if (value.sum().stored().filter(each -> each.is("pivots")).isPresent()) {
      throw new Diagnostic(name + " holds pivots, which no formula takes");
    }
    Sign result = results.get(name);
    return result == null ? value : Reading.of(functions.number(value.sum(), result));
  }

  boolean isScalar(String name) {
    return knows(name) && requireNonNull(values.get(name)).isScalar();
  }

  boolean isNegative(String name) {
    return knows(name) && requireNonNull(values.get(name)).sum().sign() == Sign.NEGATIVE;
  }

  Optional<MatrixSum> factors(String name) {
    return Optional.ofNullable(products.get(name));
  }

  /** The storage that a name has for good. */
  Optional<Stored> matrix(String name) {
    return Optional.ofNullable(matrices.get(name));
  }

  Optional<String> scalar(String name) {
    return Optional.ofNullable(scalars.get(name));
  }

  /** Lets a name stand for some storage from now on. */
  void store(String name, Stored storage) {
    matrices.put(name, storage.bare());
    values.put(name, Reading.of(storage));
  }

  void storeResult(String name, Sign sign) {
    results.put(name, sign);
  }

  void bindScalar(String name, Expr value) {
    values.put(name, Reading.of(value));
  }

  /** Notes that the storage of a name holds a product whose factors are ready. */
  void holds(String name, MatrixSum product) {
    Stored storage = get(name).sum().stored().orElseThrow();
    // In a loop, work that is hoisted must not read what the loop writes.
    if (!mapper.steps().isInLoop()
        && product.terms().size() == 1
        && product.term().chain().size() > 1
        && product.variables().noneMatch(storage.variable()::equals)
        && product.variables().count() <= MOST_FACTORS) {
      Product resolved = mapper.products().resolve(product.term());
      if (resolved.coefficient().equals(Coefficients.ONE)) {
        mapper.known().remember(resolved.chain(), storage);
        products.put(name, product);
      }
    }
  }

  /** Lets a new name stand for a value, which so many later formulas read. */
  void bind(String name, Reading value, long reads) {
    MatrixSum sum = value.sum();
    products.remove(name);
    if (sum.sizes().isEmpty()) {
      Expr number = sum.term().coefficient();
      boolean free =
          Coefficients.isView(number) && Collections.disjoint(number.names(), scalars.values());
      Expr named =
          free
              ? number
              : Coefficients.variable(
                  mapper.steps().named(number, name), Coefficients.sign(number));
      values.put(name, new Reading(MatrixSum.of(named), value.isScalar()));
    } else if (staysFormula(sum, reads)) {
      values.put(name, value);
      sum.stored().ifPresent(stored -> mapper.steps().temporaries().label(stored.variable(), name));
    } else {
      compute(name, sum);
      // Identities may have done without some of its brackets and inverses.
      if (sum.term().chain().stream().allMatch(Stored.class::isInstance)) {
        holds(name, sum);
      }
    }
  }

  /** A product that is read several times is computed at once, unless its rank is low. */
  private boolean staysFormula(MatrixSum sum, long reads) {
    List<Factor> chain = sum.term().chain();
    if (sum.terms().size() > 1 || sum.variables().count() > MOST_FACTORS) {
      return false;
    }
    Steps steps = mapper.steps();
    double side = Math.min(steps.extent(sum.sizes().get(0)), steps.extent(sum.sizes().get(1)));
    return reads <= 1
        || chain.size() == 1
        || chain.stream().anyMatch(factor -> 2 * steps.extent(factor.rows()) < side);
  }

  /** Gives a name a value that later writes to the seed's variables leave alone. */
  private void compute(String name, MatrixSum sum) {
    Stored value = functions.rewriting().value(sum);
    String held = value.variable();
    if (matrices.values().stream().anyMatch(each -> each.variable().equals(held))
        && !value.stored().is("diagonal")) {
      value =
          value.hasUnitDiagonal()
              ? mapper.steps().copy(value)
              : value.in(mapper.steps().copy(value.bare(), value));
    }
    mapper.steps().temporaries().label(value.variable(), name);
    values.put(name, Reading.of(value.isSelfImage() ? value.signed(sum.sign()) : value));
  }

  /**
   * Computes the formulas that read a variable which is about to be written, if they are needed.
   */
  void release(String variable, Predicate<String> needed) {
    for (String name : List.copyOf(values.keySet())) {
      MatrixSum sum = requireNonNull(values.get(name)).sum();
      if (!matrices.containsKey(name)
          && !scalars.containsKey(name)
          && sum.variables().anyMatch(variable::equals)) {
        if (needed.test(name)) {
          compute(name, sum);
        } else {
          values.remove(name);
        }
      }
    }
    products.values().removeIf(product -> product.variables().anyMatch(variable::equals));
    products
        .keySet()
        .removeIf(
            name -> matrix(name).filter(each -> each.variable().equals(variable)).isPresent());
  }

  /** Gives a name that a loop assigns storage of its own, and returns that. */
  String carry(String name, Sign sign) {
    Steps steps = mapper.steps();
    if (matrices.containsKey(name) || scalars.containsKey(name)) {
      return matrix(name).map(Stored::variable).or(() -> scalar(name)).orElseThrow();
    }
    Reading value = get(name);
    if (value.isScalar()) {
      return carry(name, value.sum().term().coefficient(), sign);
    } else if (value.sum().sizes().isEmpty()) {
      throw new Diagnostic(
          "nothing tells the size of " + name + "; declare it: " + name + ": matrix[n, n] := I");
    }
    Stored storage = steps.fresh("matrix", value.sum().sizes());
    steps.temporaries().label(storage.variable(), name);
    functions.rewriting().assign(storage, value.sum());
    products.remove(name);
    store(name, storage);
    return storage.variable();
  }

  /** The same for a scalar, with its first value. */
  String carry(String name, Expr value, Sign sign) {
    String variable = mapper.steps().compute(mapper.steps().newScalar(name), value, true);
    scalars.put(name, variable);
    bindScalar(name, Coefficients.variable(variable, sign));
    return variable;
  }

  Set<String> names() {
    return Set.copyOf(values.keySet());
  }

  /** Ends the life of the names that a loop's body has made. */
  void keepOnly(Set<String> names) {
    List.of(values, products, matrices, scalars).forEach(map -> map.keySet().retainAll(names));
  }
}
