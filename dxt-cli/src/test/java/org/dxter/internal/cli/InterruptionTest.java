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
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.dxter.internal.codegen.files.Output;
import org.dxter.internal.core.syntax.Source;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The launcher as a process: signals, locales, and two runs at once. */
class InterruptionTest {
  @TempDir Path home;

  /** The archive's launcher, with a jar that stands for the classes under test. */
  @BeforeEach
  void install() throws IOException {
    Path dist = Cli.CHECKOUT.resolve("dxt-cli/src/dist");
    Files.copy(dist.resolve("dxter"), Files.createDirectory(home.resolve("bin")).resolve("dxter"));
    Files.copy(
        dist.resolve("java.sh"), Files.createDirectory(home.resolve("lib")).resolve("java.sh"));
    for (String name :
        List.of(
            "knowledge-bases/dla", "knowledge-bases/blis", "knowledge-bases/elemental", "seeds")) {
      for (Source file : Source.readAll(Cli.CHECKOUT.resolve(name), name)) {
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

  @Test
  @Timeout(300)
  void signalEndsTheCompilerAndLeavesNoTemporaryFolder() throws Exception {
    Path temporary = Files.createDirectory(home.resolve("tmp"));
    Cli.write(home, "slow-cc", "sleep 280 & touch '" + home + "/started'; wait\n");
    Process launcher =
        start(
            "CC=\"sh $PWD/slow-cc\" JAVA_TOOL_OPTIONS=-Djava.io.tmpdir=tmp exec sh bin/dxter verify"
                + " gemm-nn --target=blis --native");
    while (!Files.exists(home.resolve("started"))) {
      assertThat(launcher.waitFor(50, TimeUnit.MILLISECONDS)).isFalse();
    }
    List<ProcessHandle> children = launcher.descendants().toList();
    assertThat(children).hasSize(2);
    assertThat(temporary).isNotEmptyDirectory();
    launcher.toHandle().destroy();
    launcher.waitFor();
    assertThat(temporary).isEmptyDirectory();
    // An orphan that nobody has waited for is listed, but has no program.
    assertThat(children).noneMatch(child -> child.info().command().isPresent());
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
