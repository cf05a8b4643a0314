package org.dxter.internal.codegen.kernel;

import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import org.dxter.internal.codegen.print.Index;
import org.dxter.internal.codegen.print.Printer;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;

/**
 * The caller's array, in which each temporary that the stack cannot take has room at its largest.
 */
final class Workspace {
  private record Room(String rows, String offset) {}

  private final Machine machine;
  private final Function<Size, String> sizes;
  private final Map<Node, Room> rooms = new HashMap<>();
  private final List<String> entries = new ArrayList<>();

  /** The function gives each of the seed's sizes. */
  Workspace(Machine machine, Function<Size, String> sizes) {
    this.machine = machine;
    this.sizes = sizes;
  }

  /** How many entries it must have, unless nothing needs it. */
  Optional<String> entries() {
    return Optional.of(String.join(" + ", entries)).filter(sum -> !sum.isEmpty());
  }

  Storage take(Node temporary, String name, Region region) {
    Room room = rooms.computeIfAbsent(temporary, this::room);
    region.declare(
        name, "%s *const %s = (%1$s *)(work + %s);".formatted(machine.real(), name, room.offset()));
    Integer rows = Ints.tryParse(room.rows());
    return Storage.operand(name, rows == null ? Index.of(room.rows()) : Index.of(rows));
  }

  private Room room(Node temporary) {
    List<String> most = Arrays.asList("1", "1");
    for (int axis = 0; axis < temporary.type().sizes().size(); axis++) {
      most.set(Printer.storageAxis(temporary, axis), largest(temporary.type().sizes().get(axis)));
    }
    Room room = new Room(most.get(0), entries().orElse("0"));
    entries.add("(long)" + most.get(0) + " * " + most.get(1));
    return room;
  }

  private String largest(Size size) {
    OptionalInt bound = size.bounds().stream().mapToInt(block -> (int) block.value()).min();
    if (size.constant().isPresent() || bound.isPresent()) {
      return "" + size.constant().orElseGet(bound::getAsInt);
    } else if (size instanceof Size.Sum) {
      return size.operands().stream().map(this::largest).collect(joining(" + ", "(", ")"));
    }
    return size.limits().isEmpty() ? sizes.apply(size) : largest(size.limits().get(0));
  }
}
