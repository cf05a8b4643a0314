// What the runtime asks of the machine that it runs on. A simulation has a file of its own in
// place of this one, by which local work is charged for and skipped.
#ifndef DXTER_EL_HOST_HPP
#define DXTER_EL_HOST_HPP

#include <cstdlib>

namespace El::detail {

// Whether to leave out some arithmetic, and the copying of some entries.
template <typename T>
constexpr bool Skipped([[maybe_unused]] double flops, [[maybe_unused]] double copies = 0) {
  return false;
}

inline void* Allocate(std::size_t alignment, std::size_t bytes) {
  return std::aligned_alloc(alignment, bytes);
}

inline void Free(void* data) { std::free(data); }

}  // namespace El::detail

#endif
