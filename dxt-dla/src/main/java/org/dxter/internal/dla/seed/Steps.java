package org.dxter.internal.dla.seed;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Sizes;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.SourceLocation;
import org.dxter.internal.core.syntax.Statement;

/** The calls of interfaces that compute a seed, and the temporaries that they need. */
final class Steps {
  /** Wraps the update of a cleared variable, which {@link Coalescing} may do without. */
  static final String COPY = "copy";

  private static final String LETTERS = "WXYZVUQ";

  private final Typing typing;
  private final Set<String> taken;
  private final Map<String, Operand> temporaries = new LinkedHashMap<>();
  private final List<Statement.Assign> statements = new ArrayList<>();
  private SourceLocation location;

  /** Temporaries get none of these names. */
  Steps(Typing typing, Set<String> taken, SourceLocation location) {
    this.typing = typing;
    this.taken = taken;
    this.location = location;
  }

  List<Statement.Assign> statements() {
    return statements;
  }

  Map<String, Operand> temporaries() {
    return temporaries;
  }

  /** Later steps stand for the statement at this place. */
  void at(SourceLocation next) {
    location = next;
  }

  void add(Statement.Assign statement) {
    statements.add(statement);
  }

  /** The name of the n-th temporary. */
  String name(int n) {
    return Stream.iterate(0, i -> i + 1)
        .map(
            i ->
                LETTERS.charAt(i % LETTERS.length())
                    + (i < LETTERS.length() ? "" : "_" + i / LETTERS.length()))
        .filter(name -> !taken.contains(name))
        .skip(n)
        .findFirst()
        .orElseThrow();
  }

  Factor fresh(String kind, List<Size> sizes, String... traits) {
    Map<String, Object> scope = new HashMap<>();
    sizes.stream().flatMap(Size::atoms).forEach(size -> scope.put("" + size, size));
    Operand.Spec spec =
        new Operand.Spec(
            new Expr.Name(kind),
            sizes.stream().map(Sizes::written).toList(),
            Stream.of(traits).<Expr>map(Expr.Name::new).toList());
    String name = "T#" + temporaries.size();
    temporaries.put(name, new Operand(name, spec));
    return new Factor(name, typing.type(spec, scope));
  }

  /** New storage of some kind, with the sizes and the stored triangle of a factor. */
  Factor freshLike(String kind, Factor like) {
    List<Size> sizes = List.of(like.rows(), like.columns());
    return kind.equals("matrix")
        ? fresh(kind, sizes)
        : fresh(kind, sizes, like.is("upper") ? "upper" : "lower");
  }

  /** Calls an interface whose last operand is the one that it overwrites. */
  void call(String function, Factor target, List<Expr> others) {
    assign(target, application(function, target, others));
  }

  private static Expr application(String function, Factor target, List<Expr> others) {
    return new Expr.Apply(
        function, ImmutableList.<Expr>builder().addAll(others).add(target.operand()).build());
  }

  private void assign(Factor target, Expr value) {
    statements.add(
        new Statement.Assign(List.of(target.variable()), value, Optional.empty(), location));
  }

  /** {@code target := beta * target + alpha * x}, on the entries that the target stores. */
  void update(Expr alpha, Factor x, Expr beta, Factor target) {
    Factor source = x;
    String function = x.is("diagonal") ? "axpy_diagonal" : x.is("matrix") ? "axpy" : "axpy_full";
    if (!target.is("matrix") && !x.is("diagonal")) {
      function = "axpyt";
      boolean opposite = !x.is("matrix") && x.is("lower") != target.is("lower");
      // Only a Hermitian target drops the imaginary parts of a Hermitian diagonal by itself.
      boolean keepsImaginary = x.is("hermitian") && !target.is("hermitian");
      source =
          x.isSelfImage() && opposite && !keepsImaginary
              ? x.mirrored()
              : opposite || keepsImaginary || x.hasUnitDiagonal() ? general(x) : x;
    }
    Expr update = application(function, target, List.of(alpha, source.operand()));
    if (beta.equals(Term.ZERO)) {
      assign(target, new Expr.Apply(COPY, update));
    } else {
      scale(beta, target);
      assign(target, update);
    }
  }

  void scale(Expr beta, Factor target) {
    if (!beta.equals(Term.ONE)) {
      call("scale", target, List.of(beta));
    }
  }

  /** Fills new storage with a factor. */
  Factor copy(Factor x, Factor storage) {
    update(Term.ONE, x, Term.ZERO, storage);
    return storage;
  }

  /** A copy with every entry spelled out. */
  Factor copy(Factor x) {
    return copy(x, freshLike("matrix", x));
  }

  Factor general(Factor x) {
    return x.is("matrix") ? x : copy(x);
  }
}
