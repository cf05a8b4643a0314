package org.dxter.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.dxter.Seed;

/** Writes random seeds that are well typed, and that invert only what is well conditioned. */
public final class Programs {
  /** Has every sum and product with a structured matrix. */
  public static final Seed STRUCTURES =
      Seed.parse(
          """
          operation structures(A: matrix[n, n], H: hermitian[n, n] upper, S: symmetric[n, n],
              U: triangular[n, n] upper unit, L: triangular[n, n], D: diagonal[n]) {
            A := A + H + S + U' + D
            A := D * A * D + A * D * A
            K: hermitian[n, n] := H + D
            L := chol(K)
          }
          """);

  private static final String OPERANDS =
      "alpha: scalar; rho: scalar real; A: matrix[m, n]; B: matrix[n, m]; C: matrix[n, n]; E:"
          + " matrix[m, m]; H: hermitian[n, n] lower; G: hermitian[m, m] upper; S: symmetric[n, n]"
          + " upper; L: triangular[n, n] lower; U: triangular[m, m] upper unit; D: diagonal[n]; P:"
          + " hermitian[n, n] lower; Q: hermitian[m, m] upper";

  /** A name, and one letter for each of its sizes. */
  private record Variable(String name, String shape) {}

  private final Random random;
  private final List<Variable> general =
      new ArrayList<>(
          List.of(
              new Variable("A", "mn"),
              new Variable("B", "nm"),
              new Variable("C", "nn"),
              new Variable("E", "mm")));

  private Programs(long seed) {
    random = new Random(seed * 0x9E3779B97F4A7C15L);
  }

  public static Seed of(long number, int statements) {
    Programs programs = new Programs(number);
    Seed seed = Seed.named("random-" + number);
    for (String operand : OPERANDS.split("; ")) {
      seed = seed.operand(operand.split(": ")[0], operand.split(": ")[1]);
    }
    for (int i = 1; i <= statements; i++) {
      seed = seed.statement(programs.statement(i == statements));
    }
    return seed;
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private String statement(boolean last) {
    int choice = random.nextInt(last ? 7 : 10);
    if (choice < 2) {
      String size = pick("m", "n");
      String target = size.equals("n") ? "P" : "Q";
      return target
          + " := "
          + pick("", target + " - ", "rho * " + target + " + ")
          + hermitian(size);
    }
    Variable target =
        choice < 7
            ? general.get(random.nextInt(last ? 4 : general.size()))
            : new Variable("T" + general.size(), pick("m", "n") + pick("m", "n"));
    String value =
        term(target.shape(), 1)
            + pick("", "", " + " + term(target.shape(), 0), " - " + term(target.shape(), 0));
    if (!general.contains(target)) {
      general.add(target);
    }
    return target.name() + " := " + value;
  }

  private String term(String shape, int depth) {
    String rows = shape.substring(0, 1);
    List<String> factors = new ArrayList<>();
    for (int left = random.nextInt(2 + depth); left > 0; left--) {
      String inner = pick("m", "n");
      factors.add(factor(rows + inner, depth));
      rows = inner;
    }
    factors.add(factor(rows + shape.substring(1), depth));
    return pick("", "", "alpha * ", "0.5 * ") + String.join(" * ", factors);
  }

  private String factor(String shape, int depth) {
    if (depth > 0 && random.nextInt(8) == 0) {
      return "("
          + term(shape, 0)
          + " + "
          + plain(shape)
          + ")"
          + (shape.charAt(0) == shape.charAt(1) ? pick("", "'") : "");
    } else if (shape.equals("nn") && random.nextBoolean()) {
      return pick(
          "H",
          "P",
          "S",
          "D",
          "L",
          "L'",
          "inv(L)",
          "inv(L)'",
          "inv(H)",
          "chol(H)",
          "triu(C)",
          "trilu(C)",
          "inv(H + L * D * L')");
    } else if (shape.equals("mm") && random.nextBoolean()) {
      return pick("G", "Q", "U", "inv(U)", "transpose(U)", "inv(G)", "inv(chol(G))", "tril(E)'");
    }
    return plain(shape);
  }

  private String plain(String shape) {
    List<String> fitting = new ArrayList<>();
    for (Variable each : general) {
      if (each.shape().equals(shape)) {
        fitting.add(each.name());
      }
      if (each.shape().equals(new StringBuilder(shape).reverse().toString())) {
        fitting.add(each.name() + "'");
      }
    }
    return pick(fitting.toArray(String[]::new));
  }

  private String hermitian(String size) {
    String outer = factor(size + "n", 0);
    return pick(
        outer + " * " + pick("", "H * ", "D * ", "inv(H) * ") + outer + "'",
        size.equals("n")
            ? pick("inv(H)", "inv(L) * H * inv(L)'", "L' * P * L", "D", "H")
            : pick("inv(G)", "G"));
  }
}
