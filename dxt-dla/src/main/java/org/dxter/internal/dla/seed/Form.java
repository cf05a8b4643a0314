package org.dxter.internal.dla.seed;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.dxter.internal.core.syntax.Contract;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.dla.matrix.Sum;
import org.dxter.internal.dla.matrix.Transposition;

/**
 * An interface's meaning as a sum of products, by which it is chosen for parts of formulas.
 *
 * @param target the operand that it overwrites
 * @param kept the factor by which the target is kept, if the summands are added to it
 */
record Form(Operation operation, String target, Optional<Expr> kept, List<Summand> summands) {
  private static final String FULL = "full";
  private static final ImmutableSet<String> SINGLE =
      ImmutableSet.of("triangular", "diagonal", "pivots");

  record Summand(Expr coefficient, List<Slot> slots) {}

  /**
   * An operand in a product.
   *
   * @param view a triangle, {@link Stored#SPREAD}, "full" or nothing
   */
  record Slot(Operand operand, String view, Transposition order, boolean inverse) {
    boolean isCut() {
      return view.startsWith("tri");
    }

    /** Whether it takes only a factor that is there, and no product. */
    boolean isSingle() {
      return inverse
          || isCut()
          || view.equals(Stored.SPREAD)
          || SINGLE.contains(operand.type().kind());
    }

    /** What the operand is, if the slot is this factor. */
    Optional<Stored> operandOf(Stored factor) {
      Stored plain = (inverse ? factor.inverted() : factor).flipped(order);
      String kind = operand.type().kind();
      boolean fits;
      if (isCut()) {
        fits = plain.is("triangular") && plain.isLower() == view.equals("tril");
      } else if (plain.inverse()) {
        fits = false;
      } else if (view.equals(Stored.SPREAD) || plain.isSpread()) {
        fits = view.equals(plain.view());
      } else {
        fits = plain.is(kind) || (view.equals(FULL) && plain.isSelfImage());
      }
      return Optional.of(plain).filter(any -> fits && (!inverse || factor.inverse()));
    }
  }

  /** What some terms make of a form's operands. */
  record Match(Map<String, List<Stored>> parts, Map<String, Expr> scalars) {}

  /**
   * Reads a meaning, or an equation that gives the result. Mere copies and sums have no form, since
   * nothing is to be chosen about them.
   */
  static Optional<Form> of(Operation operation) {
    if (operation.overwrites().size() != 1
        || !operation.fresh().isEmpty()
        || operation.cost().isEmpty()) {
      return Optional.empty();
    }
    String target = operation.operands().get(operation.overwrites().get(0)).name();
    if (!operation.contract().defines()) {
      return of(operation, operation.meaning().orElseThrow().value());
    }
    return operation.contract().equations().stream()
        .map(Expr.Apply.class::cast)
        .filter(equation -> equation.argument(0).equals(new Expr.Name(target)))
        .flatMap(equation -> of(operation, ofEquation(equation.argument(1), target)).stream())
        .findFirst();
  }

  /** In an equation, a name is its whole matrix, and only old(X) is what X was. */
  private static Expr ofEquation(Expr side, String target) {
    if (!(side instanceof Expr.Apply e)) {
      return side.equals(new Expr.Name(target)) ? new Expr.Tuple(List.of()) : side;
    }
    return e.function().equals(Contract.OLD)
        ? e.argument(0)
        : e.map(each -> ofEquation(each, target));
  }

  static Optional<Form> of(Operation operation, Expr meaning) {
    Operand target = operation.operands().get(operation.overwrites().get(0));
    Predicate<String> scalar = name -> isScalar(operation, name);
    List<Summand> summands = new ArrayList<>();
    for (Sum.Term term : Sum.of(meaning, scalar).terms()) {
      List<Expr> factors = term.factors();
      // Of a target that stores one triangle, the meaning may say so.
      if (factors.size() == 1
          && factors.get(0) instanceof Expr.Apply cut
          && cut.function()
              .equals(target.type().traits().contains(new Expr.Name("upper")) ? "triu" : "tril")
          && !target.type().kind().equals("matrix")
          && Sum.of(cut.argument(0), scalar).terms().size() == 1) {
        factors = Sum.of(cut.argument(0), scalar).terms().get(0).factors();
      }
      List<Slot> slots = factors.stream().flatMap(each -> slot(each, operation).stream()).toList();
      if (slots.isEmpty() || slots.size() < factors.size()) {
        return Optional.empty();
      }
      summands.add(new Summand(term.coefficient(), slots));
    }
    List<Summand> own =
        summands.stream()
            .filter(each -> each.slots().stream().anyMatch(slot -> slot.operand().equals(target)))
            .toList();
    Optional<Summand> kept =
        own.stream()
            .filter(each -> own.size() == 1)
            .filter(
                each ->
                    each.slots().equals(List.of(new Slot(target, "", Transposition.PLAIN, false))))
            .findFirst();
    kept.ifPresent(summands::remove);
    return Optional.of(new Form(operation, target.name(), kept.map(Summand::coefficient), summands))
        .filter(Form::isUsable);
  }

  private static boolean isScalar(Operation operation, String name) {
    return operation.position(name) >= 0
        && operation.operands().get(operation.position(name)).type().sizes().isEmpty();
  }

  private static Optional<Slot> slot(Expr factor, Operation operation) {
    if (!(factor instanceof Expr.Apply e)) {
      return Optional.of(operation.position("" + factor))
          .filter(at -> at >= 0)
          .map(at -> new Slot(operation.operands().get(at), "", Transposition.PLAIN, false));
    } else if (e.arguments().size() != 1) {
      return Optional.empty();
    }
    return slot(e.argument(0), operation)
        .flatMap(
            inner ->
                switch (e.function()) {
                  case Expr.ADJOINT, "transpose" ->
                      Optional.of(
                          new Slot(
                              inner.operand(),
                              inner.view(),
                              inner.order().then(Transposition.ofView(e.function())),
                              inner.inverse()));
                  case "inv" ->
                      Optional.of(
                          new Slot(inner.operand(), inner.view(), inner.order(), !inner.inverse()));
                  case FULL, "tril", "triu", Stored.SPREAD ->
                      Optional.of(new Slot(inner.operand(), e.function(), inner.order(), false))
                          .filter(any -> e.argument(0) instanceof Expr.Name);
                  default -> Optional.empty();
                });
  }

  private List<Slot> slots() {
    return summands.stream().flatMap(each -> each.slots().stream()).toList();
  }

  /** It computes something, and a match gives each operand. */
  private boolean isUsable() {
    Set<String> bound = new HashSet<>(Set.of(target));
    kept.ifPresent(factor -> bound.add("" + factor));
    summands.forEach(each -> bound.add("" + each.coefficient()));
    slots().forEach(slot -> bound.add(slot.operand().name()));
    return summands.stream()
            .anyMatch(each -> each.slots().size() > 1 || each.slots().get(0).inverse())
        && bound.containsAll(Lists.transform(operation.operands(), Operand::name))
        && kept.stream()
            .allMatch(factor -> factor instanceof Expr.Name || factor.equals(Coefficients.ONE))
        && slots().stream().allMatch(this::isWhole);
  }

  /** In a formula, the bare name of a Hermitian matrix is only the entries that it stores. */
  private boolean isWhole(Slot slot) {
    if (slot.isCut()) {
      return slot.operand().name().equals(target);
    }
    return slot.view().equals(FULL)
        || operation.contract().defines()
        || !Set.of("hermitian", "symmetric", Operand.Spec.ANY)
            .contains(slot.operand().type().kind());
  }

  /** Whether it inverts a matrix that would else be factored. */
  boolean solves() {
    return hasSlot(
        slot ->
            slot.inverse()
                && !slot.isCut()
                && !Set.of("triangular", "pivots").contains(slot.operand().type().kind()));
  }

  /** Whether it fills in the triangle that an operand does not store. */
  boolean fillsIn() {
    return hasSlot(slot -> slot.view().equals(FULL));
  }

  /** Whether it makes a diagonal matrix of this operand. */
  boolean spreads(Operand operand) {
    return hasSlot(slot -> slot.operand().equals(operand) && slot.view().equals(Stored.SPREAD));
  }

  private boolean hasSlot(Predicate<Slot> wanted) {
    return Iterables.any(summands, each -> Iterables.any(each.slots(), wanted::test));
  }

  /** Whether it only inverts a triangle. */
  boolean inverts() {
    return summands.size() == 1
        && summands.get(0).slots().size() == 1
        && summands.get(0).slots().get(0).isCut();
  }

  /** Whether its target enters as a triangle. */
  boolean cutsTarget() {
    return hasSlot(Slot::isCut);
  }

  /** Tells of every way in which some terms, in this order, are its summands. */
  void match(List<Product> terms, Consumer<Match> found) {
    Map<String, Expr> scalars = new HashMap<>();
    for (int at = 0; at < terms.size(); at++) {
      if (summands.get(at).coefficient() instanceof Expr.Name name) {
        scalars.putIfAbsent(name.text(), terms.get(at).coefficient());
      }
    }
    for (int at = 0; at < terms.size(); at++) {
      if (!valueOf(summands.get(at).coefficient(), scalars).equals(terms.get(at).coefficient())) {
        return;
      }
    }
    match(terms, 0, 0, 0, new Match(new HashMap<>(), scalars), found);
  }

  private static Expr valueOf(Expr coefficient, Map<String, Expr> scalars) {
    if (!(coefficient instanceof Expr.Apply e)) {
      return coefficient.substitute(scalars);
    }
    Expr first = valueOf(e.argument(0), scalars);
    return switch (e.function()) {
      case "conj" -> Coefficients.conjugate(first);
      case Expr.NEGATE -> Coefficients.times(Coefficients.MINUS_ONE, first);
      default -> Coefficients.times(first, valueOf(e.argument(1), scalars));
    };
  }

  /** Longer parts come first, so that of equal plans the one that works from the left wins. */
  private void match(
      List<Product> terms, int term, int position, int from, Match match, Consumer<Match> found) {
    if (term == terms.size()) {
      found.accept(match);
      return;
    }
    List<Slot> slots = summands.get(term).slots();
    List<Stored> chain = terms.get(term).chain();
    if (position == slots.size()) {
      match(terms, term + 1, 0, 0, match, found);
      return;
    }
    Slot slot = slots.get(position);
    boolean single = slot.isSingle();
    int last = chain.size() - (slots.size() - position - 1);
    int first = position == slots.size() - 1 ? Math.max(last, from + 1) : from + 1;
    for (int to = single ? Math.min(last, from + 1) : last; to >= first; to--) {
      Optional<List<Stored>> part =
          single
              ? slot.operandOf(chain.get(from)).map(List::of)
              : Optional.of(Stored.flipped(chain.subList(from, to), slot.order()));
      String name = slot.operand().name();
      List<Stored> earlier = match.parts().get(name);
      if (part.isPresent() && (earlier == null || earlier.equals(part.get()))) {
        match.parts().put(name, part.get());
        match(terms, term, position + 1, to, match, found);
        match.parts().compute(name, (key, now) -> earlier);
      }
    }
  }
}
