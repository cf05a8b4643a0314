package org.dxter.internal.codegen.generate;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.dla.matrix.Matrices;

/** Tells one build of dxter from another, whose searches may end otherwise. */
public final class Build {
  private Build() {}

  /** A digest of the jars that hold the search and the target. Loose classes have none. */
  public static String of(Target target) {
    Hasher hasher = Hashing.farmHashFingerprint64().newHasher();
    try {
      for (URL location :
          Stream.of(Search.class, Matrices.class, Build.class, target.getClass())
              .map(each -> each.getProtectionDomain().getCodeSource().getLocation())
              .distinct()
              .toList()) {
        if (location.getProtocol().equals("file")
            && Files.isRegularFile(Path.of(location.toURI()))) {
          hasher.putBytes(Files.readAllBytes(Path.of(location.toURI())));
        }
      }
    } catch (IOException | URISyntaxException e) {
      throw new IllegalStateException("cannot read dxter's own jar", e);
    }
    return hasher.hash().toString();
  }
}
