package org.dxter.internal.c.source;

import com.google.common.base.Utf8;
import com.google.common.collect.Iterables;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.dxter.internal.codegen.files.Output;
import org.dxter.internal.core.syntax.Diagnostic;

/**
 * The text of a file after a change, with a character for each byte.
 *
 * @param input the file that it came from
 * @param place where it belongs among the originals: at its input, unless it is a new file
 * @param header whether it is only included
 * @param headers those that it reads, but the system's
 */
public record RewrittenSource(
    Path input, Path place, String bytes, boolean header, Set<Path> headers) {
  /** A new file that must be compiled with this one. */
  public RewrittenSource companion(Path file, String text) {
    return new RewrittenSource(input, file, text, false, Set.of());
  }

  /** As Unicode, which only a file in UTF-8 can be. */
  public String text() {
    if (!Utf8.isWellFormed(Bytes.of(bytes))) {
      throw new Diagnostic(
          input + ": is not UTF-8, so its bytes can only be kept in a file; name one with -o");
    }
    return Unit.readable(bytes);
  }

  /** Whether its place has anything else. */
  public boolean differs() {
    return differsFrom(place);
  }

  public boolean differsFrom(Path file) {
    return !(Files.isRegularFile(file) && SourceFile.text(file).equals(bytes));
  }

  /** Refuses files that are the input of any source under any name, or that cannot be. */
  public static void requireWritable(Collection<Path> files, Iterable<RewrittenSource> sources) {
    Set<Path> inputs = new HashSet<>();
    sources.forEach(each -> inputs.add(real(each.input)));
    for (Path file : files) {
      Output.requireWritable(file);
      if (inputs.contains(real(file))) {
        throw new Diagnostic(file + ": is the input; name another file, or ask for --in-place");
      }
    }
  }

  /** The one name of a file, however it is reached. It need not exist. */
  public static Path real(Path file) {
    Path whole = file.toAbsolutePath();
    try {
      return whole.toRealPath();
    } catch (IOException absent) {
      return whole.getParent() == null
          ? whole
          : real(whole.getParent()).resolve(whole.getFileName()).normalize();
    }
  }

  public void write(Path file) {
    requireWritable(List.of(file), List.of(this));
    Output.write(file, Bytes.of(bytes));
  }

  /** The originals are given up last, and only those that change. */
  public static void writeAll(Map<Path, RewrittenSource> files, List<RewrittenSource> inPlace) {
    files.keySet().forEach(RewrittenSource::makeFolder);
    inPlace.forEach(each -> makeFolder(each.place));
    requireWritable(files.keySet(), Iterables.concat(files.values(), inPlace));
    inPlace.forEach(each -> Output.requireWritable(each.place));
    files.forEach((file, result) -> result.write(file));
    inPlace.stream().filter(each -> !each.isOriginal()).forEach(RewrittenSource::writeInPlace);
    inPlace.stream().filter(RewrittenSource::isOriginal).forEach(RewrittenSource::writeInPlace);
  }

  private boolean isOriginal() {
    return input.equals(place);
  }

  public static void makeFolder(Path file) {
    try {
      MoreFiles.createParentDirectories(file);
    } catch (IOException e) {
      throw Diagnostic.of(file + ": its folder cannot be made", e);
    }
  }

  public void writeInPlace() {
    if (differs()) {
      Output.write(place, Bytes.of(bytes));
    }
  }
}
