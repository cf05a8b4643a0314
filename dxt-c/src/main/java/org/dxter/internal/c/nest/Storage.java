package org.dxter.internal.c.nest;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.dxter.internal.c.dependence.Layout;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Polys;
import org.dxter.internal.c.tree.Variable;

/**
 * An array as a nest sees it, with linearized subscripts taken apart. A scalar has none.
 *
 * @param base the array or pointer, which the nest does not change
 * @param lane offsets that the loop bounds say nothing of. Accesses that differ in these count as
 *     different arrays, which a guard must find apart
 * @param spacing if the base points to rows and a guard finds them evenly spaced, their distance
 */
public record Storage(CExpr base, Layout layout, List<Poly> lane, Optional<Poly> spacing) {
  /** Whether the base points to rows that may lie anywhere. */
  public boolean isScattered() {
    return base.type().element() instanceof CType.Pointer && spacing.isEmpty();
  }

  public boolean isScalar() {
    return layout.strides().isEmpty();
  }

  /** For each coordinate, how many elements lie between neighbours. */
  public List<Poly> strides() {
    List<Poly> strides = new ArrayList<>();
    CType type = base.type();
    for (int at = 0; at < layout.strides().size(); at++) {
      if (at > 0) {
        String row = base.bracketed() + "[0]".repeat(at);
        type = type.element();
        OptionalLong known =
            type instanceof CType.Array array
                ? array.length().map(Polys::known).orElse(OptionalLong.empty())
                : OptionalLong.empty();
        Poly length = new Atom("DXT_LENGTH(" + row + ")", false, CType.Integral.INT, known).poly();
        strides.replaceAll(spacing.orElse(length)::times);
      }
      strides.addAll(layout.strides().get(at));
    }
    return strides;
  }

  /** One element, in C. */
  public String element(List<Poly> coordinates) {
    return layout.subscripts(coordinates).stream()
        .map(each -> "[" + each + "]")
        .collect(joining("", base.bracketed(), ""));
  }

  /** The variable that is this array or scalar itself, and no pointer to it. */
  public Optional<Variable> object() {
    return base instanceof CExpr.Use use
            && !(use.type().element() instanceof CType.Pointer)
            && (!(use.type() instanceof CType.Pointer)
                || use.variable().kind() == Variable.Kind.SCRATCH)
        ? Optional.of(use.variable())
        : Optional.empty();
  }

  public boolean is(Variable.Kind kind) {
    return object().filter(variable -> variable.kind() == kind).isPresent();
  }
}
