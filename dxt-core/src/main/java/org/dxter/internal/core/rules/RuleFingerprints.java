package org.dxter.internal.core.rules;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import java.lang.reflect.RecordComponent;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.core.syntax.SourceLocation;

/**
 * The part of a knowledge base that the search for a graph can reach: the rules for its operations,
 * those for the operations that these call, and so on. A change elsewhere cannot change the result.
 */
public final class RuleFingerprints {
  private static final Pattern WORD = Pattern.compile("\\w+");

  private final KnowledgeBase knowledge;
  private final ListMultimap<String, Rule> rules = ArrayListMultimap.create();
  private final Map<String, String> digests = new ConcurrentHashMap<>();
  private final Supplier<String> common = Suppliers.memoize(this::common);

  public RuleFingerprints(KnowledgeBase knowledge) {
    this.knowledge = knowledge;
    for (Rule rule : knowledge.rules()) {
      // An optimization changes the bounds on every operation of its left side.
      boolean optimizes = rule.kind() == Declaration.RuleKind.OPTIMIZATION;
      rules.put(rule.pattern().function(), rule);
      rule.pattern()
          .functions()
          .skip(1)
          .filter(name -> optimizes && !knowledge.vocabulary().isView(name))
          .forEach(name -> rules.put(name, rule));
    }
  }

  /** The names of the operations that a search can meet. */
  public SortedSet<String> operations(Graph graph) {
    Deque<String> open = new ArrayDeque<>();
    graph.nested(Call.class).forEach(call -> open.add(call.operation().name()));
    if (knowledge.phases().stream().anyMatch(phase -> !phase.planners().isEmpty())) {
      knowledge
          .vocabulary()
          .operations(Operation.Role.CONVERSION)
          .forEach(each -> open.add(each.name()));
    }
    SortedSet<String> met = new TreeSet<>();
    while (!open.isEmpty()) {
      String name = open.remove();
      if (met.add(name)) {
        rules.get(name).stream().flatMap(Rule::calls).forEach(open::add);
      }
    }
    return met;
  }

  /** Equal for two knowledge bases only if the graph's slice is the same in both. */
  public String digest(Graph graph) {
    return hash(
        operations(graph).stream()
            .map(name -> digests.computeIfAbsent(name, this::operation))
            .collect(joining("", common.get(), "")));
  }

  private String operation(String name) {
    List<Object> parts = new ArrayList<>(knowledge.vocabulary().withDefinitions(name));
    for (Rule rule : rules.get(name)) {
      parts.add(rule.definition());
      parts.add(
          Lists.transform(
              knowledge.phases(),
              phase -> phase.rules().containsEntry(rule.pattern().function(), rule)));
    }
    return withDefinitions(parts);
  }

  /** What every search depends on. */
  private String common() {
    List<Object> parts = new ArrayList<>();
    for (Declaration each : knowledge.vocabulary().declarations()) {
      if (each instanceof Declaration.Kind
          || each instanceof Declaration.Trait
          || each instanceof Declaration.BlockSize
          || each instanceof Declaration.Layers) {
        parts.add(each);
      }
    }
    for (Phase phase : knowledge.phases()) {
      parts.add(
          List.of(
              phase.fuses(),
              phase.optimizes(),
              phase.planners(),
              new TreeSet<>(phase.fusedOnly()),
              new TreeSet<>(phase.culls())));
    }
    return withDefinitions(parts);
  }

  private String withDefinitions(Object declarations) {
    StringBuilder text = new StringBuilder(spell(declarations));
    Set<String> seen = new HashSet<>();
    for (int done = 0; done < text.length(); ) {
      List<String> words =
          WORD.matcher(text.substring(done)).results().map(MatchResult::group).toList();
      done = text.length();
      words.stream()
          .filter(seen::add)
          .flatMap(word -> knowledge.vocabulary().definition(word).stream())
          .forEach(definition -> text.append(spell(definition)));
    }
    return hash(text);
  }

  /** All that a declaration says, but not where it stands. */
  public static String spell(Object value) {
    if (value instanceof Optional<?> optional) {
      return spell(optional.stream().toList());
    } else if (value instanceof Collection<?> items) {
      return items.stream().map(RuleFingerprints::spell).collect(joining(" ", "[", "]"));
    } else if (!(value instanceof Record)
        || value instanceof Expr
        || value instanceof SourceLocation) {
      return value instanceof SourceLocation ? "" : value.toString();
    }
    List<Object> components = new ArrayList<>();
    for (RecordComponent component : value.getClass().getRecordComponents()) {
      try {
        components.add(component.getAccessor().invoke(value));
      } catch (ReflectiveOperationException e) {
        throw new LinkageError("cannot read " + component, e);
      }
    }
    return spell(components);
  }

  public static String hash(CharSequence text) {
    return Hashing.sha256().hashString(text, StandardCharsets.UTF_8).toString();
  }
}
