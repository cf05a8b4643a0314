// The arrays that a routine takes as a column of its own type: a vector with an increment, whole
// numbers, and real ones. Any that is not such a column already is copied, and copied back.
#ifndef DXT_COLUMNS_H
#define DXT_COLUMNS_H

#include "abi.h"

// An array as the caller has it.
typedef struct {
  enum { VECTOR, INTEGERS, REALS } kind;
  char *first;
  dxt_int count, step;  // the step is in bytes, and may be negative
  bool copied;
  size_t bytes;  // of the copy
} array;

// A longer copy is on the heap.
enum { MOST_ON_STACK = 16384 };

// As in the BLAS, a negative increment starts from the far end.
static inline array given_array(dxt_call call, int kind, void *address, dxt_int skipped,
                                dxt_int count, dxt_int increment) {
  const dxt_int own = dxt_sizeof(call.type);
  const dxt_int size = kind == INTEGERS ? (call.wide ? 8 : 4)
                       : kind == REALS  ? (dxt_is_single(call.type) ? 4 : 8)
                                        : own;
  if (count <= 0) return (array){.kind = kind, .first = address};
  const bool copied = kind == INTEGERS || size != own || (increment != 1 && count > 1);
  skipped -= dxt_min(increment, 0) * (count - 1);
  return (array){kind,   (char *)address + skipped * size,  count, increment * size,
                 copied, copied ? (size_t)(count * own) : 0};
}

// Moves the entries one way or the other. A loop for each size has no call in it.
static inline void move_entries(char *to, dxt_int to_step, const char *from, dxt_int from_step,
                                dxt_int count, dxt_int size) {
#pragma GCC unroll 4
  for (dxt_int i = 0; size == 4 && i < count; i++)
    memcpy(to + i * to_step, from + i * from_step, 4);
#pragma GCC unroll 4
  for (dxt_int i = 0; size == 8 && i < count; i++)
    memcpy(to + i * to_step, from + i * from_step, 8);
#pragma GCC unroll 4
  for (dxt_int i = 0; size == 16 && i < count; i++)
    memcpy(to + i * to_step, from + i * from_step, 16);
}

static inline dxt_int moved_size(dxt_call call, const array *x) {
  return x->kind == VECTOR ? dxt_sizeof(call.type) : dxt_is_single(call.type) ? 4 : 8;
}

static inline dxt_matrix take_column(dxt_call call, const array *x, void *stack) {
  if (!x->copied) return dxt_view(call.type, x->first, x->count, 1, x->count);
  char *const copy = x->bytes <= MOST_ON_STACK ? stack : malloc(x->bytes);
  if (copy == NULL) ran(DXT_NO_MEMORY);
  const dxt_int size = dxt_sizeof(call.type);
  if (x->kind != VECTOR) memset(copy, 0, x->bytes);
  if (x->kind != INTEGERS)
    move_entries(copy, size, x->first, x->step, x->count, moved_size(call, x));
  for (dxt_int i = 0; x->kind == INTEGERS && i < x->count; i++) {
    const dxt_int whole = integer(call, x->first + i * x->step);
    if (dxt_is_single(call.type)) {
      *(float *)(copy + i * size) = (float)whole;
    } else {
      *(double *)(copy + i * size) = (double)whole;
    }
  }
  return dxt_view(call.type, copy, x->count, 1, x->count);
}

static inline void return_column(dxt_call call, const array *x, dxt_matrix column, bool written) {
  if (!x->copied) return;
  if (written && x->kind != INTEGERS)
    move_entries(x->first, x->step, column.data, dxt_sizeof(call.type), x->count,
                 moved_size(call, x));
  for (dxt_int i = 0; written && x->kind == INTEGERS && i < x->count; i++) {
    const double whole = __real__ dxt_diagonal_entry(dxt_rows(column, (dxt_range){i, i + 1}), 0);
    if (call.wide) {
      *(int64_t *)(x->first + i * x->step) = (int64_t)whole;
    } else {
      *(int32_t *)(x->first + i * x->step) = (int32_t)whole;
    }
  }
  if (x->bytes > MOST_ON_STACK) free(column.data);
}

// Declares the column `name`, and the array `name##given` that it stands for.
#define COLUMN(name, call, ...)                                                        \
  const array name##given = given_array(call, __VA_ARGS__);                            \
  dxt_number name##room[(name##given.bytes <= MOST_ON_STACK ? name##given.bytes : 0) / \
                            sizeof(dxt_number) +                                       \
                        1];                                                            \
  const dxt_matrix name = take_column(call, &name##given, name##room)

#endif
