// Tests for data that only the careful algorithms can take.
#include "dxt_entries.h"

// The others may be writing A before a late thread gets here, so one thread answers for all.
bool dxt_moderate_diagonal(dxt_team *team, dxt_matrix A, void *buffer) {
  char *const answer = buffer;
  if (dxt_elected(team)) {
    *answer = true;
    for (dxt_int i = 0; i < A.rows && *answer; i++) {
      const dxt_scalar entry = dxt_diagonal_entry(A, i);
      *answer = dxt_is_moderate(A.type, entry) || entry == 0;
    }
  }
  dxt_wait(team);
  return *answer != 0;
}
