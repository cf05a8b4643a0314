package org.dxter.internal.blis;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.codegen.print.Spellings;
import org.dxter.internal.codegen.print.Unblocked;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.dla.matrix.Matrices;

/** Prints an unblocked routine once for each element type, and the function that picks one. */
final class TypedRoutines {
  private TypedRoutines() {}

  static Listing definition(String name, Loop routine, Spellings spellings) {
    Listing out = new Listing(0);
    for (Element element : Element.values()) {
      Unblocked.Language language = spellings.language(element.letter());
      out.paragraph(
          Unblocked.definition("static void " + name + "_" + element.letter(), routine, language));
    }
    Optional<UnrolledRoutine> unrolled = UnrolledRoutine.of(routine);
    unrolled.ifPresent(
        each -> out.paragraph(each.definition(name + "_whole", spellings.language('d'))));
    Unblocked.Signature signature = Unblocked.signature(routine);
    List<String> parameters =
        new ArrayList<>(signature.takesDiagonal() ? List.of("dxt_diag diag") : List.of());
    signature
        .operands()
        .forEach((operand, value) -> parameters.add(BlisPrinter.declared(value) + operand));
    String first =
        Maps.filterValues(signature.operands(), each -> Matrices.isMatrix(each.type()))
            .keySet()
            .iterator()
            .next();
    out.gap();
    out.open("static void " + name + "(" + Listing.wrap(parameters, ",", name.length() + 13) + ")");
    out.open("switch (" + first + ".type)");
    for (Element element : Element.values()) {
      out.label(element.letter() == 'z' ? "default:" : "case " + element.constant() + ":");
      List<String> arguments = arguments(signature, element.entry());
      if (unrolled.isPresent() && element.letter() == 'd') {
        int sizes = signature.sizes().size();
        out.open("if (" + unrolled.get().test(arguments.subList(0, sizes)) + ")");
        out.line(
            "%s_whole(%s);"
                .formatted(name, String.join(", ", arguments.subList(sizes, arguments.size()))));
        out.line("break;");
        out.close();
      }
      out.line("%s_%s(%s);".formatted(name, element.letter(), String.join(", ", arguments)));
      out.line("break;");
    }
    out.close();
    out.close();
    return out;
  }

  private static List<String> arguments(Unblocked.Signature signature, String type) {
    List<String> arguments =
        new ArrayList<>(
            signature.extents((operand, axis) -> operand + (axis == 0 ? ".rows" : ".columns")));
    if (signature.takesDiagonal()) {
      arguments.add("diag == DXT_UNIT");
    }
    signature
        .operands()
        .forEach(
            (name, value) -> {
              if (value.type().is("pivots")) {
                throw new Diagnostic("an unblocked routine cannot take pivots");
              }
              arguments.addAll(
                  Matrices.isScalar(value.type())
                      ? List.of("(" + type + ")" + name)
                      : List.of("(" + type + " *)" + name + ".data", name + ".column_step"));
            });
    return arguments;
  }
}
