package org.dxter;

import java.util.Random;

/**
 * Writes random seeds that tempt a mapping to lose accuracy. {@code accuracy.py} has their data.
 */
final class IllConditioned {
  private final Random random;

  private IllConditioned(long number) {
    random = new Random(number * 0x9E3779B97F4A7C15L);
  }

  static String seed(int number) {
    IllConditioned draw = new IllConditioned(number);
    return """
    operation random-%s(A: matrix[n, n], B: matrix[n, n], H: symmetric[n, n], K: matrix[n, q], G: matrix[q, n], R: symmetric[q, q], X: matrix[n, q], Y: matrix[n, q], Z: matrix[n, q]) real {
      T := %s
      Z := %s%s
    }\
    """
        .formatted(
            number,
            draw.square(),
            draw.term(),
            draw.pick("", " + " + draw.term(), " - " + draw.term()));
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private String square() {
    return pick(
        "A",
        "H",
        "K * G",
        "(A - B)",
        "(I - K * G)",
        "(A - K * G)",
        "inv(H)",
        "inv(A)",
        "inv(H + K * R * K')",
        "K * inv(K' * H * K) * K'",
        "(I - K * G) * H * (I - K * G)'",
        "(I - K * inv(K' * H * K) * K' * H) * A * (I - H * K * inv(K' * H * K) * K')");
  }

  private String term() {
    return pick("T", "T'", square(), "T * " + square(), square() + " * T")
        + " * "
        + pick("X", "(X - Y)", "(X - A * Y)", "K * R");
  }
}
