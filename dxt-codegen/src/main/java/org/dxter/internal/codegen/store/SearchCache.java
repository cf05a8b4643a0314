package org.dxter.internal.codegen.store;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.rules.RuleFingerprints;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.core.search.Solution;
import org.dxter.internal.core.syntax.Diagnostic;

/**
 * The outcomes of finished searches, to save and to recall. Each is recalled only under a key that
 * covers all that its search could have met. Threads share a space.
 */
public final class SearchCache {
  private static final int FORMAT = 1;

  /**
   * One search.
   *
   * @param shape the type, sizes and machine, in words
   * @param graph the digest of the winner, by which the file holds it
   */
  public record Entry(
      String seed,
      String shape,
      String key,
      double cost,
      List<Solution.Line> derivation,
      String graph) {
    String label() {
      return seed + " " + shape;
    }
  }

  /**
   * What a library holds for a seed.
   *
   * @param costs by shape, that of the best winner that it holds
   * @param rules all the steps of those winners
   */
  public record Shipped(SortedMap<String, Double> costs, List<String> rules) {}

  record Contents(
      List<Entry> searches, Map<String, SavedGraph> graphs, SortedMap<String, Shipped> routines) {
    static final Contents EMPTY = new Contents(List.of(), Map.of(), ImmutableSortedMap.of());

    String checksum() {
      return RuleFingerprints.hash(Json.write(this, false));
    }
  }

  record File(int format, String build, String checksum, Contents contents) {}

  private final String build;
  private final Optional<String> complaint;
  private final Map<String, Entry> earlier;
  private final Map<String, SavedGraph> graphs;
  private final SortedMap<String, Shipped> routines;
  private final Map<String, Entry> current = new ConcurrentSkipListMap<>();
  private final Set<String> searched = ConcurrentHashMap.newKeySet();

  private SearchCache(String build, Contents contents, Optional<String> complaint) {
    this.build = build;
    this.complaint = complaint;
    this.earlier = Maps.uniqueIndex(contents.searches(), Entry::label);
    this.graphs = new ConcurrentHashMap<>(contents.graphs());
    this.routines = contents.routines();
  }

  /** An empty space. The build tells this dxter from others, which may search otherwise. */
  public static SearchCache empty(String build) {
    return new SearchCache(build, Contents.EMPTY, Optional.empty());
  }

  /** The space in a file. If there is none that can be trusted, an empty one. */
  public static SearchCache load(Path path, String build) {
    if (!Files.exists(path)) {
      return empty(build);
    }
    try {
      File file = Json.read(path, File.class, FORMAT);
      if (!file.checksum().equals(file.contents().checksum())) {
        throw new Diagnostic(path + ": is damaged: its checksum is wrong");
      } else if (!file.build().equals(build)) {
        throw new Diagnostic(path + ": is outdated: another build of dxter saved it");
      }
      return new SearchCache(build, file.contents(), Optional.empty());
    } catch (Diagnostic diagnostic) {
      return new SearchCache(
          build, Contents.EMPTY, Optional.of(diagnostic.getMessage() + "; searching afresh"));
    }
  }

  /** Like {@link #load}, for a file that the user names, and that may hold anything else. */
  public static SearchCache loadNamed(Path path, String build) {
    SearchCache space = load(path, build);
    if (space.complaint.isPresent() && !Json.mentions(path, "build")) {
      throw new Diagnostic(
          path + ": is no saved space, or too damaged to tell; delete it or name another");
    }
    return space;
  }

  /** Why the file was not trusted, if it was not. */
  public Optional<String> complaint() {
    return complaint;
  }

  /** The result of a search, which is run only if the key is new. */
  public Search.Result recall(
      String seed, String shape, String key, Typing typing, Supplier<Search.Result> search) {
    String label = seed + " " + shape;
    Entry known = earlier.get(label);
    if (known != null && known.key().equals(key)) {
      current.put(label, known);
      Graph graph = requireNonNull(graphs.get(known.graph())).restore(typing);
      return new Search.Result(new Solution(graph, known.cost(), known.derivation()), 0, Set.of());
    }
    Search.Result result = search.get();
    SavedGraph graph = SavedGraph.of(result.best().graph(), typing.vocabulary());
    String digest = RuleFingerprints.hash("" + graph);
    graphs.put(digest, graph);
    current.put(
        label,
        new Entry(seed, shape, key, result.best().cost(), result.best().derivation(), digest));
    searched.add(label);
    return result;
  }

  public int searched() {
    return searched.size();
  }

  public int recalled() {
    return current.size() - searched.size();
  }

  /** By seed, what the library held that the file was saved with. */
  public SortedMap<String, Shipped> routines() {
    return routines;
  }

  /** The file's text, with the searches that nobody has asked for this time too. */
  public String text() {
    Map<String, Entry> entries = new TreeMap<>(earlier);
    entries.putAll(current);
    return text(entries, routines);
  }

  /** The text for a library, with only its searches. */
  public String text(SortedMap<String, Shipped> library) {
    return text(current, library);
  }

  private String text(Map<String, Entry> entries, SortedMap<String, Shipped> library) {
    SortedSet<String> digests =
        entries.values().stream().map(Entry::graph).collect(Collectors.toCollection(TreeSet::new));
    Contents contents =
        new Contents(
            List.copyOf(entries.values()),
            Maps.toMap(digests, digest -> requireNonNull(graphs.get(digest))),
            library);
    return Json.write(new File(FORMAT, build, contents.checksum(), contents), false);
  }
}
