// The part of the stand-in for CUDA that needs C++. A kernel's threads run one after another, from
// the last to the first.
#ifndef CUDA_RUNTIME_H
#define CUDA_RUNTIME_H
#include <utility>

#include "cuda_runtime_api.h"

struct dim3 {
  unsigned x;
  explicit dim3(unsigned length = 1) : x(length) {}
};

static thread_local dim3 blockIdx, blockDim, threadIdx;

template <typename... Parameters, size_t... at>
static void gpu_call(void (*kernel)(Parameters...), void **values, std::index_sequence<at...>) {
  // The compiler must not see the arguments from within the kernel.
  void (*const volatile opaque)(Parameters...) = kernel;
  opaque(*static_cast<Parameters *>(values[at])...);
}

template <typename... Parameters>
static cudaError_t cudaLaunchKernel(void (*kernel)(Parameters...), dim3 grid, dim3 block,
                                    void **values, size_t, void *) {
  const cudaError_t status = gpu_start();
  blockDim = block;
  for (blockIdx.x = status ? 0 : grid.x; blockIdx.x-- > 0;) {
    for (threadIdx.x = block.x; threadIdx.x-- > 0;) {
      gpu_call(kernel, values, std::index_sequence_for<Parameters...>());
    }
  }
  errno = ENOTTY;
  return status;
}
#endif
