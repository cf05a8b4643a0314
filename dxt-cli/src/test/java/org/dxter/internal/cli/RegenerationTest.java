package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.dxter.Dxter;
import org.dxter.Regeneration;
import org.dxter.testing.Fixtures;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RegenerationTest {
  private static final String MANIFEST = "dxter-files.sha256";
  private static final String[] SEEDS = {"chol-l", "trmm-rln", "syrk-ln"};

  @TempDir Path folder;

  private static Dxter before(String target) {
    return Dxter.forTarget(target)
        .without("chol-var3")
        .without(target.equals("blis") ? "look-ahead-*" : "chol-var3");
  }

  private static Dxter after(String target) throws IOException {
    return before(target)
        .knowledge(
            "mine",
            Fixtures.mutant("dla/chol.dxt", "refinement chol-var3", "chol-mine", "A11", "A11"));
  }

  private static Map<String, String> files(Path project) throws IOException {
    Map<String, String> files = new TreeMap<>();
    try (Stream<Path> all = Files.walk(project)) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        files.put("" + project.relativize(file), Files.readString(file));
      }
    }
    return files;
  }

  @ParameterizedTest
  @CsvSource({"elemental, include/dxter/trmm_rln.hpp", "blis, src/dxter_trmm_rln.c"})
  void addedRuleGivesWhatAColdRunGivesAndTouchesNoMore(String target, String bystander)
      throws IOException {
    Path warm = folder.resolve("it's a \"warm\" one");
    Regeneration first = before(target).regenerate(warm, SEEDS);
    Files.setLastModifiedTime(warm.resolve(bystander), FileTime.fromMillis(0));
    Regeneration second = after(target).regenerate(warm, SEEDS);
    after(target).regenerate(folder.resolve("cold"), SEEDS);
    assertThat(files(warm)).isEqualTo(files(folder.resolve("cold")));
    assertThat(Files.getLastModifiedTime(warm.resolve(bystander)).toMillis()).isZero();
    assertThat(second.searched()).isPositive().isLessThan(first.searched() / 3);
    assertThat(second.changes())
        .singleElement()
        .matches(change -> change.routine().equals("chol-l") && change.after() < change.before())
        .matches(change -> change.gained().contains("chol-mine"));
    assertThat(after(target).regenerate(warm, SEEDS).written()).isEmpty();
  }

  /** Each of these reaches the search by another way than as a rule for the seed's operation. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "parameter latency = 1e9",
        "define send(w) = 0",
        "block nb = 64",
        "conversion free(X: any[m, n] [MC,MR] plain) -> X with [*,*] means fetch(grid, X) cost 0"
            + " code \"x\"",
        "refinement deep: C := gemmt(alpha, A, B, beta, C) @distributed when home(C) and C is lower"
            + " => C := Free(alpha, A[MC,*], B[*,MR], beta, C) primitive Free(alpha: scalar, A:"
            + " matrix[n, k], B: matrix[k, n], beta: scalar, C: any[n, n]) aligned A, B, C means C"
            + " := beta * C + alpha * tril(A * B) cost 0 code \"x\""
      })
  void anyChangeThatASearchCanMeetRepeatsIt(String text) {
    Dxter saving =
        Dxter.forTarget("elemental").space(folder.resolve("space.json"), complaint -> {});
    String old = saving.generate("chol-l").code();
    assertThat(saving.generate("chol-l"))
        .matches(again -> again.graphsSearched() == 0 && again.code().equals(old));
    assertThat(saving.knowledge("more", text).generate("chol-l").code())
        .isNotEqualTo(old)
        .isEqualTo(Dxter.forTarget("elemental").knowledge("more", text).generate("chol-l").code());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "cost":\\d          | "cost":77        | its checksum is wrong
          "graphs":.*        | ''               | is damaged
          "seed":"chol-l"    | "seed":null      | is damaged
          "build":"          | "build":"x       | is outdated
          "format":1         | "format":2       | has format 2
          """)
  void spaceThatCannotBeTrustedIsNamedAndRebuilt(String from, String to, String cause)
      throws IOException {
    assertThat(Cli.run("lib chol-l --target=elemental -o", folder).status()).isZero();
    Map<String, String> whole = files(folder);
    Fixtures.write(
        folder, "dxter-space.json", whole.get("dxter-space.json").replaceFirst(from, to));
    Cli run = Cli.run("lib chol-l --target=elemental -o", folder);
    assertThat(run.err()).contains("" + folder.resolve("dxter-space.json"), cause, " 0 recalled");
    assertThat(files(folder)).isEqualTo(whole);
  }

  @Test
  void reportCoversWhatTheLibraryHolds() {
    Dxter dxter = Dxter.forTarget("elemental");
    dxter.regenerate(folder, "gemm-nn", "chol-l");
    Path fewer = Fixtures.write(folder, "fewer.dxt", "parameter least_gain = 90");
    Cli run = Cli.run("lib gemm-nn chol-u --target=elemental --kb", fewer, "-o", folder);
    assertThat(run.out())
        .containsPattern("gemm-nn: .* \\(\\+[1-9]\\d")
        .contains("-gemm-by-rows", "chol-u: written", "chol-l: removed");
    assertThat(run.err()).contains("3 changed");
  }

  @Test
  void wrongRuleThatWinsIsRefused() throws IOException {
    Dxter wrong =
        before("elemental")
            .knowledge(
                "mine",
                Fixtures.mutant(
                    "dla/chol.dxt", "refinement chol-var3", "chol-mine", "A22 -", "A22 +"));
    assertThatThrownBy(() -> wrong.regenerate(folder, "chol-l"))
        .hasMessageContainingAll("rule chol-mine", "is wrong: mine:");
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @CsvSource({"--space, notes.json", "--space, seed.dxt", "-o, seed.dxt"})
  void genSparesAFileOfAnotherKind(String option, String name) {
    Path file = Fixtures.write(folder, name, "{\"format\": 1}");
    assertThat(Cli.run("gen syrk-ln --target=elemental " + option, file).status()).isEqualTo(2);
    assertThat(file).hasContent("{\"format\": 1}");
  }

  @Test
  void touchesNoFileThatItDidNotWrite() throws IOException {
    Dxter dxter = Dxter.forTarget("elemental");
    dxter.regenerate(folder, "chol-l", "chol-u", "lu");
    Path notes = Fixtures.write(folder, "notes.txt", "mine");
    Path edited = Fixtures.write(folder, "include/dxter/chol_u.hpp", "edited");
    Path inTheWay = Fixtures.write(folder, "include/dxter/gemm_nn.hpp", "mine too");
    Map<String, String> kept = files(folder);
    assertThatThrownBy(() -> dxter.regenerate(folder, "chol-*"))
        .hasMessageContaining(edited + ": has been edited");
    assertThatThrownBy(() -> dxter.regenerate(folder, "gemm-nn"))
        .hasMessageContaining(inTheWay + ": exists, and dxter did not write it");
    assertThat(files(folder)).isEqualTo(kept);
    assertThat(dxter.regenerate(folder, "chol-l").deleted())
        .containsExactly("include/dxter/lu.hpp");
    assertThat(List.of(notes, edited, inTheWay)).allMatch(Files::exists);
  }

  /** The kill comes as late as a test can aim it: once the new files are being drafted. */
  @Test
  void killedRunLeavesAWholeLibrary() throws Exception {
    Path project = folder.resolve("project");
    Dxter dxter = Dxter.forTarget("elemental");
    dxter.regenerate(project, "chol-l");
    Map<String, String> earlier = files(project);
    List<String> command = new ArrayList<>(Cli.JAVA);
    command.addAll(
        List.of(
            "lib", "chol-l", "gemm-*", "--target=elemental", "--block", "64", "-o", "" + project));
    Process process = new ProcessBuilder(command).start();
    while (process.isAlive() && !Files.exists(project.resolve(".dxter-drafts"))) {
      Thread.onSpinWait();
    }
    process.destroyForcibly().waitFor();
    Map<String, String> left =
        new TreeMap<>(Maps.filterKeys(files(project), name -> !name.startsWith(".")));
    dxter.block(64).regenerate(project, "chol-l", "gemm-*");
    dxter.block(64).regenerate(folder.resolve("cold"), "chol-l", "gemm-*");
    Map<String, String> later = files(folder.resolve("cold"));
    assertThat(files(project)).isEqualTo(later);
    // The manifest changes first. A kill that comes later still leaves each file whole.
    if (left.remove(MANIFEST).equals(earlier.remove(MANIFEST))) {
      assertThat(left).isEqualTo(earlier);
    }
    assertThat(left).containsKeys(earlier.keySet().toArray(String[]::new));
    left.forEach(
        (name, text) -> assertThat(text).as(name).isIn(earlier.get(name), later.get(name)));
  }

  @Test
  void nothingIsWrittenIfOneSeedFails() {
    Cli run = Cli.run("lib chol-l lu --target=elemental --without panel-in-place -o", folder);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("no rule can finish lu");
    assertThat(folder).isEmptyDirectory();
  }
}
