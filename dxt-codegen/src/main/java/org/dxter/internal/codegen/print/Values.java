package org.dxter.internal.codegen.print;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.matrix.Scalars;

/** The values and sizes of one scope, as code. */
record Values(Spellings spellings, Scope scope) {
  /** With the placeholders that every target has. Each template gets local names of its own. */
  static Values of(Spellings spellings, Scope scope) {
    Names names = scope.names().inner();
    Map<String, String> locals = new HashMap<>();
    Function<Word, Array> array =
        word ->
            scope
                .array(word.variable())
                .orElseThrow(() -> new Diagnostic(word.text() + " is no array on this target"));
    return new Values(
        spellings
            .withBuiltIn("variable", word -> Word.of(word.variable()))
            .withBuiltIn(
                "local", word -> Word.of(locals.computeIfAbsent(word.text(), names::local)))
            .withBuiltIn("rows", array.andThen(each -> Word.size(each.lengths().get(0))))
            .withBuiltIn("columns", array.andThen(each -> Word.size(each.lengths().get(1))))
            .withBuiltIn("ld", array.andThen(each -> Word.of(each.stride())))
            .withBuiltIn("inc", array.andThen(each -> Word.of(each.increment())))
            .withBuiltIn("first", array.andThen(each -> Word.of(each.first())))
            .withBuiltIn("origin", array.andThen(each -> Word.size(each.origin()))),
        scope);
  }

  /** A scalar as an expression of the element type. A caller may pass a real one. */
  String scalar(Node value) {
    return spellings.scalar(
        value,
        each ->
            scope.outer().isEmpty() && each instanceof Node.Parameter && each.type().is("real")
                ? spellings.text("number", scope.variable(each))
                : scope.variable(each));
  }

  /** How arithmetic is written here. */
  Dialect dialect() {
    Word complex = spellings.words().get("complex");
    boolean real = complex != null && complex.fact().equals(false);
    return Dialect.of(spellings, real ? Scalars.Sort.REAL : Scalars.Sort.ELEMENT);
  }

  Word word(Node value) {
    if (Matrices.isScalar(value.type())) {
      return new Word(() -> scalar(value), value, "", false);
    }
    String variable = scope.variable(value);
    String code = scope.array(variable).map(Array::address).orElse(variable);
    Word stored = new Word(() -> code, value, variable, false);
    return spellings.has("operand")
        ? new Word(() -> spellings.text("operand", List.of(stored)), value, variable, false)
        : stored;
  }

  List<String> code(Call call) {
    return spellings.code(
        call,
        this::word,
        fact ->
            fact instanceof Size size
                ? new Word(() -> "" + size(size, call.inputs()), size, "", true)
                : new Word(fact::toString, fact, "", false));
  }

  /** The number of rows (axis 0) or columns that a variable stores. */
  Index length(String variable, int axis) {
    return scope
        .array(variable)
        .map(array -> array.lengths().get(axis))
        .orElseGet(() -> Index.of(spellings.text(axis == 0 ? "rows" : "columns", variable)));
  }

  /** The same of a value, as its views show it. */
  Index length(Node value, int axis) {
    return length(scope.variable(value), Printer.storageAxis(value, axis));
  }

  /** A size that some values have, or a sum or minimum of such. */
  Index size(Size size, List<Node> values) {
    return size(
        size,
        wanted ->
            values.stream()
                .filter(value -> value.type().sizes().contains(wanted))
                .findFirst()
                .map(value -> length(value, value.type().sizes().indexOf(wanted))));
  }

  Index size(Size size, Function<Size, Optional<Index>> known) {
    if (size.constant().isPresent()) {
      return Index.of(size.constant().getAsInt());
    }
    return known.apply(size).orElseGet(() -> compound(size, known));
  }

  private Index compound(Size size, Function<Size, Optional<Index>> known) {
    List<Index> parts = size.operands().stream().map(each -> size(each, known)).toList();
    if (size instanceof Size.Sum) {
      return parts.stream().reduce(Index.ZERO, Index::plus);
    } else if (parts.isEmpty()) {
      throw new Diagnostic("no operand tells the size " + size);
    }
    Index least = least(parts.get(0), parts.get(1));
    return size instanceof Size.Min ? least : parts.get(0).minus(least);
  }

  Index least(Object one, Object other) {
    return Index.of(spellings.text("least", "" + one, "" + other));
  }
}
