package org.dxter.internal.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.dxter.Implementation;
import org.junit.jupiter.api.Test;

/** Simulated time is the same in every run, and on every processor. */
class SimulationTest {
  private static final Cluster CLUSTER = new Cluster(4, 1e10, 1e-5, 8e8);

  @Test
  void modelPredictsTheCommunicationOfItsOwnClusterAndOfNoSlowerOne() {
    Implementation lu = CLUSTER.search(512, 64).generate("lu");
    Cluster.Run run = CLUSTER.run(lu, 512, 64);
    assertThat(run.predictedCommunication()).isCloseTo(run.communication(), withinPercentage(25));
    Cluster.Run slower = new Cluster(4, 1e10, 3e-5, 8e8).run(lu, 512, 64);
    assertThat(slower.communication()).isGreaterThan(2 * slower.predictedCommunication());
  }
}
