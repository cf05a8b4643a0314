package org.dxter.internal.c.offload;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.dxter.internal.c.calls.DeviceMath;
import org.dxter.internal.codegen.files.Bundle;

/** A language for kernels, and where its code goes. */
public enum Dialect {
  OPENCL("__kernel void", "", "__global ", "(long)get_global_id(0)"),
  CUDA(
      "static __global__ void",
      "static __device__ ",
      "",
      "(long)blockIdx.x * blockDim.x + threadIdx.x");

  private static final Map<String, String> RUNTIME =
      Bundle.files("offload", "mirrors.h", "jobs.h", "opencl.h", "cuda.h");
  private static final String ARITHMETIC =
"""
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#pragma OPENCL FP_CONTRACT OFF
""";

  final String kernel;
  final String function;
  final String global;
  final String thread;

  Dialect(String kernel, String function, String global, String thread) {
    this.kernel = kernel;
    this.function = function;
    this.global = global;
    this.thread = thread;
  }

  /** The last parameter of each kernel and each function. */
  String alarm() {
    return (this == CUDA ? "__attribute__((unused)) " : global) + "int *" + DeviceMath.ALARM;
  }

  private static String naming(String unit) {
    return "#define DXT_DEVICE(name) dxt_" + unit + "_##name\n";
  }

  /** The part of the top of a C file that needs no header of the device's. */
  String runtime(String unit) {
    return naming(unit)
        + "#define DXT_LINKAGE "
        + (this == CUDA ? "extern" : "static __attribute__((unused))")
        + "\n"
        + String.join("\n", RUNTIME.get("mirrors.h"), RUNTIME.get("jobs.h"));
  }

  /** What follows that, in the same file. */
  String inFile(String kernels) {
    if (this == CUDA) {
      return "";
    }
    String quoted =
        (ARITHMETIC + kernels)
            .lines()
            .map(line -> "\n    \"" + line.replaceAll("[\\\\\"?]", "\\\\$0") + "\\n\"")
            .collect(joining());
    return "\nstatic const char dxt_source[] =" + quoted + ";\n\n" + RUNTIME.get("opencl.h");
  }

  /** A file of its own. CUDA is C++, which a C file need not be. */
  Optional<String> apart(String unit, String kernels, int count) {
    String table =
        IntStream.range(0, count)
            .mapToObj(i -> " each(" + i + ")")
            .collect(joining("", "\n#define DXT_KERNELS(each)", "\n"));
    return Optional.of(
            Bundle.fill(
                requireNonNull(RUNTIME.get("cuda.h")), naming(unit) + "\n" + kernels + table))
        .filter(each -> this == CUDA);
  }
}
