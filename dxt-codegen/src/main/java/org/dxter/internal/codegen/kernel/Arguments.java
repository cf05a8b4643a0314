package org.dxter.internal.codegen.kernel;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.dxter.internal.codegen.print.Index;
import org.dxter.internal.codegen.print.Names;

/** What a call hands to a shared function. Whatever is constant is worked into that instead. */
final class Arguments {
  private final Machine machine;
  private final Names names;
  private final Map<String, String> parameters = new LinkedHashMap<>();
  private final List<Op> values = new ArrayList<>();
  private final List<Object> shape = new ArrayList<>();
  private final Map<Index, Index> lengths = new HashMap<>();

  Arguments(Machine machine, Names names) {
    this.machine = machine;
    this.names = names;
  }

  /** The declarations, by name. */
  Map<String, String> parameters() {
    return parameters;
  }

  /** All that the function can tell of them. */
  List<Object> shape() {
    return shape;
  }

  List<Op> values() {
    return values;
  }

  String pass(String name, String type, Op value) {
    parameters.put(name, type + name);
    values.add(value);
    return name;
  }

  Value scalar(String wish, Value value) {
    BiFunction<Op, String, Op> part =
        (op, suffix) -> {
          if (Reals.constant(op).isPresent()) {
            return op;
          }
          String name = pass(names.local(wish + suffix), machine.real() + " ", op);
          return Op.word(Op.Kind.SCALAR, () -> name);
        };
    Value own = new Value(part.apply(value.re(), ""), part.apply(value.im(), "_im"));
    own.parts().forEach(each -> shape.add(each.identity()));
    return own;
  }

  Area matrix(String wish, Area area, boolean written) {
    List<Index> own = new ArrayList<>();
    for (Index length : area.lengths()) {
      own.add(lengths.computeIfAbsent(length, key -> number(own.isEmpty() ? "m" : "n", length)));
    }
    Storage storage = area.storage();
    String address = storage.address(area.starts().get(0), area.starts().get(1), machine.parts());
    String name =
        pass(
            names.local(wish),
            (written ? "" : "const ") + machine.real() + " *",
            Op.count(address));
    Area passed =
        Area.of(Storage.operand(name, number("ld" + name, storage.stride())), List.copyOf(own));
    shape.add(passed);
    return passed;
  }

  private Index number(String wish, Index value) {
    return value.isConstant() ? value : Index.of(pass(names.local(wish), "long ", Op.count(value)));
  }
}
