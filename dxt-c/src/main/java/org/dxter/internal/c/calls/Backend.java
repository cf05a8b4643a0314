package org.dxter.internal.c.calls;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.dxter.internal.c.algebra.MatrixFactor;
import org.dxter.internal.c.algebra.Piece;
import org.dxter.internal.c.algebra.View;
import org.dxter.internal.c.nest.Nest;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.codegen.print.Listing;

/** A target of {@code lift}: what runs the pieces of a nest. One serves one file. */
public interface Backend {
  /**
   * The place in the program for which code is printed.
   *
   * @param resident whether it lies in a region that keeps data on the device
   */
  record Site(Workspace workspace, Listing out, boolean resident) {}

  /** The search whose costs decide if a nest gains. */
  Mapping mapping();

  /** Whether the work is done in another memory, with kernels for functions of entries. */
  default boolean isDevice() {
    return false;
  }

  /** Whether its calls are made for the sizes as they are now, and are short. */
  default boolean hasFixedSizes() {
    return false;
  }

  /** Whether a scalar result is written through its address. */
  default boolean takesAddresses() {
    return true;
  }

  /** Whether a view is the way round in which this target takes it. */
  default boolean isStored(View view) {
    return view.isRowMajor();
  }

  /** Whether the calls are sure to multiply out the terms with a zero too, so that NaN spreads. */
  default boolean formsEveryTerm(Piece.Equation equation) {
    return equation.factors().stream().noneMatch(MatrixFactor::isTriangle)
        && !equation.isFactorization()
        && !equation.chain().get(0).view().columns().equals(Poly.ONE);
  }

  /**
   * Whether any seed may fail after it has begun to write, and then clears {@link Check#PASSED}.
   */
  default boolean mayFail() {
    return false;
  }

  /** The routines of a library that a seed calls from the user's file. */
  default List<String> routines(BoundSeed seed) {
    return List.of();
  }

  /** Why a seed alone is no reason to replace loops, if it is none. */
  Optional<String> objection(BoundSeed seed);

  void print(BoundSeed seed, Site site);

  /** Prints a piece that is no equation. */
  default void print(Nest nest, Piece piece, Site site) {
    LoopPrinter.print(piece.steps(), site.out());
  }

  /** What must hold at run time, beside the guard of the nest. */
  default List<String> conditions(Site printed) {
    return List.of();
  }

  /** Gives back what the conditions took, whether or not they held. */
  default void release(Listing out) {}

  /** Declarations for the top of the file. */
  default List<String> declarations() {
    return List.of();
  }

  /** The files that must be compiled with it, by name. */
  default Map<String, String> companions() {
    return Map.of();
  }
}
