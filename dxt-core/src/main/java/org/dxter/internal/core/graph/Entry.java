package org.dxter.internal.core.graph;

import java.util.List;

/** What happens as a loop is entered, beyond the splitting of its inputs. */
public sealed interface Entry {
  Entry PLAIN = new Plain();

  /** Nothing. */
  record Plain() implements Entry {}

  /**
   * An arm of a branch. It runs if its first input, a number, is not zero or, for the second arm,
   * if it is.
   */
  record Arm(boolean first) implements Entry {}

  /**
   * The body runs for as long as the first input, a scalar that it assigns, is not zero.
   *
   * @param times how often costs take it to run
   */
  record Repeat(double times) implements Entry {}

  /**
   * Some inputs are neighbouring blocks. Each such run enters as one, by the tunnel of its first.
   */
  record Joins(List<Run> runs) implements Entry {
    /** Inputs that follow each other along an axis. */
    public record Run(int axis, List<Integer> inputs) {}
  }

  /**
   * A procedure, which the recursive calls in its body enter again.
   *
   * @param operands for each input, its position among the operands of a recursive call
   * @param halves what the loop that holds those calls runs over
   * @param calls for each of them, what becomes of each of the procedure's sizes
   */
  record Procedure(
      List<Integer> operands, List<Size.Argument> sizes, Size.Range halves, List<List<Size>> calls)
      implements Entry {}

  /**
   * An arm of a branch on a size, such as the end of a recursion. The first arm runs if the extent,
   * that of its first input's axis, is within the block size, and its body knows that size as the
   * range's part 1. The other runs if it is not.
   */
  record Base(Size.Range range, int axis, boolean first) implements Entry {}

  /**
   * A sweep whose body decides the step. An input, a scalar, is set to the size of each block. The
   * next block starts as far on as the body leaves in it: at least 1, and at most that size.
   */
  record Advancing(int input) implements Entry {}

  /**
   * A sweep with one iteration, whose block starts as far on as an input says, a scalar. It has
   * none if that lies outside the extent.
   */
  record At(int input) implements Entry {}

  /** A cut whose block is as large as an input says, a scalar. */
  record Width(int input) implements Entry {}

  /**
   * A cut that keeps pace with the sweep around it, so that both have done the same share.
   *
   * @param opposed whether one of them goes forward and the other backward
   */
  record Pace(Size.Range leader, boolean opposed) implements Entry {}
}
