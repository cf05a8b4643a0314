package org.dxter.internal.c.sets;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dxter.internal.c.tree.Atom;

/**
 * Has isl print sets and their values as C, which is exact even where they have strides.
 *
 * @param context what holds wherever the C is evaluated
 * @param operands C of type long for each product of atoms
 */
public record SetPrinter(IntSet context, Function<List<Atom>, String> operands) {
  private static final Pattern NAME = Pattern.compile("\\b[a-z]\\w*");
  private static final Map<String, String> MACROS =
      Map.of("min", "DXT_MIN", "max", "DXT_MAX", "floord", "DXT_FLOOR");

  /** Whether a set holds. */
  public String test(IntSet set) {
    return print(build -> set.sets.isl.astBuildExprFromSet(build, set.copy()));
  }

  /** The least value that a set leaves an atom, wherever it leaves any. */
  public String least(IntSet set, Atom atom) {
    Libisl isl = set.sets.isl;
    return set.isEmpty()
        ? "0"
        : print(
            build -> isl.astBuildExprFromPwAff(build, isl.setDimMin(set.over(List.of(atom)), 0)));
  }

  private String print(UnaryOperator<Pointer> expression) {
    IntSets sets = context.sets;
    Pointer build = sets.isl.astBuildFromContext(context.copy());
    Pointer tree = expression.apply(build);
    Pointer text = sets.isl.astExprToCStr(tree);
    sets.isl.astExprFree(tree);
    sets.isl.astBuildFree(build);
    sets.require(text != null);
    String code = text.getString(0);
    Native.free(Pointer.nativeValue(text));
    return NAME.matcher(code).replaceAll(name -> Matcher.quoteReplacement(spelled(name.group())));
  }

  private String spelled(String name) {
    String macro = MACROS.get(name);
    return macro == null ? operands.apply(context.sets.atoms(name)) : macro;
  }
}
