package org.dxter.internal.codegen.kernel;

import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import com.google.common.base.Joiner;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.dxter.internal.codegen.print.Spellings;
import org.dxter.internal.codegen.print.Word;
import org.dxter.internal.core.rules.Vocabulary;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Operation;

/** The instructions of a knowledge base, and the choice of one for each op by what it means. */
public final class InstructionSet {
  /** An instruction, and the ops that its operands stand for. */
  record Choice(Operation instruction, double cost, Map<String, Op> operands) {}

  private record Instruction(Operation operation, Expr.Apply meaning, double cost) {}

  private final Spellings spellings;
  private final ListMultimap<String, Instruction> instructions = ArrayListMultimap.create();

  InstructionSet(Spellings spellings) {
    this.spellings = spellings;
    // One that covers more ops comes first, and then the later one.
    for (Operation each : Lists.reverse(of(spellings.typing().vocabulary()))) {
      Expr.Apply meaning = meaning(each);
      double cost =
          Diagnostic.at(
              each.location(),
              () ->
                  spellings.typing().evaluator().formula(each.cost().orElseThrow(), Map.of()).at());
      List<Instruction> rivals = instructions.get(meaning.function());
      rivals.add(new Instruction(each, meaning, cost));
      rivals.sort(Comparator.comparing(rival -> -rival.meaning().functions().count()));
    }
  }

  /** Whether a knowledge base has instructions, and so prints kernels. */
  public static boolean isIn(Vocabulary vocabulary) {
    return vocabulary.kinds().containsKey("register");
  }

  /** An instruction is a primitive that takes no matrix. */
  public static List<Operation> of(Vocabulary vocabulary) {
    return vocabulary.operations(Operation.Role.PRIMITIVE).stream()
        .filter(any -> isIn(vocabulary))
        .filter(
            each -> each.operands().stream().allMatch(operand -> operand.type().sizes().isEmpty()))
        .toList();
  }

  static Expr.Apply meaning(Operation instruction) {
    Expr meaning = instruction.meaning().orElseThrow().value();
    if (!(meaning instanceof Expr.Apply call)
        || !Set.copyOf(meaning.names())
            .equals(Set.copyOf(Lists.transform(instruction.operands(), Operand::name)))) {
      throw new Diagnostic(
          instruction.location(),
          "the meaning of "
              + instruction.name()
              + " must compute with all its operands, and nothing else");
    }
    return call;
  }

  static Op.Kind kind(Operand.Spec type) {
    return Enums.getIfPresent(Op.Kind.class, Ascii.toUpperCase(type.kind())).or(Op.Kind.NOTHING);
  }

  Optional<Choice> choose(Op op) {
    for (Instruction each : instructions.get(op.function)) {
      Map<String, Op> operands = new LinkedHashMap<>();
      if (covers(each.operation(), each.meaning(), op, operands)) {
        return Optional.of(new Choice(each.operation(), each.cost(), operands));
      }
    }
    return Optional.empty();
  }

  Choice require(Op op) {
    return choose(op)
        .orElseThrow(
            () ->
                new Diagnostic(
                    "the instruction set has no instruction that means %s on %s"
                        .formatted(
                            op.function,
                            Ascii.toLowerCase(
                                Joiner.on(", ")
                                    .join(Lists.transform(op.operands, each -> each.kind))))));
  }

  private static boolean covers(Operation instruction, Expr pattern, Op op, Map<String, Op> bound) {
    if (!(pattern instanceof Expr.Apply call)) {
      int position = instruction.position("" + pattern);
      return position >= 0
          && kind(instruction.operands().get(position).type()) == op.kind
          && bound.computeIfAbsent("" + pattern, name -> op).equals(op);
    } else if (!op.is(call.function()) || op.operands.size() != call.arguments().size()) {
      return false;
    }
    boolean commutes = op.is("+") || op.is("*");
    for (List<Op> order :
        commutes ? List.of(op.operands, Lists.reverse(op.operands)) : List.of(op.operands)) {
      Map<String, Op> more = new LinkedHashMap<>(bound);
      if (IntStream.range(0, order.size())
          .allMatch(at -> covers(instruction, call.argument(at), order.get(at), more))) {
        bound.putAll(more);
        return true;
      }
    }
    return false;
  }

  /** An expression or, for a store, statements without the last semicolon. */
  String code(Operation instruction, Map<String, String> operands) {
    return String.join("\n", spellings.code(instruction, Maps.transformValues(operands, Word::of)));
  }
}
