package org.dxter.internal.c.idioms;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.util.stream.Stream;

/** What the names of a pattern stand for so far. */
record Bindings(ImmutableMap<Key, Object> values) {
  static final Bindings NONE = new Bindings(ImmutableMap.of());

  /** What a name stands for. */
  enum Sort {
    ARRAY,
    ELEMENT,
    FIXED,
    LANE,
    /** Two names of this sort never stand for one thing, nor do two of the next. */
    LOOP,
    OFFSET
  }

  record Key(Sort sort, String name) {}

  Stream<Bindings> with(Sort sort, String name, Object value) {
    Key key = new Key(sort, name);
    Object known = values.get(key);
    if (known != null) {
      return known.equals(value) ? Stream.of(this) : Stream.empty();
    } else if ((sort == Sort.LOOP || sort == Sort.OFFSET) && all(sort).anyMatch(value::equals)) {
      return Stream.empty();
    }
    return Stream.of(
        new Bindings(
            ImmutableMap.<Key, Object>builder().putAll(values).put(key, value).buildOrThrow()));
  }

  Stream<Object> all(Sort sort) {
    return Maps.filterKeys(values, key -> key.sort() == sort).values().stream();
  }
}
