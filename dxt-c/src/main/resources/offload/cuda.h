// The kernels of one C file, and its way to CUDA's current device.
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

// GENERATED

// As the C file has them.
enum { DXT_DONE, DXT_REFUSED, DXT_FAILED };

static bool dxt_given_up;

static void dxt_give_up(const char *why) {
  if (getenv("DXT_TRACE")) fprintf(stderr, "dxter: no usable device: %s\n", why);
  __atomic_store_n(&dxt_given_up, true, __ATOMIC_RELAXED);
}

// A device that lacks memory may have some later. The program's own calls must not find our error.
static bool dxt_succeeds(cudaError_t status) {
  if (status == cudaSuccess) return true;
  cudaGetLastError();
  if (status != cudaErrorMemoryAllocation) dxt_give_up(cudaGetErrorString(status));
  return false;
}

extern "C" void *DXT_DEVICE(allocate)(size_t bytes) {
  void *buffer = nullptr;
  return dxt_succeeds(cudaMalloc(&buffer, bytes)) ? buffer : nullptr;
}

extern "C" void DXT_DEVICE(release)(void *buffer) { dxt_succeeds(cudaFree(buffer)); }

extern "C" int DXT_DEVICE(put)(void *buffer, size_t offset, const void *host, size_t bytes) {
  return dxt_succeeds(cudaMemcpy((char *)buffer + offset, host, bytes, cudaMemcpyHostToDevice));
}

extern "C" int DXT_DEVICE(get)(void *host, void *buffer, size_t offset, size_t bytes) {
  return dxt_succeeds(cudaMemcpy(host, (char *)buffer + offset, bytes, cudaMemcpyDeviceToHost));
}

extern "C" int DXT_DEVICE(copy)(void *to, void *from, size_t bytes) {
  return dxt_succeeds(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice));
}

template <typename Kernel>
static int dxt_launch(Kernel *kernel, long threads, void **values) {
  const long group = 128, groups = (threads - 1) / group + 1;
  if (groups > __INT_MAX__ ||
      !dxt_succeeds(cudaLaunchKernel(kernel, dim3((unsigned)groups), dim3(group), values, 0, 0))) {
    return DXT_REFUSED;
  }
  return dxt_succeeds(cudaStreamSynchronize(0)) ? DXT_DONE : DXT_FAILED;
}

extern "C" int DXT_DEVICE(launch)(int kernel, long threads, int, void **values, const size_t *) {
#define DXT_CASE(number) \
  case number:           \
    return dxt_launch(dxt_kernel_##number, threads, values);
  switch (kernel) { DXT_KERNELS(DXT_CASE) }
  return DXT_REFUSED;
}

// The sum is 0 unless it is fused with its product, and the half is not unless it is flushed.
static __global__ void dxt_probe(float *results, float x, float square, float least) {
  if (threadIdx.x > 0) return;
  results[0] = x * x - square;
  results[1] = least / 2;
}

// No macro tells how nvcc was asked to round, or whether it built code that this device can run.
static bool dxt_probes_well() {
  float x = 1 + 1.0f / 4096, square = 1 + 2.0f / 4096, least = __FLT_MIN__, results[2];
  void *buffer = DXT_DEVICE(allocate)(sizeof results), *values[] = {&buffer, &x, &square, &least};
  if (!buffer) return false;
  const bool ran = dxt_launch(dxt_probe, 1, values) == DXT_DONE &&
                   DXT_DEVICE(get)(results, buffer, 0, sizeof results);
  const bool well = ran && results[0] == 0 && results[1] > 0;
  DXT_DEVICE(release)(buffer);
  if (ran && !well) dxt_give_up("the kernels need nvcc -fmad=false, and no -ftz=true");
  return well;
}

// Most of what is free when the thread's first loop starts.
extern "C" size_t DXT_DEVICE(capacity)(void) {
  static thread_local size_t available;
  size_t found, total;
  if (__atomic_load_n(&dxt_given_up, __ATOMIC_RELAXED)) return 0;
  if (available == 0 && dxt_probes_well() && dxt_succeeds(cudaMemGetInfo(&found, &total))) {
    available = found;
  }
  return available / 4 * 3;
}
