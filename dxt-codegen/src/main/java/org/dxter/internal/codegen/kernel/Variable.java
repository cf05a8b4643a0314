package org.dxter.internal.codegen.kernel;

import java.util.ArrayList;
import java.util.List;
import org.dxter.internal.codegen.print.Names;

/** A C variable for each part of a value that a loop or a branch changes. */
record Variable(List<Op> declarations, List<String> names, boolean paired) {
  /** Declares it with its first value. */
  static Variable of(Value any, boolean vector, Reals reals, Names names) {
    boolean paired = vector && reals.machine().paired();
    Value first = paired ? new Pairs(reals).of(any) : any;
    List<Op> declarations = new ArrayList<>();
    List<String> parts = new ArrayList<>();
    for (Op part : first.parts().subList(0, reals.machine().parts())) {
      Op value = vector || reals.machine().isBatch() ? reals.broadcast(part) : part;
      String name = names.numbered("x");
      String type = reals.machine().typeOf(value.kind);
      declarations.add(
          reals
              .region()
              .code(
                  Op.Kind.NOTHING,
                  List.of(value),
                  x -> type + " " + name + " = " + x.get(0) + ";"));
      parts.add(name);
    }
    return new Variable(declarations, parts, paired);
  }

  private Op.Kind kind() {
    return declarations.get(0).operand(0).kind;
  }

  /** What it holds at this point. */
  Value read(Reals reals) {
    List<Op> parts = new ArrayList<>();
    for (String name : names) {
      Op part = reals.region().code(kind(), List.of(), none -> name);
      part.needs.add(declarations.get(parts.size()));
      parts.add(part);
    }
    return new Value(parts.get(0), parts.size() > 1 ? parts.get(1) : reals.number(0), paired);
  }

  void write(Value any, Reals reals) {
    Value value = paired ? new Pairs(reals).of(any) : any;
    for (int at = 0; at < names.size(); at++) {
      String name = names.get(at);
      Op part = value.parts().get(at);
      Op whole = kind() == Op.Kind.REGISTER ? reals.broadcast(part) : part;
      declarations
          .get(at)
          .needs
          .add(
              reals
                  .region()
                  .code(Op.Kind.NOTHING, List.of(whole), x -> name + " = " + x.get(0) + ";"));
    }
  }
}
