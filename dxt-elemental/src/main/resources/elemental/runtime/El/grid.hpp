// The job, and the grid of its processes.
#ifndef DXTER_EL_GRID_HPP
#define DXTER_EL_GRID_HPP

#include <chrono>
#include <exception>
#include <thread>

#include "blas.hpp"
#include "messages.hpp"

namespace El {
namespace detail {

// How long a process that stops after an error waits for the others to stop too.
inline std::chrono::milliseconds patience = std::chrono::seconds(10);

}  // namespace detail

// Starts and stops MPI, unless the caller has started it.
class Environment {
 public:
  Environment(int& argc, char**& argv) {
    MPI_Initialized(&borrowed_);
    if (borrowed_) return;
    MPI_Init(&argc, &argv);
    DXTER_EL_MPI(MPI_Comm_dup, MPI_COMM_WORLD, &all_);
  }

  // After an error here, the others may be waiting for this process, and MPI_Finalize for them.
  ~Environment() {
    if (borrowed_) return;
    const bool unwinding = std::uncaught_exceptions() > exceptions_;
    const auto refusal = detail::lastRefusal;
    if (AllStop(unwinding || refusal[0])) {
      MPI_Finalize();
    } else if (unwinding) {
      // The caller's handler comes first, since only it can say what was thrown.
      std::atexit([] { detail::EndJob(alone, "an exception left El::Environment's scope"); });
    } else {
      detail::EndJob(alone, refusal.data());
    }
  }

  Environment(const Environment&) = delete;
  Environment& operator=(const Environment&) = delete;

 private:
  static constexpr char alone[] = "it has stopped, and the others have not";

  bool AllStop(bool afterError) const {
    const auto deadline = std::chrono::steady_clock::now() + detail::patience;
    MPI_Request barrier;
    DXTER_EL_MPI(MPI_Ibarrier, all_, &barrier);
    for (int passed;; std::this_thread::sleep_for(std::chrono::microseconds(200))) {
      DXTER_EL_MPI(MPI_Test, &barrier, &passed, MPI_STATUS_IGNORE);
      if (passed || (afterError && std::chrono::steady_clock::now() > deadline)) return passed;
    }
  }

  const int exceptions_ = std::uncaught_exceptions();
  int borrowed_;
  MPI_Comm all_ = MPI_COMM_NULL;
};

// The processes of a communicator, filled into a grid column by column.
class Grid {
 public:
  explicit Grid(mpi::Comm comm = mpi::COMM_WORLD) : Grid(comm, DefaultHeight(SizeOf(comm))) {}
  Grid(mpi::Comm comm, int height) : height_(height), size_(SizeOf(comm)) {
    DXTER_EL_MPI(MPI_Comm_rank, comm.comm, &rank_);
    detail::Require(height > 0 && size_ % height == 0, "the grid's height must divide its size");
    detail::blas::ClaimBuffer();
    DXTER_EL_MPI(MPI_Comm_dup, comm.comm, &all_);
    DXTER_EL_MPI(MPI_Comm_split, all_, Col(), Row(), &col_);
    DXTER_EL_MPI(MPI_Comm_split, all_, Row(), Col(), &row_);
  }
  ~Grid() {
    int finalized;
    MPI_Finalized(&finalized);
    for (MPI_Comm* comm : {&row_, &col_, &all_}) {
      if (!finalized) MPI_Comm_free(comm);
    }
  }
  Grid(const Grid&) = delete;
  Grid& operator=(const Grid&) = delete;

  // As in Elemental, the least divisor that is not below the square root, rounded down.
  static int DefaultHeight(int size) {
    int height = 1;
    while (height + 1 <= size / (height + 1)) height++;
    while (size % height != 0) height++;
    return height;
  }

  int Height() const { return height_; }
  int Width() const { return size_ / height_; }
  int Size() const { return size_; }
  int Rank() const { return rank_; }
  int Row() const { return rank_ % height_; }
  int Col() const { return rank_ / height_; }
  mpi::Comm VCComm() const { return all_; }
  mpi::Comm ColComm() const { return col_; }
  mpi::Comm RowComm() const { return row_; }

  bool operator==(const Grid& other) const { return this == &other; }
  bool operator!=(const Grid& other) const { return this != &other; }

 private:
  static int SizeOf(mpi::Comm comm) {
    int size;
    DXTER_EL_MPI(MPI_Comm_size, comm.comm, &size);
    return size;
  }

  int height_, size_, rank_;
  MPI_Comm all_, col_, row_;
};

}  // namespace El

#endif
