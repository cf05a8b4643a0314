package org.dxter.internal.codegen.files;

import com.google.common.collect.Maps;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.dxter.internal.core.syntax.Source;

/** The rule, seed and runtime files that come with dxter. */
public final class Bundle {
  /** Names a checkout whose rules and seeds are read in place, so that edits need no rebuild. */
  private static final String HOME = "dxter.home";

  private Bundle() {}

  public static List<Source> folder(String name) {
    String home = System.getProperty(HOME);
    if (home != null) {
      return Source.readAll(Path.of(home, name), name);
    }
    try {
      URL url = Resources.getResource(name);
      if (!(url.openConnection() instanceof JarURLConnection entry)) {
        return Source.readAll(Path.of(url.toURI()), name);
      }
      try (FileSystem jar = FileSystems.newFileSystem(Path.of(entry.getJarFileURL().toURI()))) {
        return Source.readAll(jar.getPath(name), name);
      }
    } catch (IOException | URISyntaxException e) {
      throw new IllegalStateException("cannot read the built-in " + name, e);
    }
  }

  /** A built-in file as it was when dxter was built, if it was there. */
  public static Optional<Source> asBuilt(Source file) {
    return Optional.ofNullable(Bundle.class.getResource("/" + file.name()))
        .map(url -> new Source(file.name(), text(file.name())));
  }

  /** The texts of some files in a folder of resources, by name. */
  public static Map<String, String> files(String folder, String... names) {
    return Maps.toMap(List.of(names), name -> text(folder + "/" + name));
  }

  /** A bundled text with generated lines in place of its comment {@code GENERATED}. */
  public static String fill(String text, String lines) {
    return Pattern.compile(" *(//|#) GENERATED\n")
        .matcher(text)
        .replaceFirst(java.util.regex.Matcher.quoteReplacement(lines));
  }

  private static String text(String resource) {
    try {
      return Resources.toString(Resources.getResource(resource), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
