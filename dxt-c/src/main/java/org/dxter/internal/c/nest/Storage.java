package org.dxter.internal.c.nest;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Term;
import org.dxter.internal.c.tree.Variable;

/**
 * An array as a nest sees it, with linearized subscripts taken apart. A scalar has no dimensions.
 *
 * @param base the array or pointer, which the nest does not change
 * @param lane offsets that the loop bounds say nothing of. Accesses that differ in these count as
 *     different arrays, which a guard must find apart
 */
public record Storage(Term base, List<Dimension> dimensions, List<Poly> lane) {
  /** A coordinate, which moves one of the subscripts by a step. */
  public record Dimension(int subscript, Poly step) {}

  private int subscripts() {
    return dimensions.stream().mapToInt(each -> each.subscript() + 1).max().orElse(0);
  }

  /** How many elements lie between neighbours in a dimension. */
  public Poly stride(int dimension) {
    Poly stride = dimensions.get(dimension).step();
    for (int inner = dimensions.get(dimension).subscript() + 1; inner < subscripts(); inner++) {
      String row = base.bracketed() + "[0]".repeat(inner);
      stride = stride.times(Atom.parameter("DXT_LENGTH(" + row + ")", CType.Integral.INT).poly());
    }
    return stride;
  }

  /** One element, in C. */
  public String element(List<Poly> coordinates) {
    Poly[] sums = new Poly[subscripts()];
    Arrays.fill(sums, Poly.ZERO);
    Streams.forEachPair(
        dimensions.stream(),
        coordinates.stream(),
        (each, at) -> sums[each.subscript()] = sums[each.subscript()].plus(at.times(each.step())));
    return Stream.of(sums).map(sum -> "[" + sum + "]").collect(joining("", base.bracketed(), ""));
  }

  /** The variable that is this array or scalar itself, and no pointer to it. */
  public Optional<Variable> object() {
    return base instanceof Term.Use use
            && (!(use.type() instanceof CType.Pointer)
                || use.variable().kind() == Variable.Kind.SCRATCH)
        ? Optional.of(use.variable())
        : Optional.empty();
  }

  public boolean is(Variable.Kind kind) {
    return object().filter(variable -> variable.kind() == kind).isPresent();
  }
}
