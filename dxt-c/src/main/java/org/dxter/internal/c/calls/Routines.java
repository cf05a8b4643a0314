package org.dxter.internal.c.calls;

import org.dxter.internal.codegen.folder.FolderTarget;
import org.dxter.internal.codegen.generate.Loader;
import org.dxter.internal.codegen.generate.Settings;

/** A library whose calls the rules of target {@code cblas} or {@code cublas} find. */
public enum Routines {
  CBLAS,
  MKL,
  CUBLAS;

  /** Loads its target as {@code lift} needs it. */
  public Loader loader(Settings settings) {
    return new Loader(
        FolderTarget.named(this == CUBLAS ? "cublas" : "cblas"),
        settings.parameter("lifting", 1).parameter("mkl", this == MKL ? 1 : 0));
  }
}
