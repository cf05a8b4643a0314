// Transfers and helpers for lifted code that calls cuBLAS. See loops.h for the format. All of it is
// both C and C++.

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
static inline void dxt_require(int status, const char *call) {
  if (status == 0) return;
  fprintf(stderr, "error %d on the GPU, in %s\n", status, call);
  exit(1);
}
#define DXT_CHECK(call) dxt_require((int)(call), #call)
// This thread's handle, or null if there is no GPU. The original loops then run.
static inline cublasHandle_t dxt_handle(void) {
  static __thread cublasHandle_t handle;
  static __thread int tried;
  if (!tried && cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS) handle = 0;
  tried = 1;
  return handle;
}

// The address of a value, for the length of one call.
#ifdef __cplusplus
#define dxt_d_ref(value) (&static_cast<const double &>((double)(value)))
#else
#define dxt_d_ref(value) (&(const double){value})
#endif

// Whether the values that an operand has are needed on the device, and those that it gets on the
// host.
enum { DXT_IN = 1, DXT_OUT = 2 };
// The copy on the device of what a data clause names, and which of the two copies are current.
struct dxt_mirror {
  char *host, *end, *device;
  int on_host, on_device;
};
struct dxt_mirrors {
  int count;
  struct dxt_mirror each[32];
};
static inline void dxt_push(struct dxt_mirror *mirror) {
  const size_t bytes = mirror->end - mirror->host;
  if (!mirror->on_device)
    DXT_CHECK(cudaMemcpy(mirror->device, mirror->host, bytes, cudaMemcpyHostToDevice));
  mirror->on_device = 1;
}
static inline void dxt_pull(const struct dxt_mirror *mirror) {
  const size_t bytes = mirror->end - mirror->host;
  if (!mirror->on_host)
    DXT_CHECK(cudaMemcpy(mirror->host, mirror->device, bytes, cudaMemcpyDeviceToHost));
}
static inline int dxt_meets(const struct dxt_mirror *mirror, const void *start, const void *end) {
  return (size_t)start < (size_t)mirror->end && (size_t)mirror->host < (size_t)end;
}
// Readies some bytes, or with null all, for the host to read or to write.
static inline void dxt_to_host(struct dxt_mirrors *data, const void *start, const void *end,
                               int writes) {
  for (int i = 0; data && i < data->count; i++) {
    struct dxt_mirror *const mirror = &data->each[i];
    if (start && !dxt_meets(mirror, start, end)) continue;
    dxt_pull(mirror);
    mirror->on_host = 1;
    if (writes) mirror->on_device = 0;
  }
}

// What overlaps an earlier clause, or finds no room, gets no mirror and moves with each call.
static inline void dxt_enter(struct dxt_mirrors *data, const void *start, const void *end, int in) {
  struct dxt_mirror mirror = {(char *)start, (char *)end, 0, 1, 0};
  int wanted = DXT_WITHOUT_OPENACC && mirror.host < mirror.end && dxt_handle();
  for (int i = 0; i < data->count; i++) {
    if (dxt_meets(&data->each[i], start, end)) wanted = 0;
  }
  if (!wanted || cudaMalloc((void **)&mirror.device, mirror.end - mirror.host) != cudaSuccess)
    return;
  if (in) dxt_push(&mirror);
  data->each[data->count++] = mirror;
}

// All that the device wrote comes back, whatever its clause, as the program means in plain C.
static inline void dxt_leave(struct dxt_mirrors *data) {
  for (int i = 0; i < data->count; i++) {
    dxt_pull(&data->each[i]);
    DXT_CHECK(cudaFree(data->each[i].device));
  }
}

// A matrix on the device: in a mirror, or in storage of its own. Its width and pitch are in bytes.
struct dxt_operand {
  struct dxt_mirrors *data;
  char *host, *device;
  size_t rows, width, pitch;
  int use, mirrored;
};
static inline void dxt_move(void *to, const void *from, const struct dxt_operand *shape,
                            enum cudaMemcpyKind kind) {
  if (shape->width == shape->pitch) {
    DXT_CHECK(cudaMemcpy(to, from, shape->rows * shape->width, kind));
  } else {
    DXT_CHECK(cudaMemcpy2D(to, shape->pitch, from, shape->pitch, shape->width, shape->rows, kind));
  }
}
static inline struct dxt_operand dxt_open(struct dxt_mirrors *data, const void *host, size_t rows,
                                          size_t columns, size_t ld, size_t size, int use) {
  struct dxt_operand operand = {data, (char *)host, 0, rows, columns * size, ld * size, use, 0};
  const size_t bytes = (rows - 1) * operand.pitch + operand.width;
  for (int i = 0; data && i < data->count; i++) {
    struct dxt_mirror *const mirror = &data->each[i];
    if (!dxt_meets(mirror, host, operand.host + bytes)) continue;
    if (operand.host < mirror->host || operand.host + bytes > mirror->end) {
      dxt_pull(mirror);
      continue;
    }
    // What is overwritten whole need not be there first.
    if (use == DXT_OUT && rows * operand.width == (size_t)(mirror->end - mirror->host))
      mirror->on_device = 1;
    dxt_push(mirror);
    if (use != DXT_IN) mirror->on_host = 0;
    operand.device = mirror->device + (operand.host - mirror->host);
    operand.mirrored = 1;
    return operand;
  }
  DXT_CHECK(cudaMallocAsync((void **)&operand.device, bytes, 0));
  if (use & DXT_IN) dxt_move(operand.device, host, &operand, cudaMemcpyHostToDevice);
  return operand;
}
static inline void dxt_close(struct dxt_operand operand) {
  if (operand.mirrored) return;
  if (operand.use & DXT_OUT) {
    dxt_to_host(operand.data, operand.host,
                operand.host + (operand.rows - 1) * operand.pitch + operand.width, 1);
    dxt_move(operand.host, operand.device, &operand, cudaMemcpyDeviceToHost);
  }
  DXT_CHECK(cudaFreeAsync(operand.device, 0));
}

// A test may define these, to run kernels without a device.
#ifndef DXT_LAUNCH
#define DXT_FOR_EACH(at, count)                                             \
  for (long at = (long)blockIdx.x * blockDim.x + threadIdx.x; at < (count); \
       at += (long)gridDim.x * blockDim.x)
// clang-format off
#define DXT_LAUNCH(kernel, count, ...) \
  kernel<<<(unsigned)DXT_MIN(((long)(count) + 255) / 256, 65535), 256>>>(__VA_ARGS__); \
  DXT_CHECK(cudaPeekAtLastError())
// clang-format on
#endif

static inline void dxt_d_clear(long m, long n, double *c, long ld) {
  if (n == ld) {
    DXT_CHECK(cudaMemset(c, 0, sizeof(double) * m * n));
  } else {
    DXT_CHECK(cudaMemset2D(c, sizeof(double) * ld, 0, sizeof(double) * n, m));
  }
}

static inline void dxt_d_rescale(long m, long n, double beta, double *c, long ld) {
  if (beta == 0) {
    dxt_d_clear(m, n, c, ld);
  } else {
    DXT_CHECK(cublasDgeam(dxt_handle(), CUBLAS_OP_N, CUBLAS_OP_N, n, m, &beta, c, ld, dxt_d_ref(0),
                          c, ld, c, ld));
  }
}

static inline void dxt_d_dot(long n, double alpha, const double *x, long x_step, const double *y,
                             long y_step, double *s) {
  double dot, sum;
  DXT_CHECK(cublasDdot(dxt_handle(), n, x, x_step, y, y_step, &dot));
  DXT_CHECK(cudaMemcpy(&sum, s, sizeof sum, cudaMemcpyDeviceToHost));
  sum += alpha * dot;
  DXT_CHECK(cudaMemcpy(s, &sum, sizeof sum, cudaMemcpyHostToDevice));
}

static inline void dxt_d_rescale_rows(int lower, long n, double beta, double *c, long ld) {
  for (long i = 0; i < n; i++) {
    dxt_d_rescale(1, DXT_ROW_LENGTH(lower, n, i), beta, c + i * ld + DXT_ROW_START(lower, i), ld);
  }
}

static inline void dxt_d_add_rows(int lower, long n, double alpha, const double *a, long down,
                                  long across, double *c, long ld) {
  for (long i = 0; i < n; i++) {
    const long j = DXT_ROW_START(lower, i);
    DXT_CHECK(cublasDaxpy(dxt_handle(), DXT_ROW_LENGTH(lower, n, i), &alpha,
                          a + i * down + j * across, across, c + i * ld + j, 1));
  }
}

// One triangle of a product, a row at a time.
static inline void dxt_d_multiply_rows(int lower, long n, long k, double alpha, const double *a,
                                       long a_down, long a_across, const double *b, long b_down,
                                       long b_across, double beta, double *c, long ld) {
  const int by_rows = b_across == 1 && b_down >= n;
  for (long i = 0; i < n; i++) {
    const long j = DXT_ROW_START(lower, i), length = DXT_ROW_LENGTH(lower, n, i);
    DXT_CHECK(cublasDgemv(dxt_handle(), by_rows ? CUBLAS_OP_N : CUBLAS_OP_T, by_rows ? length : k,
                          by_rows ? k : length, &alpha, b + j * b_across,
                          by_rows ? b_down : b_across, a + i * a_down, a_across, &beta,
                          c + i * ld + j, 1));
  }
}

// cuBLAS has no factorizations, so the host does each diagonal block.
static inline void dxt_d_on_host(void (*factor)(long, double *, long, long), long n, double *a,
                                 long ld, int lower) {
  const size_t row = sizeof(double) * n;
  double *const block = (double *)malloc(row * n);
  dxt_require(!block, "malloc");
  DXT_CHECK(cudaMemcpy2D(block, row, a, sizeof(double) * ld, row, n, cudaMemcpyDeviceToHost));
  factor(n, block, lower ? n : 1, lower ? 1 : n);
  DXT_CHECK(cudaMemcpy2D(a, sizeof(double) * ld, block, row, row, n, cudaMemcpyHostToDevice));
  free(block);
}
