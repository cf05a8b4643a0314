package org.dxter.internal.elemental;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Suppliers;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.dxter.Dxter;
import org.dxter.Implementation;
import org.dxter.Step;

/** Code for {@code elemental} in which a rule that loses at the default sizes is made to fire. */
final class Losers {
  /** A built-in seed, the rule that must fire, and the rules that are switched off to make it. */
  private static final String TABLE =
      """
      gemm-tn gemm-stationary-a gemm-stationary-b* gemm-stationary-c
      gemm-nc sum-in-place gemm-stationary-b* gemm-stationary-c
      gemm-cc gemm-stationary-b gemm-stationary-a gemm-stationary-c gemm-by-columns
      gemm-nt gemm-by-rows gemm-by-columns gemm-by-depth
      gemm-cn gemm-stationary-b-transposed gemm-stationary-a gemm-stationary-b gemm-stationary-c
      hemm-ll keep-symm-left symm-var* symm-on-*
      symm-lu keep-symm-left symm-var* symm-on-*
      hemm-ru keep-symm-right symm-var* symm-on-*
      symm-rl keep-symm-right symm-var* symm-on-*
      hemm-rl symm-var2 symm-var1 symm-by-panels
      herk-lc gemmt-by-rows gemmt-by-columns gemmt-by-depth gemmt-stationary-c
      syrk-un gemmt-inner-product gemmt-by-rows gemmt-by-depth gemmt-stationary-c
      her2k-uc gemmt2-by-rows gemmt2-by-columns gemmt2-by-depth gemmt2-stationary-c
      syr2k-ln gemmt2-inner-product gemmt2-by-rows gemmt2-by-depth gemmt2-stationary-c
      herk-un gemmt-by-depth gemmt-by-rows gemmt-by-columns
      her2k-lc gemmt2-by-depth gemmt2-by-rows gemmt2-by-columns
      trmm-lln keep-triangle-left trmm-var* trmm-on-*
      trmm-llc keep-triangle-left trmm-var* trmm-on-*
      trmm-run keep-triangle-right trmm-var* trmm-on-*
      trmm-rut keep-triangle-right trmm-var* trmm-on-*
      trmm-luc trmm-var2 trmm-var1 trmm-by-*
      trsm-lun trsm-by-columns trsm-var*
      trsm-rlc trsm-by-rows trsm-var*
      trsm-llt trsm-var2 trsm-var1 trsm-by-*
      chol-u chol-var1 chol-var2 chol-var3
      chol-l chol-var2 chol-var1 chol-var3
      triinv-l triinv-var1 triinv-var2 triinv-var3 triinv-var4 triinv-backward
      triinv-u triinv-var2 triinv-var1 triinv-var3 triinv-var4 triinv-backward
      spd-inv-l triinv-var4 triinv-var1 triinv-var2 triinv-var3 triinv-backward sharing
      spd-inv-u triinv-backward triinv-var*
      trtrmm-l trtrmm-var2 trtrmm-var1 trtrmm-var3
      trtrmm-u trtrmm-var3 trtrmm-var1 trtrmm-var2
      two-sided-trmm-l two-sided-trmm-var1 *trmm-var2 *-var4 *-var5
      two-sided-trmm-u two-sided-trmm-var2 *-var1 *-var4 *-var5
      two-sided-trmm-l two-sided-trmm-var5 *-var1 *-var2 *-var4 axpy-in
      two-sided-trsm-l two-sided-trsm-var1 *-var2 *-var4 *-var5
      two-sided-trsm-u two-sided-trsm-var2 *-var1 *-var4 *-var5
      two-sided-trsm-u two-sided-trsm-var5 *-var1 *-var2 *-var4
      qr qr-by-panels qr-by-stationary-panels qr-everywhere recursive-qr
      apply-q-ln reflect-stationary reflect-from-left
      lu lu-left lu-var5 lu-crout
      lu lu-crout lu-var5 lu-left
      lu-nopiv lu-nopiv-var1 *-var5 *-left *-up *-crout
      lu-nopiv lu-nopiv-left *-var5 *-var1 *-up *-crout
      lu-nopiv lu-nopiv-up *-var5 *-var1 *-left *-crout
      lu-nopiv lu-nopiv-crout *-var5 *-var1 *-left *-up
      """;

  private static final Supplier<List<Implementation>> ALL =
      Suppliers.memoize(
          () ->
              TABLE.lines().toList().parallelStream()
                  .map(line -> generate(List.of(line.split(" "))))
                  .toList());

  private Losers() {}

  private static Implementation generate(List<String> row) {
    Dxter dxter = Dxter.forTarget("elemental");
    for (String rival : row.subList(2, row.size())) {
      dxter = dxter.without(rival);
    }
    Implementation loser = dxter.generate(row.get(0));
    assertThat(loser.derivation()).extracting(Step::rule).as(row.get(0)).contains(row.get(1));
    return loser;
  }

  /** What wins where messages travel by themselves. */
  static List<Implementation> lookingAhead() {
    List<Implementation> winners =
        Dxter.forTarget("elemental")
            .knowledge("overlap.dxt", "parameter overlap = 1")
            .generateAll("gemm-ct", "herk-un", "syrk-lt", "chol-*", "lu", "lu-any");
    assertThat(winners).allMatch(each -> each.code().contains("  StartCopy("));
    return winners;
  }

  static List<Implementation> all() {
    return ALL.get();
  }

  /** One loser for each seed, since one build has one function of each name. */
  static List<Implementation> oneEach() {
    Set<String> seen = new HashSet<>();
    return all().stream().filter(loser -> seen.add(loser.name())).toList();
  }
}
