package org.dxter.internal.c.calls;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.dxter.internal.c.calls.DeviceMath.ALARM;

import com.google.common.base.Joiner;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.dxter.internal.c.algebra.MatrixFactor;
import org.dxter.internal.c.algebra.Piece;
import org.dxter.internal.c.algebra.View;
import org.dxter.internal.c.nest.Assignment;
import org.dxter.internal.c.nest.Nest;
import org.dxter.internal.c.nest.Range;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Operator;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.codegen.print.Listing;

/** A CUDA kernel with one thread for each entry. All that the loops leave alone is an argument. */
final class DeviceKernel {
  private final String name;
  private final Nest nest;
  private final Piece.ElementWise piece;
  private final List<String> parameters = new ArrayList<>();
  private final List<String> arguments = new ArrayList<>();
  private final Map<CExpr, CExpr> names = new HashMap<>();

  /** The functions that it calls and that may set errno. */
  final List<DeviceMath> watched;

  DeviceKernel(String name, Nest nest, Piece.ElementWise piece) {
    this.name = name;
    this.nest = nest;
    this.piece = piece;
    this.watched =
        piece
            .step()
            .value()
            .parts()
            .filter(CExpr::varies)
            .flatMap(
                each -> each instanceof CExpr.Call e ? Stream.of(DeviceMath.of(e)) : Stream.empty())
            .filter(DeviceMath::maySetErrno)
            .toList();
  }

  /**
   * Prints the launch, and returns the definition. A kernel that watches functions first runs
   * without storing, to see if the host must do the work in its place.
   */
  String launch(Transfers transfers, Listing out) {
    Assignment step = piece.step();
    piece.step().loads().stream().filter(load -> !load.varies()).forEach(transfers::fetch);
    Poly count = piece.ranges().stream().map(Range::length).reduce(Poly.ONE, Poly::times);
    List<String> positions = List.of("at");
    String total = pass("long", count);
    if (piece.counters().size() == 2) {
      String columns = pass("long", piece.ranges().get(1).length());
      positions = List.of("at / " + columns, "at % " + columns);
    }
    for (Map.Entry<CExpr, View> each : piece.views().entrySet()) {
      CExpr place = each.getKey();
      View view = each.getValue().rowMajor();
      String data =
          pass(
              nest.type() + " *",
              transfers
                  .open(
                      view.first().address(),
                      new MatrixFactor(view, MatrixFactor.Form.GENERAL, false, false),
                      step.value().contains(place) || !watched.isEmpty(),
                      place.equals(step.target()))
                  .text());
      String offset =
          Streams.zip(
                  piece.counters().stream(),
                  positions.stream(),
                  (counter, at) -> at + " * " + pass("long", nest.access(place).step(counter)))
              .collect(joining(" + "));
      names.put(place, CExpr.Constant.verbatim(data + "[" + offset + "]", nest.type()));
    }
    String value = "" + inKernel(step.value(), positions);
    String launch = "DXT_LAUNCH(%s, %s, %s".formatted(name, count, String.join(", ", arguments));
    if (watched.isEmpty()) {
      out.line(launch + ");");
    } else {
      parameters.add("int *" + ALARM);
      out.line(ALARM + " = 0;");
      transfers.with(ALARM, address -> out.line(launch + ", " + address + ");"));
      out.open("if (!" + ALARM + ")");
      out.line(launch + ", 0);");
      out.close();
    }
    Listing kernel = new Listing(0);
    kernel.open("static __global__ void %s(%s)".formatted(name, String.join(", ", parameters)));
    kernel.open("DXT_FOR_EACH(at, " + total + ")");
    kernel.line("const %s value = %s;".formatted(nest.type(), value));
    kernel.line(
        (watched.isEmpty() ? "" : "if (!" + ALARM + ") ") + names.get(step.target()) + " = value;");
    kernel.close();
    kernel.close();
    return kernel.toString();
  }

  private String pass(String type, Object argument) {
    String parameter = "p" + parameters.size();
    parameters.add(type + " " + parameter);
    arguments.add("" + argument);
    return parameter;
  }

  private CExpr inKernel(CExpr term, List<String> positions) {
    CExpr element = names.get(term);
    if (element != null) {
      return element;
    } else if (!term.varies()) {
      return term instanceof CExpr.Constant
          ? term
          : CExpr.Constant.verbatim(pass("" + term.type(), term), term.type());
    } else if (term instanceof CExpr.Call call) {
      // C converts the arguments. C++ would pick another overload, which a device may lack.
      CExpr cast = term.map(argument -> new CExpr.Cast(term.type(), inKernel(argument, positions)));
      DeviceMath math = DeviceMath.of(call);
      return math.maySetErrno()
          ? CExpr.Constant.verbatim(math.call(Joiner.on(", ").join(cast.children())), term.type())
          : cast;
    } else if (term instanceof CExpr.Binary e && e.isAdditive() && e.type() instanceof CType.Real) {
      // nvcc never fuses these with a product.
      String function =
          "__%s%s_rn"
              .formatted(
                  e.type() == CType.Real.FLOAT ? "f" : "d",
                  e.operator() == Operator.ADD ? "add" : "sub");
      return new CExpr.Call(
          function, e.map(child -> inKernel(child, positions)).children(), e.type(), false);
    } else if (term instanceof CExpr.Use use) {
      return new CExpr.Cast(
          use.type(), integer(Atom.counter(use.variable().name()).poly(), positions));
    }
    return term instanceof CExpr.Affine affine
        ? integer(affine.value(), positions)
        : term.map(child -> inKernel(child, positions));
  }

  /** A polynomial in the counters, whose coefficients may be sizes. */
  private CExpr integer(Poly value, List<String> positions) {
    Map<Atom, Poly> spelled =
        Maps.toMap(
            value.atoms().iterator(),
            atom -> {
              int axis = piece.counters().indexOf(atom);
              String text =
                  axis < 0
                      ? pass("long", atom.poly())
                      : "(%s + %s)"
                          .formatted(
                              pass("long", piece.ranges().get(axis).low()), positions.get(axis));
              return Atom.parameter(text, CType.Integral.LONG).poly();
            });
    return CExpr.Constant.verbatim(
        "(" + value.map(atom -> requireNonNull(spelled.get(atom))) + ")", CType.Integral.LONG);
  }
}
