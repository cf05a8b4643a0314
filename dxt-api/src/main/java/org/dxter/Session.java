package org.dxter;

import com.google.common.base.Ascii;
import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.dxter.internal.api.explain.Explainer;
import org.dxter.internal.api.lint.Advice;
import org.dxter.internal.codegen.files.Output;
import org.dxter.internal.codegen.generate.Build;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Generator;
import org.dxter.internal.codegen.generate.Loader;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.codegen.generate.Target;
import org.dxter.internal.codegen.kernel.InstructionChecks;
import org.dxter.internal.codegen.kernel.InstructionSet;
import org.dxter.internal.codegen.store.SearchCache;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Rule;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Glob;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.core.syntax.Source;
import org.dxter.internal.dla.derive.Deriver;
import org.dxter.internal.dla.numeric.CheckResult;
import org.dxter.internal.dla.numeric.Checker;
import org.dxter.internal.dla.seed.Identities;

/** What a {@link Dxter} does with its options, short of running native code. */
record Session(
    Target target, Settings settings, Optional<SpaceFile> space, Search.Progress progress) {
  /** A saved space, and who hears if it cannot be trusted. */
  record SpaceFile(Path path, Consumer<String> complaints) {}

  Session with(Settings changed) {
    return new Session(target, changed, space, progress);
  }

  KnowledgeBase knowledge() {
    return new Loader(target, settings).load(List.of());
  }

  Algorithms derive(String operation) {
    return Algorithms.of(new Deriver(new Loader(target, settings).declared()).derive(operation));
  }

  List<SeedInfo> seeds() {
    return knowledge().seeds().stream()
        .map(seed -> new SeedInfo(seed.name(), seed.aliases(), Joiner.on("; ").join(seed.body())))
        .toList();
  }

  List<RuleInfo> rules() {
    return rules(knowledge());
  }

  static List<RuleInfo> rules(KnowledgeBase knowledge) {
    Multiset<RuleInfo> instances = LinkedHashMultiset.create();
    for (Rule rule : knowledge.rules()) {
      instances.add(
          new RuleInfo(
              rule.name(), Ascii.toLowerCase(rule.kind().name()), 1, "" + rule.location()));
    }
    for (Declaration.Identity each :
        Iterables.filter(knowledge.vocabulary().declarations(), Declaration.Identity.class)) {
      instances.add(new RuleInfo(each.name(), "identity", 1, "" + each.location()));
    }
    for (Operation each : knowledge.vocabulary().operations(Operation.Role.CONVERSION)) {
      instances.add(new RuleInfo(each.name(), "conversion", 1, "" + each.location()));
    }
    return instances.elementSet().stream()
        .map(rule -> new RuleInfo(rule.name(), rule.kind(), instances.count(rule), rule.place()))
        .toList();
  }

  List<Verdict> check(List<String> names) {
    KnowledgeBase knowledge = knowledge();
    Predicate<String> wanted = name -> Glob.any(names, name);
    List<CheckResult> results =
        new ArrayList<>(new Checker(knowledge, target.simulator()).check(wanted));
    results.addAll(Identities.check(knowledge, wanted));
    if (InstructionSet.isIn(knowledge.vocabulary())) {
      results.addAll(new InstructionChecks(knowledge, settings.type()).meanings(wanted));
    }
    return results.stream().map(Verdict::of).toList();
  }

  private Set<String> rules(Predicate<Rule> wanted) {
    return knowledge().rules().stream().filter(wanted).map(Rule::name).collect(Collectors.toSet());
  }

  List<String> addedPrimitives(List<String> names) {
    return new Loader(target, settings)
        .additions(knowledge(), List.of(), target.simulator())
        .primitives(name -> Glob.any(names, name));
  }

  List<String> warnings(List<String> names) {
    List<String> files = Lists.transform(settings.knowledge(), Source::name);
    Set<String> wanted =
        rules(
            rule ->
                names.isEmpty()
                    ? files.contains(rule.location().file())
                    : Glob.any(names, rule.name()));
    Advice advice = new Advice(target, settings, wanted::contains);
    return wanted.isEmpty()
        ? List.of()
        : ImmutableList.copyOf(Iterables.concat(advice.underpriced(), advice.idle()));
  }

  Generated generate(String seed) {
    return search(List.of(seed), generator -> generator.best(generator.seed(seed), progress));
  }

  List<Generated> generateAll(List<String> seeds) {
    return search(seeds, generator -> generator.generateAll(progress));
  }

  private <T> T search(List<String> seeds, Function<Generator, T> action) {
    Optional<SearchCache> saved =
        space.map(file -> SearchCache.loadNamed(file.path(), Build.of(target)));
    T result = action.apply(new Generator(target, settings, seeds, saved));
    if (saved.isPresent()) {
      saved.get().complaint().ifPresent(space.orElseThrow().complaints());
      Output.write(space.orElseThrow().path(), saved.get().text());
    }
    return result;
  }

  Explainer explain(String seed) {
    Generator generator = new Generator(target, settings, List.of(seed));
    return new Explainer(generator, generator.seed(seed), progress);
  }
}
