package org.dxter.internal.c.flow;

import com.google.common.collect.Streams;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.dxter.internal.c.program.CProgram;
import org.dxter.internal.c.sets.Condition;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.MathFunction;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Span;
import org.dxter.internal.c.tree.Variable;

/** Runs the calls of functions that no file defines, of which the standard library's are known. */
public record Library(ExecutionState state, Execution caller, Span span) {
  /** In the count, where an operator or an element is 1. */
  private static final int MATHEMATICAL_FUNCTION = 20;

  private static final int ALLOCATION = 100;
  private static final String ALLOCATED = "allocated memory";

  /**
   * Those of math.h, complex.h and stdlib.h that read only their arguments, but for MathFunction's.
   */
  private static final Pattern COSTLY =
      Pattern.compile(
          "(__builtin_)?(c?(sqrt|pow|exp|log|a?(sin|cos|tan)h?)|cbrt|exp2|expm1|log(2|10|1p|b)|ilogb|atan2|hypot|erfc?|tgamma"
              + "|fmod|remainder|ldexp|scalbl?n|next(after|toward)|cabs|carg|cproj)[fl]?");

  private static final Pattern CHEAP =
      Pattern.compile(
          "(__builtin_)?(fabs|fmin|fmax|fma|fdim|floor|ceil|trunc|copysign|l{0,2}(round|rint)|nearbyint|creal|cimag|conj)[fl]?"
              + "|l{0,2}div|__builtin_(complex|(popcount|parity|clz|ctz|ffs)l{0,2}|bswap(16|32|64))");

  /** These store their results through all their pointers. */
  private static final Pattern STORING =
      Pattern.compile("(__builtin_)?(frexp|modf|remquo|sincos)[fl]?");

  /** These read on from their pointers for as long as the data says. */
  private static final Pattern SCANNING =
      Pattern.compile("(__builtin_)?(strn?len|strn?cmp|memcmp|strc?spn)");

  /** Whether a variable stands for what a call of malloc gives. */
  public static boolean isAllocated(Variable variable) {
    return variable.name().equals(ALLOCATED);
  }

  public static boolean maySetErrno(CExpr.Call call) {
    return call.math()
        .map(MathFunction::maySetErrno)
        .orElseGet(
            () ->
                allocates(call)
                    || COSTLY.matcher(call.function()).matches()
                    || STORING.matcher(call.function()).matches());
  }

  private static boolean allocates(CExpr.Call call) {
    return call.function().matches("[mc]alloc|aligned_alloc");
  }

  /** A pointer to memory that nothing else reaches, if an expression allocates some. */
  Optional<Poly> allocation(CExpr expr, CType pointer) {
    if (expr instanceof CExpr.Call call
        && allocates(call)
        && isStandard(call)
        && !pointer.element().equals(CType.Other.VOID)) {
      Variable memory =
          Variable.made(
              ALLOCATED,
              new CType.Array(pointer.element(), Optional.empty()),
              Variable.Kind.SCRATCH);
      return Optional.of(
          state.symbols.of(
              new Symbol.AddressOf(Address.of(memory).element(Poly.ZERO, pointer.element()))));
    }
    return Optional.empty();
  }

  private boolean isStandard(CExpr.Call call) {
    CProgram program = state.analysis.program();
    return program.callee(caller.routine(), call.function()).isEmpty()
        && !program.isReplaceable(call.function())
        && (call.mathematical() || program.isOfLibrary(call.function()));
  }

  /** Gives the value, if that is followed. */
  Optional<Poly> call(CExpr.Call call, List<Poly> arguments) {
    String name = call.function();
    if (state.analysis.program().isReplaceable(name)) {
      obstruct(call, "for which the linker may take another definition");
    } else if (call.mathematical()) {
      state.spend(
          call.isOf(MathFunction.FABS, MathFunction.FMIN, MathFunction.FMAX, MathFunction.FMA)
              ? 1
              : MATHEMATICAL_FUNCTION);
    } else if (BlockAccesses.isOf(call)) {
      if (!new BlockAccesses(state, span).run(call, arguments)) {
        obstruct(call, "on what is not seen to be whole elements of a plain array");
      }
    } else if (name.matches("l{0,2}abs") && arguments.size() == 1) {
      Poly operand =
          new Evaluation(state, caller, span)
              .convert(arguments.get(0), call.children().get(0).type(), CType.Integral.LONG);
      return Optional.of(
          state.symbols.choice(Condition.atLeast(operand, Poly.ZERO), operand, operand.times(-1)));
    } else if (!isStandard(call)) {
      obstruct(call, "which is not defined in the files given; give its file too");
    } else if (!run(call, arguments)) {
      obstruct(call, "which may do I/O or keep state");
    }
    return Optional.empty();
  }

  /** Says whether the function's effect is known. */
  private boolean run(CExpr.Call call, List<Poly> arguments) {
    String name = call.function();
    boolean stores = STORING.matcher(name).matches();
    if (stores || SCANNING.matcher(name).matches()) {
      Streams.forEachPair(
          call.children().stream(),
          arguments.stream(),
          (argument, value) -> access(argument, value, stores));
      state.spend(MATHEMATICAL_FUNCTION);
    } else if (allocates(call)) {
      state.spend(ALLOCATION);
    } else if (name.equals("free") && arguments.size() == 1) {
      // To the rest of a program, that is a store to all of it.
      scan(arguments.get(0), call.children().get(0).type().element(), Trace.Mode.WRITE);
    } else if (COSTLY.matcher(name).matches() || CHEAP.matcher(name).matches()) {
      state.spend(COSTLY.matcher(name).matches() ? MATHEMATICAL_FUNCTION : 1);
    } else {
      // A failed assertion ends the program, on whichever thread.
      return name.equals("__assert_fail");
    }
    return true;
  }

  private void access(CExpr argument, Poly pointer, boolean stores) {
    if (stores && argument.type().isIndexable()) {
      Address address = state.symbols.element(pointer, Poly.ZERO, argument.type().element());
      state.add(
          new Trace.Access(address, Trace.Mode.WRITE, Optional.empty(), span, Optional.empty()));
      state.store.clobber(address.location());
    } else if (argument.type().isIndexable() && !(argument instanceof CExpr.Constant)) {
      scan(pointer, argument.type().element(), Trace.Mode.READ);
    }
  }

  private void scan(Poly pointer, CType type, Trace.Mode mode) {
    Symbols symbols = state.symbols;
    Address address =
        symbols.element(
            type.equals(CType.Other.VOID) ? symbols.unknown() : pointer, symbols.unknown(), type);
    Trace access = new Trace.Access(address, mode, Optional.empty(), span, Optional.empty());
    state.add(new Trace.Branch(symbols.unknownCondition(), access, Trace.Sequence.NOTHING));
    if (mode == Trace.Mode.WRITE) {
      state.store.clobber(address.location());
    }
  }

  private void obstruct(CExpr.Call call, String cause) {
    state.obstructByCall(call.function(), cause, span.line());
  }
}
