// The kernels of one C file, and its way to CUDA's current device.
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

// GENERATED

static void dxt_check(cudaError_t status, const char *call) {
  if (status != cudaSuccess) {
    fprintf(stderr, "%s: CUDA error in %s: %s\n", __FILE__, call, cudaGetErrorString(status));
    exit(EXIT_FAILURE);
  }
}

// Most of what is free when the first loop starts.
extern "C" size_t DXT_DEVICE(capacity)(void) {
  static thread_local size_t available;
  size_t total;
  if (available == 0) dxt_check(cudaMemGetInfo(&available, &total), "cudaMemGetInfo");
  return available / 4 * 3;
}

extern "C" void *DXT_DEVICE(allocate)(size_t bytes) {
  void *buffer;
  dxt_check(cudaMalloc(&buffer, bytes), "cudaMalloc");
  return buffer;
}

extern "C" void DXT_DEVICE(release)(void *buffer) { dxt_check(cudaFree(buffer), "cudaFree"); }

extern "C" void DXT_DEVICE(put)(void *buffer, size_t offset, const void *host, size_t bytes) {
  dxt_check(cudaMemcpy((char *)buffer + offset, host, bytes, cudaMemcpyHostToDevice), "cudaMemcpy");
}

// This is also where the failure of a kernel shows.
extern "C" void DXT_DEVICE(get)(void *host, void *buffer, size_t offset, size_t bytes) {
  dxt_check(cudaMemcpy(host, (char *)buffer + offset, bytes, cudaMemcpyDeviceToHost), "cudaMemcpy");
}

extern "C" void DXT_DEVICE(launch)(int kernel, long threads, int, void **values, const size_t *) {
  const long group = 128, groups = (threads + group - 1) / group;
  dxt_check(groups > __INT_MAX__ ? cudaErrorInvalidConfiguration
                                 : cudaLaunchKernel(dxt_kernels[kernel], dim3((unsigned)groups),
                                                    dim3((unsigned)group), values, 0, 0),
            "cudaLaunchKernel");
}
