package org.dxter.internal.blis;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Routine;
import org.dxter.internal.codegen.print.Operands;
import org.dxter.internal.codegen.store.Json;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Sizes;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Extents;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.dla.seed.ByRows;

/** Describes a library's routines to its Python module. */
record PythonTable(Generated code) {
  /** An entry for each routine. One for matrices that lie by rows serves another's. */
  static String of(List<Routine> routines) {
    Set<String> all = routines.stream().map(each -> each.first().seed().name()).collect(toSet());
    Predicate<String> serves =
        name ->
            name.endsWith(ByRows.SUFFIX)
                && all.contains(name.substring(0, name.length() - ByRows.SUFFIX.length()));
    return Json.write(
        routines.stream()
            .map(Routine::first)
            .filter(each -> !serves.test(each.seed().name()))
            .map(
                each ->
                    new PythonTable(each).routine(all.contains(each.seed().name() + ByRows.SUFFIX)))
            .toList(),
        true);
  }

  private Map<String, Object> routine(boolean byRows) {
    Program seed = code.seed();
    List<Node.Parameter> inputs = inputs();
    String function = BlisPrinter.function(seed);
    List<String> names = seed.operands().keySet().asList();
    Map<String, Object> sizes = new LinkedHashMap<>();
    for (String name : seed.sizes()) {
      Size size = new Size.Symbol(name);
      if (size.constant().isEmpty()) {
        sizes.put(
            name,
            json(
                Extents.of(
                        size,
                        inputs,
                        (operand, axis) -> new Expr.Name(names.get(operand.index()) + " " + axis))
                    .orElseThrow()));
      }
    }
    return ImmutableMap.<String, Object>builder()
        .put("name", function.substring("dxter_".length()))
        .put("symbol", function)
        .put("by_rows", byRows ? function + ByRows.SUFFIX.replace('-', '_') : "")
        .put(
            "doc",
            code.contract()
                .toString()
                .replaceAll("(?m)^// ", "")
                .replace(", as a 1 x 1 matrix", ""))
        .put("real", seed.seed().real())
        .put("unit", Operands.takeDiagonal(seed.operands().values()))
        .put("sizes", sizes)
        .put(
            "bounds",
            seed.bounds().stream()
                .map(
                    each ->
                        List.of(
                            json(each.less()),
                            json(each.more()),
                            each.less() + " <= " + each.more()))
                .toList())
        .put(
            "failures",
            String.join(
                ", or ",
                Maps.filterKeys(
                        code.mapping().failures(), name -> !seed.temporaries().containsKey(name))
                    .values()))
        .put(
            "operands", seed.seed().operands().stream().map(each -> operand(each, inputs)).toList())
        .buildOrThrow();
  }

  /**
   * The caller passes what the seed reads, and any result without which a size would be unknown.
   */
  private List<Node.Parameter> inputs() {
    Program seed = code.seed();
    List<Node.Parameter> inputs = new ArrayList<>(seed.operands().values());
    for (String name : seed.operands().keySet().asList().reverse()) {
      List<Node.Parameter> others = new ArrayList<>(inputs);
      others.remove(seed.operands().get(name));
      boolean told =
          seed.sizes().stream()
              .allMatch(
                  size ->
                      Extents.of(new Size.Symbol(size), others, (operand, axis) -> new Expr.Num(0))
                          .isPresent());
      if (told && code.mapping().outputs().contains(name)) {
        inputs = others;
      }
    }
    return inputs;
  }

  private Map<String, Object> operand(Operand written, List<Node.Parameter> inputs) {
    Node.Parameter operand = requireNonNull(code.seed().operands().get(written.name()));
    Type type = operand.type();
    List<Size> sizes =
        type.sizes().size() == 1 ? List.of(type.sizes().get(0), Size.Symbol.ONE) : type.sizes();
    boolean scalar = written.type().sizes().isEmpty();
    boolean triangle = type.is("triangular") || code.mapping().triangles().contains(written.name());
    return ImmutableMap.<String, Object>builder()
        .put("name", written.name())
        .put("type", "" + written.type())
        .put("sizes", sizes.stream().map(PythonTable::json).toList())
        .put("read", inputs.contains(operand))
        .put("written", code.seed().writes(operand))
        .put("scalar", scalar)
        .put("pivots", type.is("pivots"))
        .put(
            "real",
            type.is("diagonal")
                || (scalar
                    && written.type().traits().stream()
                        .anyMatch(trait -> !trait.toString().equals("general"))))
        .put("turns", ByRows.turns(written))
        .put("lower", type.is("lower"))
        .put(
            "other", !type.is("lower") && !type.is("upper") ? "" : triangle ? "zeros" : type.kind())
        .buildOrThrow();
  }

  private static Object json(Size size) {
    return json(Sizes.written(size));
  }

  private static Object json(Expr size) {
    if (size instanceof Expr.Apply e) {
      return List.of(e.function(), json(e.argument(0)), json(e.argument(1)));
    }
    OptionalInt constant = Operand.Spec.constant("" + size);
    return constant.isPresent() ? constant.getAsInt() : "" + size;
  }
}
