package org.dxter.internal.codegen.print;

import com.google.common.primitives.Ints;
import java.util.List;
import java.util.function.Supplier;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Type;

/**
 * What a name stands for in a code template.
 *
 * @param code what it prints, which is only worked out if the template asks for it
 * @param fact what a condition sees: a value, a type, a size or a truth
 * @param variable the one that holds it, if it is a matrix
 * @param isSize whether it needs brackets as an operand of a product or a difference
 */
public record Word(Supplier<String> code, Object fact, String variable, boolean isSize) {
  private static final Node UNKNOWN = new Node.Parameter(0, "", Type.SCALAR);

  /** Plain code. Conditions can compare it with a number. */
  public static Word of(String code) {
    Integer number = Ints.tryParse(code);
    return new Word(() -> code, number == null ? UNKNOWN : new Node.Literal(number), code, false);
  }

  /** A value, by the variable that stores it. */
  public static Word of(Node value, Scope scope) {
    String variable = scope.variable(value);
    return new Word(() -> variable, value, variable, false);
  }

  public static Word lazy(Supplier<String> code) {
    return new Word(code, UNKNOWN, "", false);
  }

  public static Word size(Object size) {
    Word plain = of(size.toString());
    return new Word(plain.code, plain.fact, plain.variable, true);
  }

  static List<Word> all(List<String> codes) {
    return codes.stream().map(Word::of).toList();
  }

  public String text() {
    return code.get();
  }
}
