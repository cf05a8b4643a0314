package org.dxter;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Seeded loop nests: made up from nothing, or by small changes to those that are linear algebra.
 */
record RandomNests(Random random) {
  private static final List<String> COUNTERS = List.of("i", "j", "p");

  /** Each keeps a case within its arrays, and its loops finite. */
  private static final List<List<String>> MUTATIONS =
      List.of(
          List.of("\\b[BC]\\[", "A["),
          List.of("\\bA\\[", "B["),
          List.of("\\b[yz]\\[", "x["),
          List.of("\\[(\\w)\\]\\[(\\w)\\]", "[$2][$1]"),
          List.of("\\[([ijp])\\]", "[$1 + 1]"),
          List.of(" < ([ijp]);", " <= $1;"),
          List.of(" <= ([ijp]);", " < $1;"),
          List.of("= ([ijp]) \\+ 1;", "= $1;"),
          List.of("(int \\w) = 0;", "$1 = 1;"),
          List.of(" < n;", " < n - 1;"),
          List.of("(\\]| s) \\+= ", "$1 -= "),
          List.of("(\\]| s) -= ", "$1 += "),
          List.of("\\] [-+]= ", "] = "),
          List.of(
              "int (\\w) = ([^;]+); \\1 < ([^;]+); \\1\\+\\+", "int $1 = ($3) - 1; $1 >= $2; $1--"),
          List.of("int (\\w) = (\\w) - 1; \\1 >= 0; \\1--", "int $1 = 0; $1 < $2; $1++"),
          List.of(
              "(?m)^( +)((?:[A-Cxyz]\\[|for ).*;\n)\\1((?:[A-Cxyz]\\[|for ).*;\n)", "$1$3$1$2"));

  /** The same for the cases of products.c. */
  static final List<List<String>> OF_HABITS =
      List.of(
          List.of("\\b[AB]\\[", "C["),
          List.of("\\b[ab]\\[i ", "c[i "),
          List.of("\\[(\\w)\\]\\[(\\w)\\] \\*", "[$2][$1] *"),
          List.of("\\] \\+= ", "] = "),
          List.of("\\[([jl]) \\+ 1\\]", "[$1 + 2]"),
          List.of("FOR\\((\\w), (\\w)\\) FOR\\((\\w), (\\w)\\)", "FOR($3, $4) FOR($1, $2)"),
          List.of("FOR\\((\\w), ([mnk])\\)", "for (int $1 = $2 - 1; $1 > 0; $1--)"),
          List.of("\\+= BLOCK", "+= 11"));

  @SafeVarargs
  private <T> T any(T... choices) {
    return any(List.of(choices));
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** A case with one or two changes, under a new name. */
  String mutant(List<String> cases, int number) {
    return mutant(cases, MUTATIONS, number);
  }

  String mutant(List<String> cases, List<List<String>> mutations, int number) {
    String text =
        any(cases).replaceAll(" *//.*", "").replaceFirst("CASE\\((\\w+)", "CASE($1_" + number);
    for (int changes = any(1, 1, 2); changes > 0; ) {
      List<String> mutation = any(mutations);
      Pattern pattern = Pattern.compile(mutation.get(0));
      List<MatchResult> places = pattern.matcher(text).results().toList();
      if (!places.isEmpty()) {
        MatchResult place = any(places);
        text =
            text.substring(0, place.start())
                + pattern.matcher(place.group()).replaceFirst(mutation.get(1))
                + text.substring(place.end());
      }
      changes -= places.isEmpty() && random.nextInt(50) > 0 ? 0 : 1;
    }
    return text;
  }

  /** A nest whose results are exact as written, on data whose differences are small and exact. */
  String difference(int number) {
    String vectors =
        any(
            "*out += x[i] - y[i];",
            "*out = *out + x[i] - y[i];",
            "*out += x[i]; *out -= y[i];",
            "*out -= alpha * (x[i] - y[i]);",
            "{ const T t = x[i] - y[i]; *out += t; }",
            "z[i] += beta * (x[i] - y[i]);",
            "z[i] = alpha * (x[i] - y[i]);",
            "z[i] = x[i] - y[i] + alpha * z[i];",
            "z[i] = alpha * c[i] + (x[i] - y[i]);",
            "z[i] = c[i] / 49 * 49;",
            "z[i] /= 49;");
    String matrices =
        any(
            "@ += A[i][j] - B[i][j];",
            "@ += (A[i][j] - B[i][j]) * c[j];",
            "@ += 2 * A[i][j] - 2 * B[i][j];",
            "@ -= A[i][j] - B[j][i];",
            "@ = @ + A[i][j] - B[i][j];",
            "{ @ += A[i][j]; @ -= B[i][j]; }",
            "@ += x[j] - y[j];");
    String inner = "for (int j = 0; j < n; j++) ";
    // Beside a product, what is no call is printed anew.
    String product =
        inner + "for (int p = 0; p < k; p++) C[i][j] += c[30 * i + p] * c[30 * p + j];";
    String body =
        any(
            vectors,
            vectors,
            inner + matrices.replace("@", "z[i]"),
            "T s = 0; " + inner + matrices.replace("@", "s") + " z[i] += s;");
    return "CASE(difference_%d) {\n  for (int i = 0; i < m; i++) {\n    %s\n    %s\n  }\n}\n"
        .formatted(number, body, any("", product));
  }

  /** One nest or two, which may start on one line. */
  String invention(int number) {
    String first = loop(0);
    return "CASE(random_%d) {\n  T s = beta;\n  (void)s;\n%s%s%s}\n"
        .formatted(
            number,
            any(first, first.replace('\n', ' ')),
            any("", loop(0)),
            any("", "", "  *out = s;\n"));
  }

  private String loop(int depth) {
    String counter = COUNTERS.get(depth);
    String outer = depth == 0 ? "0" : COUNTERS.get(random.nextInt(depth));
    String low = any("0", "0", "0", "0", "1", outer, outer + " + 1");
    String high =
        !low.equals("0") || depth == 0
            ? any("n", "n", "m")
            : any("n", "n", "m", "k", outer, outer + " + 1");
    StringBuilder text =
        new StringBuilder(
            any(
                    "for (int @ = L; @ < H; @++) {\n",
                    "for (int @ = L; @ < H; @++) {\n",
                    "for (int @ = H - 1; @ >= L; @--) {\n")
                .replace("@", counter)
                .replace("L", low)
                .replace("H", high));
    if (depth < 2 && random.nextInt(4) == 0) {
      text.append("s = ").append(any("0", place(depth))).append(";\n");
      text.append(
          "for (int @ = 0; @ < n; @++) s += %s;\n"
              .replace("@", COUNTERS.get(depth + 1))
              .formatted(product(depth + 1)));
      text.append(place(depth))
          .append(any(" = s;\n", " += alpha * s;\n", " -= s * " + place(depth) + ";\n"));
    } else {
      for (int count = any(1, 1, 2); count > 0; count--) {
        text.append(depth < 2 && random.nextInt(3) > depth ? loop(depth + 1) : statement(depth));
      }
    }
    return text + "}\n";
  }

  private String statement(int depth) {
    String test =
        depth > 0 && random.nextInt(8) == 0 ? "if (i " + any("<", ">=", "==", "!=") + " j) " : "";
    String update =
        any(
            " += " + product(depth),
            " += " + product(depth),
            " -= " + product(depth),
            " = " + product(depth),
            " *= beta",
            " = 0");
    return test + (random.nextInt(10) == 0 ? "s" : place(depth)) + update + ";\n";
  }

  private String product(int depth) {
    return any("", "alpha * ") + place(depth) + any("", " * " + place(depth), " * " + place(depth));
  }

  private String place(int depth) {
    List<String> counters = new ArrayList<>(COUNTERS.subList(0, depth + 1));
    Collections.shuffle(counters, random);
    String first = counters.get(0) + any("", "", "", "", "", " + 1");
    String second = depth == 0 ? any("i", "2", "k") : counters.get(1);
    return random.nextInt(3) > depth
        ? any("x", "y", "z") + "[" + first + "]"
        : any(
            any("A", "B", "C") + "[" + first + "][" + second + "]",
            any("a", "b", "c") + "[(" + first + ") * ld + " + second + "]");
  }
}
