package org.dxter.internal.c.calls;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableBiMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.dxter.internal.c.algebra.MatrixFactor;
import org.dxter.internal.c.algebra.Piece;
import org.dxter.internal.c.algebra.View;
import org.dxter.internal.c.nest.Indices;
import org.dxter.internal.c.nest.Product;
import org.dxter.internal.c.nest.Storage;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Poly;

/** Names the views, sizes and coefficients of some equations, and spells them as statements. */
public final class SeedWriter {
  private static final List<String> SIZES = List.of("m", "n", "k", "p", "q", "r");
  private static final List<String> SCALARS = List.of("alpha", "beta", "gamma", "delta");

  private final Predicate<View> stored;
  private final CType.Real type;
  private final Map<Poly, String> sizes = new LinkedHashMap<>();
  private final Map<CExpr, String> scalars = new LinkedHashMap<>();
  private final Map<MatrixFactor, String> matrices = new LinkedHashMap<>();
  private final Set<MatrixFactor> read = new HashSet<>();
  private final Set<MatrixFactor> written = new HashSet<>();
  private final List<String> statements = new ArrayList<>();

  private SeedWriter(Predicate<View> stored, CType.Real type) {
    this.stored = stored;
    this.type = type;
  }

  /**
   * Writes the seed.
   *
   * @param stored whether a view is the way round in which the target takes it
   * @param local whether nothing but these equations uses an array
   */
  public static BoundSeed write(
      String name,
      CType.Real type,
      List<Piece.Equation> equations,
      Predicate<View> stored,
      Predicate<Storage> local) {
    SeedWriter writer = new SeedWriter(stored, type);
    equations.forEach(writer::add);
    List<BoundSeed.Operand> operands = new ArrayList<>();
    writer.matrices.forEach(
        (factor, operand) -> {
          boolean read = writer.read.contains(factor);
          boolean kept = read || !local.test(factor.view().storage());
          operands.add(
              new BoundSeed.Operand(
                  operand,
                  writer.type(factor),
                  factor,
                  read,
                  writer.written.contains(factor),
                  kept));
        });
    return new BoundSeed(
        name,
        type,
        inverse(writer.sizes),
        inverse(writer.scalars),
        operands,
        writer.statements,
        equations);
  }

  private static <T> Map<String, T> inverse(Map<T, String> names) {
    return ImmutableBiMap.copyOf(names).inverse();
  }

  private void add(Piece.Equation given) {
    boolean turned = !stored.test(given.target().view());
    Piece.Equation equation = turned ? given.transposed() : given;
    MatrixFactor target = equation.target();
    for (MatrixFactor factor : equation.factors()) {
      if (!equation.clears() && !matrices.containsKey(operand(factor))) {
        read.add(operand(factor));
      }
    }
    String product = equation.chain().stream().map(this::spelled).collect(joining(" * "));
    String name = spelled(target);
    written.add(target);
    switch (equation.kind()) {
      case ADD -> {
        String cut =
            target.isTriangle() ? (target.lower() ? "tril(" : "triu(") + product + ")" : product;
        String sign = equation.coefficient().negative() ? " - " : " + ";
        statements.add(name + " := " + name + sign + scalar(equation.coefficient()) + cut);
      }
      case SET ->
          statements.add(
              name
                  + " := "
                  + (equation.coefficient().negative() ? "-" : "")
                  + scalar(equation.coefficient())
                  + product);
      case CHOLESKY -> statements.add("%s := chol(%s)".formatted(name, name));
      case LU -> statements.addAll(lu(name, target, turned));
    }
  }

  /** The factors of a transposed matrix are no transposed factors, so it is copied. */
  private List<String> lu(String name, MatrixFactor target, boolean turned) {
    String copy = name + "_turned";
    return turned
        ? List.of(
            "%s: %s := %s'".formatted(copy, type(target), name),
            "%s := lu_nopiv(%s)".formatted(copy, copy),
            "%s := %s'".formatted(name, copy))
        : List.of("%s := lu_nopiv(%s)".formatted(name, name));
  }

  /** Its magnitude and a star, unless it is one. */
  private String scalar(Product coefficient) {
    Product magnitude = coefficient.negative() ? coefficient.negated() : coefficient;
    if (magnitude.equals(Product.ONE)) {
      return "";
    } else if (magnitude.below().isEmpty()
        && magnitude.above().size() == 1
        && magnitude.above().get(0) instanceof CExpr.Constant number
        && number.value() == (int) number.value()) {
      return (int) number.value() + " * ";
    }
    CExpr value = magnitude.term(type);
    Stream<String> own = Stream.of("" + value).filter(SCALARS::contains);
    String name = free(Stream.concat(own, SCALARS.stream()), "s", scalars.values());
    return scalars.computeIfAbsent(value, key -> name) + " * ";
  }

  private static String free(Stream<String> wishes, String stem, Collection<String> taken) {
    return Stream.concat(wishes, Stream.iterate(2, n -> n + 1).map(n -> stem + "_" + n))
        .filter(name -> !taken.contains(name))
        .findFirst()
        .orElseThrow();
  }

  private MatrixFactor operand(MatrixFactor factor) {
    MatrixFactor plain = new MatrixFactor(factor.view(), factor.form(), factor.lower(), false);
    return stored.test(factor.view()) ? plain : plain.transposed();
  }

  private String spelled(MatrixFactor factor) {
    MatrixFactor operand = operand(factor);
    String base =
        factor.form() == MatrixFactor.Form.ONES
            ? "Ones"
            : Indices.spelled(factor.view().storage().base());
    String word = base.replaceAll("\\[.*|.*(->|\\.)", "").replaceAll("\\W", "");
    String wish =
        word.matches("[A-Za-z].*") ? Ascii.toUpperCase(word.charAt(0)) + word.substring(1) : "M";
    String fresh = free(Stream.of(wish), wish, matrices.values());
    String name = matrices.computeIfAbsent(operand, key -> fresh);
    String turned =
        stored.test(factor.view()) || factor.form() == MatrixFactor.Form.SYMMETRIC
            ? name
            : name + "'";
    return factor.inverse() ? "inv(" + turned + ")" : turned;
  }

  private String type(MatrixFactor factor) {
    String shape = "[" + size(factor.view().rows()) + ", " + size(factor.view().columns()) + "]";
    String triangle = factor.lower() ? " lower" : " upper";
    return switch (factor.form()) {
      case TRIANGULAR -> "triangular" + shape + triangle;
      case UNIT -> "triangular" + shape + triangle + " unit";
      case SYMMETRIC -> "hermitian" + shape + triangle;
      default -> "matrix" + shape;
    };
  }

  private String size(Poly length) {
    Stream<String> own = Stream.of("" + length).filter(SIZES::contains);
    String name = free(Stream.concat(own, SIZES.stream()), "n", sizes.values());
    return length.equals(Poly.ONE) ? "1" : sizes.computeIfAbsent(length, key -> name);
  }
}
