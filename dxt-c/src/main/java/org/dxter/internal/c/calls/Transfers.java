package org.dxter.internal.c.calls;

import com.google.common.base.Joiner;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.dxter.internal.c.algebra.MatrixFactor;
import org.dxter.internal.c.algebra.View;
import org.dxter.internal.c.nest.Assignment;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Variable;

/** Prints the block in which some operands are on the device. Each keeps its leading dimension. */
final class Transfers {
  private final CType.Real type;
  private final Backend.Site site;
  private final List<String> needs = new ArrayList<>();
  private final Set<Integer> closed = new HashSet<>();

  Transfers(CType.Real type, Backend.Site site) {
    this.type = type;
    this.site = site;
    site.out().open("");
  }

  /** Makes the host's copy of the elements from one to another the current one. */
  static void toHost(String first, String last, boolean written, Backend.Site site) {
    site.out()
        .line(
            "dxt_to_host(&%s, &%s, &%s + 1, %d);"
                .formatted(DeviceCalls.DATA, first, last, written ? 1 : 0));
  }

  /** The host computes a coefficient, perhaps from what the device has written. */
  void fetch(CExpr scalar) {
    Assignment.loads(scalar).stream()
        .filter(load -> site.resident() && !(load instanceof CExpr.Use))
        .forEach(load -> toHost("" + load, "" + load, false, site));
  }

  /** Of a triangle, only its own entries come back. */
  Pointer open(String address, MatrixFactor factor, boolean read, boolean written) {
    View view = factor.view();
    String use = read && written ? "DXT_IN | DXT_OUT" : read ? "DXT_IN" : written ? "DXT_OUT" : "0";
    String part = !factor.isTriangle() ? "DXT_WHOLE" : factor.lower() ? "DXT_LOWER" : "DXT_UPPER";
    // The workspace is in no mirror, and has no address yet when the memory is reserved.
    boolean mirrored =
        site.resident()
            && factor.form() != MatrixFactor.Form.ONES
            && !view.storage().is(Variable.Kind.SCRATCH);
    return open(
        mirrored, address, List.of(view.rows(), view.columns(), view.down()), type, use, part);
  }

  private Pointer open(
      boolean mirrored, String address, List<Poly> shape, CType element, String use, String part) {
    String name = "dxt_o" + needs.size();
    String data = mirrored ? "&" + DeviceCalls.DATA : "0";
    String sizes = Joiner.on(", ").join(shape) + ", sizeof(" + element + ")";
    needs.add("dxt_need(%s, %s, %s)".formatted(data, mirrored ? address : "0", sizes));
    site.out()
        .line(
            "const struct dxt_operand %s = dxt_open(%s, %s, %s, %s, %s);"
                .formatted(name, data, address, sizes, use, part));
    return new Pointer("(" + element + " *)" + name + ".device", shape.get(2).bracketed());
  }

  Pointer temporary(Poly rows, Poly columns) {
    return open(false, "0", List.of(rows, columns, columns), type, "0", "DXT_WHOLE");
  }

  /** Prints code that uses an int of the host's, given its address on the device. */
  void with(String integer, Consumer<String> print) {
    List<Poly> one = List.of(Poly.ONE, Poly.ONE, Poly.ONE);
    int number = needs.size();
    print.accept(
        open(false, "&" + integer, one, CType.Integral.INT, "DXT_IN | DXT_OUT", "DXT_WHOLE")
            .text());
    close(number);
  }

  private void close(int number) {
    if (closed.add(number)) {
      site.out().line("dxt_close(dxt_o" + number + ");");
    }
  }

  /** Ends the block, and returns C for the bytes that it needs on the device. */
  String close() {
    IntStream.range(0, needs.size()).forEach(this::close);
    site.out().close();
    return String.join(" + ", needs);
  }
}
