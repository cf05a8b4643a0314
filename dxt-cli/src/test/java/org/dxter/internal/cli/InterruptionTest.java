package org.dxter.internal.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.dxter.internal.codegen.files.Output;
import org.dxter.internal.core.syntax.Source;
import org.dxter.testing.Fixtures;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The launcher as a process: signals, locales, and two runs at once. */
class InterruptionTest {
  @TempDir Path home;

  /** The archive's launcher, with a jar that stands for the classes under test. */
  @BeforeEach
  void install() throws IOException {
    Path dist = Fixtures.CHECKOUT.resolve("dxt-cli/src/dist");
    Files.copy(dist.resolve("dxter"), Files.createDirectory(home.resolve("bin")).resolve("dxter"));
    Files.copy(
        dist.resolve("java.sh"), Files.createDirectory(home.resolve("lib")).resolve("java.sh"));
    for (String name :
        List.of(
            "knowledge-bases/dla",
            "knowledge-bases/blis",
            "knowledge-bases/elemental",
            "knowledge-bases/c",
            "knowledge-bases/isa",
            "knowledge-bases/local",
            "knowledge-bases/microkernels",
            "seeds")) {
      for (Source file : Source.readAll(Fixtures.CHECKOUT.resolve(name), name)) {
        Output.writeAll(home, Map.of(file.name(), file.text()));
      }
    }
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest.getMainAttributes().putValue("Main-Class", Main.class.getName());
    manifest
        .getMainAttributes()
        .putValue(
            "Class-Path",
            Splitter.on(':')
                .omitEmptyStrings()
                .splitToStream(System.getProperty("java.class.path"))
                .map(entry -> "" + Path.of(entry).toUri())
                .collect(joining(" ")));
    new JarOutputStream(Files.newOutputStream(home.resolve("lib/dxter.jar")), manifest).close();
  }

  private Process start(String script) throws IOException {
    return new ProcessBuilder("sh", "-c", script)
        .directory(home.toFile())
        .redirectErrorStream(true)
        .start();
  }

  private static String finish(Process process) throws IOException, InterruptedException {
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  @ParameterizedTest
  @ValueSource(strings = {"LC_ALL=POSIX", "LC_ALL= LANG=xx_YY.UTF-8"})
  void accentedPathsWorkInAnyLocale(String locale) throws Exception {
    finish(
        start(
            """
            name=$(printf 'th\\303\\250se'); mkdir "$name"
            echo 'operation f(A: matrix[n, n]) { A := 2 * A }' >"$name/f.dxt"
            %s sh bin/dxter gen "$name/f.dxt" --target=blis -o "$name/f.c" && grep dxter_f "$name/f.c" && rm -r "$name"
            """
                .formatted(locale)));
  }

  /** The checkout's launcher, with all that it would build in place. */
  private void installCheckout() throws IOException {
    Files.copy(Fixtures.CHECKOUT.resolve("dxter"), home.resolve("dxter"));
    Path dist = Files.createDirectories(home.resolve("dxt-cli/src/dist"));
    Files.copy(home.resolve("lib/java.sh"), dist.resolve("java.sh"));
    Path target = Files.createDirectories(home.resolve("dxt-cli/target"));
    Files.copy(home.resolve("lib/dxter.jar"), target.resolve("dxter.jar"));
    Files.setLastModifiedTime(
        Files.createFile(target.resolve("dxter.jsa")),
        FileTime.from(Instant.now().plusSeconds(60)));
  }

  @ParameterizedTest
  @CsvSource({"dxter, TERM", "bin/dxter, INT"})
  @Timeout(300)
  void signalEndsJavaAndTheCompilerAndLeavesNoTemporaryFolder(String script, String signal)
      throws Exception {
    installCheckout();
    Path temporary = Files.createDirectory(home.resolve("tmp"));
    Fixtures.write(home, "slow-cc", "sleep 280 & touch '" + home + "/started'; wait\n");
    // A build that runs in the background hands down an ignored SIGINT.
    Process launcher =
        start(
            """
            export CC="sh $PWD/slow-cc" JAVA_TOOL_OPTIONS=-Djava.io.tmpdir=tmp
            exec env --default-signal=INT sh %s verify gemm-nn --target=blis --native
            """
                .formatted(script));
    while (!Files.exists(home.resolve("started"))) {
      assertThat(launcher.waitFor(50, TimeUnit.MILLISECONDS)).isFalse();
    }
    List<ProcessHandle> children = launcher.descendants().toList();
    try {
      assertThat(children).isNotEmpty();
      assertThat(temporary).isNotEmptyDirectory();
      finish(start("kill -" + signal + " " + launcher.pid()));
      launcher.waitFor();
      // An orphan that nobody has waited for is listed, but has no program.
      assertThat(children.stream().flatMap(child -> child.info().command().stream())).isEmpty();
      assertThat(temporary).isEmptyDirectory();
    } finally {
      children.forEach(ProcessHandle::destroyForcibly);
    }
  }

  @Test
  @Timeout(300)
  void secondRunOfLibWaitsForTheFirst() throws Exception {
    Path library = Files.createDirectory(home.resolve("out"));
    Path lock = library.resolve(".dxter-lock");
    Process second;
    try (FileChannel first =
        FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      first.lock();
      second = start("exec sh bin/dxter lib trtrmm-l --target=elemental --grid 2x2 -o out");
      String waiting = "(?s).*-> POSIX +ADVISORY +WRITE +" + second.pid() + " .*";
      while (!Files.readString(Path.of("/proc/locks")).matches(waiting)) {
        assertThat(second.waitFor(50, TimeUnit.MILLISECONDS)).as("it has not waited").isFalse();
      }
      assertThat(library.toFile().list()).containsExactly(".dxter-lock");
      Files.delete(lock);
      first.write(ByteBuffer.allocate(1));
    }
    finish(second);
    assertThat(library.toFile().list())
        .contains("CMakeLists.txt")
        .noneMatch(name -> name.startsWith("."));
  }
}
