// Sets up a job: its threads, block sizes and workspace.
#include <string.h>

#include "dxt_internal.h"

// The microkernels load past the end of a panel, hence the spare bytes.
enum { LINE = 64, SPARE = 512 };

static atomic_bool forced;
static atomic_ptrdiff_t chosen_blocks[DXT_IB];

void dxt_force_threads(bool force) { forced = force; }

void dxt_set_block_sizes(dxt_int mc, dxt_int kc, dxt_int nc) {
  chosen_blocks[DXT_MC] = mc;
  chosen_blocks[DXT_KC] = kc;
  chosen_blocks[DXT_NC] = nc;
}

bool dxt_valid(dxt_matrix A, dxt_type type) {
  const bool empty = A.rows == 0 || A.columns == 0;
  return A.type == type && A.rows >= 0 && A.columns >= 0 && A.row_step == 1 &&
         A.column_step >= A.rows && (empty || A.data != NULL);
}

int dxt_team_size(dxt_type type, double worth) {
  if (type >= DXT_COMPLEX_FLOAT) worth *= DXT_COMPLEX_FLOPS;
  if (forced) worth = DXT_MOST_THREADS;
  if (worth < 2) return 1;
  const int limit = dxt_thread_limit();
  return worth < limit ? (int)worth : limit;
}

// A short last block costs a whole pass over the result, so one or two others grow by up to a
// quarter to take it in. More would lose in the cache what they gain. The depth is the longest
// extent that KC cuts.
static dxt_int stretched_depth(const dxt_geometry *g, const dxt_buffer *buffers, int count) {
  const dxt_int kc = g->blocks[DXT_KC];
  dxt_int depth = kc;
  for (const dxt_buffer *b = buffers; b != buffers + count; b++) {
    if (b->rows.bound == DXT_KC) depth = dxt_max(depth, b->rows.size);
    if (b->columns.bound == DXT_KC) depth = dxt_max(depth, b->columns.size);
  }
  if (depth == kc || depth >= 3 * kc) return kc;
  const dxt_int blocks = depth / kc, even = dxt_round_up((depth + blocks - 1) / blocks, g->tile);
  return even <= kc + kc / 4 ? even : kc;
}

static dxt_geometry chosen_geometry(dxt_type type, const dxt_buffer *buffers, int count) {
  dxt_geometry g = dxt_geometry_of(type);
  g.blocks[DXT_KC] = stretched_depth(&g, buffers, count);
  for (int i = 0; i < DXT_IB; i++) {
    const dxt_int chosen = chosen_blocks[i];
    if (chosen > 0) g.blocks[i] = dxt_nearest_tiles(chosen, g.tile);
  }
  return g;
}

static size_t room_for(const dxt_geometry *g, dxt_extent extent) {
  const dxt_int most = extent.bound == DXT_WHOLE ? extent.size : g->blocks[extent.bound];
  return (size_t)dxt_round_up(dxt_min(extent.size, most), g->tile);
}

// Gives each slot the room of its largest buffer, and returns the bytes that they all take.
static size_t lay_out(const dxt_job *job, dxt_type type, const dxt_buffer *buffers, int count,
                      dxt_slot *slots) {
  const dxt_geometry *g = &job->geometry;
  const dxt_topology t = job->topology;
  const int copies[] = {[DXT_SHARED] = 1,
                        [DXT_SOCKET] = t.sockets,
                        [DXT_CACHE] = t.sockets * t.caches_per_socket,
                        [DXT_PRIVATE] = job->size,
                        [DXT_SUMS] = 1};
  size_t bytes[count + 1];
  memset(bytes, 0, sizeof bytes);
  memset(slots, 0, sizeof *slots * (size_t)count);
  for (const dxt_buffer *b = buffers; b != buffers + count; b++) {
    const size_t entries = room_for(g, b->rows) * room_for(g, b->columns) *
                           (size_t)(b->owner == DXT_SUMS ? job->parts : 1);
    const size_t need = (entries * (size_t)dxt_sizeof(type) + SPARE) / LINE * LINE;
    if (need > slots[b->slot].step) slots[b->slot].step = need;
    bytes[b->slot] = slots[b->slot].step * (size_t)copies[b->owner];
  }
  size_t total = 0;
  for (int i = 0; i < count; i++) {
    slots[i].offset = total;
    total += bytes[i];
  }
  return total + LINE;
}

// No group is left without threads.
static void resize(dxt_job *job, int size) {
  dxt_topology *const t = &job->topology;
  job->size = size;
  t->sockets = (int)dxt_min(t->sockets, size);
  if (t->caches_per_socket > 1)
    t->caches_per_socket = (int)dxt_min(t->caches_per_socket, size / t->sockets);
}

// Halves the threads and the block sizes. Returns false if they are at their least already.
static bool shrink(dxt_job *job) {
  dxt_geometry *const g = &job->geometry;
  bool smaller = job->parts > 1;
  job->parts = (job->parts + 1) / 2;
  resize(job, (job->size + 1) / 2);
  for (int i = 0; i < DXT_IB; i++) {
    smaller |= g->blocks[i] > g->tile;
    g->blocks[i] = dxt_nearest_tiles(g->blocks[i] / 2, g->tile);
  }
  return smaller;
}

static void run(dxt_job *job) {
  if (job->size == 1) {
    dxt_run_alone(job);
    return;
  }
  dxt_ledger ledgers[2 * dxt_team_count(job)];
  memset(ledgers, 0, sizeof ledgers);
  job->ledgers = ledgers;
  dxt_run_together(job);
}

// Of this thread's last bad pivot: the slot that it lay in, or -1, and what that means.
static _Thread_local int failed_slot;
static _Thread_local const char *failure;

static void note_failure(const dxt_job *job, int count) {
  failed_slot = -1;
  failure = NULL;
  for (int i = 0; i < count; i++) {
    const uintptr_t start = (uintptr_t)(job->workspace + job->slots[i].offset);
    if ((uintptr_t)job->bad_matrix - start < job->slots[i].step) failed_slot = i;
  }
}

int dxt_blame(int status, const char *const *texts, int count) {
  if (status > 0 && failed_slot >= 0 && failed_slot < count) failure = texts[failed_slot];
  return status;
}

const char *dxt_failure(void) {
  const char *const last = failure;
  failure = NULL;
  return last;
}

int dxt_run(dxt_type type, double worth, dxt_topology topology, dxt_task *task,
            const void *arguments, const dxt_buffer *buffers, int buffer_count) {
  if ((unsigned)type > DXT_COMPLEX_DOUBLE) return DXT_BAD_OPERANDS;
  const int wanted = dxt_team_size(type, worth);
  // A caller that finds the pool busy works alone, in room of its own.
  const bool pooled = (wanted > 1 || buffer_count > 0) && dxt_own_pool();
  dxt_slot slots[buffer_count + 1];
  dxt_job job = {.topology = topology,
                 .task = task,
                 .arguments = arguments,
                 .geometry = chosen_geometry(type, buffers, buffer_count),
                 .parts = wanted,
                 .slots = slots};
  resize(&job, pooled ? wanted : 1);
  // A batch has no buffers, and must leave the reserve to its problems.
  while (buffer_count > 0) {
    job.workspace = dxt_take_room(lay_out(&job, type, buffers, buffer_count, slots), pooled);
    if (job.workspace != NULL || !shrink(&job)) break;
  }
  const bool ready = buffer_count == 0 || job.workspace != NULL;
  if (ready) {
    // Threads come second, or their stacks might take the workspace's room.
    if (job.size > 1) resize(&job, dxt_hire(job.size));
    run(&job);
    if (job.bad_pivot != 0) note_failure(&job, buffer_count);
    if (buffer_count > 0) dxt_return_room(job.workspace, pooled);
  }
  if (pooled) dxt_release_pool();
  return ready ? job.bad_pivot : DXT_NO_MEMORY;
}
