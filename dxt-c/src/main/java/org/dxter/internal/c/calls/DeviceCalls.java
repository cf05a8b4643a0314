package org.dxter.internal.c.calls;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.dxter.internal.c.algebra.Piece;
import org.dxter.internal.c.nest.Assignment;
import org.dxter.internal.c.nest.Nest;
import org.dxter.internal.c.nest.Range;
import org.dxter.internal.c.nest.Storage;
import org.dxter.internal.c.tree.Term;

/** Calls of cuBLAS between transfers, and CUDA kernels for functions of entries. */
public final class DeviceCalls implements Backend {
  /** The variable that holds the mirrors of a data region. */
  public static final String DATA = "dxt_data";

  private final Mapping mapping;
  private final List<String> kernels = new ArrayList<>();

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
  public List<String> conditions() {
    return List.of("dxt_handle()");
  }

  @Override
  public List<String> declarations() {
    return kernels;
  }

  @Override
  public void print(BoundSeed seed, Site site) {
    Transfers transfers = new Transfers(seed.type(), site);
    seed.scalars().values().forEach(transfers::fetch);
    new CallPrinter(mapping, seed.type(), site.out())
        .print(
            seed,
            operand -> {
              // What lies beyond a triangle is copied back with it.
              boolean needed = operand.read() || operand.factor().isTriangle();
              return transfers.open(
                  site.workspace().address(operand),
                  operand.view(),
                  needed,
                  operand.written() && operand.kept());
            },
            transfers::temporary);
    transfers.close();
  }

  @Override
  public void print(Nest nest, Piece piece, Site site) {
    if (piece instanceof Piece.ElementWise function) {
      site.out().line("#ifdef __CUDACC__");
      kernels.add(
          new DeviceKernel("dxt_kernel_" + (kernels.size() + 1), nest, function).launch(site));
      site.out().line("#else");
    }
    if (site.resident()) {
      for (Assignment step : piece.steps()) {
        for (Term place : step.places()) {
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
    if (piece instanceof Piece.ElementWise) {
      site.out().line("#endif");
    }
  }
}
