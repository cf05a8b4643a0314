package org.dxter.internal.c.algebra;

import com.google.common.collect.Collections2;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.dxter.internal.c.nest.Access;
import org.dxter.internal.c.nest.Assignment;
import org.dxter.internal.c.nest.Nest;
import org.dxter.internal.c.nest.Product;
import org.dxter.internal.c.nest.Range;
import org.dxter.internal.c.sets.Condition;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.MathFunction;
import org.dxter.internal.c.tree.Poly;

/**
 * Cholesky's and the unpivoted LU factorization, in any order of the loops. Each is known by the
 * set of updates, divisions and roots that it makes. Any program that makes just those, in that
 * order on each entry, and reads only finished entries, computes it.
 */
final class Factorization {
  private static final Poly I = Atom.counter("I").poly();
  private static final Poly J = Atom.counter("J").poly();
  private static final Poly K = Atom.counter("K").poly();

  private enum Stage {
    UPDATE,
    DIVISION,
    ROOT
  }

  /** A statement, and the entries other than its target that it reads. */
  private record Role(Assignment step, Stage stage, List<CExpr> loads) {}

  private final Nest nest;
  private final List<Assignment> steps;
  private final List<Role> roles;
  private final View view;
  private final int rowAxis;
  private final int columnAxis;

  private Factorization(Nest nest, List<Role> roles, View view, int rowAxis, int columnAxis) {
    this.nest = nest;
    this.steps = Lists.transform(roles, Role::step);
    this.roles = roles;
    this.view = view;
    this.rowAxis = rowAxis;
    this.columnAxis = columnAxis;
  }

  /** The divisions cover the strict lower triangle, and so show where the matrix lies. */
  static Optional<Piece> find(Nest nest, List<Assignment> steps) {
    List<Role> roles = steps.stream().flatMap(step -> role(step).stream()).toList();
    Optional<Assignment> division =
        roles.stream().filter(role -> role.stage() == Stage.DIVISION).map(Role::step).findFirst();
    if (roles.size() < steps.size() || division.isEmpty()) {
      return Optional.empty();
    }
    Shape shape = new Updates(nest).shape(division.get());
    Access target = nest.access(division.get().target());
    if (shape
        .cut()
        .filter(cut -> cut.strict() && cut.joins(Shape.row(target), Shape.column(target)))
        .isEmpty()) {
      return Optional.empty();
    }
    Shape.Cut cut = shape.cut().get();
    Function<Atom, Integer> axis =
        counter -> Iterables.indexOf(target.coordinates(), at -> at.coefficient(counter) == 1);
    View view = shape.view(target, cut.further(), cut.nearer());
    return axis.apply(cut.further()) < 0 || axis.apply(cut.nearer()) < 0 || !view.hasUnitStep()
        ? Optional.empty()
        : new Factorization(nest, roles, view, axis.apply(cut.further()), axis.apply(cut.nearer()))
            .classify();
  }

  private static Optional<Role> role(Assignment step) {
    Product product = Product.of(step.increment().orElse(step.value()), step.target());
    Predicate<List<CExpr>> loaded =
        terms -> step.loads().containsAll(terms) && !terms.contains(step.target());
    if (step.increment().isPresent()) {
      return Optional.of(new Role(step, Stage.UPDATE, product.above()))
          .filter(
              role ->
                  product.negative()
                      && product.below().isEmpty()
                      && role.loads().size() == 2
                      && loaded.test(role.loads()));
    } else if (product.equals(Product.factor(product.term(step.target().type())))
        && product.above().get(0) instanceof CExpr.Call call
        && call.isOf(MathFunction.SQRT)) {
      return Optional.of(new Role(step, Stage.ROOT, List.of()))
          .filter(role -> call.children().equals(List.of(step.target())));
    }
    return Optional.of(new Role(step, Stage.DIVISION, product.below()))
        .filter(
            role ->
                !product.negative()
                    && product.above().equals(List.of(step.target()))
                    && role.loads().size() == 1
                    && loaded.test(role.loads()));
  }

  private Optional<Piece> classify() {
    boolean cholesky = roles.stream().anyMatch(role -> role.stage() == Stage.ROOT);
    Range all = new Range(Poly.ZERO, view.rows().plus(-1));
    Condition square = all.contains(I).and(all.contains(J));
    Condition before = all.contains(K).and(Condition.less(K, I)).and(Condition.less(K, J));
    Condition noK = Condition.equal(K, Poly.ZERO);
    boolean same =
        covers(Stage.DIVISION, square.and(Condition.less(J, I)).and(noK), List.of(List.of(J, J)))
            && (cholesky
                ? covers(Stage.ROOT, square.and(Condition.equal(I, J)).and(noK), List.of())
                    && covers(
                        Stage.UPDATE,
                        square.and(before).and(Condition.atLeast(I, J)),
                        List.of(List.of(I, K), List.of(J, K)))
                : covers(Stage.UPDATE, square.and(before), List.of(List.of(I, K), List.of(K, J))));
    if (!same || !isInOrder()) {
      return Optional.empty();
    }
    MatrixFactor target =
        cholesky
            ? new MatrixFactor(view, MatrixFactor.Form.SYMMETRIC, true, false)
            : MatrixFactor.of(view, MatrixFactor.Form.GENERAL);
    Piece.Equation.Kind kind = cholesky ? Piece.Equation.Kind.CHOLESKY : Piece.Equation.Kind.LU;
    return Optional.of(
        new Piece.Equation(List.copyOf(steps), kind, target, Product.ONE, List.of(target)));
  }

  private boolean isInOrder() {
    AccessOrder accessOrder = new AccessOrder(nest.dependences(), steps);
    return roles.stream()
        .allMatch(
            role ->
                role.loads().stream().allMatch(load -> accessOrder.readsFinal(role.step(), load))
                    && (role.stage() == Stage.UPDATE
                        || roles.stream()
                            .filter(other -> other.stage() == Stage.UPDATE)
                            .allMatch(other -> accessOrder.precedes(other.step(), role.step()))));
  }

  /** Whether the statements of a stage together run once for each (I, J, K) of a set. */
  private boolean covers(Stage stage, Condition wanted, List<List<Poly>> reads) {
    List<Condition> images = new ArrayList<>();
    for (Role role : roles) {
      if (role.stage() == stage) {
        Optional<Condition> image =
            Collections2.permutations(role.loads()).stream()
                .flatMap(loads -> image(role.step(), loads, reads).stream())
                .findFirst();
        if (image.isEmpty()
            || images.stream()
                .anyMatch(other -> nest.dependences().mayHold(other.and(image.get())))) {
          return false;
        }
        images.add(image.get());
      }
    }
    return nest.dependences().equivalent(Condition.any(images.stream()), wanted);
  }

  /** The (I, J, K) of a statement that writes entry (I, J), if its loads are these entries. */
  private Optional<Condition> image(Assignment step, List<CExpr> loads, List<List<Poly>> reads) {
    if (!step.places().stream()
        .allMatch(place -> nest.access(place).storage().equals(view.storage()))) {
      return Optional.empty();
    }
    List<Poly> target = position(step.target());
    List<Poly> point =
        List.of(
            target.get(0),
            target.get(1),
            loads.size() == 2 ? position(loads.get(0)).get(1) : Poly.ZERO);
    List<Poly> names = List.of(I, J, K);
    List<Condition> agreements = new ArrayList<>(List.of(isAt(step.target(), target)));
    Streams.forEachPair(
        loads.stream(),
        reads.stream(),
        (load, at) ->
            agreements.add(
                isAt(load, Lists.transform(at, name -> point.get(names.indexOf(name))))));
    Condition image = step.domain().condition().and(Condition.equal(names, point));
    // Solving for each counter shows that no two iterations have one point.
    for (Atom counter : step.domain().counters()) {
      int at =
          Iterables.indexOf(
              point,
              each ->
                  each.counters().equals(List.of(counter))
                      && Math.abs(each.coefficient(counter)) == 1);
      if (at < 0) {
        return Optional.empty();
      }
      Poly value =
          counter
              .poly()
              .plus(names.get(at).minus(point.get(at)).times(point.get(at).coefficient(counter)));
      image = image.map(each -> each.substitute(counter, value));
    }
    return nest.dependences().implies(step.domain().condition(), Condition.all(agreements.stream()))
        ? Optional.of(image)
        : Optional.empty();
  }

  /** The row and the column in the view. */
  private List<Poly> position(CExpr place) {
    List<Poly> coordinates = nest.access(place).coordinates();
    return Stream.of(rowAxis, columnAxis)
        .map(axis -> coordinates.get(axis).minus(view.first().coordinates().get(axis)))
        .toList();
  }

  private Condition isAt(CExpr place, List<Poly> position) {
    List<Poly> wanted = new ArrayList<>(view.first().coordinates());
    wanted.set(rowAxis, wanted.get(rowAxis).plus(position.get(0)));
    wanted.set(columnAxis, wanted.get(columnAxis).plus(position.get(1)));
    return Condition.equal(nest.access(place).coordinates(), wanted);
  }
}
