package org.dxter.internal.c.sets;

import com.google.common.base.CaseFormat;
import com.google.common.base.Suppliers;
import com.sun.jna.FunctionMapper;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLong;
import com.sun.jna.Pointer;
import java.util.Map;
import java.util.function.Supplier;
import org.dxter.internal.codegen.files.Toolchain;

/** The functions of the integer set library, in camel case and without their prefix. */
interface Libisl extends Library {
  int PARAMETER = 1;
  int VARIABLE = 3;
  int CONTINUE_ON_ERROR = 1;
  Supplier<Libisl> LOADED = Suppliers.memoize(Libisl::load);

  private static Libisl load() {
    FunctionMapper names =
        (library, method) ->
            "isl_"
                + CaseFormat.LOWER_CAMEL
                    .to(CaseFormat.LOWER_UNDERSCORE, method.getName())
                    .replace("_c_", "_C_");
    try {
      return Native.load("isl", Libisl.class, Map.of(Library.OPTION_FUNCTION_MAPPER, names));
    } catch (UnsatisfiedLinkError missing) {
      throw new Toolchain.Missing("cannot load libisl; install it (Debian: libisl23)");
    }
  }

  Pointer ctxAlloc();

  void ctxFree(Pointer context);

  void ctxSetMaxOperations(Pointer context, NativeLong count);

  void ctxResetOperations(Pointer context);

  void ctxAbort(Pointer context);

  void ctxResume(Pointer context);

  void optionsSetOnError(Pointer context, int action);

  Pointer setReadFromStr(Pointer context, String text);

  Pointer setCopy(Pointer set);

  void setFree(Pointer set);

  int setIsEmpty(Pointer set);

  Pointer setIntersect(Pointer set, Pointer other);

  Pointer setUnion(Pointer set, Pointer other);

  Pointer setSubtract(Pointer set, Pointer other);

  Pointer setGist(Pointer set, Pointer context);

  Pointer setCoalesce(Pointer set);

  Pointer setSimpleHull(Pointer set);

  Pointer setFromBasicSet(Pointer basic);

  Pointer setRemoveDivs(Pointer set);

  Pointer setRemoveRedundancies(Pointer set);

  Pointer setDropUnusedParams(Pointer set);

  Pointer setProjectOut(Pointer set, int type, int first, int count);

  Pointer setSetDimName(Pointer set, int type, int position, String name);

  Pointer setFromParams(Pointer set);

  Pointer setParams(Pointer set);

  Pointer setMoveDims(Pointer set, int toType, int to, int fromType, int from, int count);

  Pointer setLexmin(Pointer set);

  Pointer setLexmax(Pointer set);

  Pointer setDimMin(Pointer set, int position);

  Pointer astBuildFromContext(Pointer context);

  Pointer astBuildExprFromSet(Pointer build, Pointer set);

  Pointer astBuildExprFromPwAff(Pointer build, Pointer function);

  void astBuildFree(Pointer build);

  Pointer astExprToCStr(Pointer expression);

  void astExprFree(Pointer expression);

  int setDim(Pointer set, int type);

  String setGetDimName(Pointer set, int type, int position);

  int setNBasicSet(Pointer set);

  Pointer setGetBasicSetList(Pointer set);

  Pointer basicSetListGetAt(Pointer list, int position);

  void basicSetListFree(Pointer list);

  void basicSetFree(Pointer basic);

  Pointer basicSetEqualitiesMatrix(Pointer basic, int first, int second, int third, int fourth);

  Pointer basicSetInequalitiesMatrix(Pointer basic, int first, int second, int third, int fourth);

  int matRows(Pointer matrix);

  Pointer matGetElementVal(Pointer matrix, int row, int column);

  void matFree(Pointer matrix);

  double valGetD(Pointer value);

  void valFree(Pointer value);
}
