package org.dxter;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Random loop nests over arrays, pointers and scalars, with and without watches on their accesses.
 */
final class RandomLoops {
  private static final Pattern CLAUSE =
      Pattern.compile("(private|reduction)\\((?:. : )?([^)]*)\\)");

  /** A line of C. That of a statement has its places, of which the first is written. */
  private record Line(String text, boolean loop, List<String> places) {}

  private final Random random;
  private final List<Line> lines = new ArrayList<>();

  RandomLoops(long seed, int nests) {
    random = new Random(seed);
    add("#include \"watch.h\"");
    for (int i = 0; i < nests; i++) {
      add("word nest%d(int n, int m, word *p, word *q) {".formatted(i));
      add("word t = 1, s = 2, own[8] = {0}; int i = 0, j = 0, k = 0;");
      if (i % 5 == 4) {
        sweep();
      } else {
        loop(0);
      }
      add("return s + " + pick("0", "0", "t", "i", "j", "own[1]") + ";");
      add("}");
    }
    add("int main(void) {");
    IntStream.range(0, nests).forEach(i -> add("check(%d, nest%d);".formatted(i, i)));
    add("return 0; }");
  }

  private void add(String text) {
    lines.add(new Line(text, false, List.of()));
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static String counter(int depth) {
    return "ijk".substring(depth, depth + 1);
  }

  /** A perfect nest of two, in which an element depends on its neighbours. */
  private void sweep() {
    header(0);
    header(1);
    String element =
        pick("A[20 + i%s][20 + j%s]", "A[20 + i%s][20 + j%s]", "p[64 + (i%s) * (m + 3) + j%s]");
    String through = pick("t", "own[1]");
    assign(
        through, element.formatted(pick(" - 1", " + 1", " - 2"), pick("", "", " - 1", " + 1")), 1);
    assign(pick(through, through, "x[20 + j]", "s"), pick(through, element.formatted("", "")), 1);
    assign(element.formatted("", pick(" - 1", " + 1", " + 2")), through, 1);
    assign("y[20 + i]", element.formatted("", ""), 1);
    add("}");
    add("}");
  }

  private void header(int depth) {
    String outer = depth == 0 ? "0" : counter(depth - 1);
    String low = pick("0", "0", "0", "1", outer);
    String high =
        pick(
            "n", "n", "m", "m", "n - 1", "4", depth == 0 ? "n" : outer, "n / 2", "(n < m ? n : m)");
    String header =
        pick(
            "@ = %s; @ < %s; @++",
            "@ = %s; @ < %s; @++", "@ = %s; @ <= %s; @ += 2", "@ = %2$s; @ >= %1$s; @--");
    lines.add(
        new Line(
            "for (" + header.formatted(low, high).replace("@", counter(depth)) + ") {",
            true,
            List.of()));
  }

  private void loop(int depth) {
    header(depth);
    for (int i = random.nextInt(3); i >= 0; i--) {
      if (depth < 2 && random.nextInt(3) == 0) {
        loop(depth + 1);
      } else if (random.nextInt(6) == 0) {
        add(
            "if ("
                + counter(depth)
                + pick(" % 2 == 0", " < m", " == 1", " != n - 1", " * i > 3")
                + ") {");
        statement(depth);
        add("}");
      } else {
        statement(depth);
      }
    }
    add("}");
  }

  private void statement(int depth) {
    assign(place(depth), place(depth), depth);
  }

  private void assign(String target, String source, int depth) {
    boolean adds = target.equals("s") || random.nextInt(4) == 0;
    String text = "%s %s %s * 3 + %s;".formatted(target, adds ? "+=" : "=", source, counter(depth));
    lines.add(
        new Line(text, false, adds ? List.of(target, source, target) : List.of(target, source)));
  }

  private String place(int depth) {
    String own = counter(depth);
    String any = counter(random.nextInt(depth + 1));
    String inner = depth == 0 ? "1" : own;
    return switch (random.nextInt(12)) {
      case 0, 1 -> pick("t", "t", "s", "g");
      case 2 -> pick("w", "own") + "[" + pick(inner, inner, "0", "1") + "]";
      case 3, 4 -> "A[%s][%s]".formatted(subscript(pick("i", any)), subscript(own));
      case 5 ->
          pick("x", "p")
              + "[64 + %s * %s + %s]"
                  .formatted(
                      pick("i", "i", "i", "(i + 1) % (n + 1)", "(i ? i - 1 : i)"),
                      pick("m", "n", "(m + 1)", "8"),
                      inner);
      case 6, 7 -> pick("p", "q") + "[" + subscript(any) + "]";
      default -> pick("x", "y") + "[" + subscript(pick("i", any)) + "]";
    };
  }

  private String subscript(String counter) {
    return "20 + "
        + pick(
                "@",
                "@",
                "@",
                "@",
                "@ + 1",
                "@ - 1",
                "2 * @",
                "2 * @ + 1",
                "n - @",
                "@ + m",
                "@ + i",
                "@ / 2",
                "(@ + 1) % (m + 1)",
                "(@ == 0 ? @ : @ - 1)")
            .replace("@", counter);
  }

  String source() {
    return lines.stream().map(Line::text).collect(joining("\n", "", "\n"));
  }

  /** The same with the accesses watched in the loops of some lines, under their clauses. */
  String watched(Map<Integer, String> verdicts) {
    StringBuilder text = new StringBuilder();
    int loop = 0;
    int depth = 0;
    for (int number = 1; number <= lines.size(); number++) {
      Line line = lines.get(number - 1);
      boolean begins = line.loop() && loop == 0 && verdicts.containsKey(number);
      loop = begins ? number : loop;
      if (begins) {
        Matcher test = Pattern.compile("if (\\(.*\\))").matcher(verdicts.get(loop));
        text.append("BEGIN(" + (test.find() ? test.group(1) : "1") + ");");
      }
      for (int i = line.places().size() - 1; loop > 0 && i >= 0; i--) {
        text.append(watch(line.places().get(i), i == 0, verdicts.get(loop), loop));
      }
      boolean columns = loop > 0 && number == loop + 1 && verdicts.get(loop).contains("wavefront");
      text.append(line.text()).append(begins ? "NEXT();" : columns ? "COLUMN();" : "");
      depth += loop == 0 ? 0 : line.text().endsWith("{") ? 1 : line.text().equals("}") ? -1 : 0;
      text.append(loop > 0 && depth == 0 ? "END();\n" : "\n");
      loop = depth == 0 ? 0 : loop;
    }
    return text.toString();
  }

  private static String watch(String place, boolean writes, String verdict, int line) {
    String name = place.split("\\[")[0];
    String clause =
        CLAUSE
            .matcher(verdict)
            .results()
            .filter(each -> each.group(2).matches("(.*, )?" + name + "\\b.*"))
            .map(each -> each.group(1))
            .findAny()
            .orElse("");
    return clause.equals("reduction")
        ? ""
        : "touch(&%s, %d, %d, %d);"
            .formatted(place, writes ? 1 : 0, clause.isEmpty() ? 0 : 1, line);
  }
}
