package org.dxter.internal.codegen.generate;

import com.google.common.collect.ListMultimap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.files.Toolchain;
import org.dxter.internal.codegen.store.Profile;
import org.dxter.internal.codegen.store.Workers;
import org.dxter.internal.core.rules.Domain;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Source;
import org.dxter.internal.dla.numeric.CheckResult;
import org.dxter.internal.dla.numeric.Simulator;

/**
 * A kind of machine and the code that runs on it: a folder of rules, and the Java that a runtime
 * needs if it has one. A module provides the latter as a service.
 */
public interface Target {
  String name();

  /** Its own files of rules, which are read after those in {@code knowledge-bases/dla}. */
  default List<Source> rules() {
    return Bundle.folder("knowledge-bases/" + name());
  }

  Domain domain();

  /** The block size that {@code --block} sets. */
  String mainBlock();

  /** The words that follow the workers, if operands lie among them in an unusual way. */
  default String layout(KnowledgeBase knowledge) {
    return "";
  }

  /** The threads or the grid that a knowledge base is set for. */
  default Workers workers(KnowledgeBase knowledge) {
    return new Workers(List.copyOf(Machines.counts(this, knowledge).values()));
  }

  /** The settings for a single worker. */
  Settings alone(Settings settings);

  Simulator.Factory simulator();

  /** The source file of an implementation. */
  String print(Generated generated);

  /** A header that declares the function of that file. */
  String header(Generated generated);

  /** The files that printed code needs beside it, by relative path. */
  Map<String, String> runtime();

  /** The same for some code and its machine, in place of the built-in one. */
  default Map<String, String> runtime(Generated generated) {
    return runtime();
  }

  default NativeChecks nativeChecks() {
    return service(NativeChecks.class, "has no native checks");
  }

  default Libraries libraries() {
    return service(Libraries.class, "builds no library; 'dxter gen' prints a file for each seed");
  }

  default Timing timing() {
    return service(Timing.class, "has no drivers that time code, which 'bench' and 'tune' need");
  }

  /** A target offers a service by implementing it. */
  private <T> T service(Class<T> service, String lack) {
    if (!service.isInstance(this)) {
      throw new Diagnostic("target " + name() + " " + lack);
    }
    return service.cast(this);
  }

  /** What {@code verify --native} needs. */
  interface NativeChecks {
    /**
     * Compiles the printed code and runs it against the system's LAPACK.
     *
     * @param installation the flags of a library to build on, in place of the runtime
     * @return the verdicts by seed
     */
    ListMultimap<String, CheckResult> verifyNative(
        List<Generated> generated, Optional<String> installation, Toolchain toolchain);
  }

  /** What {@code lib} needs. */
  interface Libraries {
    /** The settings that a library's routines have winners for. */
    List<Settings> libraryMachines(Settings settings);

    /** The settings for winners whose workspace is bounded, if a library falls back on such. */
    default Optional<Settings> boundedMachine(Settings settings) {
      return Optional.empty();
    }

    /** The sizes at which a library searches for a seed's winners on one of those machines. */
    List<Map<String, Long>> libraryShapes(Generator machine, Program seed);

    /** Whether a library also gets each of the user's seeds for matrices that lie by rows. */
    default boolean takesRows() {
      return false;
    }

    /** The settings of a library's searches. A library brings all the runtime that it needs. */
    default Settings inLibrary(Settings settings) {
      return settings;
    }

    /** The files of a library's project, by relative path. */
    Map<String, String> library(List<Routine> routines);

    /** The one of those that holds a seed's routine. */
    String libraryFile(Generated generated);
  }

  /** What {@code tune} and {@code bench} need. */
  interface Timing {
    /** Times the probes of this machine, and fits the cost model to them. */
    Profile tune(KnowledgeBase knowledge, Toolchain toolchain);

    /** The settings with a size and parallelism that suit this machine, where they name none. */
    Settings forBench(Settings settings);

    /**
     * Builds the bench driver, and returns what runs it on one seed for {@link
     * org.dxter.internal.codegen.driver.Timings}.
     *
     * @param generated the candidates of one seed stand together, and race each other too
     * @param library a built library to race in place of the generated code
     */
    Function<Generated, String> bench(
        List<Generated> generated,
        Optional<String> library,
        List<String> peers,
        Toolchain toolchain);
  }
}
