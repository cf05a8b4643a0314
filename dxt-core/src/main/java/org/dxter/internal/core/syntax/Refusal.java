package org.dxter.internal.core.syntax;

import java.util.Collection;
import java.util.function.Supplier;

/** Bad input. The message is written for the user: the place, the cause and the mend. */
public class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public Refusal(String message) {
    // Overload resolution and planning throw these freely, so they carry no stack.
    super(message, null, false, false);
  }

  public Refusal(Place place, String cause) {
    this(place + ": " + cause);
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }

  /** Runs an action, and puts a prefix such as its place before whatever it refuses. */
  public static <T> T at(Object prefix, Supplier<T> action) {
    try {
      return action.get();
    } catch (Refusal refusal) {
      throw refusal.saying(prefix + ": " + refusal.getMessage());
    }
  }

  /** This refusal as it is passed outward. */
  protected Refusal saying(String message) {
    return new Refusal(message);
  }

  public static Refusal unknown(String what, String name, Collection<String> known) {
    String mend = known.isEmpty() ? "" : "; choose from " + String.join(", ", known);
    return new Refusal("unknown " + what + " '" + name + "'" + mend);
  }
}
