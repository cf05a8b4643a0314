package org.dxter.internal.c.calls;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimap;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.dxter.internal.c.algebra.Piece;
import org.dxter.internal.c.nest.Assignment;
import org.dxter.internal.c.nest.Nest;
import org.dxter.internal.c.nest.Range;
import org.dxter.internal.c.nest.Storage;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.codegen.print.Listing;

/** Calls of cuBLAS between transfers, and CUDA kernels for functions of entries. */
public final class DeviceCalls implements Backend {
  /** The variable that holds the mirrors of a data region. */
  public static final String DATA = "dxt_data";

  private final Mapping mapping;
  private final List<String> kernels = new ArrayList<>();
  private final Set<DeviceMath> watched = new LinkedHashSet<>();

  /** For each region, the bytes that each of its seeds and kernels needs on the device. */
  private final Multimap<Site, String> needs = LinkedHashMultimap.create();

  public DeviceCalls(Mapping mapping) {
    this.mapping = mapping;
  }

  @Override
  public Mapping mapping() {
    return mapping;
  }

  @Override
  public boolean isDevice() {
    return true;
  }

  @Override
  public Optional<String> objection(BoundSeed seed) {
    return Optional.empty();
  }

  @Override
  public List<String> conditions(Site printed) {
    String most =
        needs.removeAll(printed).stream()
            .reduce((a, b) -> "dxt_most(" + a + ", " + b + ")")
            .orElse("0");
    return List.of("dxt_reserve(" + most + ")");
  }

  @Override
  public void release(Listing out) {
    out.line("dxt_release();");
  }

  @Override
  public List<String> declarations() {
    return Stream.concat(
            watched.stream().map(each -> each.definition("static __device__ ", "")),
            kernels.stream())
        .map(each -> "#ifdef __CUDACC__\n" + each + "#endif")
        .toList();
  }

  @Override
  public void print(BoundSeed seed, Site site) {
    Transfers transfers = new Transfers(seed.type(), site);
    seed.scalars().values().forEach(transfers::fetch);
    mapping.print(
        seed,
        site.out(),
        operand -> {
          // Calls on the blocks of a triangle may read beyond it.
          boolean needed = operand.read() || operand.factor().isTriangle();
          return transfers.open(
              site.workspace().address(operand),
              operand.factor(),
              needed,
              operand.written() && operand.kept());
        },
        transfers::temporary);
    needs.put(site, transfers.close());
  }

  @Override
  public void print(Nest nest, Piece piece, Site site) {
    if (!(piece instanceof Piece.ElementWise function)) {
      onHost(nest, piece, site);
      return;
    }
    DeviceKernel kernel = new DeviceKernel("dxt_kernel_" + (kernels.size() + 1), nest, function);
    Listing out = site.out();
    if (kernel.watched.isEmpty()) {
      launch(kernel, nest, site);
      out.line("#else");
      onHost(nest, piece, site);
      out.line("#endif");
    } else {
      out.open("");
      out.line("int " + DeviceMath.ALARM + " = 1;");
      launch(kernel, nest, site);
      out.line("#endif");
      out.open("if (" + DeviceMath.ALARM + ")");
      onHost(nest, piece, site);
      out.close();
      out.close();
    }
  }

  private void launch(DeviceKernel kernel, Nest nest, Site site) {
    site.out().line("#ifdef __CUDACC__");
    Transfers transfers = new Transfers(nest.type(), site);
    kernels.add(kernel.launch(transfers, site.out()));
    watched.addAll(kernel.watched);
    needs.put(site, transfers.close());
  }

  private static void onHost(Nest nest, Piece piece, Site site) {
    if (site.resident()) {
      for (Assignment step : piece.steps()) {
        for (CExpr place : step.places()) {
          List<Range> box = nest.box(step, place);
          Storage storage = nest.access(place).storage();
          Transfers.toHost(
              storage.element(Lists.transform(box, Range::low)),
              storage.element(Lists.transform(box, Range::high)),
              place.equals(step.target()),
              site);
        }
      }
    }
    LoopPrinter.print(piece.steps(), site.out());
  }
}
