package org.dxter.internal.c.nest;

import com.google.common.base.CaseFormat;
import com.google.common.base.Suppliers;
import com.sun.jna.FunctionMapper;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLong;
import com.sun.jna.Pointer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.dla.generate.Workshop;

/** Asks the integer set library whether conditions can hold. One thread may use it. */
public final class Isl implements AutoCloseable {
  private static final long MAX_OPERATIONS = 1_000_000;
  private static final int CONTINUE_ON_ERROR = 1;
  private static final Supplier<Functions> LIBRARY = Suppliers.memoize(Isl::load);

  /** The functions of libisl, in camel case and without their prefix. */
  private interface Functions extends Library {
    Pointer ctxAlloc();

    void ctxFree(Pointer context);

    void ctxSetMaxOperations(Pointer context, NativeLong count);

    void ctxResetOperations(Pointer context);

    void optionsSetOnError(Pointer context, int action);

    Pointer setReadFromStr(Pointer context, String text);

    int setIsEmpty(Pointer set);

    void setFree(Pointer set);
  }

  private final Functions isl = LIBRARY.get();
  private final Pointer context = isl.ctxAlloc();
  private final Map<String, Boolean> answers = new HashMap<>();

  public Isl() {
    isl.optionsSetOnError(context, CONTINUE_ON_ERROR);
    isl.ctxSetMaxOperations(context, new NativeLong(MAX_OPERATIONS));
  }

  private static Functions load() {
    FunctionMapper names =
        (library, method) ->
            "isl_" + CaseFormat.LOWER_CAMEL.to(CaseFormat.LOWER_UNDERSCORE, method.getName());
    try {
      return Native.load("isl", Functions.class, Map.of(Library.OPTION_FUNCTION_MAPPER, names));
    } catch (UnsatisfiedLinkError missing) {
      throw new Workshop.Missing("cannot load libisl; install it (Debian: libisl23)");
    }
  }

  /** False only if isl proves, within its budget, that no integers meet the condition. */
  public boolean mayHold(Condition condition) {
    Map<List<Atom>, String> names = new LinkedHashMap<>();
    String text = condition.text(atoms -> names.computeIfAbsent(atoms, key -> "v" + names.size()));
    return answers.computeIfAbsent(
        "{ [" + String.join(", ", names.values()) + "] : " + text + " }", this::mayHavePoints);
  }

  private boolean mayHavePoints(String text) {
    isl.ctxResetOperations(context);
    Pointer set = isl.setReadFromStr(context, text);
    boolean empty = isl.setIsEmpty(set) == 1;
    isl.setFree(set);
    return !empty;
  }

  @Override
  public void close() {
    isl.ctxFree(context);
  }
}
