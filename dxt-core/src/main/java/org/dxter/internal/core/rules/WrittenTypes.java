package org.dxter.internal.core.rules;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Sizes;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;

/** Reads types as declarations write them. */
record WrittenTypes(Vocabulary vocabulary, Evaluator evaluator) {
  /** Sizes that the kind gives one name must be equal. */
  Type type(Operand.Spec spec, Map<String, Object> scope) {
    Type type = operand(spec, scope);
    List<String> names = requireNonNull(vocabulary.kinds().get(type.kind())).sizes();
    for (int axis = 0; axis < spec.sizes().size(); axis++) {
      if (!type.sizes().get(axis).equals(type.sizes().get(names.indexOf(names.get(axis))))) {
        throw new Diagnostic("shapes do not conform: " + spec + " is no " + type.kind() + names);
      }
    }
    return type;
  }

  Type operand(Operand.Spec spec, Map<String, Object> scope) {
    boolean likeOperand = spec.base() instanceof Expr.Apply || scope.containsKey(spec.kind());
    Type type = likeOperand ? evaluator.type(spec.base(), scope) : fresh(spec, scope);
    for (Expr written : spec.traits()) {
      Expr value = evaluator.constant(written, scope);
      String kind = type.kind();
      Declaration.Trait trait =
          vocabulary.traits(kind).stream()
              .filter(each -> each.values().contains(value))
              .findFirst()
              .orElseThrow(() -> new Diagnostic("a " + kind + " cannot be " + value));
      type = type.with(trait.name(), value);
    }
    return type;
  }

  /** A size as a type writes it. Its names must have stood alone before. */
  static Size size(Expr written, Map<String, Object> scope) {
    return Sizes.of(
        written,
        name -> {
          if (scope.get(name) instanceof Size size) {
            return size;
          } else if (Operand.Spec.constant(name).isPresent()) {
            return new Size.Symbol(name);
          }
          throw new Diagnostic("no operand has the size " + name);
        });
  }

  private Type fresh(Operand.Spec spec, Map<String, Object> scope) {
    Declaration.Kind kind = vocabulary.requireSizes(spec);
    List<Size> sizes = spec.sizes().stream().map(size -> size(size, scope)).toList();
    Type type = Type.SCALAR.ofKind(kind.name()).resized(sizes);

    for (Declaration.Trait trait : vocabulary.traits(kind.name())) {
      type = type.with(trait.name(), trait.values().get(0));
    }
    return type;
  }
}
