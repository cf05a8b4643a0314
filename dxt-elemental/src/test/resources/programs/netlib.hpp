// Netlib's BLAS and LAPACK, loaded beside the optimized ones that the runtime calls.
#pragma once

#include <dlfcn.h>

#include <string>

#include "checks.hpp"

class Netlib {
 public:
  // The folder holds blas/ and lapack/, as on Debian.
  explicit Netlib(const std::string& folder) {
    for (const char* file : {"/blas/libblas.so.3", "/lapack/liblapack.so.3"}) {
      library_ = dlopen((folder + file).c_str(), RTLD_NOW | RTLD_DEEPBIND);
      CHECK(library_ != nullptr);
    }
  }

  // Calls the routine for a type, with each argument by address. Flags have one letter.
  template <typename T, typename... Arguments>
  void call(const std::string& name, Arguments... arguments) const {
    const char letter = "sdcz"[(sizeof(Base<T>) == 8) + 2 * (sizeof(T) > sizeof(Base<T>))];
    using Length = std::size_t;
    using Routine = void(decltype(address(arguments))..., Length, Length, Length, Length);
    void* const routine = dlsym(library_, (letter + name + "_").c_str());
    CHECK(routine != nullptr);
    reinterpret_cast<Routine*>(routine)(address(arguments)..., 1, 1, 1, 1);
  }

 private:
  template <typename X>
  static const void* address(const X& x) {
    if constexpr (std::is_pointer_v<X>) {
      return x;
    } else {
      return &x;
    }
  }

  void* library_;
};
