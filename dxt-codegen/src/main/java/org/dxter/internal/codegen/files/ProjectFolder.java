package org.dxter.internal.codegen.files;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.dxter.internal.core.rules.RuleFingerprints;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Source;

/**
 * Brings a folder up to date with a library's files. A manifest there has the digest of each file
 * that dxter wrote, so it can tell them from the user's, and from those that the user has edited.
 */
public final class ProjectFolder {
  /** The saved search space, which is rebuilt and not protected if it has been changed. */
  public static final String SPACE = "dxter-space.json";

  private static final String MANIFEST = "dxter-files.sha256";
  private static final String DRAFTS = ".dxter-drafts";
  private static final Pattern LINE =
      Pattern.compile("(?m)^\\uFEFF?(\\p{XDigit}{64})  (\\w[\\w.-]*(?:/\\w[\\w.-]*)*)\\r?$");

  /** Whether no library was there before, and the files written and deleted, by relative path. */
  public record Update(boolean first, List<String> written, List<String> deleted) {}

  private final Path folder;
  private final SetMultimap<String, String> digests = LinkedHashMultimap.create();

  private ProjectFolder(Path folder) {
    this.folder = folder;
    Path manifest = folder.resolve(MANIFEST);
    if (Files.exists(manifest)) {
      LINE.matcher(Source.read(manifest, "" + manifest).text())
          .results()
          .forEach(line -> digests.put(line.group(2), line.group(1)));
    }
  }

  /**
   * Writes the files that differ, and deletes dxter's that are no longer among them. Two updates of
   * one folder take turns.
   *
   * @throws Diagnostic before it writes anything, if a file to replace is not as dxter left it
   */
  public static synchronized Update update(Path folder, Map<String, String> files) {
    if (Files.exists(folder) && !Files.isDirectory(folder)) {
      throw new Diagnostic(folder + ": is a file; name a folder");
    }
    try {
      MoreFiles.createParentDirectories(folder.resolve(MANIFEST));
      try (FolderLock unusedLock = FolderLock.of(folder);
          Shutdown unused = Shutdown.postponed()) {
        return new ProjectFolder(folder).update(files);
      }
    } catch (IOException e) {
      throw Diagnostic.of(folder + ": cannot be written", e);
    }
  }

  private Optional<String> digest(String name) throws IOException {
    Path file = folder.resolve(name);
    return Files.exists(file)
        ? Optional.of(MoreFiles.asByteSource(file).hash(Hashing.sha256()).toString())
        : Optional.empty();
  }

  private Update update(Map<String, String> files) throws IOException {
    Map<String, String> wanted =
        ImmutableSortedMap.copyOf(Maps.transformValues(files, RuleFingerprints::hash));
    List<String> changed = new ArrayList<>();
    for (String name : wanted.keySet()) {
      Optional<String> found = digest(name);
      if (!found.equals(Optional.ofNullable(wanted.get(name)))) {
        found.ifPresent(digest -> requireOwn(name, digest));
        changed.add(name);
      }
    }
    List<String> obsolete = new ArrayList<>();
    for (String name : Sets.difference(digests.keySet(), wanted.keySet())) {
      digest(name).filter(digests.get(name)::contains).ifPresent(digest -> obsolete.add(name));
    }
    // A file that names others comes after them, so the project builds at every moment.
    changed.sort(
        Comparator.comparing((String name) -> digests.containsKey(name))
            .thenComparing(name -> !name.contains("/")));
    Path drafts = folder.resolve(DRAFTS);
    Output.writeAll(drafts, Maps.filterKeys(files, changed::contains));
    boolean first = digests.isEmpty();
    replace(changed, obsolete, wanted);
    if (Files.exists(drafts)) {
      MoreFiles.deleteRecursively(drafts, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    return new Update(first, changed, obsolete);
  }

  private void requireOwn(String name, String digest) {
    if (!digests.containsKey(name)) {
      throw new Diagnostic(
          folder.resolve(name)
              + ": exists, and dxter did not write it; move it, or name another folder");
    } else if (!digests.containsEntry(name, digest) && !name.equals(SPACE)) {
      throw new Diagnostic(
          folder.resolve(name)
              + ": has been edited since dxter wrote it; move it away, or delete it");
    }
  }

  /**
   * Nothing here takes long. Meanwhile the manifest lists both versions, for a run that follows a
   * kill.
   */
  private void replace(List<String> changed, List<String> obsolete, Map<String, String> wanted)
      throws IOException {
    SetMultimap<String, String> after = Multimaps.forMap(wanted);
    if (changed.isEmpty() && after.equals(digests)) {
      return;
    }
    digests.putAll(after);
    record(digests);
    for (String name : changed) {
      publish(name);
    }
    for (String name : obsolete) {
      Files.delete(folder.resolve(name));
    }
    record(after);
  }

  private void publish(String name) throws IOException {
    MoreFiles.createParentDirectories(folder.resolve(name));
    Files.move(
        folder.resolve(DRAFTS).resolve(name), folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
  }

  /** In the format of sha256sum. */
  private void record(Multimap<String, String> entries) throws IOException {
    String text =
        entries.entries().stream()
            .map(each -> each.getValue() + "  " + each.getKey() + "\n")
            .collect(joining());
    Output.writeAll(folder.resolve(DRAFTS), Map.of(MANIFEST, text));
    publish(MANIFEST);
  }
}
