// Memory for matrices and messages, and the counters of what a process holds and sends.
#ifndef DXTER_EL_WORKSPACE_HPP
#define DXTER_EL_WORKSPACE_HPP

#include <cstdint>
#include <cstdlib>
#include <mutex>
#include <utility>

#include "failure.hpp"
#include "host.hpp"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

namespace El {

// Callers may reset wordsSent and peakWorkspaceBytes.
struct Counters {
  // Real numbers, so two for a complex entry. In a gather a process counts what it must receive.
  std::int64_t wordsSent = 0;
  // What the matrices and messages in use have asked for, and the most that this has been.
  std::int64_t workspaceBytes = 0, peakWorkspaceBytes = 0;
  // Freed memory that waits to be used again.
  std::int64_t pooledBytes = 0;
};

inline Counters& Statistics() {
  static Counters counters;
  return counters;
}

namespace detail {

template <typename T>
void CountSent(std::size_t entries) {
  Statistics().wordsSent += entries * (isComplex<T> ? 2 : 1);
}

// Keeps freed blocks, because faulting fresh pages in costs more than filling them.
class Pool {
 public:
  struct Block {
    void* data = nullptr;
    std::size_t capacity = 0, used = 0;
  };

  // Larger blocks are likely to be the caller's own matrices, and go straight back to the system.
  static constexpr std::size_t largestBlock = 16 << 20, mostBytes = 128 << 20, mostBlocks = 128;

  // Never destroyed, since a static matrix may outlive any other static object.
  static Pool& Instance() {
    static Pool* const pool = new (Allocator<Pool>().allocate(1)) Pool;
    return *pool;
  }

  // Freed blocks are not kept once they and those in use are more bytes than this.
  std::int64_t budget = PTRDIFF_MAX;

  // Loses the block's contents.
  void Grow(Block& block, std::size_t bytes) {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (bytes > block.capacity) {
      // Panels that grow in every iteration would otherwise move in every iteration.
      const std::size_t capacity = Rounded(std::max(bytes, 2 * block.capacity));
      Put(std::exchange(block, {}));
      block = Take(capacity);
    }
    Counters& counters = Statistics();
    counters.workspaceBytes += bytes - std::exchange(block.used, bytes);
    counters.peakWorkspaceBytes = std::max(counters.peakWorkspaceBytes, counters.workspaceBytes);
    Expose(block.data, bytes, block.capacity);
    Trim();
  }

  void Release(Block block) {
    const std::lock_guard<std::mutex> lock(mutex_);
    Put(block);
  }

  void Clear() {
    const std::lock_guard<std::mutex> lock(mutex_);
    while (!idle_.empty()) FreeOldest();
  }

 private:
  // One alignment for all, so that BLAS rounds alike in the processes that repeat a computation.
  static constexpr std::size_t alignment = 64;

  Pool() { idle_.reserve(mostBlocks + 1); }

  // Powers of two, so that a block fits many later requests.
  static std::size_t Rounded(std::size_t bytes) {
    if (bytes > largestBlock) return (bytes + alignment - 1) / alignment * alignment;
    std::size_t capacity = alignment;
    while (capacity < bytes) capacity *= 2;
    return capacity;
  }

  Block Take(std::size_t capacity) {
    // The latest is the likeliest to be in the cache.
    for (std::size_t i = idle_.size(); i-- > 0;) {
      if (idle_[i].capacity != capacity) continue;
      void* const data = idle_[i].data;
      idle_.erase(idle_.begin() + i);
      Statistics().pooledBytes -= capacity;
      return {data, capacity};
    }
    for (;; FreeOldest()) {
      if (void* const data = Allocate(alignment, capacity)) return {data, capacity};
      if (idle_.empty()) OutOfMemory(double(capacity));
    }
  }

  void Put(Block block) {
    Counters& counters = Statistics();
    counters.workspaceBytes -= block.used;
    if (!block.data || block.capacity > largestBlock) return Free(block.data);
    Expose(block.data, 0, block.capacity);
    idle_.push_back(block);
    counters.pooledBytes += block.capacity;
    Trim();
  }

  void Trim() {
    const Counters& counters = Statistics();
    const std::int64_t spare =
        std::clamp<std::int64_t>(budget - counters.workspaceBytes, 0, mostBytes);
    while (counters.pooledBytes > spare || idle_.size() > mostBlocks) FreeOldest();
  }

  void FreeOldest() {
    Statistics().pooledBytes -= idle_.front().capacity;
    Free(idle_.front().data);
    idle_.erase(idle_.begin());
  }

  // Lets AddressSanitizer see overruns and stale pointers within a block.
  static void Expose([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes,
                     [[maybe_unused]] std::size_t capacity) {
#ifdef __SANITIZE_ADDRESS__
    ASAN_POISON_MEMORY_REGION(data, capacity);
    ASAN_UNPOISON_MEMORY_REGION(data, bytes);
#endif
  }

  std::mutex mutex_;
  Vector<Block> idle_;
};

// Memory that only grows, so that a loop's temporaries are allocated once.
template <typename T>
class Buffer {
 public:
  Buffer() = default;
  Buffer(Buffer&& other) noexcept : block_(std::exchange(other.block_, {})) {}
  Buffer& operator=(Buffer&& other) noexcept {
    std::swap(block_, other.block_);
    return *this;
  }
  ~Buffer() { Release(); }

  T* Reserve(std::size_t count) {
    if (count > PTRDIFF_MAX / sizeof(T)) OutOfMemory(double(count) * sizeof(T));
    if (count * sizeof(T) > block_.used) Pool::Instance().Grow(block_, count * sizeof(T));
    return static_cast<T*>(block_.data);
  }

  void Release() {
    if (block_.data) Pool::Instance().Release(std::exchange(block_, {}));
  }

 private:
  Pool::Block block_;
};

}  // namespace detail

// Returns to the system the freed memory that is kept for later calls.
inline void ReleaseWorkspace() { detail::Pool::Instance().Clear(); }

}  // namespace El

#endif
