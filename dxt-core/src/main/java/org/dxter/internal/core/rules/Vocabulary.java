package org.dxter.internal.core.rules;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.graph.Traverser;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.dxter.internal.core.graph.Block;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.syntax.Contract;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.core.syntax.Statement;

/** The kinds, traits, operations and constants that rules speak of. */
public final class Vocabulary {
  private final Map<String, Declaration.Kind> kinds = new LinkedHashMap<>();
  private final Map<String, Declaration.Trait> traits = new LinkedHashMap<>();
  private final Map<String, Declaration.Definition> definitions = new LinkedHashMap<>();
  private final Map<String, Block> blocks = new LinkedHashMap<>();
  private final Map<String, Declaration.Mode> modes = new LinkedHashMap<>();
  private final ImmutableListMultimap<String, Operation> operations;
  private final List<String> layers = new ArrayList<>();
  private final Set<Expr> words = new HashSet<>();

  private final List<Declaration> declarations;

  /** Of two declarations of a constant or a trait, the later holds. */
  Vocabulary(List<Declaration> declarations) {
    this.declarations = List.copyOf(declarations);
    for (Declaration each : declarations) {
      if (each instanceof Declaration.Kind kind) {
        kinds.put(kind.name(), kind);
        words.add(new Expr.Name(kind.name()));
      } else if (each instanceof Declaration.Trait trait) {
        traits.put(trait.name(), trait);
        trait.values().stream().flatMap(Expr::parts).forEach(words::add);
      } else if (each instanceof Declaration.Definition definition) {
        definitions.put(definition.name(), definition);

      } else if (each instanceof Declaration.Mode mode) {
        modes.put(mode.name(), mode);
      } else if (each instanceof Declaration.Layers more) {
        // Layers that are declared with the first one may stand before it.
        layers.addAll(more.names().contains(topLayer()) ? 0 : layers.size(), more.names());
      }
    }
    operations = Multimaps.index(Iterables.filter(declarations, Operation.class), Operation::name);
    // A block size may be a formula, in the last value of each definition.
    Iterables.filter(declarations, Declaration.BlockSize.class).forEach(this::add);
    operations.values().forEach(each -> Diagnostic.at(each.location(), () -> validate(each)));
  }

  public List<Declaration> declarations() {
    return declarations;
  }

  private void add(Declaration.BlockSize size) {
    Evaluator evaluator = new Evaluator(this, new Domain() {}, new HashMap<>());
    double value =
        Diagnostic.at(size.location(), () -> evaluator.formula(size.value(), Map.of()).at());
    if (!(value >= 1)) {
      throw new Diagnostic(size.location(), "a block size must be at least 1");
    }
    Optional<Block> within = Diagnostic.at(size.location(), () -> size.within().map(this::block));
    blocks.put(size.name(), new Block(size.name(), value, within));
  }

  private Operation validate(Operation operation) {
    for (Operand operand : operation.operands()) {
      if (!operand.type().kind().equals(Operand.Spec.ANY)) {
        requireSizes(operand.type());
      }
    }
    Operation.Role role = operation.role();
    validateNames(operation);
    if (operation.operands().isEmpty()
        || (role == Operation.Role.CONVERSION && operation.operands().size() > 1)) {
      throw new Diagnostic(operation.name() + " has the wrong number of operands");
    }
    validateContract(operation);
    if (role == Operation.Role.VIEW) {
      return operation;
    }
    if (operation.meaning().isEmpty()) {
      throw new Diagnostic(operation.name() + " has no meaning; add a 'means' clause");
    }
    if (operation.overwrites().isEmpty() && operation.freshTypes().isEmpty()) {
      throw new Diagnostic(
          operation.name() + " overwrites nothing; give its result a type after ->");
    }
    if (role != Operation.Role.INTERFACE
        && (operation.cost().isEmpty() || operation.code().isEmpty())) {
      throw new Diagnostic(operation.name() + " is a primitive, so it needs 'cost' and 'code'");
    }
    return operation;
  }

  private static void validateNames(Operation operation) {
    List<String> fresh = Lists.transform(operation.fresh(), Operand::name);
    List<String> targets = operation.meaning().map(Statement.Assign::targets).orElse(fresh);
    int overwritten = targets.size() - fresh.size();
    if (!fresh.isEmpty()
        && operation.role() != Operation.Role.INTERFACE
        && operation.role() != Operation.Role.PRIMITIVE) {
      throw new Diagnostic("only an interface or a primitive can name its results");
    } else if (overwritten < 0
        || !targets.subList(overwritten, targets.size()).equals(fresh)
        || Set.copyOf(fresh).size() < fresh.size()
        || fresh.stream().anyMatch(name -> operation.position(name) >= 0)) {
      throw new Diagnostic(
          "the meaning of %s must assign the operands that it overwrites and then its results %s, which need names of their own"
              .formatted(operation.name(), String.join(", ", fresh)));
    }
    for (String name :
        Iterables.concat(
            targets.subList(0, overwritten),
            Iterables.filter(
                operation.aligned(),
                each -> !each.equals(Contract.RESULT) && !fresh.contains(each)))) {
      if (operation.position(name) < 0) {
        throw new Diagnostic(operation.name() + " has no operand " + name);
      }
    }
  }

  private static void validateContract(Operation operation) {
    Contract contract = operation.contract();
    if (!contract.equals(Contract.NONE) && operation.role() != Operation.Role.INTERFACE) {
      throw new Diagnostic(
          "only an interface can have 'ensures', 'draws' or 'means { ... }'; declare one, and let"
              + " the meaning of "
              + operation.name()
              + " call it");
    }
    for (Expr equation : contract.equations()) {
      if (!(equation instanceof Expr.Apply e && e.function().equals("=="))) {
        throw new Diagnostic("'ensures' takes one equation, with ==, and not " + equation);
      }
    }
    if (contract.defines()
        && operation.fresh().isEmpty()
        && operation.overwrites().isEmpty() == operation.result().isEmpty()) {
      throw new Diagnostic(
          operation.name()
              + " must either overwrite operands, which its algorithm assigns or its equations put"
              + " under old(...), or have a fresh result, with a type after ->");
    }
  }

  /** The kind of a written type, which must have as many sizes as the kind has. */
  Declaration.Kind requireSizes(Operand.Spec spec) {
    Declaration.Kind kind = find("kind", spec.kind(), kinds);
    if (kind.sizes().size() != spec.sizes().size()) {
      throw new Diagnostic(spec + " should have " + kind.sizes().size() + " sizes, each a name");
    }
    return kind;
  }

  private static <T> T find(String what, String name, Map<String, T> known) {
    T found = known.get(name);
    if (found == null) {
      throw Diagnostic.unknown(what, name, known.keySet());
    }
    return found;
  }

  public Map<String, Declaration.Kind> kinds() {
    return Collections.unmodifiableMap(kinds);
  }

  public List<Declaration.Trait> traits(String kind) {
    return traits.values().stream().filter(trait -> trait.kinds().contains(kind)).toList();
  }

  /** Whether this is a kind, the value of a trait, or a part of such a value. */
  boolean isWord(Expr word) {
    return words.contains(word);
  }

  public Optional<Declaration.Definition> definition(String name) {
    return Optional.ofNullable(definitions.get(name));
  }

  public Map<String, Block> blocks() {
    return Collections.unmodifiableMap(blocks);
  }

  public Block block(String name) {
    Integer number = Ints.tryParse(name);
    return number != null && number > 0 ? Block.fixed(number) : find("block size", name, blocks);
  }

  public Declaration.Mode mode(String name) {
    return find("loop mode", name, modes);
  }

  String layer(String name) {
    if (!layers.contains(name)) {
      throw Diagnostic.unknown("layer", name, layers);
    }
    return name;
  }

  public String topLayer() {
    return layers.isEmpty() ? Call.NO_LAYER : layers.get(0);
  }

  boolean isView(String name) {
    return operations.containsKey(name) && operations(name).get(0).role() == Operation.Role.VIEW;
  }

  /** The operations with this name: overloads and template instances. */
  public List<Operation> operations(String name) {
    return operations.get(name);
  }

  public List<Operation> operations(Operation.Role role) {
    return operations.values().stream().filter(each -> each.role() == role).toList();
  }

  /** The operations with this name, and all that their definitions call, directly or not. */
  public List<Operation> withDefinitions(String name) {
    return ImmutableList.copyOf(
        Traverser.<Operation>forGraph(
                each -> each.calls().flatMap(called -> operations(called).stream()).toList())
            .breadthFirst(operations(name)));
  }
}
