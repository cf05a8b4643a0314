package org.dxter.internal.codegen.store;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Arithmetic;
import org.dxter.internal.core.rules.Temporaries;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.rules.Vocabulary;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.core.syntax.Reader;
import org.dxter.internal.core.syntax.Statement;

/**
 * A graph as JSON holds it. Types of calls are not saved but worked out again, so a graph that the
 * knowledge base would not make is refused.
 *
 * @param nodes each after its inputs, which it names by position
 */
public record SavedGraph(List<SavedNode> nodes, List<Integer> results) {
  /**
   * A node, in words of which the first says what sort it is.
   *
   * @param graphs for a loop: its body and, if it has one, its summary
   */
  public record SavedNode(String is, List<Integer> of, List<SavedGraph> graphs) {}

  private static final Splitter FIELDS = Splitter.on('|');

  public static SavedGraph of(Graph graph, Vocabulary vocabulary) {
    List<Node> nodes = graph.nodes();
    List<SavedNode> saved = new ArrayList<>();
    for (Node node : nodes) {
      Stream<Graph> inner =
          node instanceof Loop loop
              ? Stream.concat(Stream.of(loop.body()), loop.header().summary().stream())
              : Stream.of();
      saved.add(
          new SavedNode(
              Joiner.on('|').join(words(node, vocabulary)),
              node.inputs().stream().map(nodes::indexOf).toList(),
              inner.map(each -> of(each, vocabulary)).toList()));
    }
    return new SavedGraph(saved, graph.results().stream().map(nodes::indexOf).toList());
  }

  private static List<Object> words(Node node, Vocabulary vocabulary) {
    if (node instanceof Node.Parameter p) {
      Type type = p.type();
      String sizes = type.sizes().stream().map(SavedSize::word).collect(joining(" "));
      return List.of(
          "operand",
          p.index(),
          p.part(),
          type.kind(),
          sizes,
          Joiner.on(' ').join(type.traits().values()));
    } else if (node instanceof Call call && call.isArithmetic()) {
      return List.of("arithmetic", call.operation().meaning().orElseThrow(), call.isFresh());
    } else if (node instanceof Call call && call.isTemporary()) {
      Operation user = served(call, vocabulary);
      return List.of(
          "temporary",
          user,
          namesakes("" + user, vocabulary).indexOf(user),
          Temporaries.name(call));
    } else if (node instanceof Node.Fresh fresh) {
      return List.of("fresh", fresh.index());
    } else if (node instanceof Call call) {
      Operation operation = call.isRecursive() ? served(call, vocabulary) : call.operation();
      return List.of(
          call.isRecursive() ? "again" : "call",
          operation,
          namesakes("" + operation, vocabulary).indexOf(operation),
          call.layer());
    } else if (node instanceof Loop loop) {
      Loop.Header header = loop.header();
      List<Object> words =
          List.of(
              "loop",
              header.rule(),
              header.mode().map(Declaration.Mode::name).orElse(""),
              header.range().map(range -> SavedSize.word(range)).orElse(""),
              header.backward(),
              header.axes().stream().map(Joiner.on("")::join).collect(joining(",")));
      return ImmutableList.copyOf(Iterables.concat(words, SavedEntry.words(header.entry())));
    }
    return node instanceof Node.Combine combine
        ? List.of("result", combine.input())
        : List.of("number", ((Node.Literal) node).value());
  }

  /** The interface that a recursive call stands for, or that a temporary is made for. */
  private static Operation served(Call call, Vocabulary vocabulary) {
    return vocabulary.operations(Operation.Role.INTERFACE).stream()
        .filter(
            each ->
                each.location().equals(call.operation().location())
                    && each.attributes().equals(call.operation().attributes()))
        .findFirst()
        .orElseThrow();
  }

  private static List<Operation> namesakes(String instance, Vocabulary vocabulary) {
    return vocabulary.operations(Splitter.on(' ').splitToList(instance).get(0)).stream()
        .filter(each -> instance.equals("" + each))
        .toList();
  }

  /**
   * The graph, on the operations of a knowledge base.
   *
   * @throws Diagnostic if it does not fit them
   */
  public Graph restore(Typing typing) {
    try {
      List<Node> made = new ArrayList<>();
      nodes.forEach(
          node -> made.add(restore(node, node.of().stream().map(made::get).toList(), typing)));
      return new Graph(results.stream().map(made::get).toList());
    } catch (IndexOutOfBoundsException | IllegalArgumentException | ClassCastException e) {
      throw new Diagnostic("it holds a graph that these rules do not make");
    }
  }

  private static Node restore(SavedNode node, List<Node> inputs, Typing typing) {
    List<String> words = FIELDS.splitToList(node.is());
    return Migration.node(words, inputs, typing)
        .orElseGet(() -> restore(node, words, Migration.inputs(inputs), typing));
  }

  private static Node restore(
      SavedNode node, List<String> words, List<Node> inputs, Typing typing) {
    Vocabulary vocabulary = typing.vocabulary();
    return switch (words.get(0)) {
      case "operand" ->
          new Node.Parameter(
              Integer.parseInt(words.get(1)), words.get(2), type(words.subList(3, 6), vocabulary));
      case "number" -> new Node.Literal(Double.parseDouble(words.get(1)));
      case "result" -> new Node.Combine(inputs.get(0), Integer.parseInt(words.get(1)));
      case "arithmetic" -> arithmetic(words, inputs, typing);
      case "fresh" -> ((Call) inputs.get(0)).results().get(Integer.parseInt(words.get(1)));
      case "temporary" ->
          typing.call(
              typing.temporaries().of(operation(words, vocabulary), words.get(3)),
              Call.NO_LAYER,
              inputs);
      case "call", "again" -> {
        Operation operation = operation(words, vocabulary);
        Call call =
            typing
                .call(operation, words.get(3), inputs.subList(0, operation.operands().size()))
                .on(inputs);
        yield words.get(0).equals("again") ? typing.recursive(call) : call;
      }
      case "loop" -> {
        List<Graph> graphs = node.graphs().stream().map(each -> each.restore(typing)).toList();
        yield Loop.of(
            header(words, graphs.stream().skip(1).findFirst(), vocabulary), inputs, graphs.get(0));
      }
      default -> throw new IllegalArgumentException(node.is());
    };
  }

  private static Operation operation(List<String> words, Vocabulary vocabulary) {
    return namesakes(words.get(1), vocabulary).get(Integer.parseInt(words.get(2)));
  }

  private static Call arithmetic(List<String> words, List<Node> inputs, Typing typing) {
    Statement.Assign statement = Reader.assignment(words.get(1));
    boolean exists = !Boolean.parseBoolean(words.get(2));
    List<String> names = Arithmetic.names(statement, exists);
    return typing.arithmetic().call(statement, exists, name -> inputs.get(names.indexOf(name)));
  }

  private static Loop.Header header(
      List<String> words, Optional<Graph> summary, Vocabulary vocabulary) {
    IntFunction<Optional<String>> word =
        at -> Optional.of(words.get(at)).filter(text -> !text.isEmpty());
    return new Loop.Header(
        words.get(1),
        word.apply(2).map(vocabulary::mode),
        word.apply(3).map(text -> SavedSize.range(text, vocabulary)),
        Boolean.parseBoolean(words.get(4)),
        Splitter.on(',')
            .splitToStream(words.get(5))
            .map(axes -> axes.chars().mapToObj(digit -> digit - '0').toList())
            .toList(),
        SavedEntry.restore(words.subList(6, words.size()), vocabulary),
        summary);
  }

  private static Type type(List<String> words, Vocabulary vocabulary) {
    Splitter spaces = Splitter.on(' ').omitEmptyStrings();
    Type type =
        Type.SCALAR
            .ofKind(words.get(0))
            .resized(
                spaces
                    .splitToStream(words.get(1))
                    .map(word -> SavedSize.size(word, vocabulary))
                    .toList());
    List<String> traits = spaces.splitToList(words.get(2));
    for (Declaration.Trait trait : vocabulary.traits(type.kind())) {
      for (Expr value : trait.values()) {
        type = traits.contains("" + value) ? type.with(trait.name(), value) : type;
      }
    }
    return type;
  }
}
