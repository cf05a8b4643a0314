package org.dxter.internal.c.offload;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Stmt;
import org.dxter.internal.c.tree.Variable;

/** The pointers of a loop that only abbreviate a structure, as {@code b = &bodies[i]} does. */
final class StructurePointers {
  private final Map<Variable, CExpr> values = new HashMap<>();

  StructurePointers(Stmt.Loop loop) {
    loop.body().parts().filter(Stmt.Block.class::isInstance).forEach(this::find);
  }

  private void find(Stmt block) {
    for (int i = 0; i < block.children().size(); i++) {
      if (block.children().get(i) instanceof Stmt.Declare e
          && e.variable().type() instanceof CType.Pointer pointer
          && pointer.to().isStructure()
          && e.value().filter(each -> each.type().isIndexable() && each.isPure()).isPresent()) {
        CExpr value = e.value().get();
        Set<Variable> later =
            new Stmt.Block(block.span(), block.children().subList(i + 1, block.children().size()))
                .assigned();
        // What it loads from memory, a store might change before the pointer is used.
        boolean stays =
            !later.contains(e.variable())
                && value.variables().noneMatch(later::contains)
                && value
                    .parts()
                    .noneMatch(
                        part ->
                            part.isPlace()
                                && !(part instanceof CExpr.Use)
                                && part.type() instanceof CType.Integral);
        if (stays) {
          values.put(e.variable(), value);
        }
      }
    }
  }

  boolean has(Variable variable) {
    return values.containsKey(variable);
  }

  /** A place without such pointers on the way to it. */
  CExpr expanded(CExpr place) {
    if (place instanceof CExpr.Member e) {
      return new CExpr.Member(expanded(e.owner()), e.field(), e.type(), e.overlaid());
    } else if (place instanceof CExpr.Index e) {
      return e.base() instanceof CExpr.Use use && has(use.variable())
          ? expanded(CExpr.Index.of(requireNonNull(values.get(use.variable())), e.index()))
          : new CExpr.Index(expanded(e.base()), e.index());
    }
    return place;
  }
}
