package org.dxter.internal.blis;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.dxter.internal.codegen.print.Scope;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.dla.matrix.Matrices;

/** The workspace of a function. A slot whose temporary is no longer needed takes the next. */
final class Buffers {
  /** Who has a copy of a buffer. */
  enum Owner {
    SHARED,
    SOCKET,
    CACHE,
    PRIVATE,
    SUMS
  }

  record Buffer(int slot, Owner owner, List<Size> sizes, String name) {}

  private record Tenant(Scope scope, Node value) {}

  private final List<Buffer> all = new ArrayList<>();
  private final Map<Integer, Tenant> tenants = new HashMap<>();

  /** The slot for a temporary of some scope. */
  int add(Scope scope, Node value, Owner owner, List<Size> sizes, String name) {
    int slot =
        all.stream()
            .filter(buffer -> buffer.owner() == owner && !tenants.containsKey(buffer.slot()))
            .map(Buffer::slot)
            .findFirst()
            .orElse((int) all.stream().map(Buffer::slot).distinct().count());
    all.add(new Buffer(slot, owner, sizes, name));
    tenants.put(slot, new Tenant(scope, value));
    return slot;
  }

  /** Frees the slots of a scope's other temporaries. */
  void keepOnly(Scope scope, Predicate<Node> needed) {
    // A thread that is late reads a scalar when the others are long past it.
    tenants
        .values()
        .removeIf(
            each ->
                each.scope().equals(scope)
                    && !needed.test(each.value())
                    && !Matrices.isScalar(each.value().type()));
  }

  List<Buffer> all() {
    return all;
  }
}
