package org.dxter.internal.c.flow;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.dxter.internal.c.program.CRoutine;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Polys;
import org.dxter.internal.c.tree.Variable;

/** The lengths of the arrays in one function, and which pointers step through them alike. */
public record Shapes(Symbols symbols, CRoutine routine) {
  /** The length of an array, if it is given by constants and by variables that never change. */
  public Optional<Poly> length(CType type) {
    return length(
        type,
        variable ->
            Optional.of(symbols.entry(variable)).filter(each -> routine.isStable(variable)));
  }

  private Optional<Poly> length(CType type, Function<Variable, Optional<Poly>> values) {
    return type instanceof CType.Array array
        ? array.length().flatMap(each -> value(each, values))
        : Optional.empty();
  }

  private Optional<Poly> value(CExpr expr, Function<Variable, Optional<Poly>> values) {
    if (!(expr.type() instanceof CType.Integral type)) {
      return Optional.empty();
    } else if (expr instanceof CExpr.Use use) {
      return values.apply(use.variable());
    } else if (expr instanceof CExpr.Named named) {
      return value(named.value(), values);
    } else if (expr instanceof CExpr.Binary e && !e.isComparison()) {
      return value(e.left(), values)
          .flatMap(
              left ->
                  value(e.right(), values)
                      .map(
                          right -> new Arithmetic(symbols).apply(e.operator(), left, right, type)));
    }
    return Polys.known(expr).stream().mapToObj(Poly::of).findAny();
  }

  /** Whether a pointer of one type can be taken for one of another. */
  boolean agree(CType from, CType to) {
    return agree(from, to, this::length, UnaryOperator.identity());
  }

  /** The same for a parameter, whose lengths may be other parameters. */
  boolean agree(CType from, CType to, Map<Variable, Poly> arguments, Rewriting now) {
    return agree(
        from,
        to,
        type -> length(type, variable -> Optional.ofNullable(arguments.get(variable))),
        now::poly);
  }

  private boolean agree(
      CType from, CType to, Function<CType, Optional<Poly>> lengths, UnaryOperator<Poly> now) {
    if (!from.isIndexable()) {
      return false;
    }
    CType mine = from.element();
    CType theirs = to.element();
    if (mine instanceof CType.Array && theirs instanceof CType.Array) {
      Optional<Poly> length = length(mine).map(now);
      return length.isPresent()
          && length.equals(lengths.apply(theirs))
          && agree(mine, theirs, lengths, now);
    }
    return mine.equals(theirs) && !mine.equals(CType.Other.UNKNOWN);
  }

  /** An unknown pointer can still only point where the variable that holds it can. */
  Poly heldIn(Variable variable, Poly value) {
    boolean unknown =
        variable.type() instanceof CType.Pointer
            && value.atoms().allMatch(atom -> symbols.meaning(atom) instanceof Symbol.Unknown);
    return unknown ? symbols.unknown(Optional.of(variable), List.of()) : value;
  }
}
