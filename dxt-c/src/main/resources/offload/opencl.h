// The device is OpenCL's first GPU or, if there is none, its first device.
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

static __thread struct {
  cl_device_id device;
  cl_context context;
  cl_command_queue queue;
  cl_program program;
  cl_kernel kernel[DXT_KERNELS];
} dxt_cl;

static void dxt_check(cl_int status, const char *call) {
  if (status != CL_SUCCESS) {
    fprintf(stderr, "%s: OpenCL error %d in %s\n", __FILE__, (int)status, call);
    exit(EXIT_FAILURE);
  }
}

static void dxt_choose(void) {
  cl_platform_id platforms[16];
  cl_uint count;
  cl_int status = CL_DEVICE_NOT_FOUND;
  dxt_check(clGetPlatformIDs(16, platforms, &count), "clGetPlatformIDs");
  count = count < 16 ? count : 16;
  for (cl_uint i = 0; i < 2 * count && status != CL_SUCCESS; i++) {
    status =
        clGetDeviceIDs(platforms[i % count], i < count ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_ALL, 1,
                       &dxt_cl.device, 0);
  }
  dxt_check(status, "clGetDeviceIDs");
}

static void dxt_start(void) {
  const char *source = dxt_source;
  cl_int status;
  if (dxt_cl.program) return;
  dxt_choose();
  dxt_cl.context = clCreateContext(0, 1, &dxt_cl.device, 0, 0, &status);
  dxt_check(status, "clCreateContext");
  dxt_cl.queue = clCreateCommandQueue(dxt_cl.context, dxt_cl.device, 0, &status);
  dxt_check(status, "clCreateCommandQueue");
  dxt_cl.program = clCreateProgramWithSource(dxt_cl.context, 1, &source, 0, &status);
  dxt_check(status, "clCreateProgramWithSource");
  status = clBuildProgram(dxt_cl.program, 1, &dxt_cl.device, "-w", 0, 0);
  if (status != CL_SUCCESS) {
    static __thread char log[1 << 16];
    clGetProgramBuildInfo(dxt_cl.program, dxt_cl.device, CL_PROGRAM_BUILD_LOG, sizeof log - 1, log,
                          0);
    fprintf(stderr, "%s\n", log);
  }
  dxt_check(status, "clBuildProgram");
  for (int i = 0; i < DXT_KERNELS; i++) {
    char name[32];
    snprintf(name, sizeof name, "dxt_kernel_%d", i);
    dxt_cl.kernel[i] = clCreateKernel(dxt_cl.program, name, &status);
    dxt_check(status, "clCreateKernel");
  }
}

// As much as one buffer may have, which is a part of all.
DXT_HELPER size_t DXT_DEVICE(capacity)(void) {
  cl_ulong bytes;
  dxt_start();
  dxt_check(clGetDeviceInfo(dxt_cl.device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof bytes, &bytes, 0),
            "clGetDeviceInfo");
  return (size_t)bytes;
}

static void *DXT_DEVICE(allocate)(size_t bytes) {
  cl_int status;
  dxt_start();
  cl_mem buffer = clCreateBuffer(dxt_cl.context, CL_MEM_READ_WRITE, bytes, 0, &status);
  dxt_check(status, "clCreateBuffer");
  return buffer;
}

static void DXT_DEVICE(release)(void *buffer) {
  dxt_check(clFinish(dxt_cl.queue), "clFinish");
  dxt_check(clReleaseMemObject((cl_mem)buffer), "clReleaseMemObject");
}

static void DXT_DEVICE(put)(void *buffer, size_t offset, const void *host, size_t bytes) {
  dxt_check(
      clEnqueueWriteBuffer(dxt_cl.queue, (cl_mem)buffer, CL_TRUE, offset, bytes, host, 0, 0, 0),
      "clEnqueueWriteBuffer");
}

static void DXT_DEVICE(get)(void *host, void *buffer, size_t offset, size_t bytes) {
  dxt_check(
      clEnqueueReadBuffer(dxt_cl.queue, (cl_mem)buffer, CL_TRUE, offset, bytes, host, 0, 0, 0),
      "clEnqueueReadBuffer");
}

// Groups have one size, since a driver may compile a kernel again for each.
static void DXT_DEVICE(launch)(int kernel, long threads, int count, void **values,
                               const size_t *sizes) {
  size_t group;
  dxt_start();
  dxt_check(clGetKernelWorkGroupInfo(dxt_cl.kernel[kernel], dxt_cl.device,
                                     CL_KERNEL_WORK_GROUP_SIZE, sizeof group, &group, 0),
            "clGetKernelWorkGroupInfo");
  group = group < 64 ? group : 64;
  const size_t all = ((size_t)threads + group - 1) / group * group;
  for (int i = 0; i < count; i++) {
    dxt_check(clSetKernelArg(dxt_cl.kernel[kernel], (cl_uint)i, sizes[i], values[i]),
              "clSetKernelArg");
  }
  dxt_check(
      clEnqueueNDRangeKernel(dxt_cl.queue, dxt_cl.kernel[kernel], 1, 0, &all, &group, 0, 0, 0),
      "clEnqueueNDRangeKernel");
}
