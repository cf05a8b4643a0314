package org.dxter.internal.c.calls;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dxter.internal.c.algebra.Piece;
import org.dxter.internal.c.algebra.View;
import org.dxter.internal.c.nest.Assignment;
import org.dxter.internal.c.nest.Nest;
import org.dxter.internal.c.nest.Range;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Term;
import org.dxter.internal.dla.print.Listing;

/** A CUDA kernel with one thread for each entry. All that the loops leave alone is an argument. */
final class DeviceKernel {
  private final String name;
  private final Nest nest;
  private final Piece.ElementWise piece;
  private final List<String> parameters = new ArrayList<>();
  private final List<String> arguments = new ArrayList<>();
  private final Map<Term, Term> names = new HashMap<>();

  DeviceKernel(String name, Nest nest, Piece.ElementWise piece) {
    this.name = name;
    this.nest = nest;
    this.piece = piece;
  }

  /** Prints the launch, and returns the definition. */
  String launch(Backend.Site site) {
    Assignment step = piece.step();
    Transfers transfers = new Transfers(nest.type(), site);
    piece.step().loads().stream().filter(load -> !load.varies()).forEach(transfers::fetch);
    Poly count = piece.ranges().stream().map(Range::length).reduce(Poly.ONE, Poly::times);
    List<String> positions = List.of("at");
    String total = pass("long", count);
    if (piece.counters().size() == 2) {
      String columns = pass("long", piece.ranges().get(1).length());
      positions = List.of("at / " + columns, "at % " + columns);
    }
    for (Map.Entry<Term, View> each : piece.views().entrySet()) {
      Term place = each.getKey();
      View view = each.getValue().rowMajor();
      String data =
          pass(
              nest.type() + " *",
              transfers
                  .open(
                      view.first().address(),
                      view,
                      step.value().contains(place),
                      place.equals(step.target()))
                  .text());
      String offset =
          Streams.zip(
                  piece.counters().stream(),
                  positions.stream(),
                  (counter, at) -> at + " * " + pass("long", nest.access(place).step(counter)))
              .collect(joining(" + "));
      names.put(place, Term.Constant.verbatim(data + "[" + offset + "]", nest.type()));
    }
    String assignment = names.get(step.target()) + " = " + inKernel(step.value(), positions) + ";";
    site.out().line("DXT_LAUNCH(%s, %s, %s);".formatted(name, count, String.join(", ", arguments)));
    transfers.close();
    Listing kernel = new Listing(0);
    kernel.line("#ifdef __CUDACC__");
    kernel.open("static __global__ void %s(%s)".formatted(name, String.join(", ", parameters)));
    kernel.open("DXT_FOR_EACH(at, " + total + ")");
    kernel.line(assignment);
    kernel.close();
    kernel.close();
    return kernel + "#endif";
  }

  private String pass(String type, Object argument) {
    String parameter = "p" + parameters.size();
    parameters.add(type + " " + parameter);
    arguments.add("" + argument);
    return parameter;
  }

  private Term inKernel(Term term, List<String> positions) {
    Term element = names.get(term);
    if (element != null) {
      return element;
    } else if (!term.varies()) {
      return term instanceof Term.Constant
          ? term
          : Term.Constant.verbatim(pass("" + term.type(), term), term.type());
    } else if (term instanceof Term.Call) {
      // C converts the arguments. C++ would pick another overload, which a device may lack.
      return term.map(argument -> new Term.Cast(term.type(), inKernel(argument, positions)));
    } else if (term instanceof Term.Use use) {
      return new Term.Cast(
          use.type(), integer(Atom.counter(use.variable().name()).poly(), positions));
    }
    return term instanceof Term.Affine affine
        ? integer(affine.value(), positions)
        : term.map(child -> inKernel(child, positions));
  }

  /** An affine function of the counters, as its first value and its steps. */
  private Term integer(Poly value, List<String> positions) {
    Poly first = value;
    StringBuilder steps = new StringBuilder();
    for (int axis = 0; axis < positions.size(); axis++) {
      Atom counter = piece.counters().get(axis);
      first = first.substitute(counter, piece.ranges().get(axis).low());
      steps
          .append(" + ")
          .append(positions.get(axis))
          .append(" * ")
          .append(value.coefficient(counter));
    }
    return Term.Constant.verbatim("(" + pass("long", first) + steps + ")", CType.Integral.LONG);
  }
}
