package org.dxter;

import java.nio.file.InvalidPathException;
import java.util.function.Supplier;
import org.dxter.internal.codegen.files.Toolchain;
import org.dxter.internal.core.syntax.Diagnostic;

/** Bad input. The message gives the place, the cause and, where there is one, the mend. */
public class DxterException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  DxterException(Diagnostic refusal) {
    super(refusal.getMessage(), refusal);
  }

  /** For a file's name that the system cannot spell. */
  public DxterException(InvalidPathException name) {
    super(name.getInput() + ": is no path in this locale; try LC_ALL=C.UTF-8", name);
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }

  static void run(Runnable action) {
    guard(
        () -> {
          action.run();
          return action;
        });
  }

  /** Runs internal code, and turns what it refuses into the public exceptions. */
  static <T> T guard(Supplier<T> action) {
    try {
      return action.get();
    } catch (Toolchain.Missing missing) {
      throw new MissingToolException(missing);
    } catch (Diagnostic refusal) {
      throw new DxterException(refusal);
    } catch (InvalidPathException path) {
      throw new DxterException(path);
    }
  }
}
