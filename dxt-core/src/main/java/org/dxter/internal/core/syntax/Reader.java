package org.dxter.internal.core.syntax;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.dxter.internal.core.grammar.DxtParser;

/** Reads files into declarations, one for each instance of a template. */
public final class Reader {
  private static final int MAX_INSTANCES = 10_000;

  private final Map<String, List<Expr>> sets = new HashMap<>();
  private final Map<String, DxtParser.KindContext> aliases = new HashMap<>();

  private Reader() {}

  /** The files share their sets, in whatever order they come. */
  public static List<Declaration> read(List<Source> sources) {
    List<DxtParser.DeclarationContext> trees =
        sources.stream().flatMap(each -> Parsing.parse(each).declaration().stream()).toList();
    Reader reader = new Reader();
    for (DxtParser.DeclarationContext tree : trees) {
      if (tree instanceof DxtParser.SetContext set) {
        reader.sets.put(set.id().getText(), reader.members(set.items(), Map.of()));
      } else if (tree instanceof DxtParser.KindContext kind) {
        // The later declaration holds, be it an alias or a kind of its own.
        reader.aliases.compute(kind.id(0).getText(), (name, old) -> isAlias(kind) ? kind : null);
      }
    }
    List<Declaration> declarations = new ArrayList<>();
    for (DxtParser.DeclarationContext tree : trees) {
      if (!(tree instanceof DxtParser.SetContext
          || tree instanceof DxtParser.BaseContext
          || isAlias(tree))) {
        for (Map<String, Expr> bindings : reader.instances(tree)) {
          // In an export, a vector is an array with an increment.
          AstBuilder read =
              new AstBuilder(
                  bindings, tree instanceof DxtParser.ExportContext ? Map.of() : reader.aliases);
          declarations.add(reader.declaration(tree, read));
        }
      }
    }
    return declarations;
  }

  private static boolean isAlias(DxtParser.DeclarationContext tree) {
    return tree instanceof DxtParser.KindContext kind && kind.meant != null;
  }

  /** Whether a declaration has the one word that may stand at some place in it. */
  private static boolean isMarked(Optional<String> found, String word, SourceLocation location) {
    if (found.isPresent() && !found.get().equals(word)) {
      throw new Diagnostic(
          location, "only '" + word + "' can follow the operands here, and not " + found.get());
    }
    return found.isPresent();
  }

  /** The targets that some files extend, each with the place that says so. */
  public static Map<String, SourceLocation> bases(List<Source> sources) {
    Map<String, SourceLocation> bases = new LinkedHashMap<>();
    for (Source source : Iterables.filter(sources, each -> each.text().contains("extends"))) {
      Iterables.filter(Parsing.parse(source).declaration(), DxtParser.BaseContext.class)
          .forEach(base -> bases.put(base.id().getText(), Parsing.location(base.start)));
    }
    return bases;
  }

  /** Whether a file adds nothing to the rules. */
  public static boolean holdsOnlySeeds(Source source) {
    return Parsing.parse(source).declaration().stream()
        .allMatch(DxtParser.SeedContext.class::isInstance);
  }

  /** One statement, as its {@code toString} spells it. */
  public static Statement.Assign assignment(String text) {
    Source rule = new Source("a saved statement", "simplifier saved: " + text + " => 0");
    return (Statement.Assign) ((Declaration.Rewrite) read(List.of(rule)).get(0)).left().get(0);
  }

  private List<Expr> members(DxtParser.ItemsContext items, Map<String, Expr> bindings) {
    List<Expr> members = new ArrayList<>();
    for (Expr item : new AstBuilder(bindings).items(items)) {
      members.addAll(sets.getOrDefault(item.toString(), List.of(item)));
      requireFew(members.size(), Parsing.location(items.start));
    }
    return members;
  }

  private static void requireFew(long instances, SourceLocation location) {
    if (instances > MAX_INSTANCES) {
      throw new Diagnostic(location, "more instances than the limit of " + MAX_INSTANCES);
    }
  }

  /** Every binding of a declaration's template variables. */
  private List<Map<String, Expr>> instances(DxtParser.DeclarationContext tree) {
    List<Map<String, Expr>> instances = List.of(Map.of());
    for (var template : tree.getRuleContexts(DxtParser.TemplateContext.class)) {
      SourceLocation location = Parsing.location(template.start);
      List<String> names = AstBuilder.ids(template.ids());
      boolean table = template.getChild(1).getText().equals("(");
      for (List<String> row : table ? List.of(names) : Lists.partition(names, 1)) {
        List<Map<String, Expr>> more = new ArrayList<>();
        for (Map<String, Expr> known : instances) {
          members(template.items(), known)
              .forEach(each -> more.add(bind(known, row, each, location)));
          requireFew(more.size(), location);
        }
        instances = more;
      }
    }
    return instances;
  }

  private static Map<String, Expr> bind(
      Map<String, Expr> known, List<String> names, Expr member, SourceLocation location) {
    List<Expr> values =
        names.size() > 1 && member instanceof Expr.Tuple row ? row.items() : List.of(member);
    if (values.size() != names.size()) {
      throw new Diagnostic(location, member + " does not give one value to each of " + names);
    }
    Map<String, Expr> bindings = new LinkedHashMap<>(known);
    for (int i = 0; i < names.size(); i++) {
      bindings.put(names.get(i), values.get(i));
    }
    return bindings;
  }

  private Declaration declaration(DxtParser.DeclarationContext tree, AstBuilder read) {
    SourceLocation location = Parsing.location(tree.start);
    if (tree instanceof DxtParser.KindContext c) {
      return new Declaration.Kind(c.id(0).getText(), AstBuilder.ids(c.ids()), location);
    } else if (tree instanceof DxtParser.TraitContext c) {
      return new Declaration.Trait(
          c.id().getText(), AstBuilder.ids(c.ids()), members(c.items(), Map.of()), location);
    } else if (tree instanceof DxtParser.ParameterContext c) {
      return new Declaration.Definition(
          c.id().getText(), List.of(), AstBuilder.number(c.NUMBER()), location);
    } else if (tree instanceof DxtParser.DefineContext c) {
      return new Declaration.Definition(
          c.id().getText(), AstBuilder.ids(c.ids()), read.expr(c.expr()), location);
    } else if (tree instanceof DxtParser.BlockContext c) {
      return new Declaration.BlockSize(
          c.label.getText(), read.expr(c.expr()), read.word(c.outer), location);
    } else if (tree instanceof DxtParser.LayersContext c) {
      return new Declaration.Layers(AstBuilder.ids(c.ids()), location);
    } else if (tree instanceof DxtParser.LoopModeContext c) {
      return new Declaration.Mode(
          c.id().getText(),
          read.optional(c.among),
          read.expr(c.share),
          read.expr(c.cost),
          location);
    } else if (tree instanceof DxtParser.OperationContext c) {
      return operation(c, read, location);
    } else if (tree instanceof DxtParser.SeedContext c) {
      return seed(c, read, location);
    } else if (tree instanceof DxtParser.IdentityContext c) {
      return new Declaration.Identity(
          read.name(c.name()),
          read.operands(c.operands()),
          isMarked(read.word(c.mark), "unstable", location),
          read.expr(c.left),
          read.optional(c.condition),
          read.expr(c.right),
          location);
    } else if (tree instanceof DxtParser.RewriteContext c) {
      return new Declaration.Rewrite(
          Declaration.RuleKind.valueOf(Ascii.toUpperCase(c.kind.getText())),
          c.name().getText(),
          read.attributes(),
          AstBuilder.ids(c.ids()),
          read.side(c.left),
          read.optional(c.condition),
          read.optional(c.heuristic),
          read.side(c.right),
          location);
    } else if (tree instanceof DxtParser.SpellingContext c) {
      return new Declaration.Spelling(
          c.name().getText(),
          AstBuilder.ids(c.ids()),
          c.code().stream().map(read::code).toList(),
          location);
    } else if (tree instanceof DxtParser.ExportContext c) {
      return export(c, read, location);
    } else if (tree instanceof DxtParser.IdiomContext c) {
      return new Declaration.Idiom(
          read.name(c.name()), c.pattern().stream().map(read::pattern).toList(), location);
    }
    return phase((DxtParser.PhaseContext) tree, read, location);
  }

  private static Declaration seed(
      DxtParser.SeedContext c, AstBuilder read, SourceLocation location) {
    List<String> names = c.name().stream().map(read::name).toList();
    return new Declaration.Seed(
        names.get(0),
        names.subList(1, names.size()),
        read.operands(c.operands()),
        read.temporaries(c.statement()),
        read.statements(c.statement()),
        isMarked(read.word(c.field), "real", location),
        location);
  }

  private static Export export(
      DxtParser.ExportContext c, AstBuilder read, SourceLocation location) {
    List<Expr> arguments = new ArrayList<>();
    List<Operand> operands = new ArrayList<>();
    for (DxtParser.ArgumentContext argument : c.argument()) {
      if (argument.operand() == null) {
        arguments.add(read.expr(argument.expr()));
      } else {
        Operand operand = read.argument(argument.operand());
        operands.add(operand);
        arguments.add(new Expr.Name(operand.name()));
      }
    }
    List<Export.Step> steps =
        c.invocation().stream()
            .map(
                step ->
                    new Export.Step(
                        read.name(step.name()),
                        read.items(step.items()),
                        read.optional(step.expr()),
                        Parsing.location(step.start)))
            .toList();
    return new Export(
        c.STRING().stream().map(read::text).toList(), arguments, operands, steps, location);
  }

  private static Operation operation(
      DxtParser.OperationContext c, AstBuilder read, SourceLocation location) {
    List<Operand> fresh = c.operand().stream().map(read::operand).toList();
    Contract contract =
        new Contract(
            read.statements(c.statement()),
            c.ensures().stream().map(each -> read.expr(each.expr())).toList(),
            c.draws().stream()
                .map(d -> new Contract.Draw(read.name(d.name()), read.statements(d.statement())))
                .toList(),
            AstBuilder.ids(c.symmetries));
    if (c.symmetries != null && (contract.algorithm().isEmpty() || !c.ensures().isEmpty())) {
      throw new Diagnostic(
          location, "'also' is for an interface that 'means { ... }' alone defines");
    } else if (c.meaning != null && contract.defines()) {
      throw new Diagnostic(
          location, "'ensures' stands alone or with 'means { ... }', and not with a formula");
    }
    return new Operation(
        Operation.Role.valueOf(Ascii.toUpperCase(c.role.getText())),
        c.name().getText(),
        read.attributes(),
        read.operands(c.operands()),
        Optional.ofNullable(c.type()).map(read::type),
        fresh,
        read.optional(c.condition),
        AstBuilder.ids(c.aligned),
        contract.defines()
            ? Optional.of(
                ownCall(c.name().getText(), read.operands(c.operands()), fresh, contract, location))
            : Optional.ofNullable(c.meaning).map(read::assignment),
        contract,
        read.optional(c.cost),
        c.code().stream().map(read::code).toList(),
        location);
  }

  private static Statement.Assign ownCall(
      String name,
      List<Operand> operands,
      List<Operand> fresh,
      Contract contract,
      SourceLocation location) {
    List<String> names = operands.stream().map(Operand::name).toList();
    return new Statement.Assign(
        Stream.concat(
                names.stream().filter(contract.targets()::contains),
                fresh.stream().map(Operand::name))
            .toList(),
        new Expr.Apply(name, names.stream().<Expr>map(Expr.Name::new).toList()),
        Optional.empty(),
        location);
  }

  private static Declaration phase(
      DxtParser.PhaseContext c, AstBuilder read, SourceLocation location) {
    List<Declaration.Use> uses = new ArrayList<>();
    for (DxtParser.UseContext use : c.use()) {
      uses.add(
          new Declaration.Use(
              use.name().stream().map(name -> name.getText()).toList(),
              read.word(use.from),
              read.word(use.to),
              read.step(use.step()),
              read.word(use.style),
              read.optional(use.expr()),
              Parsing.location(use.start)));
    }
    return new Declaration.Phase(
        c.name().getText(),
        uses,
        c.plan().stream().map(plan -> plan.id().getText()).toList(),
        !c.fuse().isEmpty(),
        c.cull().stream().flatMap(cull -> AstBuilder.ids(cull.ids()).stream()).toList(),
        location);
  }
}
