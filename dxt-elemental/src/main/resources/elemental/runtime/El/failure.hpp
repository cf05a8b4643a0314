// Errors that one process meets alone. An exception would leave the others waiting for its
// messages, so these end the job.
#ifndef DXTER_EL_FAILURE_HPP
#define DXTER_EL_FAILURE_HPP

#include <cstdio>
#include <cstdlib>
#include <new>
#include <vector>

#include "core.hpp"

namespace El::detail {

// It allocates nothing, since memory may be what is lacking.
[[noreturn]] inline void EndJob(const char* cause, const char* particulars) {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  std::fprintf(stderr, "dxter: rank %d ends the job: %s: %s\n", rank, cause, particulars);
  std::fflush(nullptr);
  MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
  std::_Exit(EXIT_FAILURE);
}

inline void CheckMpi(const char* failure, int code) {
  lastRefusal[0] = '\0';
  if (code == MPI_SUCCESS) return;
  char text[MPI_MAX_ERROR_STRING] = "an unknown error";
  int length;
  MPI_Error_string(code, text, &length);
  EndJob(failure, text);
}

// Calls MPI, which returns its errors if the caller has set MPI_ERRORS_RETURN.
#define DXTER_EL_MPI(function, ...) \
  ::El::detail::CheckMpi(#function " failed", function(__VA_ARGS__))

// A process that has no others to wait for it can leave the matter to its caller.
[[noreturn]] inline void OutOfMemory(double bytes) {
  int started = 0, finished = 0, processes = 1;
  MPI_Initialized(&started);
  MPI_Finalized(&finished);
  if (started && !finished) DXTER_EL_MPI(MPI_Comm_size, MPI_COMM_WORLD, &processes);
  if (processes == 1) throw std::bad_alloc();
  char text[64];
  std::snprintf(text, sizeof text, "%.0f more bytes are needed", bytes);
  EndJob("out of memory", text);
}

template <typename T>
struct Allocator {
  using value_type = T;

  Allocator() = default;
  template <typename U>
  Allocator(const Allocator<U>&) {}

  T* allocate(std::size_t count) {
    void* const data = ::operator new(count * sizeof(T), std::nothrow);
    if (!data) OutOfMemory(double(count) * sizeof(T));
    return static_cast<T*>(data);
  }
  void deallocate(T* data, std::size_t) { ::operator delete(data); }

  bool operator==(const Allocator&) const { return true; }
  bool operator!=(const Allocator&) const { return false; }
};

// For all the runtime's lists, so that none throws std::bad_alloc on one process of many.
template <typename T>
using Vector = std::vector<T, Allocator<T>>;

}  // namespace El::detail

#endif
