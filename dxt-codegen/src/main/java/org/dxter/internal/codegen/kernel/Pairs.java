package org.dxter.internal.codegen.kernel;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.util.Map;
import java.util.Set;

/**
 * Complex numbers that lie in a register as they do in memory, each in a pair of lanes. A paired
 * value stands for {@code re + i * im}, where both are such registers. So a product with a scalar
 * needs no shuffle, and a sum of them is only joined once, when it is needed whole.
 */
record Pairs(Reals reals) {
  /** The same lanes, two at a time. */
  private Reals entries() {
    return new Reals(reals.machine(), reals.region(), 2);
  }

  private Op blend(Op even, Op odd) {
    int lanes = reals.machine().lanes();
    return reals.shuffle(reals.broadcast(even), reals.broadcast(odd), at -> at + at % 2 * lanes);
  }

  private Op signs(double even) {
    return blend(reals.number(even), reals.number(-even));
  }

  private Value whole(Op register) {
    return new Value(register, reals.number(0), true);
  }

  /** Any value as a paired one. */
  Value of(Value x) {
    return x.paired()
        ? x
        : whole(Reals.is(x.re(), 0) && x.isReal() ? x.re() : blend(x.re(), x.im()));
  }

  /** The one register that holds it. */
  Op join(Value any) {
    Value x = of(any);
    if (x.isReal()) {
      return x.re();
    }
    Op im = reals.broadcast(x.im());
    return reals.add(x.re(), reals.multiply(reals.shuffle(im, im, at -> at ^ 1), signs(-1)));
  }

  /** A value that is not paired. Each of its parts fills both lanes. */
  Value split(Value x) {
    if (!x.paired()) {
      return x;
    }
    Op both = reals.broadcast(join(x));
    return new Value(
        reals.shuffle(both, both, at -> at & ~1), reals.shuffle(both, both, at -> at | 1));
  }

  Value conj(Value x) {
    return whole(reals.multiply(join(x), signs(1)));
  }

  Value entry(Value x, int index) {
    Op both = join(x);
    return new Value(reals.lane(both, 2 * index), reals.lane(both, 2 * index + 1));
  }

  /** A value whose entries come from those of others, each of which has an index there. */
  Value gather(Map<Integer, Value> sources, Map<Integer, Integer> indices) {
    Map<Integer, Integer> own =
        Maps.transformEntries(
            indices, (at, index) -> requireNonNull(sources.get(at)).paired() ? index : at);
    if (Set.copyOf(sources.values()).size() == 1
        && own.entrySet().stream().allMatch(each -> each.getKey().equals(each.getValue()))) {
      return sources.values().iterator().next();
    }
    return whole(
        entries()
            .gather(
                Maps.transformEntries(
                    sources,
                    (at, x) ->
                        new Reals.Source(
                            reals.broadcast(join(requireNonNull(x))),
                            requireNonNull(own.get(at))))));
  }
}
