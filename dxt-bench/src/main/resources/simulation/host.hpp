// Takes the place of the runtime's El/host.hpp under SimGrid. Local work is charged for and
// skipped, and all large blocks of all ranks lie in the same few pages.
#ifndef DXTER_EL_HOST_HPP
#define DXTER_EL_HOST_HPP

#include <smpi/smpi.h>

#include <cstdlib>
#include <set>

namespace El::detail {

// In flops. Each rank has its own copy of these.
inline double charged = 0, owed = 0;
inline std::set<void*> shared;

inline void Settle() {
  if (owed > 0) smpi_execute_flops(owed);
  charged += owed;
  owed = 0;
}

// A step of the simulation is slow, so small amounts wait for the next.
template <typename T>
bool Skipped(double flops, double copies = 0) {
  owed += flops + PER_COPY * copies;
  if (owed > 2e4) Settle();
  return true;
}

inline void* Allocate(std::size_t alignment, std::size_t bytes) {
  return bytes < 1 << 15 ? std::aligned_alloc(alignment, bytes)
                         : *shared.insert(SMPI_SHARED_MALLOC(bytes)).first;
}

inline void Free(void* data) { shared.erase(data) ? SMPI_SHARED_FREE(data) : std::free(data); }

}  // namespace El::detail

#endif
