package org.dxter.internal.codegen.print;

import com.google.common.primitives.Ints;
import java.util.List;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Expr;

/**
 * Prints a graph's statements within a program of the user's, on that program's row-major arrays.
 * The graph has only sweeps and calls, and a fresh result is the storage of its first operand.
 */
public final class InPlace {
  private final Printer printer;

  public InPlace(Program program, Spellings spellings) {
    printer = new Printer(program, new Stems(List.of()), spellings, InPlace::storage);
  }

  private static String storage(String unusedStem, Node result, Scope scope) {
    return scope.variable(result.step().inputs().get(0));
  }

  /** Gives a scalar operand its value. */
  public void scalar(Node.Parameter operand, String code) {
    printer.top().define(operand, code, new Expr.Name(code));
  }

  /** Says where a matrix lies. The lengths are its rows and its columns. */
  public void matrix(
      Node.Parameter operand,
      String address,
      String stride,
      List<String> lengths,
      boolean writable) {
    List<Index> sizes = lengths.stream().map(InPlace::index).toList();
    Scope top = printer.top();
    top.place(top.variable(operand), new Array(address, stride, sizes, Index.ZERO, true, writable));
  }

  private static Index index(String code) {
    Integer number = Ints.tryParse(code);
    return number == null ? Index.of(code) : Index.of(number);
  }

  public void print(Listing out) {
    printer.print(out);
  }
}
