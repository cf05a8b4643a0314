package org.dxter.internal.codegen.dispatch;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.generate.Machines;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.codegen.print.Names;
import org.dxter.internal.core.graph.Block;
import org.dxter.internal.core.rules.Formula;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Vocabulary;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Expr;

/**
 * Prints the cost model as the members of a C++ struct {@code Model}. Parameters become its fields,
 * and definitions its methods.
 */
public final class ModelPrinter {
  /** The variable that holds the model in printed functions. */
  static final String NAME = "model";

  static final String PARAMETER = "const Model& " + NAME;

  private final Map<String, Block> blocks;
  private final String mainBlock;
  private final Names names = new Names("Model");
  private final Map<String, String> fields = new HashMap<>();
  private final Map<String, String> methods = new HashMap<>();
  private final Listing members = new Listing(1);

  /**
   * A model whose fields start at the values in a knowledge base.
   *
   * @param mainBlock the one block size that printed code takes at run time
   * @param given the parameters that each call sets, which are fields under their own names
   */
  public ModelPrinter(KnowledgeBase knowledge, String mainBlock, List<String> given) {
    this.blocks = knowledge.vocabulary().blocks();
    this.mainBlock = mainBlock;
    for (String name : Stream.concat(given.stream(), Stream.of(mainBlock)).toList()) {
      names.global(name);
      field(name, name, knowledge);
    }
    Vocabulary vocabulary = knowledge.vocabulary();
    vocabulary.declarations().stream()
        .flatMap(each -> vocabulary.definition(each.name()).stream())
        .filter(each -> each.parameters().isEmpty() && each.body() instanceof Expr.Num)
        .map(Declaration::name)
        .distinct()
        .filter(name -> !given.contains(name))
        .forEach(name -> field(name, names.global(name), knowledge));
    members.gap();
  }

  private void field(String parameter, String name, KnowledgeBase knowledge) {
    fields.put(parameter, name);
    members.line("double %s = %s;".formatted(name, Machines.value(knowledge, parameter)));
  }

  /** The header that printed costs need. */
  public static Map<String, String> header() {
    return Bundle.files("dispatch", "dxter_cost.hpp");
  }

  /** The fields, and the methods that the formulas printed so far call. */
  public String members() {
    return members.toString();
  }

  /** The statements that give the model's fields their values in another knowledge base. */
  public List<String> assignments(KnowledgeBase other) {
    return fields.keySet().stream()
        .sorted()
        .map(name -> "%s.%s = %s;".formatted(NAME, fields.get(name), Machines.value(other, name)))
        .toList();
  }

  /** The statement that fixes the main block size. */
  public String fix(int size) {
    return "%s.%s = %s;".formatted(NAME, mainBlock, size);
  }

  /** A block size as printed code takes it. */
  public String code(Block block) {
    return code(block, NAME + ".");
  }

  private String code(Block block, String owner) {
    String own = block.name().equals(mainBlock) ? owner + mainBlock : "" + block.value();
    return block
        .within()
        .map(outer -> "std::fmin(%s, %s)".formatted(own, code(outer, owner)))
        .orElse(own);
  }

  /** A formula as an expression, given that of each variable. */
  public String code(Formula formula, List<String> variables) {
    return code(formula, variables, NAME + ".");
  }

  private String code(Formula formula, List<String> variables, String owner) {
    if (formula instanceof Formula.Constant constant) {
      return Double.isInfinite(constant.value()) ? "HUGE_VAL" : "" + constant.value();
    } else if (formula instanceof Formula.Variable variable) {
      return variables.get(variable.position());
    } else if (formula instanceof Formula.Use use) {
      String name = use.function().name();
      if (blocks.containsKey(name)) {
        return code(blocks.get(name), owner);
      }
      return fields.containsKey(name)
          ? owner + fields.get(name)
          : owner + method(use.function()) + list(use.arguments(), variables, owner);
    }
    Formula.BuiltIn builtIn = (Formula.BuiltIn) formula;
    List<Formula> arguments = builtIn.arguments();
    IntFunction<String> operand = i -> operand(arguments.get(i), variables, owner);
    return switch (builtIn.function()) {
      case "ceil" -> "dxt_cost::ceil" + list(arguments, variables, owner);
      case "log2" -> "std::log2" + list(arguments, variables, owner);
      case "min", "max" -> "std::f" + builtIn.function() + list(arguments, variables, owner);
      case Expr.NEGATE -> "-" + list(arguments, variables, owner);
      case "not" -> "!" + list(arguments, variables, owner);
      case "if" -> operand.apply(0) + " ? " + operand.apply(1) + " : " + operand.apply(2);
      default -> operand.apply(0) + " " + builtIn.function() + " " + operand.apply(1);
    };
  }

  private String operand(Formula formula, List<String> variables, String owner) {
    String code = code(formula, variables, owner);
    boolean operator =
        formula instanceof Formula.BuiltIn builtIn
            && !List.of("ceil", "log2", "min", "max").contains(builtIn.function());
    return operator ? "(" + code + ")" : code;
  }

  private String list(List<Formula> arguments, List<String> variables, String owner) {
    return arguments.stream().map(a -> code(a, variables, owner)).collect(joining(", ", "(", ")"));
  }

  /** The name of a definition's method, which is declared on first use. */
  private String method(Formula.Function function) {
    String known = methods.get(function.name());
    if (known != null) {
      return known;
    }
    String name = names.global(function.name());
    methods.put(function.name(), name);
    // The underscore keeps an argument from hiding a member.
    List<String> parameters = function.parameters().stream().map(each -> each + "_").toList();
    Listing body = new Listing(2);
    body.line("return " + code(function.body(), parameters, "") + ";");
    members.open("double %s(%s) const".formatted(name, numbers(parameters, body)));
    members.append(body);
    members.close();
    return name;
  }

  /** Declares parameters. One that nothing reads has no name, or the compiler would warn. */
  static String numbers(List<String> parameters, Listing body) {
    return parameters.stream()
        .map(name -> body.mentions(name) ? "double " + name : "double")
        .collect(joining(", "));
  }
}
