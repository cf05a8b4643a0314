package org.dxter.internal.c.calls;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.codegen.print.Listing;

/** The storage that the code for one region needs. It is taken at once, before anything changes. */
public final class Workspace {
  /** The variable that holds it. */
  public static final String NAME = "dxt_work";

  private final Map<String, Poly> lengths = new LinkedHashMap<>();
  private final Set<String> ones = new HashSet<>();

  public void add(String name, Poly length) {
    lengths.put(name, length);
  }

  String temporary(Poly length) {
    String name = "dxt_w" + lengths.size();
    add(name, length);
    return name;
  }

  /** Where an operand starts. */
  String address(BoundSeed.Operand operand) {
    if (!operand.isOnes()) {
      return operand.view().first().address();
    }
    String name = temporary(operand.view().rows().times(operand.view().columns()));
    ones.add(name);
    return name;
  }

  /** Drops the parts that some code does without, and gives the length of the rest. */
  public Poly length(Listing code) {
    lengths.keySet().removeIf(name -> !code.mentions(name));
    return Poly.sum(lengths.values().stream());
  }

  public void declare(CType.Real type, Listing out) {
    Poly offset = Poly.ZERO;
    for (Map.Entry<String, Poly> each : lengths.entrySet()) {
      out.line(
          "%s *const %s = %s;"
              .formatted(
                  type,
                  each.getKey(),
                  offset.equals(Poly.ZERO) ? NAME : NAME + " + " + offset.bracketed()));
      if (ones.contains(each.getKey())) {
        out.line(
            "%s(%s, %s);".formatted(Prelude.helper(type, "ones"), each.getValue(), each.getKey()));
      }
      offset = offset.plus(each.getValue());
    }
  }
}
