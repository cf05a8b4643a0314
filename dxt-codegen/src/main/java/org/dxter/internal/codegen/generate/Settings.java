package org.dxter.internal.codegen.generate;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.dxter.internal.codegen.store.Profile;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Source;

/**
 * What the user asks of a search.
 *
 * @param parameters overrides for the knowledge base's parameters, such as {@code threads}
 * @param type the element type: s, d, c or z
 */
public record Settings(
    ImmutableMap<String, Long> sizes,
    ImmutableMap<String, Long> parameters,
    char type,
    OptionalInt block,
    ImmutableList<Source> knowledge,
    ImmutableList<String> without,
    ImmutableList<String> allowed,
    Search.Limits limits,
    Optional<Profile> profile) {

  /** The parameter that gives a value to the sizes that have none of their own. */
  public static final String SIZE = "size";

  public static final Settings DEFAULT =
      new Settings(
          ImmutableMap.of(),
          ImmutableMap.of(),
          'd',
          OptionalInt.empty(),
          ImmutableList.of(),
          ImmutableList.of(),
          ImmutableList.of(),
          Search.Limits.DEFAULT,
          Optional.empty());

  public boolean isComplex() {
    return type == 'c' || type == 'z';
  }

  public boolean isSingle() {
    return type == 's' || type == 'c';
  }

  public Settings size(String name, long value) {
    return new Settings(
        put(sizes, name, value),
        parameters,
        type,
        block,
        knowledge,
        without,
        allowed,
        limits,
        profile);
  }

  public Settings parameter(String name, long value) {
    return new Settings(
        sizes,
        put(parameters, name, value),
        type,
        block,
        knowledge,
        without,
        allowed,
        limits,
        profile);
  }

  /** Sets a parameter that neither the user nor a profile has. */
  public Settings fallback(String name, long value) {
    boolean measured = profile.filter(each -> each.parameters().containsKey(name)).isPresent();
    return measured || parameters.containsKey(name) ? this : parameter(name, value);
  }

  public Settings type(char letter) {
    return new Settings(
        sizes, parameters, letter, block, knowledge, without, allowed, limits, profile);
  }

  public Settings block(int size) {
    return new Settings(
        sizes,
        parameters,
        type,
        OptionalInt.of(size),
        knowledge,
        without,
        allowed,
        limits,
        profile);
  }

  /** Adds a file, or those of a folder. */
  public Settings knowledge(Path path) {
    List<Source> sources = Source.readAll(path, path.toString());
    if (sources.isEmpty()) {
      throw new Diagnostic(path + ": this folder holds no .dxt file");
    }
    Settings settings = this;
    for (Source source : sources) {
      settings = settings.knowledge(source);
    }
    return settings;
  }

  public Settings profile(Profile machine) {
    return new Settings(
        sizes, parameters, type, block, knowledge, without, allowed, limits, Optional.of(machine));
  }

  public Settings knowledge(Source source) {
    return new Settings(
        sizes, parameters, type, block, add(knowledge, source), without, allowed, limits, profile);
  }

  /** Adds a file before the others, so that the user's own hold. */
  public Settings defaults(Source source) {
    ImmutableList<Source> all =
        ImmutableList.<Source>builder().add(source).addAll(knowledge).build();
    return new Settings(sizes, parameters, type, block, all, without, allowed, limits, profile);
  }

  /** An instruction set replaces any other, and comes first so that the user's own files hold. */
  public Settings instructionSet(String name) {
    ImmutableList<Source> files =
        Stream.concat(
                Stream.of(InstructionSets.named(name)),
                knowledge.stream().filter(file -> !InstructionSets.has(file)))
            .collect(ImmutableList.toImmutableList());
    return new Settings(sizes, parameters, type, block, files, without, allowed, limits, profile);
  }

  public Settings without(String rule) {
    return new Settings(
        sizes, parameters, type, block, knowledge, add(without, rule), allowed, limits, profile);
  }

  /** Lets the unstable identities with some name rewrite formulas. */
  public Settings allow(String identity) {
    return new Settings(
        sizes,
        parameters,
        type,
        block,
        knowledge,
        without,
        add(allowed, identity),
        limits,
        profile);
  }

  public Settings limits(Search.Limits others) {
    return new Settings(
        sizes, parameters, type, block, knowledge, without, allowed, others, profile);
  }

  private static ImmutableMap<String, Long> put(Map<String, Long> map, String key, long value) {
    return ImmutableMap.<String, Long>builder().putAll(map).put(key, value).buildKeepingLast();
  }

  private static <T> ImmutableList<T> add(List<T> list, T item) {
    return ImmutableList.<T>builder().addAll(list).add(item).build();
  }
}
