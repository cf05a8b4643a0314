package org.dxter.internal.codegen.generate;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;

/** Reads and varies the machine that a knowledge base describes, and the sizes that it runs. */
public final class Machines {
  private Machines() {}

  /** The parameters that count the workers, such as {@code threads}, with their values. */
  public static Map<String, Long> counts(Target target, KnowledgeBase knowledge) {
    return Maps.toMap(target.alone(Settings.DEFAULT).parameters().keySet(), knowledge::parameter);
  }

  /** A value for each of a seed's sizes. Those that are written as numbers keep theirs. */
  public static Map<String, Long> sizes(List<String> names, ToLongFunction<String> free) {
    return Maps.toMap(
        names,
        name ->
            Operand.Spec.constant(name).stream()
                .asLongStream()
                .findAny()
                .orElseGet(() -> free.applyAsLong(name)));
  }

  /** The value of a parameter, which need not be whole. */
  public static double value(KnowledgeBase knowledge, String name) {
    return knowledge.typing().evaluator().formula(new Expr.Name(name), Map.of()).at();
  }

  /** The same rules, with other values for some parameters and block sizes. */
  public static KnowledgeBase with(KnowledgeBase knowledge, Map<String, ? extends Number> values) {
    return new KnowledgeBase(
        knowledge.vocabulary().declarations().stream()
            .map(each -> values.containsKey(each.name()) ? set(each, values) : each)
            .toList(),
        knowledge.typing().domain());
  }

  private static Declaration set(Declaration old, Map<String, ? extends Number> values) {
    double value = requireNonNull(values.get(old.name())).doubleValue();
    if (old instanceof Declaration.BlockSize block) {
      return new Declaration.BlockSize(
          old.name(), new Expr.Num(value), block.within(), old.location());
    }
    return old instanceof Declaration.Definition
        ? new Declaration.Definition(old.name(), List.of(), new Expr.Num(value), old.location())
        : old;
  }
}
