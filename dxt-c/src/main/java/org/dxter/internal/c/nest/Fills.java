package org.dxter.internal.c.nest;

import java.util.Optional;
import java.util.function.BiFunction;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Declined;
import org.dxter.internal.c.tree.Operator;
import org.dxter.internal.c.tree.Polys;
import org.dxter.internal.c.tree.Span;
import org.dxter.internal.c.tree.Stmt;
import org.dxter.internal.c.tree.Variable;

/** Spells {@code memset}, {@code memcpy} and an initializer of zeros as loops. */
final class Fills {
  private Fills() {}

  static Stmt initialized(
      CExpr array, CExpr initializer, Span span, BiFunction<String, CType, Variable> fresh) {
    if (!initializer.parts().allMatch(each -> each.is(0) || isList(each))) {
      throw new Declined(
          "it fills the array %s on line %d; declare that outside the loops"
              .formatted(array, span.line()));
    }
    return cleared(array, span, fresh);
  }

  private static Stmt cleared(CExpr place, Span span, BiFunction<String, CType, Variable> fresh) {
    if (!(place.type() instanceof CType.Array array)) {
      return Desugaring.assignment(span, place, CExpr.Constant.ZERO);
    }
    CExpr length =
        array.length().orElseThrow(() -> new Declined("the length of " + place + " is not given"));
    return Counters.loop(
        fresh.apply("entry", CType.Integral.LONG),
        length,
        span,
        at -> cleared(CExpr.Index.of(place, at), span, fresh));
  }

  static Stmt called(CExpr.Call call, Span span, BiFunction<String, CType, Variable> fresh) {
    CExpr target = call.children().get(0);
    CExpr source = call.children().get(1);
    CExpr bytes = call.children().get(2);
    CType type = target.type().element();
    boolean copies = call.function().endsWith("memcpy");
    Declined other =
        new Declined(
            "the %s on line %d does not %s whole floats or doubles"
                .formatted(call.function(), span.line(), copies ? "copy" : "clear"));
    if (copies ? !source.type().element().equals(type) : !source.is(0)) {
      throw other;
    } else if (!copies
        && target.type() instanceof CType.Array
        && bytes instanceof CExpr.Named size
        && size.text().replaceAll("[()\\s]", "").equals("sizeof" + target)) {
      return cleared(target, span, fresh);
    } else if (!(type instanceof CType.Real)) {
      throw other;
    }
    return Counters.loop(
        fresh.apply("entry", CType.Integral.LONG),
        quotient(bytes, type.size().orElseThrow()).orElseThrow(() -> other),
        span,
        at ->
            Desugaring.assignment(
                span, CExpr.Index.of(target, at), copies ? CExpr.Index.of(source, at) : source));
  }

  /** A product without its factor that is the size of an element. */
  private static Optional<CExpr> quotient(CExpr bytes, long size) {
    if (bytes instanceof CExpr.Binary e && e.operator() == Operator.MULTIPLY) {
      BiFunction<CExpr, CExpr, Optional<CExpr>> ofFirst =
          (first, second) ->
              quotient(first, size)
                  .map(
                      rest ->
                          new CExpr.Binary(
                              Operator.MULTIPLY,
                              rest,
                              new CExpr.Cast(CType.Integral.LONG, second)));
      return ofFirst.apply(e.right(), e.left()).or(() -> ofFirst.apply(e.left(), e.right()));
    }
    boolean literal = !(bytes instanceof CExpr.Named named) || named.text().startsWith("sizeof");
    return Optional.<CExpr>of(CExpr.Constant.of(1))
        .filter(one -> literal && Polys.known(bytes).orElse(0) == size);
  }

  private static boolean isList(CExpr expr) {
    return expr instanceof CExpr.Unknown list && list.plain() && !list.children().isEmpty();
  }
}
