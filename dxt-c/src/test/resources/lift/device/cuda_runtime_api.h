// A stand-in for CUDA on the host. Device memory is apart from the host's and starts as NaN, so a
// transfer that is missing shows in the results. The environment can make the device a poor one:
//
//   NO_GPU          there is none
//   GPU_BYTES=N     allocations fail past N bytes, though more is said to be free
//   GPU_FULL_AT=N   the Nth allocation fails, and with GPU_STAYS_FULL all that follow
//   GPU_DIES_AT=N   the Nth kernel is reported to have failed, and so are all later calls
//   GPU_NO_IMAGE    the kernels were built for another device
//   GPU_NO_POOLS    it has no memory pools
//   GPU_PITCH=N     the rows of a copy may be N bytes apart at most
#ifndef CUDA_RUNTIME_API_H
#define CUDA_RUNTIME_API_H
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif
// The bytes that have gone each way.
__attribute__((weak)) size_t moved[3];
__attribute__((weak)) long gpu_bytes, gpu_handles, gpu_allocations, gpu_kernels;
__attribute__((weak)) __thread int gpu_last_error;
// A program that defines this can act as another thread might while the device works.
__attribute__((weak)) void gpu_meanwhile(void);
#ifdef __cplusplus
}
#endif

typedef enum {
  cudaSuccess,
  cudaErrorMemoryAllocation = 2,
  cudaErrorInvalidPitchValue = 12,
  cudaErrorNoDevice = 100,
  cudaErrorNoKernelImageForDevice = 209,
  cudaErrorLaunchFailure = 719,
  cudaErrorNotSupported = 801
} cudaError_t;
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice };
enum cudaDeviceAttr { cudaDevAttrMaxPitch, cudaDevAttrMemoryPoolsSupported };

static inline long gpu_setting(const char *name) {
  const char *const value = getenv(name);
  return value ? atol(value) : __INT_MAX__;
}

// As a driver does, each call leaves something in errno, and an error stays until it is fetched.
static inline cudaError_t gpu_status(int fails, cudaError_t error) {
  const cudaError_t status = getenv("NO_GPU")                            ? cudaErrorNoDevice
                             : gpu_kernels >= gpu_setting("GPU_DIES_AT") ? cudaErrorLaunchFailure
                             : fails                                     ? error
                                                                         : cudaSuccess;
  errno = ENOTTY;
  if (status) gpu_last_error = status;
  return status;
}

static inline cudaError_t gpu_start(void) {
  const cudaError_t status = gpu_status(!!getenv("GPU_NO_IMAGE"), cudaErrorNoKernelImageForDevice);
  if (!status) __atomic_add_fetch(&gpu_kernels, 1, __ATOMIC_RELAXED);
  return status;
}

static inline cudaError_t cudaPeekAtLastError(void) { return (cudaError_t)gpu_last_error; }

static inline cudaError_t cudaGetLastError(void) {
  const cudaError_t last = cudaPeekAtLastError();
  gpu_last_error = 0;
  return last;
}

static inline const char *cudaGetErrorString(cudaError_t status) {
  return status == cudaErrorNoDevice ? "no CUDA-capable device is detected" : "another error";
}

static inline cudaError_t cudaStreamSynchronize(void *stream) {
  return gpu_status(!!stream, cudaErrorNotSupported);
}

static inline cudaError_t cudaGetDevice(int *device) {
  *device = 0;
  return cudaStreamSynchronize(0);
}

static inline cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr which,
                                                 int device) {
  *value = which == cudaDevAttrMaxPitch ? (int)gpu_setting("GPU_PITCH") : !getenv("GPU_NO_POOLS");
  return gpu_status(device, cudaErrorNoDevice);
}

static inline cudaError_t cudaMemGetInfo(size_t *available, size_t *total) {
  *available = *total = __INT_MAX__;
  return cudaStreamSynchronize(0);
}

// The size of an allocation lies before it.
static inline cudaError_t cudaMalloc(void **pointer, size_t bytes) {
  const long late =
      __atomic_add_fetch(&gpu_allocations, 1, __ATOMIC_RELAXED) - gpu_setting("GPU_FULL_AT");
  const int full = late == 0 || (late > 0 && getenv("GPU_STAYS_FULL")) ||
                   gpu_bytes + (long)bytes > gpu_setting("GPU_BYTES");
  const cudaError_t status = gpu_status(full, cudaErrorMemoryAllocation);
  if (status) return status;
  long *const block = (long *)malloc(2 * sizeof(long) + bytes);
  __atomic_add_fetch(&gpu_bytes, block[0] = (long)bytes, __ATOMIC_RELAXED);
  *pointer = memset(block + 2, 0xff, bytes);
  return status;
}

static inline cudaError_t cudaFree(void *pointer) {
  __atomic_sub_fetch(&gpu_bytes, ((long *)pointer)[-2], __ATOMIC_RELAXED);
  free((long *)pointer - 2);
  return cudaStreamSynchronize(0);
}

static inline cudaError_t cudaMallocAsync(void **pointer, size_t bytes, void *stream) {
  return stream || getenv("GPU_NO_POOLS") ? gpu_status(1, cudaErrorNotSupported)
                                          : cudaMalloc(pointer, bytes);
}

static inline cudaError_t cudaFreeAsync(void *pointer, void *stream) {
  return stream || getenv("GPU_NO_POOLS") ? gpu_status(1, cudaErrorNotSupported)
                                          : cudaFree(pointer);
}

static inline cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes,
                                     enum cudaMemcpyKind kind) {
  const cudaError_t status = cudaStreamSynchronize(0);
  if (status) return status;
  if (gpu_meanwhile && kind == cudaMemcpyDeviceToHost) gpu_meanwhile();
  memcpy(to, from, bytes);
  __atomic_add_fetch(&moved[kind], bytes, __ATOMIC_RELAXED);
  return status;
}

static inline cudaError_t gpu_pitch(size_t pitch, size_t width) {
  return gpu_status(width > pitch || (long)pitch > gpu_setting("GPU_PITCH"),
                    cudaErrorInvalidPitchValue);
}

static inline cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from,
                                       size_t from_pitch, size_t width, size_t rows,
                                       enum cudaMemcpyKind kind) {
  cudaError_t status = gpu_pitch(to_pitch, width);
  status = status ? status : gpu_pitch(from_pitch, width);
  for (size_t i = 0; i < rows && !status; i++)
    status =
        cudaMemcpy((char *)to + i * to_pitch, (const char *)from + i * from_pitch, width, kind);
  return status;
}

static inline cudaError_t cudaMemset(void *to, int value, size_t bytes) {
  memset(to, value, bytes);
  return cudaStreamSynchronize(0);
}

static inline cudaError_t cudaMemset2D(void *to, size_t pitch, int value, size_t width,
                                       size_t rows) {
  for (size_t i = 0; i < rows; i++) memset((char *)to + i * pitch, value, width);
  return gpu_pitch(pitch, width);
}

#define __global__
#define __device__

// With -D__CUDACC__, a kernel of lifted code runs as one thread.
#define DXT_FOR_EACH(at, count) for (long at = 0; at < (count); at++)
#define DXT_START(kernel, count, ...) (gpu_start() ? (void)0 : kernel(__VA_ARGS__))
#define __dadd_rn(a, b) ((double)(a) + (double)(b))
#define __dsub_rn(a, b) ((double)(a) - (double)(b))
// cuBLAS has a stand-in for double only, but kernels may compute with floats.
#define __fadd_rn(a, b) ((float)(a) + (float)(b))
#define __fsub_rn(a, b) ((float)(a) - (float)(b))
#endif
