// Many problems of one shape.
#include "dxt_internal.h"

// The most that a kernel takes at once, one in each lane.
enum { LANES = 16 };

typedef struct {
  dxt_int count, grain;
  dxt_problems *problems;
  const void *arguments;
  int *info;
} batch;

// Each problem finds the pool busy, and so runs on the thread that has it.
static void share_problems(dxt_team *team, const void *arguments) {
  const batch *const all = arguments;
  DXT_FOR_SHARES(some, team, all->count, dxt_round_up(all->count, all->grain), all->grain) {
    all->problems(all->arguments, some.current, all->info + some.current.begin);
  }
}

dxt_int dxt_run_batch(dxt_type type, double worth, dxt_int count, dxt_problems *problems,
                      const void *arguments, int *info) {
  if (count <= 0) return 0;
  const int together = dxt_team_size(type, worth * (double)count);
  const batch all = {count, count >= 4 * LANES * together ? LANES : 1, problems, arguments, info};
  const bool apart = together > 1 && (dxt_team_size(type, worth) == 1 || count >= 4 * together);
  if (!apart || dxt_run(type, worth * (double)count, (dxt_topology){1, 1}, share_problems, &all,
                        NULL, 0) != 0)
    problems(arguments, (dxt_range){0, count}, info);
  dxt_int failed = 0;
  for (dxt_int i = 0; i < count; i++) failed += info[i] != 0;
  return failed;
}
