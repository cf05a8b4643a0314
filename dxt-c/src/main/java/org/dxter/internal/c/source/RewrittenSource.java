package org.dxter.internal.c.source;

import com.google.common.base.Utf8;
import com.google.common.collect.Iterables;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.dxter.internal.codegen.files.Output;
import org.dxter.internal.core.syntax.Diagnostic;

/** The text of a C file after a change, with a character for each byte. */
public record RewrittenSource(Path input, String bytes) {
  /** As Unicode, which only a file in UTF-8 can be. */
  public String text() {
    if (!Utf8.isWellFormed(Bytes.of(bytes))) {
      throw new Diagnostic(
          input + ": is not UTF-8, so its bytes can only be kept in a file; name one with -o");
    }
    return Unit.readable(bytes);
  }

  /** Refuses a file that is the input under any name, or that cannot be. */
  public void requireWritable(Path file) {
    Output.requireWritable(file);
    try {
      if (Files.exists(file) && Files.isSameFile(file, input)) {
        throw new Diagnostic(file + ": is the input; name another file, or ask for --in-place");
      }
    } catch (IOException e) {
      throw Diagnostic.of(file + ": cannot be written", e);
    }
  }

  public void write(Path file) {
    requireWritable(file);
    Output.write(file, Bytes.of(bytes));
  }

  public static void writeAll(Map<Path, RewrittenSource> files, List<RewrittenSource> inPlace) {
    for (Path file : files.keySet()) {
      try {
        MoreFiles.createParentDirectories(file);
      } catch (IOException e) {
        throw Diagnostic.of(file + ": its folder cannot be made", e);
      }
      Iterables.concat(files.values(), inPlace).forEach(each -> each.requireWritable(file));
    }
    inPlace.forEach(each -> Output.requireWritable(each.input));
    files.forEach((file, result) -> result.write(file));
    inPlace.forEach(RewrittenSource::overwriteInput);
  }

  public void overwriteInput() {
    Output.write(input, Bytes.of(bytes));
  }
}
