package org.dxter.internal.c.project;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dxter.internal.c.source.RewrittenSource;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.SourceLocation;

/**
 * A {@code compile_commands.json}, as CMake, Meson and Bear write it. Its commands are only read.
 *
 * @param commands those that compile C
 */
public record Database(Path file, List<Command> commands) {
  static final String NAME = "compile_commands.json";

  /** In single quotes, in double quotes, after a backslash, plain, or the space between words. */
  private static final Pattern PIECE =
      Pattern.compile(
          "(?s)\\G(?:'([^']*+)'|\"((?:[^\"\\\\]|\\\\.)*+)\"|\\\\(.)|([^\\s'\"\\\\]++)|\\s++)");

  /**
   * How one file is compiled.
   *
   * @param directory where the compiler runs
   */
  record Command(Path file, Path directory, List<String> flags) {}

  /** Takes the file, or the folder that holds it. */
  public static Database read(Path path) {
    Path file = Files.isDirectory(path) ? path.resolve(NAME) : path;
    if (!Files.isRegularFile(file)) {
      throw new Diagnostic(
          file + ": no such file; CMake writes one with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
    }
    List<Command> commands = new ArrayList<>();
    try (JsonParser json = new ObjectMapper().createParser(Files.newInputStream(file))) {
      if (json.nextToken() != JsonToken.START_ARRAY) {
        throw new Diagnostic(file + ": is no JSON list of compile commands");
      }
      while (json.nextToken() != JsonToken.END_ARRAY) {
        SourceLocation place = new SourceLocation("" + file, json.currentLocation().getLineNr());
        JsonNode entry = json.readValueAsTree();
        Diagnostic.at(place, () -> command(entry, file)).ifPresent(commands::add);
      }
      if (json.nextToken() != null) {
        throw new Diagnostic(
            new SourceLocation("" + file, json.currentLocation().getLineNr()),
            "more follows the list of commands; join the lists into one");
      }
    } catch (JsonProcessingException e) {
      throw new Diagnostic(
          new SourceLocation("" + file, e.getLocation() == null ? 1 : e.getLocation().getLineNr()),
          "is not JSON: " + e.getOriginalMessage().replaceAll("(?s) \\((for|start) .*", ""));
    } catch (IOException e) {
      throw Diagnostic.of(file + ": cannot be read", e);
    }
    return new Database(file, commands);
  }

  private static Optional<Command> command(JsonNode entry, Path database) {
    try {
      Path directory = database.toAbsolutePath().resolveSibling(text(entry, "directory"));
      Path file = directory.resolve(text(entry, "file"));
      if (!file.toString().endsWith(".c")) {
        return Optional.empty();
      }
      List<String> words =
          entry.path("arguments").isArray()
              ? Streams.stream(entry.get("arguments")).map(JsonNode::asText).toList()
              : words(text(entry, "command"));
      return Optional.of(new Command(file, directory, flags(words, directory)));
    } catch (InvalidPathException e) {
      throw new Diagnostic("'" + e.getInput() + "' cannot be the name of a file");
    }
  }

  private static String text(JsonNode entry, String field) {
    if (!entry.path(field).isTextual()) {
      throw new Diagnostic("this entry needs a string \"" + field + "\"");
    }
    return entry.get(field).asText();
  }

  /** All but the compiler, what launches it, and the files that it is given. */
  private static List<String> flags(List<String> command, Path directory) {
    List<String> flags = new ArrayList<>();
    for (String word : command.stream().dropWhile(each -> !each.matches("(?s)[-@].*")).toList()) {
      flags.addAll(
          word.startsWith("@") ? inFile(directory.resolve(word.substring(1))) : List.of(word));
    }
    List<String> kept = new ArrayList<>();
    for (int i = 0; i < flags.size(); i++) {
      String flag = flags.get(i);
      boolean input =
          flag.matches("(?s)[^-].*\\.(c|o|a|so)")
              && (i == 0 || !flags.get(i - 1).matches("-(o|D|I|M[FTQJ]|i[a-z]+)"));
      // CMake hands clang a precompiled header and its text through -Xclang.
      if (flag.equals("-include-pch")) {
        i += i + 1 < flags.size() && flags.get(i + 1).equals("-Xclang") ? 2 : 1;
      } else if (!input && !flag.matches("--|-Xclang|-emit-pch")) {
        kept.add(flag);
      }
    }
    return kept;
  }

  private static List<String> inFile(Path responses) {
    try {
      return words(Files.readString(responses));
    } catch (IOException e) {
      throw Diagnostic.of(responses + ": cannot be read", e);
    }
  }

  /** Splits as a shell does, and expands nothing. */
  private static List<String> words(String command) {
    List<String> words = new ArrayList<>();
    boolean within = false;
    int end = 0;
    for (Matcher piece = PIECE.matcher(command); piece.find(); end = piece.end()) {
      String text =
          piece.group(2) != null
              ? piece.group(2).replaceAll("\\\\([\"\\\\$`])", "$1")
              : piece.group(1) != null
                  ? piece.group(1)
                  : piece.group(3) != null ? piece.group(3) : piece.group(4);
      if (text != null) {
        words.add((within ? words.remove(words.size() - 1) : "") + text);
      }
      within = text != null;
    }
    if (end < command.length()) {
      throw new Diagnostic("a quote in this command is not closed");
    }
    return words;
  }

  /** The real path of the folder that holds the project. */
  Path root() {
    Path build = RewrittenSource.real(file.toAbsolutePath().resolveSibling(""));
    Path cache = RewrittenSource.real(file).resolveSibling(Tree.CMAKE_CACHE);
    List<Path> all = commands.stream().map(each -> RewrittenSource.real(each.file())).toList();
    // What lies in the build's folder was generated, unless all does.
    List<Path> written = all.stream().filter(each -> !each.startsWith(build)).toList();
    Path common = Tree.common(written.stream().map(Path::getParent).toList()).orElse(build);
    return home(cache).orElse(Tree.describesBuild(common) ? common : above(common));
  }

  /** Sources often lie one folder below the description of their build. */
  private static Path above(Path sources) {
    return Optional.ofNullable(sources.getParent()).filter(Tree::describesBuild).orElse(sources);
  }

  private static Optional<Path> home(Path cache) {
    String key = "CMAKE_HOME_DIRECTORY:INTERNAL=";
    try {
      return Files.exists(cache)
          ? new String(Files.readAllBytes(cache), StandardCharsets.UTF_8)
              .lines()
              .filter(line -> line.startsWith(key))
              .map(line -> RewrittenSource.real(Path.of(line.substring(key.length()))))
              .findFirst()
          : Optional.empty();
    } catch (IOException e) {
      throw Diagnostic.of(cache + ": cannot be read", e);
    }
  }
}
