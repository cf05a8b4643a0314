package org.dxter.internal.c.calls;

import com.google.common.base.Joiner;
import java.util.List;
import java.util.stream.IntStream;
import org.dxter.internal.c.algebra.View;
import org.dxter.internal.c.nest.Assignment;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Term;

/** Prints the block in which some operands are on the device. Each keeps its leading dimension. */
final class Transfers {
  private final CType.Real type;
  private final Backend.Site site;
  private int count;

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
  void fetch(Term scalar) {
    Assignment.loads(scalar).stream()
        .filter(load -> site.resident() && !(load instanceof Term.Use))
        .forEach(load -> toHost("" + load, "" + load, false, site));
  }

  CallPrinter.Value open(String address, View view, boolean read, boolean written) {
    String use = read && written ? "DXT_IN | DXT_OUT" : read ? "DXT_IN" : written ? "DXT_OUT" : "0";
    return open(
        site.resident() ? "&" + DeviceCalls.DATA : "0",
        address,
        List.of(view.rows(), view.columns(), view.down()),
        use);
  }

  private CallPrinter.Value open(String data, String address, List<Poly> shape, String use) {
    String name = "dxt_o" + count++;
    site.out()
        .line(
            "const struct dxt_operand %s = dxt_open(%s, %s, %s, sizeof(%s), %s);"
                .formatted(name, data, address, Joiner.on(", ").join(shape), type, use));
    return new CallPrinter.Value("(" + type + " *)" + name + ".device", shape.get(2).bracketed());
  }

  CallPrinter.Value temporary(Poly rows, Poly columns) {
    return open("0", "0", List.of(rows, columns, columns), "0");
  }

  void close() {
    IntStream.range(0, count).forEach(each -> site.out().line("dxt_close(dxt_o" + each + ");"));
    site.out().close();
  }
}
