package org.dxter.internal.codegen.generate;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.store.SearchCache;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Source;

/**
 * Finds the code that a routine runs when there is no memory for its chosen winner. The standard
 * names have no way to fail, so that of a built-in seed owes nothing to the user's rules or limits.
 * Threads share this.
 */
final class BoundedWinners {
  /** Many blocks, and no size of another search, which a space would take this one for. */
  private static final long SIZE = 1000;

  private final Optional<Generator> builtIn;
  private final Supplier<Optional<Generator>> users;

  BoundedWinners(Target target, Settings settings, List<String> seeds, SearchCache space) {
    Settings plain =
        Settings.DEFAULT.limits(Search.Limits.DEFAULT.until(settings.limits().cancelled()));
    builtIn = machine(target, plain, List.of(Generator.LIBRARY), space);
    users = Suppliers.memoize(() -> machine(target, settings, seeds, space));
  }

  private static Optional<Generator> machine(
      Target target, Settings settings, List<String> seeds, SearchCache space) {
    return target
        .libraries()
        .boundedMachine(settings)
        .map(machine -> new Generator(target, machine, seeds, Optional.of(space)));
  }

  /**
   * There is none for a seed of the user's that needs temporaries, or rules with larger workspace.
   */
  Optional<Generated> of(Program seed) {
    if (isBuiltIn(seed)) {
      return Diagnostic.at(
          seed.name() + " in bounded workspace", () -> builtIn.map(each -> search(each, seed)));
    }
    try {
      return users
          .get()
          .map(each -> search(each, seed))
          .filter(found -> found.seed().temporaries().isEmpty());
    } catch (Diagnostic unfinished) {
      return Optional.empty();
    }
  }

  /** A seed of the user's may have a built-in name, or lie in a checkout's folder of seeds. */
  private boolean isBuiltIn(Program seed) {
    return builtIn.flatMap(each -> find(each, seed)).isPresent()
        && Bundle.asBuilt(new Source(seed.seed().location().file(), "")).isPresent();
  }

  private static Optional<Program> find(Generator machine, Program seed) {
    return machine.seeds().stream().filter(each -> each.seed().equals(seed.seed())).findFirst();
  }

  private static Generated search(Generator machine, Program seed) {
    return machine.generate(
        find(machine, seed).orElseThrow(),
        Maps.toMap(seed.sizes(), name -> SIZE),
        Search.Progress.SILENT);
  }
}
