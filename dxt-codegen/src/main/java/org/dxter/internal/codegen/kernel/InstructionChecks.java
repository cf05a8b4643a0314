package org.dxter.internal.codegen.kernel;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.files.Toolchain;
import org.dxter.internal.codegen.print.Listing;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.dla.numeric.CheckResult;

/**
 * Checks the instructions of a knowledge base: their meanings in the JVM, and their code against
 * those.
 */
public final class InstructionChecks {
  /** How the program says that this processor cannot run them. */
  private static final int LACKING = 3;

  private final Machine machine;
  private final List<Operation> instructions;

  public InstructionChecks(KnowledgeBase knowledge, char type) {
    machine = Machine.of(knowledge, type);
    instructions =
        InstructionSet.of(knowledge.vocabulary()).stream()
            .filter(each -> machine.lanes() > 1 || !needsRegisters(each))
            .toList();
  }

  private static boolean needsRegisters(Operation instruction) {
    return yielded(instruction) == Op.Kind.REGISTER
        || instruction.operands().stream()
            .anyMatch(each -> InstructionSet.kind(each.type()) == Op.Kind.REGISTER);
  }

  private static Op.Kind yielded(Operation instruction) {
    return instruction.result().map(InstructionSet::kind).orElse(Op.Kind.NOTHING);
  }

  /** A meaning must be one that kernels can ask for, and yield what the instruction does. */
  public List<CheckResult> meanings(Predicate<String> wanted) {
    return instructions.stream()
        .filter(each -> wanted.test(each.name()))
        .map(this::meaning)
        .toList();
  }

  private CheckResult meaning(Operation instruction) {
    try {
      test("any", instruction);
      return new CheckResult(instruction.name(), true, "" + instruction.location());
    } catch (Diagnostic wrong) {
      return new CheckResult(instruction.name(), false, wrong.getMessage());
    }
  }

  /** Compiles each instruction's code, and runs it on the examples of its meaning. */
  public List<CheckResult> code(Toolchain toolchain, String flags) {
    toolchain.write(Bundle.files("harness", "instructions.h"));
    toolchain.write(Map.of("instructions.c", program()));
    toolchain.compile(Toolchain.Tool.CC, "-O1 instructions.c -o instructions " + flags);
    Toolchain.Run run = toolchain.run("instructions", List.of(), Map.of());
    if (run.status() == LACKING) {
      throw new Toolchain.Missing(
          "this processor lacks the instruction set; name an emulator in the variable "
              + Toolchain.EMULATOR);
    }
    List<CheckResult> wrong =
        run.output()
            .lines()
            .filter(line -> line.contains("\t"))
            .map(Splitter.on('\t').limit(2)::splitToList)
            .map(
                fields -> {
                  Operation instruction = instructions.get(Integer.parseInt(fields.get(0)));
                  return new CheckResult(
                      instruction.name(), false, instruction.location() + ": " + fields.get(1));
                })
            .toList();
    boolean finished = run.status() == 0 && run.output().endsWith("done\n");
    String detail =
        finished
            ? instructions.size() + " do what they mean"
            : "exit status " + run.status() + ": " + run.complaint();
    return wrong.isEmpty() ? List.of(new CheckResult("instructions", finished, detail)) : wrong;
  }

  private String program() {
    Listing out = new Listing(0);
    out.verbatim(machine.spellings().text("preamble"));
    out.line("typedef " + machine.real() + " dxt_real;");
    out.line("#include \"instructions.h\"");
    List<String> names = new ArrayList<>();
    for (Operation each : instructions) {
      String name = "dxt_test_" + names.size();
      names.add(name);
      out.paragraph(test(name, each));
    }
    out.open("int main(void)");
    out.line("void (*const all[])(void) = {" + String.join(", ", names) + "};");
    out.line(
        "return (%s) ? dxt_try_all(all, %s) : %s;"
            .formatted(machine.spellings().text("isa_test"), names.size(), LACKING));
    out.close();
    return out.toString();
  }

  private Listing test(String name, Operation instruction) {
    Listing out = new Listing(0);
    out.open(machine.spellings().text("isa_attribute") + " static void " + name + "(void)");
    for (Example example : Example.of(instruction, machine.lanes())) {
      out.open("for (int at_end = 0; at_end < 2; at_end++)");
      Diagnostic.at(instruction.location(), () -> statements(instruction, example))
          .forEach(out::verbatim);
      out.close();
    }
    out.close();
    return out;
  }

  private List<String> statements(Operation instruction, Example example) {
    Example.Datum wanted = example.value(InstructionSet.meaning(instruction));
    if (wanted.kind() != yielded(instruction)) {
      throw new Diagnostic(
          Ascii.toLowerCase(
              "it yields %s, and its meaning %s".formatted(yielded(instruction), wanted.kind())));
    }
    String described =
        Joiner.on(", ")
            .withKeyValueSeparator(" = ")
            .join(
                Maps.transformValues(
                    example.operands(),
                    each -> Joiner.on(' ').join(Lists.transform(each.numbers(), Expr.Num::new))));
    List<String> lines = new ArrayList<>(List.of("dxt_case = \"" + described + "\";"));
    Map<String, String> words = new HashMap<>();
    example
        .operands()
        .forEach(
            (name, datum) ->
                words.put(name, operand("dxt_" + words.size(), datum, example, lines)));
    String code = machine.instructions().code(instruction, words);
    boolean stores = wanted.kind() == Op.Kind.NOTHING;
    lines.add(
        stores
            ? code + ";"
            : "const %s result = %s;".formatted(machine.typeOf(wanted.kind()), code));
    String result =
        stores ? words.get("" + InstructionSet.meaning(instruction).argument(0)) : "&result";
    lines.add("dxt_expect(%s, %s, %s);".formatted(result, wanted.numbers().size(), array(wanted)));
    return lines;
  }

  /** An operand as code, after the lines that declare it. */
  private String operand(String name, Example.Datum datum, Example example, List<String> lines) {
    Example.Range range = example.range();
    if (datum.kind() == Op.Kind.COUNT) {
      if (!example.late() || datum.count() != range.end() || range.end() == 0) {
        return datum.numbers().stream().map(each -> "" + each.intValue()).collect(joining(", "));
      }
      lines.add("volatile long %s = %s;".formatted(name, datum.count()));
    } else if (datum.kind() == Op.Kind.ADDRESS) {
      lines.add(
          "dxt_real *const %s = dxt_place(at_end, %s, %s, %s);"
              .formatted(
                  name,
                  range.first(),
                  Math.max(0, Math.min(machine.lanes(), range.end())),
                  array(datum)));
    } else {
      lines.add("%s %s;".formatted(machine.typeOf(datum.kind()), name));
      lines.add("dxt_set(&%s, sizeof %1$s, %s);".formatted(name, array(datum)));
    }
    return name;
  }

  private static String array(Example.Datum datum) {
    return datum.numbers().stream()
        .map(each -> Double.isFinite(each) ? Double.toHexString(each) : "NAN")
        .collect(joining(", ", "(const dxt_real[]){", "}"));
  }
}
