package org.dxter.internal.c.parallel;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.dxter.internal.c.flow.Analysis;
import org.dxter.internal.c.flow.Execution;
import org.dxter.internal.c.flow.Preconditions;
import org.dxter.internal.c.program.CRoutine;
import org.dxter.internal.c.source.Unit;
import org.dxter.internal.c.tree.Declined;
import org.dxter.internal.c.tree.Stmt;

/** Puts the outermost profitable loops of a program on threads, and says why not of the others. */
public final class Parallelization {
  /** So few iterations do not divide evenly, and an inner loop is tried first. */
  private static final int FEW_ITERATIONS = 8;

  /** A wavefront's threads meet so often that it costs as much as this many parallel loops. */
  private static final int WAVEFRONT_STARTS = 4;

  private static final int BYTES_PER_OPERATION = 2;

  /** A loop within so many others is started too often to bear a clause that is false. */
  private static final int OFTEN = 2;

  private final Analysis analysis;
  private final Preconditions preconditions;
  private final long leastWork;
  private final boolean exact;
  private final StackUsage stacks;
  private final Map<Unit, Draft> drafts;
  private final Speculation speculation;

  /** For each function, the calls of it that threads make. */
  private final Multiset<CRoutine> threaded = HashMultiset.create();

  private final Multiset<CRoutine> calls = HashMultiset.create();

  /** The counted loops whose iterations were not shown to be independent. */
  private final Set<Stmt> dependent = Sets.newIdentityHashSet();

  /** Those that were, whatever became of them. */
  private final Set<Stmt> independent = Sets.newIdentityHashSet();

  /** The code for a loop, and whether that has few iterations. */
  private record Plan(OpenMp code, boolean few) {}

  private Parallelization(
      Analysis analysis, long leastWork, boolean exact, Map<Unit, Draft> drafts) {
    this.analysis = analysis;
    this.preconditions = new Preconditions(analysis, analysis.program()::hasKnownCallers);
    this.leastWork = leastWork;
    this.exact = exact;
    this.stacks = new StackUsage(analysis);
    this.drafts = drafts;
    this.speculation = new Speculation(analysis);
  }

  /** What the top of a file needs for the loops of its draft. */
  public static List<String> declarations(Draft draft) {
    return ParallelRegion.runtime(draft.edits().inserted());
  }

  /** Adds to a draft of each file. If it is to be exact, no sum of real numbers is reordered. */
  public static void run(
      Analysis analysis, long leastWork, boolean exact, Map<Unit, Draft> drafts) {
    Parallelization all = new Parallelization(analysis, leastWork, exact, drafts);
    for (CRoutine each : Lists.reverse(analysis.program().bottomUp())) {
      analysis.sets().restore();
      all.function(each);
    }
  }

  private Draft draft(CRoutine routine) {
    return requireNonNull(drafts.get(routine.unit()));
  }

  private void function(CRoutine routine) {
    Stmt body = routine.procedure().body();
    if (!analysis.program().isOwn(routine)) {
      calls.addAll(analysis.program().callees(routine, body));
      return;
    } else if (calls.contains(routine) && calls.count(routine) == threaded.count(routine)) {
      cover(routine, body, "its function is only called by parallel loops");
    } else {
      visit(routine, body, 0);
    }
    calls.addAll(analysis.program().callees(routine, body));
  }

  private void cover(CRoutine routine, Stmt statement, String why) {
    threaded.addAll(analysis.program().callees(routine, statement));
    draft(routine).leaveAll(routine, statement, why);
  }

  /** Says whether any loop was taken. */
  private boolean visit(CRoutine routine, Stmt statement, int depth) {
    Draft draft = draft(routine);
    if (draft.isTaken(statement)) {
      return true;
    } else if (new Placement(routine.unit()).isParallel(statement)) {
      cover(routine, statement, "it is under a parallel directive already");
      return true;
    } else if (!(statement instanceof Stmt.Loop loop)) {
      return inside(routine, statement, depth);
    } else if (draft.holdsTaken(loop)) {
      draft.leave(routine, loop, "it holds a nest that is lifted");
      return inside(routine, loop, depth + 1);
    } else {
      return loop(routine, loop, depth);
    }
  }

  private boolean inside(CRoutine routine, Stmt statement, int depth) {
    boolean any = false;
    for (Stmt each : statement.children()) {
      any |= visit(routine, each, depth);
    }
    return any;
  }

  private boolean loop(CRoutine routine, Stmt.Loop loop, int depth) {
    Draft draft = draft(routine);
    Plan plan;
    try {
      plan = plan(routine, loop, depth);
    } catch (Declined why) {
      draft.leave(routine, loop, why.reason());
      return inside(routine, loop, depth + 1) || wavefront(routine, loop);
    }
    if (plan.few() && inside(routine, loop, depth + 1)) {
      draft.leave(routine, loop, "it has few iterations, and a loop within has more");
      return true;
    }
    take(routine, loop, plan.code());
    if (plan.code().isSpeculative() && !plan.few()) {
      // Where its premises fail, the original runs, and can have parallel loops within.
      inside(routine, loop, depth + OFTEN);
    }
    return true;
  }

  /** Under no premises if it can be, and else under the first that help. */
  private Plan plan(CRoutine routine, Stmt.Loop loop, int depth) {
    new Placement(routine.unit()).require(loop);
    Declined reason;
    try {
      analysis.sets().renew();
      return plan(candidate(routine, loop), depth);
    } catch (Declined why) {
      reason = why;
    }
    for (Execution special :
        independent.contains(loop) ? List.<Execution>of() : speculation.tries(routine, loop)) {
      try {
        analysis.sets().renew();
        return plan(new CandidateLoop(analysis, special, loop, preconditions.of(loop)), depth);
      } catch (Declined why) {
        // What holds only for some values would be no true reason.
        reason = special.premises(loop).constants().isEmpty() ? why : reason;
      }
    }
    throw reason;
  }

  private Plan plan(CandidateLoop candidate, int depth) {
    Stmt.Loop loop = candidate.loop();
    boolean general = !candidate.isSpecialized();
    if (general) {
      dependent.add(loop);
    }
    Independence terms = new Scoping(candidate, new LoopDependences(candidate), exact).decide(true);
    Optional<String> pays =
        terms.inspection().filter(each -> leastWork > 0).flatMap(Inspection::pays);
    dependent.remove(loop);
    independent.add(loop);
    Profitability profitability = new Profitability(candidate);
    Optional<String> test =
        Stream.concat(enough(profitability, terms, 1).stream(), pays.stream())
            .reduce((a, b) -> a + " && " + b);
    return new Plan(
        OpenMp.of(
            candidate,
            terms,
            test,
            stacks.test(candidate, terms),
            depth >= OFTEN && test.isPresent()),
        isFew(profitability));
  }

  /** The last resort, for a nest of which both loops carry dependences. */
  private boolean wavefront(CRoutine routine, Stmt.Loop loop) {
    if (!(loop.body().sole() instanceof Stmt.Loop inner
        && dependent.contains(loop)
        && dependent.contains(inner))) {
      return false;
    }
    try {
      analysis.sets().renew();
      CandidateLoop rows = candidate(routine, loop);
      CandidateLoop columns = candidate(routine, inner);
      Wavefront nest = new Wavefront(rows, columns, exact);
      Profitability profitability = new Profitability(rows);
      if (isFew(profitability) || isFew(new Profitability(columns))) {
        return false;
      }
      take(
          routine,
          loop,
          OpenMp.of(
              rows,
              nest,
              enough(profitability, nest.terms(), WAVEFRONT_STARTS),
              stacks.test(rows, nest.terms())));
      return true;
    } catch (Declined noWavefront) {
      return false;
    }
  }

  private CandidateLoop candidate(CRoutine routine, Stmt.Loop loop) {
    new Placement(routine.unit()).require(loop);
    return new CandidateLoop(analysis, routine, loop, preconditions.of(loop));
  }

  private Optional<String> enough(Profitability profitability, Independence terms, int starts) {
    return profitability.test(
        leastWork == 0 ? 0 : starts * leastWork + terms.copiedBytes() / BYTES_PER_OPERATION);
  }

  private boolean isFew(Profitability profitability) {
    return leastWork > 0 && profitability.mostIterations() <= FEW_ITERATIONS;
  }

  private void take(CRoutine routine, Stmt.Loop loop, OpenMp code) {
    code.insert(draft(routine).edits());
    if (!code.isSpeculative()) {
      cover(routine, loop.body(), "it is within the parallel loop of line " + loop.span().line());
    }
    draft(routine).change(routine, loop, code.describe());
  }
}
