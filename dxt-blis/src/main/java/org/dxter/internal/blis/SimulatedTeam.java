package org.dxter.internal.blis;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.commons.math3.complex.Complex;
import org.dxter.internal.api.explain.Frame;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Entry;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.matrix.Summing;
import org.dxter.internal.dla.matrix.Transposition;
import org.dxter.internal.dla.numeric.Dense;
import org.dxter.internal.dla.numeric.Execution;
import org.dxter.internal.dla.numeric.SharedMemory;
import org.dxter.internal.dla.numeric.Simulator;

/**
 * Runs a graph by its {@link Plan}. The iterations that threads share come in a shuffled order,
 * sums are formed in parts, and every entry that a step touches is looked up among the {@link
 * Races}.
 */
final class SimulatedTeam implements Simulator<SimulatedTeam.Held> {
  /** A rule says nothing of waits, so only finished code needs more than shared memory. */
  static final Simulator.Factory FACTORY =
      new Simulator.Factory() {
        @Override
        public Simulator<?> create(Random random, Execution execution) {
          return new SharedMemory(execution);
        }

        @Override
        public Simulator.Factory running(Program code) {
          return of(TeamLowering.of(code));
        }
      };

  private static final int PARTS = 3;

  /** A matrix or a number, and where it lies. */
  record Held(Dense data, Region region) {}

  /** A plan that is being run, and how far it has come. */
  private static final class Cursor {
    final Plan plan;
    final Object copy;
    final Map<Loop, List<Held>> sums = new HashMap<>();
    final Map<Loop, Held> totals = new HashMap<>();
    int next;

    /** The copy stands for those who share the plan's workspace. */
    Cursor(Plan plan, Object copy) {
      this.plan = plan;
      this.copy = copy;
    }
  }

  private final SharedMemory memory;
  private final Random random;
  private final Plan whole;
  private final Races races = new Races();
  private final Deque<Cursor> cursors = new ArrayDeque<>();
  private final Deque<Plan.Enter> procedures = new ArrayDeque<>();
  private final Map<Object, Object> tenants = new HashMap<>();
  private final Map<Object, Region> reserved = new HashMap<>();

  private SimulatedTeam(Random random, Execution execution, Plan whole) {
    this.memory = new SharedMemory(execution);
    this.random = random;
    this.whole = whole;
  }

  /** The simulator of one plan's graph. */
  static Simulator.Factory of(Plan plan) {
    return (random, execution) -> new SimulatedTeam(random, execution, plan);
  }

  @Override
  public Held load(Type type, Dense matrix) {
    return own(memory.load(type, matrix));
  }

  private static Held own(Dense data) {
    return new Held(data, Region.whole(new Object(), data));
  }

  @Override
  public Dense fetch(Held value) {
    return value.data();
  }

  @Override
  public Held number(double value) {
    return own(memory.number(value));
  }

  @Override
  public int extent(Held value, int axis) {
    return memory.extent(value.data(), axis);
  }

  @Override
  public Held slice(Held value, int axis, int from, int to) {
    return new Held(
        memory.slice(value.data(), axis, from, to), value.region().slice(axis, from, to));
  }

  @Override
  public Held join(Held first, Held second, int axis) {
    return new Held(
        memory.join(first.data(), second.data(), axis), first.region().join(second.region(), axis));
  }

  @Override
  public double real(Held number) {
    return memory.real(number.data());
  }

  @Override
  public boolean holds(Held number) {
    return memory.holds(number.data());
  }

  @Override
  public void graph(Frame<Held> frame, Runnable steps) {
    boolean outermost = cursors.isEmpty();
    if (outermost) {
      cursors.push(new Cursor(whole, this));
    }
    Cursor cursor = cursors.getFirst();
    for (Plan.Reserve each : Iterables.filter(cursor.plan.instructions(), Plan.Reserve.class)) {
      Held temporary = frame.parameters().apply((Node.Parameter) each.temporary());
      reserved.put(temporary.region().storage(), occupy(each.slot(), temporary.data()).region());
    }
    steps.run();
    advance(cursor.plan.instructions().size());
    if (outermost) {
      cursors.pop();
    }
  }

  @Override
  public void step(Node step, List<Held> inputs) {
    Cursor cursor = cursors.getFirst();
    if (step instanceof Loop loop && Teams.sums(loop)) {
      cursor.totals.put(loop, inputs.get(Summing.total(loop)));
    }
    advance(cursor.plan.position(step) + 1);
  }

  private void advance(int end) {
    for (Cursor cursor = cursors.getFirst(); cursor.next < end; cursor.next++) {
      Plan.Instruction instruction = cursor.plan.instructions().get(cursor.next);
      if (instruction instanceof Plan.Wait wait) {
        races.await(wait.all());
      } else if (instruction instanceof Plan.ReserveSums reserve) {
        reserveSums(reserve, cursor);
      } else if (instruction instanceof Plan.AddSums add) {
        addSums(add.loop(), cursor);
      }
    }
  }

  private void reserveSums(Plan.ReserveSums reserve, Cursor cursor) {
    Dense total = requireNonNull(cursor.totals.get(reserve.loop())).data();
    int columns = total.columns().length();
    Held all =
        occupy(
            reserve.slot(),
            Dense.of(total.rows(), Dense.Axis.whole(PARTS * columns), (i, j) -> Complex.ZERO));
    // Each part is cleared as it is taken.
    touch(all, true, "the clearing of partial sums");
    cursor.sums.put(
        reserve.loop(),
        IntStream.range(0, PARTS)
            .mapToObj(part -> slice(all, 1, part * columns, (part + 1) * columns))
            .toList());
  }

  /** What is not stored of a triangle stays zero in each part, and is left alone here. */
  private void addSums(Loop loop, Cursor cursor) {
    Held total = requireNonNull(cursor.totals.get(loop));
    Dense sum = total.data();
    races.handOut(
        false,
        () -> {
          touch(total, true, "the adding of partial sums");
          for (Held part : requireNonNull(cursor.sums.get(loop))) {
            touch(part, false, "the adding of partial sums");
            for (int i = 0; i < sum.rows().length(); i++) {
              for (int j = 0; j < sum.columns().length(); j++) {
                sum.set(i, j, sum.get(i, j).add(part.data().get(i, j)));
              }
            }
          }
        });
  }

  @Override
  public void body(Loop loop, List<Held> inputs, Consumer<List<Held>> run) {
    Cursor outer = cursors.getFirst();
    // A recursive call enters a loop that is no step of the graph around it.
    Plan.Enter enter =
        outer.plan.position(loop) < 0 ? procedures.getFirst() : (Plan.Enter) outer.plan.of(loop);
    Plan plan = enter.body();
    boolean procedure = loop.header().entry() instanceof Entry.Procedure;
    Runnable body =
        () -> {
          cursors.push(
              new Cursor(plan, plan.owner() == outer.plan.owner() ? outer.copy : races.current()));
          if (procedure) {
            procedures.push(enter);
          }
          run.accept(Teams.sums(loop) ? withPart(loop, inputs, outer) : inputs);
          if (procedure) {
            procedures.pop();
          }
          cursors.pop();
        };
    if (plan.owner() == outer.plan.owner()) {
      body.run();
    } else if (plan.owner() == Plan.Owner.PRIVATE) {
      races.handOut(loop.isTask(), body);
    } else {
      races.handToGroup(body);
    }
  }

  /** The iterations that add to one part follow each other on one thread, so they do not race. */
  private List<Held> withPart(Loop loop, List<Held> inputs, Cursor outer) {
    Held part = requireNonNull(outer.sums.get(loop)).get(random.nextInt(PARTS));
    races.touch(part.region(), false, "a partial sum");
    // The total stands for all parts, so that adding them to it conflicts with this.
    races.touch(requireNonNull(outer.totals.get(loop)).region(), false, "a partial sum");
    List<Held> changed = new ArrayList<>(inputs);
    changed.set(Summing.total(loop), own(part.data()));
    return changed;
  }

  @Override
  public List<Held> apply(Call call, List<Held> inputs, Frame<Held> frame) {
    List<Dense> data =
        memory.apply(
            call,
            inputs.stream().map(Held::data).toList(),
            new Frame<>(frame.graph(), each -> frame.parameters().apply(each).data()));
    if (call.isView()) {
      Region region = inputs.get(0).region();
      boolean turns = Transposition.ofView(call.operation().name()).transposes();
      return List.of(new Held(data.get(0), turns ? region.transposed() : region));
    }
    Plan plan = cursors.getFirst().plan;
    Map<Node, Plan.Slot> slots = ((Plan.Run) plan.of(call)).slots();
    List<Held> results =
        Simulator.results(
            call,
            inputs,
            fresh -> {
              Dense value = data.get(call.results().indexOf(fresh));
              return slots.containsKey(fresh) ? occupy(slots.get(fresh), value) : own(value);
            });
    if (call.isTemporary()) {
      return results;
    } else if (plan.owner() != Plan.Owner.PRIVATE
        && Matrices.isScalar(call.type())
        && slots.isEmpty()
        && !TeamLowering.asksFor(call, "$meet")) {
      races.handToEach(() -> work(call, inputs, results));
    } else if (plan.owner() == Plan.Owner.PRIVATE || Matrices.isScalar(call.type())) {
      work(call, inputs, results);
    } else {
      races.handOut(false, () -> work(call, inputs, results));
    }
    return results;
  }

  private void work(Call call, List<Held> inputs, List<Held> results) {
    String name = call.operation().name();
    for (int at = 0; at < inputs.size(); at++) {
      if (!Matrices.isScalar(call.inputs().get(at).type())) {
        touch(inputs.get(at), call.overwritten().contains(call.inputs().get(at)), name);
      }
    }
    Matrices.temporaries(call)
        .forEach(each -> touch(results.get(call.results().indexOf(each)), true, name));
  }

  /** A value in a slot, which its last tenant leaves. */
  private Held occupy(Plan.Slot slot, Dense data) {
    Region region = Region.whole(List.of(slot, cursors.getFirst().copy), data);
    tenants.put(region.storage(), region.tenant());
    return new Held(data, region);
  }

  private void touch(Held value, boolean writes, String step) {
    Region region = value.region();
    Region room = reserved.get(region.storage());
    if (room != null) {
      region = new Region(room.storage(), room.tenant(), region.spans(), region.turned());
    }
    if (!tenants.getOrDefault(region.storage(), region.tenant()).equals(region.tenant())) {
      throw new Diagnostic(step + " needs a temporary whose room another has taken");
    }
    races.touch(region, writes, step);
  }
}
