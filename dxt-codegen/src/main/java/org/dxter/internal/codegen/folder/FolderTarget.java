package org.dxter.internal.codegen.folder;

import com.google.common.collect.ListMultimap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.files.Toolchain;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.InstructionSets;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.codegen.generate.Target;
import org.dxter.internal.codegen.kernel.InstructionSet;
import org.dxter.internal.codegen.kernel.KernelFunctions;
import org.dxter.internal.codegen.print.ArrayCode;
import org.dxter.internal.codegen.print.ArrayFunctions;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.codegen.print.Spellings;
import org.dxter.internal.codegen.print.Unblocked;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.rules.Domain;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Reader;
import org.dxter.internal.core.syntax.Source;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.numeric.CheckResult;
import org.dxter.internal.dla.numeric.SharedMemory;
import org.dxter.internal.dla.numeric.Simulator;

/** A target that is a folder of rules and nothing else. Its code is a function on plain arrays. */
public final class FolderTarget implements Target, Target.NativeChecks {
  private static final String LIST = "targets.txt";

  private final String name;
  private final Supplier<List<Source>> files;
  private final Map<String, String> runtime;

  private FolderTarget(String name, Supplier<List<Source>> files, Map<String, String> runtime) {
    this.name = name;
    this.files = files;
    this.runtime = runtime;
  }

  private static List<String> names() {
    return Bundle.files("knowledge-bases", LIST).values().stream()
        .flatMap(String::lines)
        .filter(line -> !line.startsWith("#"))
        .toList();
  }

  /** Those that come with dxter. */
  public static List<FolderTarget> builtIn() {
    return names().stream().map(FolderTarget::named).toList();
  }

  public static FolderTarget named(String name) {
    if (!names().contains(name)) {
      throw Diagnostic.unknown("target to extend", name, names());
    }
    return bundled(name);
  }

  /** Any folder of rules that comes with dxter. */
  public static FolderTarget bundled(String name) {
    return of(name, () -> Bundle.folder("knowledge-bases/" + name));
  }

  public static FolderTarget of(String name, Supplier<List<Source>> rules) {
    return new FolderTarget(name, rules, Map.of());
  }

  /** One of the user's. The C files in its folder are its runtime. */
  public static FolderTarget at(Path folder) {
    List<Source> rules =
        Files.isDirectory(folder) ? Source.readAll(folder, "" + folder) : List.of();
    if (rules.isEmpty()) {
      throw new Diagnostic(folder + ": a target is a folder that holds .dxt files");
    }
    Map<String, String> runtime = new TreeMap<>();
    try (Stream<Path> all = Files.list(folder)) {
      all.filter(file -> file.toString().matches(".*\\.[ch]"))
          .forEach(
              file -> runtime.put("" + file.getFileName(), Source.read(file, "" + file).text()));
    } catch (IOException e) {
      throw Diagnostic.of(folder + ": cannot be listed", e);
    }
    return new FolderTarget(
        "" + folder.toAbsolutePath().normalize().getFileName(), () -> rules, runtime);
  }

  @Override
  public String name() {
    return name;
  }

  /** Those of the target that it extends come first, so that its own declarations hold. */
  @Override
  public List<Source> rules() {
    List<Source> own = files.get();
    List<Source> all = new ArrayList<>();
    Reader.bases(own).forEach((base, at) -> all.addAll(Diagnostic.at(at, () -> base(base))));
    all.addAll(own);
    return all.stream().distinct().toList();
  }

  private static List<Source> base(String name) {
    return InstructionSets.names().contains(name)
        ? InstructionSets.files(name)
        : named(name).rules();
  }

  @Override
  public Domain domain() {
    return new Matrices() {
      @Override
      public Optional<String> objection(Graph graph) {
        return Unblocked.objection(graph);
      }
    };
  }

  @Override
  public String mainBlock() {
    return "NB";
  }

  @Override
  public Settings alone(Settings settings) {
    return settings;
  }

  @Override
  public Simulator.Factory simulator() {
    return SharedMemory.FACTORY;
  }

  static Spellings spellings(Generated generated) {
    return Spellings.of(generated.knowledge().typing()).forType(generated.settings().type());
  }

  /** The sizes that a function takes as arguments, which are those that are no numbers. */
  static List<Size> openSizes(Program seed) {
    return seed.sizes().stream()
        .<Size>map(Size.Symbol::new)
        .filter(size -> size.constant().isEmpty())
        .toList();
  }

  static ArrayCode functions(Generated generated) {
    if (InstructionSet.isIn(generated.knowledge().vocabulary())) {
      return new KernelFunctions(
          generated.best(), generated.knowledge(), generated.settings().type());
    }
    return new ArrayFunctions(
        generated.best(), generated.stems(), spellings(generated), generated.settings().type());
  }

  @Override
  public String print(Generated generated) {
    Listing out = generated.title();
    out.line("//");
    spellings(generated).lines("conventions").forEach(out::line);
    out.line("//");
    out.append(
        generated.derivation("", openSizes(generated.seed()).isEmpty() ? "any data" : "any size"));
    out.paragraph(functions(generated).definition());
    return out.toString();
  }

  @Override
  public String header(Generated generated) {
    Spellings spellings = spellings(generated);
    Listing declaration = generated.contract();
    spellings.lines("conventions").forEach(declaration::line);
    functions(generated).prototypes().forEach(declaration::verbatim);
    return generated.header(spellings.lines("header_includes"), declaration);
  }

  @Override
  public Map<String, String> runtime() {
    return runtime;
  }

  /** Only code that needs no library has a peer in Eigen. */
  @Override
  public Timing timing() {
    return rules().containsAll(InstructionSets.files("portable"))
        ? new EigenRace()
        : Target.super.timing();
  }

  @Override
  public ListMultimap<String, CheckResult> verifyNative(
      List<Generated> generated, Optional<String> installation, Toolchain toolchain) {
    if (spellings(generated.get(0)).optional("native_flags").isEmpty()) {
      throw new Diagnostic(
          "target " + name + " has no native checks; 'verify' alone runs in the JVM");
    } else if (installation.isPresent()) {
      throw new Diagnostic("target " + name + " does not build on Elemental");
    }
    return NativeRun.verify(generated, toolchain);
  }
}
