package org.dxter;

import java.util.List;
import java.util.Map;

/**
 * What writing a library did to its folder.
 *
 * @param first whether the folder held no earlier library
 * @param winners how many each routine holds, by the name of its seed
 * @param searched how many searches were run
 * @param recalled how many came from the saved space instead
 * @param changes the routines whose code changed, if the saved space knew them
 * @param added the other routines whose code was written: new ones, or with nothing to compare
 * @param removed those that only the earlier library had
 * @param written the files that were written, by relative path
 * @param deleted those of an earlier library that were deleted
 * @param notes why the saved space was not trusted, if it was not
 */
public record Regeneration(
    boolean first,
    Map<String, Integer> winners,
    int searched,
    int recalled,
    List<Change> changes,
    List<String> added,
    List<String> removed,
    List<String> written,
    List<String> deleted,
    List<String> notes) {
  /**
   * A routine that changed.
   *
   * @param routine the name of its seed
   * @param shape the type, sizes and workers at which its cost changed most
   * @param before the cost there, in units of one real flop
   * @param after the cost now
   * @param gained the rules that it uses more often than before, at any shape
   * @param lost those that it uses less often
   */
  public record Change(
      String routine,
      String shape,
      double before,
      double after,
      List<String> gained,
      List<String> lost) {}
}
