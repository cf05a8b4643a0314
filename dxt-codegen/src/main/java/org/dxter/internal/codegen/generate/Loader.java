package org.dxter.internal.codegen.generate;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.store.Profile;
import org.dxter.internal.core.rules.Images;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Phase;
import org.dxter.internal.core.rules.Rule;
import org.dxter.internal.core.rules.RuleFingerprints;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Glob;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.core.syntax.Reader;
import org.dxter.internal.core.syntax.Source;
import org.dxter.internal.core.syntax.SourceLocation;
import org.dxter.internal.dla.derive.Derivation;
import org.dxter.internal.dla.derive.Deriver;
import org.dxter.internal.dla.numeric.Simulator;

/** Puts a target's knowledge together with the user's files and options. */
public record Loader(Target target, Settings settings) {
  private static final String SINGLE = "single_precision";

  public KnowledgeBase load(List<Source> seedFiles) {
    Set<Source> own = new LinkedHashSet<>(settings.knowledge());
    own.addAll(seedFiles);
    Predicate<SourceLocation> isOwn =
        location -> own.stream().anyMatch(file -> file.name().equals(location.file()));
    List<Source> sources = sources(own);
    Reader.bases(List.copyOf(own))
        .forEach(
            (base, location) -> {
              throw new Diagnostic(
                  location, "only a target extends " + base + "; name this folder with --target");
            });

    List<Declaration> declarations = derived(Reader.read(sources));
    for (Declaration each : declarations) {
      if (each instanceof Declaration.Definition && isOwn.test(each.location())) {
        requireUse(each, sources);
      } else if (each instanceof Declaration.Idiom) {
        throw new Diagnostic(each.location(), "an idiom is for 'dxter idioms', and no rule");
      }
    }
    settings.without().forEach(name -> requireRule(name, declarations));
    settings.allowed().forEach(name -> allow(name, declarations));
    switchOff(declarations);
    settings.profile().ifPresent(profile -> measured(profile, declarations, isOwn));
    override(declarations);
    KnowledgeBase knowledge = new KnowledgeBase(declarations, target.domain());
    for (Rule rule : knowledge.unused()) {
      if (isOwn.test(rule.location())) {
        String message =
            "%s is in no phase of target %s; name a layer with @ on its left side, or add 'use %s'"
                + " to one of the phases %s";
        throw new Diagnostic(
            message.formatted(
                rule,
                target.name(),
                rule.name(),
                Lists.transform(knowledge.phases(), Phase::name)));
      }
    }
    return knowledge;
  }

  private List<Source> sources(Collection<Source> own) {
    return Stream.concat(builtIn().stream(), own.stream()).distinct().toList();
  }

  /** What the files declare, before anything is derived from it. */
  public List<Declaration> declared() {
    List<Declaration> declarations = Reader.read(sources(settings.knowledge()));
    requireWellFormed(declarations);
    return declarations;
  }

  private void requireWellFormed(List<Declaration> declarations) {
    new KnowledgeBase(declarations, target.domain());
  }

  /** A mistake in a declaration is a better reason than the derivation that it stops. */
  private List<Declaration> derived(List<Declaration> declarations) {
    try {
      return new Deriver(declarations).completed();
    } catch (Diagnostic underivable) {
      requireWellFormed(declarations);
      throw underivable;
    }
  }

  private List<Source> builtIn() {
    return Stream.of(Bundle.folder("knowledge-bases/dla"), target.rules(), Bundle.folder("seeds"))
        .flatMap(List::stream)
        .toList();
  }

  /** What a knowledge base, loaded with these files, holds that dxter was not built with. */
  public Additions additions(
      KnowledgeBase knowledge, List<Source> seedFiles, Simulator.Factory machine) {
    List<Source> builtIn = new ArrayList<>(builtIn());
    // The target adds a file of its own to the settings of some searches, as does an instruction
    // set.
    settings.knowledge().stream()
        .filter(file -> file.name().startsWith(target.name() + "/") || InstructionSets.has(file))
        .filter(file -> file.name().endsWith(".dxt"))
        .forEach(builtIn::add);
    List<Source> original =
        builtIn.stream().flatMap(each -> Bundle.asBuilt(each).stream()).toList();
    if (original.equals(builtIn)
        && Stream.concat(settings.knowledge().stream(), seedFiles.stream())
            .allMatch(file -> builtIn.contains(file) || Reader.holdsOnlySeeds(file))) {
      return new Additions(knowledge, machine, each -> false);
    }
    Set<String> known =
        new Images(target.domain())
            .withInterfaces(Reader.read(original)).stream()
                .<Object>flatMap(
                    each ->
                        each instanceof Declaration.Phase phase
                            ? phase.uses().stream()
                            : Stream.of(each))
                .map(RuleFingerprints::spell)
                .collect(Collectors.toSet());
    return new Additions(knowledge, machine, each -> !known.contains(RuleFingerprints.spell(each)));
  }

  /** A misspelt parameter would otherwise change nothing, silently. */
  private static void requireUse(Declaration definition, List<Source> sources) {
    Pattern word = Pattern.compile("\\b" + definition.name() + "\\b");
    if (sources.stream().flatMap(source -> word.matcher(source.text()).results()).count() == 1) {
      throw new Diagnostic(
          definition.location(), "nothing uses " + definition.name() + "; check its spelling");
    }
  }

  /** A profile's values replace the built-in ones, and yield to the user's files. */
  private static void measured(
      Profile profile, List<Declaration> declarations, Predicate<SourceLocation> isOwn) {
    Set<String> unknown = new TreeSet<>(profile.parameters().keySet());
    declarations.replaceAll(
        each -> {
          Double value = profile.parameters().get(each.name());
          if (value == null
              || !(each instanceof Declaration.Definition definition)
              || !definition.parameters().isEmpty()) {
            return each;
          }
          unknown.remove(each.name());
          return isOwn.test(each.location())
              ? each
              : new Declaration.Definition(
                  each.name(), List.of(), new Expr.Num(value), each.location());
        });
    if (!unknown.isEmpty()) {
      throw new Diagnostic(
          "the profile sets "
              + String.join(", ", unknown)
              + ", which is no parameter of this target");
    }
  }

  private static boolean isRule(Declaration declaration) {
    return declaration instanceof Declaration.Rewrite
        || declaration instanceof Declaration.Identity
        || (declaration instanceof Operation o && o.role() == Operation.Role.CONVERSION);
  }

  /** The names by which {@code --without} knows the parts of a declaration. */
  private static Stream<String> switches(Declaration declaration) {
    if (declaration instanceof Declaration.Phase phase) {
      return Stream.concat(
          phase.planners().stream(), Stream.of(Phase.FUSE).filter(f -> phase.fuses()));
    }
    return isRule(declaration) ? Stream.of(declaration.name()) : Stream.empty();
  }

  private static void requireRule(String name, List<Declaration> declarations) {
    if (declarations.stream().flatMap(Loader::switches).noneMatch(new Glob(name)::matches)) {
      throw new Diagnostic("no rule is named '" + name + "'; 'dxter list rules' shows them");
    }
  }

  /**
   * The name of an identity stands for its other forms too, whose names go on after a hyphen. A
   * derived rule is marked by its heuristic.
   */
  private static void allow(String name, List<Declaration> declarations) {
    Predicate<Declaration> named =
        each ->
            (each instanceof Declaration.Identity || each.name().contains(Derivation.INFIX))
                && Glob.any(List.of(name, name + "-*"), each.name());
    if (declarations.stream().noneMatch(named)) {
      throw Diagnostic.unknown(
          "identity",
          name,
          declarations.stream()
              .filter(each -> each instanceof Declaration.Identity identity && identity.unstable())
              .map(Declaration::name)
              .toList());
    }
    declarations.replaceAll(
        each -> {
          if (each instanceof Declaration.Identity identity && named.test(each)) {
            return identity.allowed();
          }
          return each instanceof Declaration.Rewrite rule && named.test(each)
              ? rule.allowed()
              : each;
        });
  }

  /** A conversion that is switched off takes the rules that call it along. */
  private void switchOff(List<Declaration> declarations) {
    Predicate<Declaration> off = each -> isRule(each) && Glob.any(settings.without(), each.name());
    Set<String> names =
        declarations.stream().filter(off).map(Declaration::name).collect(Collectors.toSet());
    declarations.removeIf(off);
    declarations.removeIf(
        each ->
            !names.isEmpty()
                && each instanceof Declaration.Rewrite rule
                && rule.calls().anyMatch(names::contains));
    Predicate<String> on = name -> !Glob.any(settings.without(), name);
    declarations.replaceAll(
        each ->
            each instanceof Declaration.Phase p
                ? new Declaration.Phase(
                    p.name(),
                    p.uses(),
                    p.planners().stream().filter(on).toList(),
                    p.fuses() && on.test(Phase.FUSE),
                    p.culls(),
                    p.location())
                : each);
  }

  /** Sets parameters and the main block size from the options. */
  private void override(List<Declaration> declarations) {
    Settings typed = settings.parameter("complex", settings.isComplex() ? 1 : 0);
    boolean precise = declarations.stream().anyMatch(each -> each.name().equals(SINGLE));
    Map<String, Long> parameters =
        (precise ? typed.parameter(SINGLE, settings.isSingle() ? 1 : 0) : typed).parameters();
    for (String name : parameters.keySet()) {
      if (declarations.stream()
          .noneMatch(d -> d instanceof Declaration.Definition && d.name().equals(name))) {
        String option = Set.of("r", "c").contains(name) ? "grid" : name;
        throw new Diagnostic("target " + target.name() + " does not take --" + option);
      }
    }
    declarations.replaceAll(
        each -> {
          if (each instanceof Declaration.Definition && parameters.containsKey(each.name())) {
            Expr value = new Expr.Num(parameters.get(each.name()));
            return new Declaration.Definition(each.name(), List.of(), value, each.location());
          }
          if (each instanceof Declaration.BlockSize size
              && size.name().equals(target.mainBlock())
              && settings.block().isPresent()) {
            return new Declaration.BlockSize(
                size.name(),
                new Expr.Num(settings.block().getAsInt()),
                size.within(),
                size.location());
          }
          return each;
        });
  }
}
