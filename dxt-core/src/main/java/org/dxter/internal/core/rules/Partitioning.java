package org.dxter.internal.core.rules;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.dxter.internal.core.graph.Block;
import org.dxter.internal.core.graph.Entry;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Sizes;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Statement;

/** Opens the tunnels by which a loop's body sees blocks, alone or joined. */
record Partitioning(Domain domain, Variables outer, Variables body) {
  static Domain.Partition partition(Domain domain, Statement.Split split) {
    Domain.Partition partition = domain.partitions().get(split.direction());
    if (partition == null) {
      throw Diagnostic.unknown("direction", split.direction(), domain.partitions().keySet());
    }
    return partition;
  }

  /** The suffixes of a partition's blocks: 0 to 2, or 00 to 22. Halves are numbered 1 and 2. */
  static List<String> parts(Domain.Partition partition, Statement.Control control) {
    List<String> digits =
        List.of("0", "1", "2").subList(control == Statement.Control.HALVE ? 1 : 0, 3);
    return Lists.cartesianProduct(Collections.nCopies(partition.axes().size(), digits)).stream()
        .map(each -> String.join("", each))
        .toList();
  }

  boolean isBackward(Statement.Sweep sweep) {
    return sweep.splits().stream().anyMatch(split -> partition(domain, split).backward());
  }

  /** What a sweep runs over. Along the diagonal of a rectangle, that is the shorter side. */
  Size extent(Statement.Sweep sweep) {
    return sides(sweep.splits().get(0)).stream().reduce(Sizes::min).orElseThrow();
  }

  private List<Size> sides(Statement.Split split) {
    Type whole = outer.get(split.variable()).type();
    List<Integer> axes = partition(domain, split).axes();
    if (Collections.max(axes) >= whole.sizes().size()) {
      throw new Diagnostic("a " + whole.kind() + " cannot be swept " + split.direction());
    }
    return axes.stream().map(whole.sizes()::get).toList();
  }

  /** Each split runs over the extent, or over a side of the control, whose rest joins part 2. */
  Size.Range split(Statement.Sweep sweep, Supplier<Block> block) {
    Size extent = extent(sweep);
    List<Size> controlled = sides(sweep.splits().get(0));
    for (Statement.Split split : sweep.splits()) {
      Domain.Partition partition = partition(domain, split);
      if (partition.backward() != partition(domain, sweep.splits().get(0)).backward()) {
        throw new Diagnostic("a sweep cannot go both forward and backward");
      } else if (partition.backward()
          && EnumSet.of(Statement.Control.PEEL, Statement.Control.HALVE)
              .contains(sweep.control())) {
        throw new Diagnostic(Ascii.toLowerCase(sweep.control().name()) + " only goes forward");
      }
      for (Size side : sides(split)) {
        if (!same(side, extent) && !controlled.contains(side)) {
          throw new Diagnostic(
              "shapes do not conform: the sweep runs over %s, but over %s in %s"
                  .formatted(extent, side, split.variable()));
        }
      }
    }
    Size.Range range = new Size.Range(extent, block.get(), body.level(), sweep.control());
    sweep.splits().forEach(split -> open(split.variable(), partition(domain, split), range));
    return range;
  }

  private static boolean same(Size one, Size other) {
    return one.equals(other) || (one.isOne() && other.isOne());
  }

  private void open(String variable, Domain.Partition partition, Size.Range range) {
    Type whole = outer.get(variable).type();
    List<Integer> axes = partition.axes();
    int tunnel = body.open(variable, axes);
    for (String part : parts(partition, range.control())) {
      Supplier<Type> type =
          () -> {
            List<Size> sizes = new ArrayList<>(whole.sizes());
            for (int i = 0; i < axes.size(); i++) {
              int index = Node.Parameter.digit(part, i);
              Size size = new Size.Part(range, index);
              Size side = whole.sizes().get(axes.get(i));
              boolean longer = index == 2 && !same(side, range.extent());
              sizes.set(
                  axes.get(i), longer ? Sizes.sum(size, Sizes.excess(side, range.extent())) : size);
            }
            return domain.block(whole, axes, part, sizes);
          };
      body.offer(
          new Variables.Origin(variable, axes, part),
          () -> new Node.Parameter(tunnel, part, Diagnostic.at(variable + part, type)));
    }
  }

  Entry.Joins.Run join(Statement.Join join) {
    List<String> blocks = join.blocks();
    Type whole = outer.get(blocks.get(0)).type();
    for (int i = 1; i < blocks.size(); i++) {
      requireNeighbours(blocks.get(i - 1), blocks.get(i), join.axis());
      whole = domain.join(whole, outer.get(blocks.get(i)).type(), join.axis());
    }
    List<Integer> tunnels = blocks.stream().map(block -> body.open(block, List.of())).toList();
    Node joined = new Node.Parameter(tunnels.get(0), "", whole);
    body.offer(join.name(), () -> joined);
    return new Entry.Joins.Run(join.axis(), tunnels);
  }

  private void requireNeighbours(String first, String second, int axis) {
    Optional<Variables.Origin> next =
        outer
            .origin(first)
            .filter(origin -> origin.axes().contains(axis))
            .map(
                origin -> {
                  char[] digits = origin.part().toCharArray();
                  digits[origin.axes().indexOf(axis)]++;
                  return new Variables.Origin(origin.whole(), origin.axes(), new String(digits));
                });
    if (next.isEmpty() || !next.equals(outer.origin(second))) {
      throw new Diagnostic(
          "only neighbouring blocks can be joined, and %s does not lie directly %s %s"
              .formatted(second, axis == 0 ? "below" : "to the right of", first));
    }
  }
}
