package org.dxter.internal.dla.seed;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Statement;

/**
 * Each step that works in place starts from a copy, so that no value is lost. This takes out the
 * copies that nothing needs, and lets temporaries that are never needed together share storage.
 */
final class Coalescing {
  private static final String LETTERS = "WXYZVUQ";

  /** Up to so many of the user's names keep storage of their own, so that code shows them. */
  private static final int MOST_LABELS = 12;

  /** The positions of a loop's first step, and of its end. */
  private record Span(int first, int end) {}

  private final Temporaries temporaries;
  private final Map<String, Type> types;
  private final List<Step> steps = new ArrayList<>();
  private final List<Span> loops = new ArrayList<>();
  private final Map<String, NavigableSet<Integer>> uses = new HashMap<>();
  private final Map<String, String> merged = new HashMap<>();
  private final Map<String, String> labels;
  private final Map<String, String> failures;
  private final List<Operand> storage = new ArrayList<>();

  /** The temporaries get none of the taken names, but for their own labels. */
  Coalescing(Steps all, Map<String, Node.Parameter> variables, Set<String> taken) {
    temporaries = all.temporaries();
    types = new HashMap<>(temporaries.matrices());
    types.putAll(Maps.transformValues(variables, Node::type));
    labels =
        new HashMap<>(temporaries.labels().size() <= MOST_LABELS ? temporaries.labels() : Map.of());
    failures = new LinkedHashMap<>(temporaries.failures());
    all.all().forEach(this::add);
    IntStream.range(0, steps.size()).forEach(this::elide);
    allocate(taken, variables.keySet());
  }

  /** The temporaries that are left. */
  List<Operand> storage() {
    return storage;
  }

  Map<String, String> failures() {
    return failures;
  }

  /** The storage that a variable has ended up in. */
  String home(String variable) {
    String next = merged.get(variable);
    return next == null ? variable : home(next);
  }

  private void add(Step step) {
    int first = steps.size();
    step.body().forEach(this::add);
    if (step.statement() instanceof Statement.Assign assign) {
      assign.value().names().forEach(name -> uses(name).add(steps.size()));
    } else if (!step.body().isEmpty()) {
      loops.add(new Span(first, steps.size()));
    }
    steps.add(step);
  }

  private NavigableSet<Integer> uses(String variable) {
    return uses.computeIfAbsent(variable, name -> new TreeSet<>());
  }

  /** What enters a loop is needed until that ends. */
  private int death(String variable) {
    NavigableSet<Integer> life = uses(variable);
    return loops.stream()
        .filter(loop -> life.first() < loop.first() && life.last() >= loop.first())
        .mapToInt(Span::end)
        .reduce(life.last(), Math::max);
  }

  private Optional<String> source(int at) {
    return steps.get(at).copied().map(update -> home("" + update.argument(1)));
  }

  /** A value that is only made to be copied can be made where it is going. */
  private void elide(int at) {
    String source = source(at).orElse("");
    if (!temporaries.matrices().containsKey(source)) {
      return;
    }
    String target = home("" + steps.get(at).copied().orElseThrow().argument(2));
    int birth = uses(source).first();
    int from = source(birth).equals(Optional.of(target)) ? birth + 1 : birth;
    if (!source.equals(target)
        && Objects.equals(types.get(source), types.get(target))
        && death(source) == at
        && uses(target).subSet(Math.min(from, at), at).isEmpty()) {
      merge(source, target);
    }
  }

  private void merge(String old, String name) {
    merged.put(old, name);
    uses(name).addAll(uses(old));
    uses(old).clear();
    Optional.ofNullable(labels.remove(old)).ifPresent(label -> labels.putIfAbsent(name, label));
    Optional.ofNullable(failures.remove(old))
        .ifPresent(what -> failures.merge(name, what, (later, first) -> first + ", or " + later));
  }

  private void allocate(Set<String> taken, Set<String> variables) {
    Set<String> names = new HashSet<>(Sets.union(variables, temporaries.scalars()));
    Iterator<String> letters =
        Stream.iterate(0, i -> i + 1)
            .map(
                i ->
                    LETTERS.charAt(i % LETTERS.length())
                        + (i < LETTERS.length() ? "" : "_" + i / LETTERS.length()))
            .filter(name -> !taken.contains(name))
            .iterator();
    List<String> anonymous = new ArrayList<>();
    List<String> living =
        temporaries.matrices().keySet().stream().filter(each -> !uses(each).isEmpty()).toList();
    for (String temporary : living) {
      Type type = requireNonNull(types.get(temporary));
      Optional<String> label = Optional.ofNullable(labels.get(temporary)).filter(names::add);
      Optional<String> free =
          anonymous.stream().filter(old -> label.isEmpty() && canShare(old, temporary)).findFirst();
      String name = label.or(() -> free).orElseGet(letters::next);
      if (free.isEmpty()) {
        storage.add(
            new Operand(name, Temporaries.spec(type.kind(), type.sizes(), type.is("upper"))));
        types.put(name, type);
        anonymous.addAll(label.isEmpty() ? List.of(name) : List.of());
      }
      merge(temporary, name);
    }
  }

  /** The storage in which a pivot was bad is to tell which factorization failed. */
  private boolean canShare(String old, String temporary) {
    return Objects.equals(types.get(old), types.get(temporary))
        && death(old) < uses(temporary).first()
        && !(failures.containsKey(old)
            && failures.containsKey(temporary)
            && failures.size() <= MOST_LABELS);
  }
}
