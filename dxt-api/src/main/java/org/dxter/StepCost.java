package org.dxter;

/**
 * What one step of an implementation costs over all iterations, in units of one real flop.
 *
 * @param depth how many loops enclose it. A loop's cost includes that of its steps
 * @param operation the primitive or the loop
 * @param formula what it computes
 * @param computation arithmetic, and whatever is neither of the others
 * @param communication messages between ranks, or waits between threads
 * @param copying packing, and other passes over memory
 */
public record StepCost(
    int depth,
    String operation,
    String formula,
    double computation,
    double communication,
    double copying) {
  /** The sum of the three parts. */
  public double total() {
    return computation + communication + copying;
  }
}
