package org.dxter.internal.core.syntax;

import com.google.common.base.Ascii;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Collection;
import java.util.Objects;
import java.util.function.Supplier;

/** Bad input. The message is written for the user: the place, the cause and the mend. */
public class Diagnostic extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public Diagnostic(String message) {
    // Overload resolution and planning throw these freely, so they carry no stack.
    super(message, null, false, false);
  }

  public Diagnostic(SourceLocation location, String cause) {
    this(location + ": " + cause);
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }

  /** Runs an action, and puts a prefix such as its place before whatever it refuses. */
  public static <T> T at(Object prefix, Supplier<T> action) {
    try {
      return action.get();
    } catch (Diagnostic diagnostic) {
      throw diagnostic.saying(prefix + ": " + diagnostic.getMessage());
    }
  }

  /** This refusal as it is passed outward. */
  protected Diagnostic saying(String message) {
    return new Diagnostic(message);
  }

  /** What could not be done, and why, in the operating system's words. */
  public static Diagnostic of(String failure, IOException cause) {
    return new Diagnostic(failure + ": " + reason(cause));
  }

  private static String reason(IOException cause) {
    if (cause instanceof NoSuchFileException) {
      return "no such file or folder";
    } else if (cause instanceof AccessDeniedException) {
      return "permission denied";
    } else if (cause instanceof FileAlreadyExistsException taken) {
      return taken.getFile() + " is in the way";
    }
    String reason = cause instanceof FileSystemException e ? e.getReason() : cause.getMessage();
    return Ascii.toLowerCase(Objects.requireNonNullElse(reason, "input or output failed"));
  }

  public static Diagnostic unknown(String what, String name, Collection<String> known) {
    String mend = known.isEmpty() ? "" : "; choose from " + String.join(", ", known);
    return new Diagnostic("unknown " + what + " '" + name + "'" + mend);
  }
}
