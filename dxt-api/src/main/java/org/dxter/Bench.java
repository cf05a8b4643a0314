package org.dxter;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.dxter.internal.api.explain.Explainer;
import org.dxter.internal.codegen.driver.Driver;
import org.dxter.internal.codegen.driver.RoutineUnderTest;
import org.dxter.internal.codegen.driver.Timings;
import org.dxter.internal.codegen.files.Output;
import org.dxter.internal.codegen.files.Toolchain;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Generator;
import org.dxter.internal.codegen.generate.Target;
import org.dxter.internal.codegen.store.Profile;
import org.dxter.internal.core.search.Search;

/** What a {@link Dxter} does to time code on this machine. */
final class Bench {
  private final Target target;
  private final Session session;
  private final List<String> peers;

  Bench(Session session, String... peers) {
    this.target = session.target();
    this.session = session.with(target.timing().forBench(session.settings()));
    this.peers = Stream.of(peers).map(Driver::peer).toList();
  }

  Tuned tune(Path file) {
    // Better to learn now that the file cannot be written.
    Output.requireWritable(file);
    try (Toolchain toolchain = new Toolchain(System.getenv())) {
      Profile profile = target.timing().tune(session.knowledge(), toolchain);
      Output.write(file, profile.text());
      return new Tuned(
          1e-9 / profile.flopSeconds(),
          profile.parameters(),
          profile.probes().stream()
              .map(probe -> new Tuned.Probe(probe.name(), probe.seconds(), probe.fitted()))
              .toList());
    }
  }

  Race one(String seed) {
    return race(List.of(List.of(session.generate(seed))), Optional.empty()).get(0);
  }

  List<Race> all(List<String> seeds, Optional<Path> library) {
    return race(
        Lists.partition(session.generateAll(seeds), 1),
        library.map(file -> "" + file.toAbsolutePath()));
  }

  Contest top(int count, List<String> seeds) {
    Generator generator = new Generator(target, session.settings(), seeds);
    List<Explainer> searches =
        generator.seeds().stream()
            .map(seed -> new Explainer(generator, seed, Search.Progress.SILENT))
            .toList();
    List<List<Generated>> candidates =
        searches.stream().map(search -> search.ranked(count)).toList();
    return new Contest(target.name(), searches, candidates, time(candidates, Optional.empty()));
  }

  private List<Race> race(List<List<Generated>> candidates, Optional<String> library) {
    return Streams.zip(candidates.stream(), time(candidates, library).stream(), Race::of).toList();
  }

  private List<Timings> time(List<List<Generated>> candidates, Optional<String> library) {
    try (Toolchain toolchain = new Toolchain(System.getenv())) {
      for (Generated each : Iterables.concat(candidates)) {
        library.ifPresent(built -> RoutineUnderTest.requireReference(each.seed()));
        RoutineUnderTest.prepareToRace(each.checked(), toolchain);
      }
      Function<Generated, String> driver =
          target
              .timing()
              .bench(candidates.stream().flatMap(List::stream).toList(), library, peers, toolchain);
      return candidates.stream()
          .map(each -> Timings.read(driver.apply(each.get(0)), session.settings().profile()))
          .toList();
    }
  }
}
