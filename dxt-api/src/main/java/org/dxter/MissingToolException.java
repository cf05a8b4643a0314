package org.dxter;

import org.dxter.internal.core.syntax.Diagnostic;

/** A compiler, MPI or a library that native code needs is not installed. */
public final class MissingToolException extends DxterException {
  private static final long serialVersionUID = 1L;

  MissingToolException(Diagnostic refusal) {
    super(refusal);
  }
}
