package org.dxter.internal.dla.derive;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The sizes that a loop runs through, and for each whether it starts from the end. */
record Course(List<Integer> sizes, List<Boolean> backward) {
  static List<Course> through(List<Integer> sizes) {
    return Lists.cartesianProduct(Collections.nCopies(sizes.size(), List.of(false, true))).stream()
        .map(backward -> new Course(sizes, backward))
        .toList();
  }

  boolean isBackward(int size) {
    return backward.get(sizes.indexOf(size));
  }

  /** The part of a size that is empty at the start. */
  Extent growing(int size) {
    return new Extent(size, isBackward(size) ? 2 : 1);
  }

  /** What the quadrants are before the loop. */
  Cut start() {
    return quadrants(List.of(), List.of(Extent.WHOLE));
  }

  Cut end() {
    return quadrants(List.of(Extent.WHOLE), List.of());
  }

  /** What they are at the top of its body. */
  Cut before() {
    return quadrants(List.of(0), List.of(1, 2));
  }

  Cut after() {
    return quadrants(List.of(0, 1), List.of(2));
  }

  /** The parts are given for a loop that goes forward. */
  private Cut quadrants(List<Integer> behind, List<Integer> ahead) {
    Map<Extent, List<Integer>> parts = new HashMap<>();
    for (int size : sizes) {
      boolean back = isBackward(size);
      parts.put(new Extent(size, 1), back ? reflected(ahead) : behind);
      parts.put(new Extent(size, 2), back ? reflected(behind) : ahead);
    }
    return new Cut(ImmutableMap.copyOf(parts));
  }

  private static List<Integer> reflected(List<Integer> parts) {
    return parts.stream().map(part -> part == Extent.WHOLE ? part : 2 - part).sorted().toList();
  }
}
