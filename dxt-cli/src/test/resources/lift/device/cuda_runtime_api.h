// A stand-in for CUDA on the host. Device memory is apart from the host's and starts as NaN, so a
// transfer that is missing shows in the results.
#ifndef CUDA_RUNTIME_API_H
#define CUDA_RUNTIME_API_H
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { cudaSuccess };
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };

// The bytes that have gone each way.
__attribute__((weak)) size_t moved[2];

static inline int cudaMalloc(void **pointer, size_t bytes) {
  memset(*pointer = malloc(bytes), 0xff, bytes);
  return 0;
}

static inline int cudaFree(void *pointer) {
  free(pointer);
  return 0;
}

#define cudaMallocAsync(pointer, bytes, stream) cudaMalloc(pointer, bytes)
#define cudaFreeAsync(pointer, stream) cudaFree(pointer)
#define cudaMemcpy(to, from, bytes, kind) cudaMemcpy2D(to, bytes, from, bytes, bytes, 1, kind)
#define cudaMemset(to, value, bytes) cudaMemset2D(to, bytes, value, bytes, 1)

static inline int cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                               size_t width, size_t rows, enum cudaMemcpyKind kind) {
  for (size_t i = 0; i < rows; i++)
    memcpy((char *)to + i * to_pitch, (const char *)from + i * from_pitch, width);
  moved[kind] += width * rows;
  return width > to_pitch || width > from_pitch;
}

static inline int cudaMemset2D(void *to, size_t pitch, int value, size_t width, size_t rows) {
  for (size_t i = 0; i < rows; i++) memset((char *)to + i * pitch, value, width);
  return width > pitch;
}

// With -D__CUDACC__, a kernel runs as one thread.
#define __global__
#define DXT_FOR_EACH(at, count) for (long at = 0; at < (count); at++)
#define DXT_LAUNCH(kernel, count, ...) kernel(__VA_ARGS__)
#endif
