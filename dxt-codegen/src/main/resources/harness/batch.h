// One operand of many problems. Their dense matrices follow each other, and they share a scalar.
#pragma once

struct dxt_batch {
  void *data;
  long count;
};
