package org.dxter.internal.c.nest;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.dxter.internal.c.dependence.IterationOrder;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Operator;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Variable;

/**
 * Takes out the real scalars that only hand a value from one statement to another, and so tie all
 * iterations together. Each gives way to its value if it can, and else to an array.
 */
final class Temporaries {
  private static final int MAX_TERM = 2_000;

  /** Part of a scalar's value, and the position of the statement that computed it. */
  private record Source(int position, IterationDomain domain, CExpr term) {}

  /** The arrays that were made, and their lengths. */
  final Map<String, Poly> arrays = new LinkedHashMap<>();

  private final NestDependences dependences;
  private final int offset;
  private List<Assignment> statements;

  /** The nest's offset in its file keeps its arrays' names from those of its neighbours. */
  Temporaries(List<Assignment> statements, NestDependences dependences, int offset) {
    this.offset = offset;
    this.statements = statements;
    this.dependences = dependences;
  }

  /** The statements without those scalars that pass a test. Sums go last, and inner ones first. */
  List<Assignment> without(Predicate<Variable> dead) {
    List<CExpr> scalars =
        statements.stream()
            .filter(
                each -> each.target() instanceof CExpr.Use && !each.value().contains(each.target()))
            .sorted(
                Comparator.comparing(this::startsSum).thenComparing(each -> -each.domain().depth()))
            .map(Assignment::target)
            .distinct()
            .filter(each -> dead.test(((CExpr.Use) each).variable()))
            .toList();
    scalars.forEach(this::remove);
    return statements;
  }

  private boolean startsSum(Assignment definition) {
    return statements.stream()
        .anyMatch(
            each ->
                each.target().equals(definition.target()) && each.value().contains(each.target()));
  }

  private void remove(CExpr scalar) {
    List<Assignment> before = statements;
    while (statements.stream().anyMatch(each -> each.mentions(scalar))) {
      Optional<List<Assignment>> after =
          life(scalar).flatMap(life -> substituted(scalar, life).or(() -> expanded(scalar, life)));
      if (after.isEmpty()) {
        statements = before;
        return;
      }
      statements = after.get();
    }
  }

  /** The positions of the first definition and of all that sees it, if nothing sees another too. */
  private Optional<List<Integer>> life(CExpr scalar) {
    List<Integer> all =
        IntStream.range(0, statements.size())
            .filter(at -> statements.get(at).mentions(scalar))
            .boxed()
            .toList();
    int length = 1;
    while (length < all.size() && statements.get(all.get(length)).value().contains(scalar)) {
      length++;
    }
    Assignment first = statements.get(all.get(0));
    for (int at : all.subList(0, length)) {
      IterationDomain domain = statements.get(at).domain();
      boolean overtaken =
          all.subList(length, all.size()).stream()
              .anyMatch(
                  later -> statements.get(later).domain().common(domain) > first.domain().depth());
      if (overtaken || !domain.isWithin(first.domain()) || first.value().contains(scalar)) {
        return Optional.empty();
      }
    }
    return Optional.of(all.subList(0, length));
  }

  private Optional<List<Assignment>> substituted(CExpr scalar, List<Integer> life) {
    IterationDomain home = statements.get(life.get(0)).domain();
    CExpr value = CExpr.Constant.ZERO;
    List<Source> sources = new ArrayList<>();
    Map<CExpr, Stages.Sum> sums = new LinkedHashMap<>();
    Set<IterationDomain> summed = new HashSet<>();
    List<Assignment> result = new ArrayList<>();
    for (int at = 0; at < statements.size(); at++) {
      Assignment statement = statements.get(at);
      IterationDomain domain = statement.domain();
      Assignment replaced = statement.with(statement.value().replace(scalar, value));
      if (!life.contains(at)) {
        result.add(statement);
      } else if (replaced.value().parts().limit(MAX_TERM).count() == MAX_TERM) {
        return Optional.empty();
      } else if (statement.target().equals(scalar)) {
        sources.add(new Source(at, domain, statement.value().replace(scalar, CExpr.Constant.ZERO)));
        Optional<CExpr> next =
            domain.equals(home)
                ? Optional.of(stored(replaced.value(), scalar.type()))
                : added(statement, home, value, sums);
        if (next.isEmpty()) {
          return Optional.empty();
        }
        value = next.get();
      } else {
        // A sum is computed once, and nothing dear moves into a loop.
        boolean deeper = domain.depth() > home.depth();
        Product product = Product.of(value, scalar);
        boolean thin = domain.isThin() && dependences.isSum(statement);
        boolean dear =
            sums.isEmpty()
                ? deeper && !isCheap(thin ? product : product.varying())
                : deeper || !summed.add(domain);
        Optional<List<Assignment>> stages =
            sums.isEmpty()
                ? Optional.of(List.of(replaced))
                : new Stages(dependences).split(replaced, sums);
        // A sum in a double must not go into a float term by term.
        boolean narrows = !sums.isEmpty() && statement.target().type() != scalar.type();
        if (dear || narrows || stages.isEmpty() || isOverwritten(scalar, sources, at, home)) {
          return Optional.empty();
        }
        result.addAll(stages.get());
        if (statement.value().equals(scalar) && domain.equals(home)) {
          value = statement.target();
          sums.clear();
          sources = new ArrayList<>(List.of(new Source(at, domain, value)));
        }
      }
    }
    return Optional.of(result);
  }

  /** As a variable of some type holds it. */
  private static CExpr stored(CExpr value, CType type) {
    return value.type().equals(type) ? value : new CExpr.Cast(type, value);
  }

  /** The value after a loop has added to it, if that adds one term in each iteration. */
  private Optional<CExpr> added(
      Assignment statement, IterationDomain home, CExpr value, Map<CExpr, Stages.Sum> sums) {
    CExpr scalar = statement.target();
    IterationDomain domain = statement.domain();
    Summands summands = new Summands(dependences.accesses(), scalar);
    List<CExpr> terms = new ArrayList<>(summands.summed(statement.value()));
    boolean adds = terms.remove(scalar);
    boolean single =
        terms.size() == 1
            || (terms.size() == 2 && summands.areMirrored(terms.get(0), terms.get(1)));
    boolean interleaved =
        sums.values().stream()
            .map(Stages.Sum::domain)
            .anyMatch(
                other ->
                    other.common(domain) > home.depth()
                        && dependences.mayHold(other.condition().and(domain.condition())));
    if (!adds || !single || interleaved || terms.stream().anyMatch(each -> each.contains(scalar))) {
      return Optional.empty();
    }
    CExpr name =
        new CExpr.Use(Variable.made("dxt_sum" + sums.size(), scalar.type(), Variable.Kind.SCRATCH));
    CExpr summand =
        terms.stream().reduce((a, b) -> new CExpr.Binary(Operator.ADD, a, b)).orElseThrow();
    sums.put(name, new Stages.Sum(domain, summand, statement.guarded()));
    return Optional.of(
        summands.of(value).isEmpty() ? name : new CExpr.Binary(Operator.ADD, value, name));
  }

  private static boolean isCheap(Product product) {
    return product.factors().size() <= 1
        && product.varying().factors().stream().allMatch(CExpr::isPlace);
  }

  /** Whether the scalar, or what it was computed from, may change on the way to a use. */
  private boolean isOverwritten(CExpr scalar, List<Source> sources, int use, IterationDomain home) {
    IterationDomain there = statements.get(use).domain();
    IterationOrder together = home.sameIteration();
    for (int at = 0; at < statements.size(); at++) {
      Assignment writer = statements.get(at);
      boolean repeats = writer.domain().common(there) > home.depth();
      if (writer.target().equals(scalar)) {
        if (repeats) {
          return true;
        }
        continue;
      }
      for (Source source : sources) {
        boolean after =
            at > source.position() || writer.domain().common(source.domain()) > home.depth();
        if (after
            && (at < use || repeats)
            && Assignment.loads(source.term()).stream()
                .anyMatch(
                    load ->
                        dependences.mayDepend(
                            source.domain(), load, writer.domain(), writer.target(), together))) {
          return true;
        }
      }
    }
    return false;
  }

  /** With an element of a new vector or matrix for each iteration. */
  private Optional<List<Assignment>> expanded(CExpr scalar, List<Integer> life) {
    Assignment first = statements.get(life.get(0));
    IterationDomain home = first.domain().without(Axis::isOnce);
    if (home.depth() == 0 || home.depth() > 2) {
      return Optional.empty();
    }
    CExpr element = element(array("" + scalar, scalar.type(), home), home);
    dependences.accesses().add(List.of(element));
    List<Assignment> result = new ArrayList<>(statements);
    for (int at : life) {
      result.set(at, statements.get(at).map(each -> each.replace(scalar, element)));
    }
    return Optional.of(result);
  }

  /** A new array, with an element for each iteration of some loops. */
  CExpr array(String after, CType type, IterationDomain domain) {
    String name = "dxt_%s_%d_%d".formatted(after.replaceAll("\\W", ""), offset, arrays.size());
    arrays.put(name, domain.extents().stream().reduce(Poly.ONE, Poly::times));
    return new CExpr.Use(Variable.made(name, new CType.Pointer(type), Variable.Kind.SCRATCH));
  }

  static CExpr element(CExpr array, IterationDomain domain) {
    Poly subscript = Poly.ZERO;
    for (Atom counter : domain.counters()) {
      Range range = domain.hull(counter.poly());
      Poly extent =
          range.length().isConstant()
              ? range.length()
              : Atom.parameter(range.length().bracketed(), CType.Integral.LONG).poly();
      subscript = subscript.times(extent).plus(counter.poly()).minus(range.low());
    }
    return new CExpr.Index(array, new CExpr.Affine(subscript));
  }
}
