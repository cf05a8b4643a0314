package org.dxter;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LayersTest {
  private static final String FRONT_END = "org.dxter.internal.c";
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages(FRONT_END);

  @Test
  void nothingBelowTheApiImportsIt() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.dxter", "org.dxter.internal.api..")
        .check(CLASSES);
  }

  @ParameterizedTest
  @CsvSource({"com.sun.jna.., sets", "org.eclipse.cdt.., source"})
  void onePackageWrapsEachLibrary(String library, String wrapper) {
    noClasses()
        .that()
        .resideOutsideOfPackage(FRONT_END + "." + wrapper)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(CLASSES);
  }
}
