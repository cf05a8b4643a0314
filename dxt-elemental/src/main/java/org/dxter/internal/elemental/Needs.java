package org.dxter.internal.elemental;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.dxter.internal.codegen.dispatch.CostPrinter;
import org.dxter.internal.codegen.dispatch.ModelPrinter;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Routine;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.dla.matrix.Matrices;

/** Prints the functions by which the stand-in picks a routine's winner, and runs it. */
record Needs(Routine routine, ModelPrinter model) {
  static String need(Routine routine) {
    return Headers.function(routine.first()) + "_need";
  }

  static String run(Routine routine) {
    return Headers.function(routine.first()) + "_run";
  }

  Listing definitions() {
    List<String> sizes = CostPrinter.sizes(routine.first());
    String parameters = sizes.stream().map(each -> ", double " + each + "_").collect(joining());
    Listing out = new Listing(0);
    out.open(
        "inline void %s(Need& need, const Model& given%s)".formatted(need(routine), parameters));
    List<ElementalPrinter> printers = Headers.winners(routine);
    for (int i = 0; i < printers.size(); i++) {
      Generated winner = routine.winners().get(i);
      // Only our own primitives are known to take any tiles.
      boolean ours = winner.additions().primitives(winner.best().graph()).isEmpty();
      out.open(ours ? "" : "if (given.cyclic_block == 1)");
      out.line((winner.choice().isPresent() ? "Model" : "const Model&") + " model = given;");
      winner.choice().ifPresent(kept -> out.line(model.fix(kept.block())));
      out.line("Workspace workspace(model);");
      workspace(winner).forEach(term -> out.line("workspace." + term + ";"));
      out.line(
          "need.Offer(%s, workspace, [&] { return shapes::%s(model%s); });"
              .formatted(i + 1, Headers.cost(printers.get(i)), parameters.replace("double ", "")));
      out.close();
    }
    out.line("need.Take();");
    out.close();
    out.gap();
    out.line("template <typename T, typename... Operands>");
    out.open("void " + run(routine) + "(int winner, Operands&&... operands)");
    for (int i = 0; i < printers.size(); i++) {
      out.line(
          "if (winner == %s) shapes::%s<T>(operands...);"
              .formatted(i + 1, printers.get(i).function()));
    }
    out.close();
    return out;
  }

  private List<String> workspace(Generated winner) {
    List<String> terms = new ArrayList<>();
    Set<String> moved = new LinkedHashSet<>();
    List<Node> temporaries = new ArrayList<>(winner.best().temporaries().values());
    for (Call call : winner.best().graph().nested(Call.class)) {
      // A panel that was sent ahead has the next one and its messages beside it. The room in which
      // they travel, which is made of one operand, holds nothing else.
      int copies =
          !call.operation().applies("with_corner") ? 1 : call.operands().size() > 1 ? 4 : 0;
      for (int copy = 0; copy < copies && !call.isView(); copy++) {
        temporaries.addAll(Matrices.temporaries(call));
      }
      if (Alignments.moves(call)
          || call.operation().applies("sum", "unswap_rows")
          || (call.operation().applies("with_corner")
              && call.operands().size() == 2
              && !call.overwritten().isEmpty())) {
        matrices(call.operands()).forEach(each -> moved.add("Moves" + each));
      }
    }
    matrices(temporaries).forEach(each -> terms.add("Holds" + each));
    moved.removeIf(each -> terms.contains(each.replace("Moves", "Holds")));
    terms.addAll(moved);
    return terms;
  }

  private List<String> matrices(List<Node> values) {
    return values.stream().map(Node::type).filter(Matrices::isMatrix).map(this::extents).toList();
  }

  private String extents(Type type) {
    List<Dist> dists = Dist.of(type);
    return "(%s, %s, %s, %s)"
        .formatted(
            most(type.sizes().get(0)), dists.get(0), most(type.sizes().get(1)), dists.get(1));
  }

  /** What a size does not exceed in any iteration. */
  private String most(Size size) {
    if (size.constant().isPresent()) {
      return "" + size.constant().getAsInt();
    } else if (size instanceof Size.Symbol symbol) {
      return symbol.name() + "_";
    } else if (size instanceof Size.Sum sum) {
      // The parts of one range are together no more than its extent.
      Stream<Size> wholes = parts(sum).map(Size.Part::range).distinct().map(Size.Range::extent);
      Stream<Size> others = sum.terms().stream().filter(term -> !(term instanceof Size.Part));
      boolean repeats = parts(sum).distinct().count() < parts(sum).count();
      return (repeats ? sum.terms().stream() : Stream.concat(wholes, others))
          .map(this::most)
          .reduce((a, b) -> a + " + " + b)
          .orElse("0");
    } else if (size instanceof Size.Excess excess
        && excess.other().atoms().allMatch(Size.Symbol.class::isInstance)) {
      return "std::fdim(" + most(excess.size()) + ", " + most(excess.other()) + ")";
    }
    List<String> limits = new ArrayList<>(size.limits().stream().map(this::most).toList());
    if (size instanceof Size.Part part && part.index() == 1 && part.range().isBounded()) {
      limits.add(model.code(part.range().block()));
    }
    return limits.size() == 1 ? limits.get(0) : "std::fmin(" + String.join(", ", limits) + ")";
  }

  private static Stream<Size.Part> parts(Size.Sum sum) {
    return sum.terms().stream().filter(Size.Part.class::isInstance).map(Size.Part.class::cast);
  }
}
