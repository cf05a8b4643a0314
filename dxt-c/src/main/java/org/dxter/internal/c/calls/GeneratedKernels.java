package org.dxter.internal.c.calls;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.dxter.internal.c.algebra.Piece;
import org.dxter.internal.c.algebra.View;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.codegen.generate.Target;
import org.dxter.internal.codegen.print.Listing;

/** Calls of kernels that the target {@code blis} generates, one for each seed. */
public final class GeneratedKernels extends Kernels {
  public GeneratedKernels(Mapping mapping, Target target, Settings settings) {
    super(mapping, target, settings);
  }

  @Override
  public boolean formsEveryTerm(Piece.Equation equation) {
    return false;
  }

  /** A kernel may find no memory. */
  @Override
  public boolean mayFail() {
    return true;
  }

  @Override
  public Optional<String> objection(BoundSeed seed) {
    return seed.equations().stream().anyMatch(each -> each.depth() >= 3)
        ? Optional.empty()
        : Optional.of(
            "it has no matrix-matrix work, which is all that the blis kernels gain on; try"
                + " --target=cblas");
  }

  /** The file gets an entry point of plain C types, so the user's needs none of the runtime's. */
  @Override
  public void print(BoundSeed seed, Site site) {
    List<String> parameters = new ArrayList<>();
    List<String> arguments = new ArrayList<>();
    BiFunction<String, Object, String> pass =
        (type, argument) -> {
          parameters.add(type + "p" + parameters.size());
          arguments.add("" + argument);
          return "p" + (arguments.size() - 1);
        };
    Map<Poly, String> sizes = new HashMap<>(Map.of(Poly.ONE, "1"));
    seed.sizes().values().forEach(size -> sizes.put(size, pass.apply("long ", size)));
    List<String> operands = new ArrayList<>();
    seed.scalars().values().forEach(value -> operands.add(pass.apply("double ", value)));
    for (BoundSeed.Operand each : seed.operands()) {
      View view = each.view();
      String data =
          pass.apply(
              (each.written() ? "" : "const ") + seed.type() + " *",
              site.workspace().address(each));
      String ld =
          view.columns().equals(Poly.ONE)
              ? sizes.get(view.rows())
              : pass.apply("long ", view.across());
      operands.add(
          "dxt_view(DXT_%s, %s, %s, %s, %s)"
              .formatted(
                  seed.type().name(), data, sizes.get(view.rows()), sizes.get(view.columns()), ld));
    }
    String head = "int %s(%s)".formatted(seed.name(), String.join(", ", parameters));
    Listing entry = new Listing(0);
    entry.open(head);
    entry.line("return dxter_%s(%s);".formatted(seed.name(), String.join(",\n      ", operands)));
    entry.close();
    Map<String, Long> estimates = seed.estimates(mapping().parameter(Settings.SIZE));
    add(
        seed,
        head + ";",
        generate(seed.name(), seed.declaration(""), seed.type(), estimates) + "\n" + entry);
    site.out()
        .line("%s = !%s(%s);".formatted(Check.PASSED, seed.name(), String.join(", ", arguments)));
  }
}
