package org.dxter.internal.c.sets;

import com.sun.jna.NativeLong;
import com.sun.jna.Pointer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.dxter.internal.c.tree.Atom;

/** Asks the integer set library whether conditions can hold. One thread may use it. */
public final class Isl implements AutoCloseable {
  private static final long MAX_OPERATIONS = 1_000_000;

  private final Libisl isl = Libisl.LOADED.get();
  private final Pointer context = isl.ctxAlloc();
  private final Map<String, Boolean> answers = new HashMap<>();

  public Isl() {
    isl.optionsSetOnError(context, Libisl.CONTINUE_ON_ERROR);
    isl.ctxSetMaxOperations(context, new NativeLong(MAX_OPERATIONS));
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
