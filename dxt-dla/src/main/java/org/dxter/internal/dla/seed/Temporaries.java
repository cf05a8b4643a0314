package org.dxter.internal.dla.seed;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Sizes;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;

/** The storage and the scalars that a mapping adds to a seed, and what the user knows them as. */
final class Temporaries {
  /** Something that can meet a bad pivot, as a format and the matrix to put in it. */
  record Failure(String what, Expr matrix) {}

  private final Set<String> taken;
  private final Set<String> scalars = new HashSet<>();
  private final Map<String, Type> matrices = new LinkedHashMap<>();
  private final Map<String, String> labels = new HashMap<>();
  private final Map<String, Failure> failures = new LinkedHashMap<>();
  private int count;

  /** No scalar gets one of these names. */
  Temporaries(Set<String> taken) {
    this.taken = taken;
  }

  /** For a trial, which needs only names that are new. */
  Temporaries fork() {
    Temporaries fork = new Temporaries(taken);
    fork.scalars.addAll(scalars);
    fork.count = count;
    return fork;
  }

  static Operand.Spec spec(String kind, List<Size> sizes, boolean upper) {
    boolean general = kind.equals("matrix") || sizes.size() < 2;
    return new Operand.Spec(
        new Expr.Name(kind),
        sizes.stream().map(Sizes::written).toList(),
        general ? List.of() : List.of(new Expr.Name(upper ? "upper" : "lower")));
  }

  Stored matrix(Type type) {
    String name = "T#" + count++;
    matrices.put(name, type);
    return new Stored(name, type);
  }

  String scalar(String wish) {
    String name = wish;
    for (int copy = 2; taken.contains(name) || !scalars.add(name); copy++) {
      name = wish + "_" + copy;
    }
    return name;
  }

  Set<String> scalars() {
    return scalars;
  }

  Map<String, Type> matrices() {
    return matrices;
  }

  /** Notes the name under which the user knows what a temporary holds. */
  void label(String variable, String name) {
    if (matrices.containsKey(variable)) {
      labels.putIfAbsent(variable, name);
    }
  }

  Map<String, String> labels() {
    return labels;
  }

  Expr shown(Expr formula) {
    return formula.substitute(
        Maps.toMap(
            Iterables.filter(formula.names(), matrices::containsKey),
            name -> new Expr.Name(labels.getOrDefault(name, "..."))));
  }

  void mayFail(String variable, String what, Expr matrix) {
    failures.put(variable, new Failure(what, matrix));
  }

  /** By the variable that each works on. */
  Map<String, String> failures() {
    return Maps.transformValues(failures, each -> each.what().formatted(shown(each.matrix())));
  }
}
