// Linked with --wrap, this makes OpenCL's device as poor as the variable POOR says.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdlib.h>
#include <string.h>

__typeof__(clGetDeviceInfo) __real_clGetDeviceInfo;
__typeof__(clBuildProgram) __real_clBuildProgram;
__typeof__(clEnqueueNDRangeKernel) __real_clEnqueueNDRangeKernel;

static int is(const char *way) { return getenv("POOR") && !strcmp(getenv("POOR"), way); }

cl_int __wrap_clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void *value,
                              size_t *length) {
  const cl_int status = __real_clGetDeviceInfo(device, name, size, value, length);
  if (name == CL_DEVICE_DOUBLE_FP_CONFIG && is("no-doubles")) memset(value, 0, size);
  return status;
}

cl_int __wrap_clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                             const char *options, void (*notify)(cl_program, void *), void *data) {
  return is("no-build") ? CL_BUILD_PROGRAM_FAILURE
                        : __real_clBuildProgram(program, count, devices, options, notify, data);
}

// A driver may allocate a buffer only when a kernel uses it.
cl_int __wrap_clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank,
                                     const size_t *offset, const size_t *all, const size_t *group,
                                     cl_uint waits, const cl_event *events, cl_event *event) {
  static int launches;
  return is("no-memory") && ++launches > 2
             ? CL_MEM_OBJECT_ALLOCATION_FAILURE
             : __real_clEnqueueNDRangeKernel(queue, kernel, rank, offset, all, group, waits, events,
                                             event);
}
