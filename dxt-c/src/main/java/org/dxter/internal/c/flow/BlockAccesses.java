package org.dxter.internal.c.flow;

import java.util.List;
import java.util.Optional;
import org.dxter.internal.c.sets.Condition;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Span;

/** Runs memset, memcpy and memmove as loops over the numbers that their pointers say are there. */
record BlockAccesses(ExecutionState state, Span span) {
  /** So many elements from a pointer on. */
  private record Block(Poly pointer, CType type, Poly length) {}

  static boolean isOf(CExpr.Call call) {
    return call.function().matches("(__builtin_)?mem(set|cpy|move)") && call.children().size() == 3;
  }

  /** Says whether it could. The last argument is the number of bytes. */
  boolean run(CExpr.Call call, List<Poly> arguments) {
    Optional<Block> target = block(call.children().get(0), arguments.get(0), arguments.get(2));
    Optional<Block> source = block(call.children().get(1), arguments.get(1), arguments.get(2));
    boolean copies = !call.function().endsWith("set");
    if (target.isEmpty() || (copies && source.isEmpty())) {
      return false;
    }
    source.filter(any -> copies).ifPresent(block -> access(block, Trace.Mode.READ));
    access(target.get(), Trace.Mode.WRITE);
    return true;
  }

  /** Such a call may well run from one row or field into the next, so it needs a plain array. */
  private Optional<Block> block(CExpr argument, Poly pointer, Poly bytes) {
    CType type = argument.type().element();
    long size = type.size().orElse(0);
    boolean plain =
        (type instanceof CType.Real || type instanceof CType.Integral)
            && bytes.terms().values().stream().allMatch(each -> each % size == 0)
            && state
                .symbols
                .target(pointer, type)
                .location()
                .path()
                .equals(List.of(Location.SUBSCRIPT));
    return plain
        ? Optional.of(new Block(pointer, type, state.symbols.quotient(bytes, size)))
        : Optional.empty();
  }

  private void access(Block block, Trace.Mode mode) {
    Atom counter = state.symbols.counter();
    Condition domain =
        Condition.atLeast(counter.poly(), Poly.ZERO)
            .and(Condition.less(counter.poly(), block.length()));
    Address address = state.symbols.element(block.pointer(), counter.poly(), block.type());
    Trace access = new Trace.Access(address, mode, Optional.empty(), span, Optional.empty());
    state.add(new Trace.Repeat(span, counter, domain, true, access));
    state.spend(Count.of(1).sum(counter, Optional.of(block.length()), state.symbols));
    if (mode == Trace.Mode.WRITE) {
      state.store.clobber(address.location());
    }
  }
}
