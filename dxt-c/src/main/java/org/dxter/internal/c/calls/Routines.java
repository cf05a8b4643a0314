package org.dxter.internal.c.calls;

import com.google.common.base.Ascii;
import java.util.List;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.codegen.generate.Loader;
import org.dxter.internal.codegen.generate.Rulebook;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.core.rules.Domain;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.dla.matrix.Matrices;

/** A library whose calls the rules in {@code knowledge-bases/cblas} find. */
public enum Routines implements Rulebook {
  CBLAS,
  MKL,
  CUBLAS;

  @Override
  public String folder() {
    return "cblas";
  }

  @Override
  public Domain domain() {
    return new Matrices();
  }

  @Override
  public String mainBlock() {
    return "NB";
  }

  public KnowledgeBase load(Settings settings) {
    Settings own =
        settings.parameter("mkl", this == MKL ? 1 : 0).parameter("cublas", this == CUBLAS ? 1 : 0);
    return new Loader(this, own).load(List.of());
  }

  /** The name of a BLAS routine. */
  String routine(CType.Real type, String name) {
    return (this == CUBLAS ? "cublas" + Ascii.toUpperCase(type.letter()) : "cblas_" + type.letter())
        + name;
  }

  String transposition(boolean transposed) {
    return this == CUBLAS
        ? (transposed ? "CUBLAS_OP_T" : "CUBLAS_OP_N")
        : transposed ? "CblasTrans" : "CblasNoTrans";
  }

  /** cuBLAS is column-major, and so sees the other triangle. */
  String triangle(boolean lower) {
    return this == CUBLAS
        ? "CUBLAS_FILL_MODE_" + (lower ? "UPPER" : "LOWER")
        : lower ? "CblasLower" : "CblasUpper";
  }

  String diagonal(boolean unit) {
    return this == CUBLAS
        ? "CUBLAS_DIAG_" + (unit ? "UNIT" : "NON_UNIT")
        : unit ? "CblasUnit" : "CblasNonUnit";
  }
}
