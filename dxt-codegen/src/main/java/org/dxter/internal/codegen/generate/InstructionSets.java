package org.dxter.internal.codegen.generate;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Source;

/** The instruction sets that come with dxter. */
public final class InstructionSets {
  private static final String FOLDER = "knowledge-bases/isa";

  /** The file that every one of them rests on. */
  private static final String COMMON = "common";

  private InstructionSets() {}

  private static Map<String, Source> all() {
    return Maps.uniqueIndex(
        Bundle.folder(FOLDER),
        file -> com.google.common.io.Files.getNameWithoutExtension(file.name()));
  }

  public static List<String> names() {
    return all().keySet().stream().filter(name -> !name.equals(COMMON)).toList();
  }

  static boolean has(Source file) {
    return file.name().startsWith(FOLDER + "/");
  }

  static Source named(String name) {
    if (!names().contains(name)) {
      throw Diagnostic.unknown("instruction set", name, names());
    }
    return requireNonNull(all().get(name));
  }

  /** All that a target needs which extends one. */
  public static List<Source> files(String name) {
    return Stream.of(requireNonNull(all().get(COMMON)), named("portable"), named(name))
        .distinct()
        .toList();
  }
}
