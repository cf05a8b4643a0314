package org.dxter;

import java.util.List;
import java.util.Map;

/**
 * What {@link Dxter#tune} measured.
 *
 * @param gflops the rate of one thread or rank in its kernel, whose flop is the unit of cost
 * @param parameters the values that the profile gives the knowledge base
 * @param probes the timings to which those were fitted
 */
public record Tuned(double gflops, Map<String, Double> parameters, List<Probe> probes) {
  /**
   * One timing.
   *
   * @param name the work and its sizes
   * @param seconds the mean time
   * @param fitted the time that the fitted parameters give it
   */
  public record Probe(String name, double seconds, double fitted) {}
}
