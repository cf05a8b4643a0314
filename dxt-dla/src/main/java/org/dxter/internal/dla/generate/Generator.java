package org.dxter.internal.dla.generate;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Phase;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.rules.Rule;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Glob;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.core.syntax.Place;
import org.dxter.internal.core.syntax.Reader;
import org.dxter.internal.core.syntax.Refusal;
import org.dxter.internal.core.syntax.Source;
import org.dxter.internal.dla.matrix.Sum;

/** A target with its knowledge loaded and the user's settings applied. */
public final class Generator {
  private final Target target;
  private final Settings settings;
  private final KnowledgeBase knowledge;

  public Generator(Target target, Settings settings) {
    this(target, settings, List.of());
  }

  private Generator(Target target, Settings settings, List<Source> seedFiles) {
    this.target = target;
    this.settings = settings;
    List<Source> own = new ArrayList<>();
    settings.knowledge().forEach(path -> own.addAll(userFiles(path)));
    own.addAll(seedFiles);
    List<Source> sources = new ArrayList<>();
    for (String folder :
        List.of("knowledge-bases/dla", "knowledge-bases/" + target.name(), "seeds")) {
      sources.addAll(Library.folder(folder));
    }
    sources.addAll(own.stream().distinct().toList());
    List<Declaration> declarations = Reader.read(sources);
    Set<String> ownFiles = own.stream().map(Source::name).collect(Collectors.toSet());
    declarations.stream()
        .filter(
            each ->
                each instanceof Declaration.Definition && ownFiles.contains(each.place().file()))
        .forEach(definition -> requireUse(definition, sources));
    this.knowledge = new KnowledgeBase(apply(declarations), target.domain());
    for (Rule rule : knowledge.unused()) {
      if (ownFiles.contains(rule.place().file())) {
        throw new Refusal(
            rule
                + " is in no phase of target "
                + target.name()
                + "; name a layer with @ on its left side, or add 'use "
                + rule.name()
                + "' to one of the phases "
                + Lists.transform(knowledge.phases(), Phase::name));
      }
    }
  }

  /** A misspelt parameter would otherwise change nothing, silently. */
  private static void requireUse(Declaration definition, List<Source> sources) {
    Pattern word = Pattern.compile("\\b" + definition.name() + "\\b");
    if (sources.stream().flatMap(source -> word.matcher(source.text()).results()).count() == 1) {
      throw new Refusal(
          definition.place(), "nothing uses " + definition.name() + "; check its spelling");
    }
  }

  private static List<Source> userFiles(Path path) {
    List<Source> sources = Source.readAll(path, path.toString());
    if (sources.isEmpty()) {
      throw new Refusal(path + ": this folder holds no .dxt file");
    }
    return sources;
  }

  /** The declarations less the rules that are switched off, and with the user's parameters. */
  private List<Declaration> apply(List<Declaration> read) {
    List<Declaration> declarations = new ArrayList<>(read);
    for (String name : settings.without()) {
      if (read.stream().noneMatch(each -> isRule(each) && new Glob(name).matches(each.name()))) {
        throw new Refusal("no rule is named '" + name + "'; 'dxter list rules' shows them");
      }
    }
    Set<String> off =
        read.stream()
            .filter(Generator::isRule)
            .map(Declaration::name)
            .filter(name -> Glob.any(settings.without(), name))
            .collect(Collectors.toSet());
    declarations.removeIf(each -> isRule(each) && off.contains(each.name()));
    declarations.removeIf(
        each -> each instanceof Declaration.Rewrite rule && rule.calls().anyMatch(off::contains));
    Place place = new Place("options", 1);
    settings
        .parameter("complex", settings.isComplex() ? 1 : 0)
        .parameters()
        .forEach(
            (name, value) -> {
              if (read.stream()
                  .noneMatch(d -> d instanceof Declaration.Definition && d.name().equals(name))) {
                String option = name.length() == 1 ? "grid" : name;
                throw new Refusal("target " + target.name() + " does not take --" + option);
              }
              declarations.add(
                  new Declaration.Definition(name, List.of(), new Expr.Num(value), place));
            });
    declarations.replaceAll(
        each ->
            each instanceof Declaration.BlockSize size
                    && size.name().equals(target.mainBlock())
                    && settings.block().isPresent()
                ? new Declaration.BlockSize(
                    size.name(), settings.block().getAsInt(), size.within(), size.place())
                : each);
    return declarations;
  }

  private static boolean isRule(Declaration declaration) {
    return declaration instanceof Declaration.Rewrite
        || (declaration instanceof Operation o && o.role() == Operation.Role.CONVERSION);
  }

  public KnowledgeBase knowledge() {
    return knowledge;
  }

  /** Implements the seed with this name, or the one operation of this {@code .dxt} file. */
  public static Generated generate(Target target, Settings settings, String seed) {
    if (!Ascii.toLowerCase(seed).endsWith(".dxt")) {
      Generator generator = new Generator(target, settings);
      return generator.generate(generator.knowledge.seed(seed));
    }
    Generator generator =
        new Generator(target, settings, List.of(Source.read(Path.of(seed), seed)));
    List<Declaration.Seed> seeds =
        generator.knowledge.seeds().stream().filter(s -> s.place().file().equals(seed)).toList();
    if (seeds.isEmpty()) {
      throw new Refusal(seed + ": holds no operation; pass a file of rules with --kb");
    } else if (seeds.size() > 1) {
      throw new Refusal(
          seeds.get(1).place(),
          "a second operation; name the one you want as SEED, and pass the file with --kb");
    }
    return generator.generate(seeds.get(0));
  }

  private Generated generate(Declaration.Seed declaration) {
    declaration.operands().forEach(operand -> requirePlain(operand, declaration.place()));
    Program seed = knowledge.program(declaration);
    for (String name : settings.sizes().keySet()) {
      if (!seed.sizes().contains(name)) {
        throw Refusal.unknown("size", name, seed.sizes());
      }
    }
    long fallback =
        (long) knowledge.typing().evaluator().number(new Expr.Name(Settings.SIZE), Map.of());
    Map<String, Long> sizes =
        Maps.toMap(seed.sizes(), name -> settings.sizes().getOrDefault(name, fallback));
    Search.Result result =
        Search.run(
            knowledge, seed, Maps.transformValues(sizes, Long::doubleValue), settings.limits());
    return new Generated(target, settings, knowledge, seed, sizes, result);
  }

  /** Callers pass matrices as they are stored, so a seed can only describe their structure. */
  private void requirePlain(Operand operand, Place place) {
    if (Sum.isScalarName(operand.name()) != operand.type().sizes().isEmpty()) {
      throw new Refusal(
          place,
          "rename " + operand.name() + ": scalars start in lower case, matrices in upper case");
    }
    for (Declaration.Trait trait : knowledge.vocabulary().traits(operand.type().kind())) {
      List<Expr> unusual = trait.values().subList(1, trait.values().size());
      if (!Set.of("triangle", "diagonal").contains(trait.name())
          && !Collections.disjoint(unusual, operand.type().traits())) {
        throw new Refusal(
            place,
            "the " + trait.name() + " of " + operand.name() + " must be " + trait.values().get(0));
      }
    }
  }
}
