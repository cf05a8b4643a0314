package org.dxter.internal.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dxter.testing.Fixtures;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("org.dxter");

  @ParameterizedTest
  @CsvSource({
    "core, org.dxter ..dla.. ..codegen.. ..api.. ..elemental.. ..blis.. ..internal.c.. ..cli..",
    "dla, org.dxter ..codegen.. ..api.. ..elemental.. ..blis.. ..internal.c.. ..cli..",
    "codegen, org.dxter ..internal.api.. ..elemental.. ..blis.. ..internal.c.. ..cli..",
    "api, org.dxter ..elemental.. ..blis.. ..internal.c.. ..cli..",
    "elemental, org.dxter ..blis.. ..internal.c.. ..cli..",
    "blis, org.dxter ..elemental.. ..internal.c.. ..cli..",
    "c, ..elemental.. ..blis.. ..cli..",
    "cli, ..internal.core.. ..dla.. ..codegen.. ..internal.api.. ..elemental.. ..blis.."
        + " ..internal.c.."
  })
  void dependenciesPointOneWay(String module, String forbidden) {
    noClasses()
        .that()
        .resideInAPackage("org.dxter.internal." + module + "..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(forbidden.split(" "))
        .check(CLASSES);
  }

  @Test
  void packagesWithinAModuleFormNoCycle() {
    slices().matching("org.dxter.internal.(*).(*)..").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void publicApiShowsNothingInternal() {
    assertThat(
            CLASSES.stream()
                .filter(type -> type.getPackageName().equals("org.dxter"))
                .filter(type -> java.lang.reflect.Modifier.isPublic(type.reflect().getModifiers()))
                .flatMap(type -> Stream.of(type.reflect().getMethods()))
                .map(method -> method.toGenericString()))
        .isNotEmpty()
        .noneMatch(signature -> signature.contains("internal") || signature.contains("com.google"));
  }

  @Test
  void noJavaAndNoRuntimeNamesTheOperationsThatAreTextAlone() throws IOException {
    Pattern names =
        Pattern.compile("(?i)(?<!-)\\b(sylv|sylvester|lyap|lyapunov|ldl|qr|geqrf|householder)\\b");
    try (Stream<Path> files = Files.walk(Fixtures.CHECKOUT)) {
      assertThat(
              files.filter(
                  file ->
                      Fixtures.CHECKOUT
                          .relativize(file)
                          .toString()
                          .matches(
                              "dxt-(core|dla|codegen|blis|elemental)/src/main/.*\\.(java|c|h|cpp|hpp)")))
          .isNotEmpty()
          .allSatisfy(
              file -> {
                // Formulas have a function of that name, which they map to the operation.
                boolean formulas =
                    file.toString().matches(".*/dla/(seed/\\w+|numeric/WrittenFormula)[.]java");
                String text = Files.readString(file);
                assertThat(formulas ? text.replaceAll("(?i)\\bqr\\b", "") : text)
                    .as("" + file)
                    .doesNotContainPattern(names);
              });
    }
  }
}
