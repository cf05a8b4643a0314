package org.dxter.internal.bench;

import com.google.common.base.Splitter;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.dxter.Dxter;
import org.dxter.Race;
import org.dxter.internal.bench.Table.Cell;

/**
 * Says which races make up each table, and runs them.
 *
 * @param library a built libdxtblas.so
 */
record Plan(Path library, List<String> peers) {
  private static final String COMMON = "gemm-nn syrk-ln trsm-lln chol-l lu triinv-l";
  private static final String TRANSPOSED = "gemm-tn gemm-nt syrk-lt trsm-llt chol-u triinv-u";
  private static final String BLAS3 = "gemm-nn symm-ll syrk-ln syr2k-ln trmm-rln trsm-lln";
  private static final String LAPACK =
      "chol-l triinv-l trtrmm-l potri-l two-sided-trsm-l two-sided-trmm-l lu";

  private static final String THIN =
      """
      gemm-nn m=3000 n=1 k=3000
      gemm-nn m=3000 n=4 k=3000
      gemm-nn m=4 n=3000 k=3000
      gemm-nn m=3000 n=3000 k=4
      gemm-nn m=3000 n=3000 k=32
      gemm-nn m=200000 n=16 k=16
      gemm-nn m=200000 n=3 k=3
      gemm-nn m=16 n=200000 k=16
      gemm-tn m=10 n=10 k=500000
      gemm-tn m=100 n=100 k=50000
      gemm-tn m=3000 n=8 k=3000
      syrk-lt n=50 k=100000
      trsm-lln m=3000 n=1
      trsm-lln m=3000 n=8
      trsm-lln m=16 n=100000
      trsm-rln m=100000 n=16
      lu-any m=50000 n=64
      lu-any m=200 n=10000
      """;

  private static final Splitter WORDS = Splitter.on(' ');
  private static final Dxter THREADED = Dxter.forTarget("blis");
  private static final Dxter FIXED = Dxter.forTarget("c").isa("avx2");

  Stream<Cell> race(String table) {
    return switch (table) {
      case "blas3" -> Stream.concat(large(BLAS3), large(BLAS3, 4000, 2));
      case "lapack" -> large(LAPACK);
      case "small" -> Stream.of(2, 3, 5, 8, 13, 20, 35, 63, 100, 128).flatMap(this::small);
      case "forms" -> Stream.of(4, 17, 90).flatMap(this::forms);
      case "thin" -> THIN.lines().map(this::thin);
      case "fixed" -> fixed(FIXED, List.of(3, 4, 6, 8, 12, 16, 24));
      case "batches" -> fixed(FIXED.batch(), List.of(3, 4, 6, 8));
      default -> throw new IllegalArgumentException("the docs have no table " + table);
    };
  }

  private Stream<Cell> large(String seeds) {
    return Stream.of(List.of(300, 1), List.of(300, 2), List.of(1001, 1), List.of(2000, 2))
        .flatMap(pair -> large(seeds, pair.get(0), pair.get(1)));
  }

  private Stream<Cell> large(String seeds, int order, int threads) {
    return race(THREADED.size(order).threads(threads), seeds)
        .map(race -> new Cell(seed(race), order + ", " + threads, race));
  }

  private Stream<Cell> small(int order) {
    return race(THREADED.size(order).threads(1), COMMON)
        .map(race -> new Cell(seed(race), "" + order, race));
  }

  private Stream<Cell> forms(int order) {
    return Stream.of('s', 'c', 'z', 'd')
        .flatMap(
            type ->
                race(THREADED.size(order).threads(1).type(type), type == 'd' ? TRANSPOSED : COMMON)
                    .map(
                        race ->
                            new Cell(type == 'd' ? "d, transposed" : "" + type, "" + order, race)));
  }

  private Cell thin(String call) {
    List<String> words = WORDS.splitToList(call);
    Dxter dxter = THREADED.threads(2);
    for (String size : words.subList(1, words.size())) {
      dxter = dxter.size(size.substring(0, 1), Long.parseLong(size.substring(2)));
    }
    return new Cell("`" + call + "`", "Ratio", race(dxter, words.get(0)).findAny().orElseThrow());
  }

  private static Stream<Cell> fixed(Dxter dxter, List<Integer> orders) {
    List<String> seeds =
        Stream.of("kalman", "riccati", "solve", "cholesky", "triple")
            .flatMap(family -> orders.stream().map(order -> family + "-" + order))
            .toList();
    return dxter.benchAll(seeds).stream()
        .map(
            race -> {
              List<String> parts = Splitter.on('-').splitToList(race.seed());
              return new Cell("`" + parts.get(0) + "`", parts.get(1), race);
            });
  }

  private Stream<Race> race(Dxter dxter, String seeds) {
    return dxter
        .benchLibrary(library, WORDS.splitToList(seeds), peers.toArray(String[]::new))
        .stream();
  }

  private static String seed(Race race) {
    return "`" + race.seed() + "`";
  }
}
