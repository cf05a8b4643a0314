package org.dxter.internal.c.project;

import static org.dxter.internal.c.source.RewrittenSource.real;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.dxter.internal.c.source.RewrittenSource;
import org.dxter.internal.core.syntax.Diagnostic;

/**
 * The folders of a project. All its paths are real.
 *
 * @param root what may be rewritten lies in it, and keeps its path from there in a copy
 * @param whole the folders of which a copy has every file
 * @param skipped folders that are no part of it
 */
public record Tree(Path root, List<Path> whole, Set<Path> skipped) {
  static final String CMAKE_CACHE = "CMakeCache.txt";

  /** What a build or a version control system keeps, which holds only where it is. */
  private static final Set<String> BOUND =
      Set.of(".git", ".hg", ".svn", "CMakeFiles", CMAKE_CACHE, Database.NAME);

  /** The innermost folder that is or holds each of some. */
  static Optional<Path> common(List<Path> folders) {
    return folders.stream()
        .reduce(
            (one, other) ->
                Stream.iterate(one, Path::getParent)
                    .filter(other::startsWith)
                    .findFirst()
                    .orElseThrow());
  }

  static boolean describesBuild(Path folder) {
    return Stream.of("CMakeLists.txt", "meson.build", "Makefile", "makefile", "configure")
        .anyMatch(each -> Files.exists(folder.resolve(each)));
  }

  /** The real path of a file, but for a link that it is itself. */
  static Path place(Path file) {
    return real(file.toAbsolutePath().resolveSibling("")).resolve(file.getFileName());
  }

  private boolean isForeign(Path folder) {
    return !folder.equals(root)
        && (skipped.contains(folder)
            || BOUND.contains("" + folder.getFileName())
            || Files.exists(folder.resolve(CMAKE_CACHE))
            || Files.exists(folder.resolve("meson-private")));
  }

  /** Whether a file is the project's, and no product of a build. */
  boolean holds(Path file) {
    return file.startsWith(root)
        && Stream.iterate(
                file.getParent(), each -> each != null && !each.equals(root), Path::getParent)
            .noneMatch(this::isForeign);
  }

  /** The project's files and links in a folder, in the order of their names. */
  List<Path> list(Path folder) {
    List<Path> all = new ArrayList<>();
    try {
      Files.walkFileTree(
          folder,
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path each, BasicFileAttributes unused) {
              return !each.equals(folder) && isForeign(each)
                  ? FileVisitResult.SKIP_SUBTREE
                  : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path each, BasicFileAttributes kind) {
              if (!kind.isOther() && !BOUND.contains("" + each.getFileName())) {
                all.add(each);
              }
              return FileVisitResult.CONTINUE;
            }
          });
    } catch (IOException e) {
      throw Diagnostic.of(folder + ": cannot be listed", e);
    }
    all.sort(Comparator.naturalOrder());
    return all;
  }

  /** Where a source stands in the tree. A link that is copied leads to the text. */
  Path position(RewrittenSource source) {
    Path real = real(source.place());
    Path position = whole.stream().anyMatch(real::startsWith) ? real : place(source.place());
    if (!position.startsWith(root)) {
      throw new Diagnostic(source.place() + ": is outside the project's folder, " + root);
    }
    return position;
  }

  /** Makes a folder a copy of the tree that has some new texts. Nothing in it is deleted. */
  public void write(Path folder, Collection<RewrittenSource> sources) {
    Path top = real(folder);
    if (Files.exists(top) && !Files.isDirectory(top)) {
      throw new Diagnostic(folder + ": is a file; name a folder");
    } else if (top.equals(root)) {
      throw new Diagnostic(folder + ": is the input; name another folder, or ask for --in-place");
    }
    Tree rest =
        new Tree(root, whole, Set.copyOf(Stream.concat(skipped.stream(), Stream.of(top)).toList()));
    Map<Path, Path> copies = new TreeMap<>();
    Stream.concat(
            whole.stream().flatMap(each -> rest.list(each).stream()),
            sources.stream()
                .flatMap(each -> each.headers().stream())
                .distinct()
                .flatMap(each -> Stream.of(place(each), real(each)))
                .filter(this::holds))
        .forEach(each -> copies.put(top.resolve(root.relativize(each)), each));
    Map<Path, RewrittenSource> texts = new LinkedHashMap<>();
    sources.stream()
        .filter(each -> !each.header() || holds(real(each.place())))
        .forEach(each -> texts.put(top.resolve(root.relativize(position(each))), each));
    copies.keySet().removeAll(texts.keySet());
    Set<Path> originals =
        Set.copyOf(
            Stream.concat(
                    copies.values().stream(),
                    sources.stream()
                        .flatMap(each -> Stream.of(place(each.input()), real(each.input()))))
                .toList());
    for (Path each : Stream.concat(copies.keySet().stream(), texts.keySet().stream()).toList()) {
      if (originals.contains(place(each))) {
        throw new Diagnostic(each + ": is the input; name another folder, or ask for --in-place");
      } else if (Files.isDirectory(each, LinkOption.NOFOLLOW_LINKS)) {
        throw new Diagnostic(each + ": is a folder, where the project has a file");
      }
    }
    texts.entrySet().removeIf(each -> !each.getValue().differsFrom(each.getKey()));
    // What is unchanged keeps its time, so that a build sees which of its products are stale.
    texts.forEach(
        (file, source) ->
            copies.putAll(source.differs() ? Map.of() : Map.of(file, real(source.place()))));
    texts.keySet().removeAll(copies.keySet());
    RewrittenSource.writeAll(texts, List.of());
    copies.forEach((file, original) -> copy(original, file));
  }

  private void copy(Path original, Path file) {
    RewrittenSource.makeFolder(file);
    try {
      boolean existed = Files.exists(file, LinkOption.NOFOLLOW_LINKS);
      if (Files.isSymbolicLink(original)) {
        Path target = real(original);
        Files.deleteIfExists(file);
        Files.createSymbolicLink(
            file,
            target.startsWith(root) ? original.resolveSibling("").relativize(target) : target);
      } else if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
          || Files.mismatch(original, file) >= 0) {
        Files.copy(
            original,
            file,
            StandardCopyOption.REPLACE_EXISTING,
            StandardCopyOption.COPY_ATTRIBUTES);
        if (existed) {
          Files.setLastModifiedTime(file, FileTime.from(Instant.now()));
        }
      }
    } catch (IOException e) {
      throw Diagnostic.of(original + ": cannot be copied to " + file, e);
    }
  }
}
