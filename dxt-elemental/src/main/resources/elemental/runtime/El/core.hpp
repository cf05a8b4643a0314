// Scalars, flags, errors and the process grid.
#ifndef DXTER_EL_CORE_HPP
#define DXTER_EL_CORE_HPP

// MPI's C++ bindings are obsolete, and warn.
#ifndef OMPI_SKIP_MPICXX
#define OMPI_SKIP_MPICXX 1
#endif
#include <mpi.h>

#include <algorithm>
#include <complex>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace El {

using Int = int;

template <typename Real>
using Complex = std::complex<Real>;

template <typename T>
using Base = decltype(std::abs(T()));

template <typename T>
T Conj(const T& value) {
  return value;
}

template <typename Real>
Complex<Real> Conj(const Complex<Real>& value) {
  return std::conj(value);
}

enum Orientation { NORMAL, TRANSPOSE, ADJOINT };
enum LeftOrRight { LEFT, RIGHT };
enum UpperOrLower { LOWER, UPPER };
enum UnitOrNonUnit { NON_UNIT, UNIT };
enum Dist { MC, MR, VC, VR, STAR };

[[noreturn]] inline void LogicError(const std::string& message) { throw std::logic_error(message); }

namespace detail {

class Breakdown : public std::runtime_error {
 public:
  Breakdown(const std::string& message, Int position)
      : std::runtime_error(message + " (at row " + std::to_string(position) + ", counting from 0)"),
        position_(position) {}

  // The row of the bad pivot that was met first, from 0. A backward solve starts from the end.
  Int Position() const { return position_; }

 private:
  Int position_;
};

}  // namespace detail

struct NonHPDMatrixException : detail::Breakdown {
  explicit NonHPDMatrixException(Int position)
      : Breakdown("the matrix is not Hermitian positive definite", position) {}
};

struct SingularMatrixException : detail::Breakdown {
  explicit SingularMatrixException(Int position) : Breakdown("the matrix is singular", position) {}
};

template <typename T>
const T& Min(const T& a, const T& b) {
  return std::min(a, b);
}

// Where the last block starts.
inline Int LastOffset(Int n, Int blocksize) { return (n - 1) / blocksize * blocksize; }

// Half open. END as the upper bound means all the rest.
template <typename T>
struct Range {
  T beg, end;
  constexpr Range(T begin, T finish) : beg(begin), end(finish) {}
};

using IR = Range<Int>;
inline constexpr Int END = -100;
inline constexpr IR ALL(0, END);

namespace detail {

inline Int blocksize = 128;

#ifdef NDEBUG
inline constexpr bool debug = false;
#else
inline constexpr bool debug = true;
#endif

template <typename T>
inline constexpr bool isComplex = !std::is_same_v<T, Base<T>>;

inline void Require(bool condition, const char* message) {
  if (!condition) LogicError(message);
}

// Whether a distribution depends on a process's grid row, or on its grid column.
inline bool UsesRow(Dist dist) { return dist != MR && dist != STAR; }
inline bool UsesCol(Dist dist) { return dist != MC && dist != STAR; }

// The distribution that this one can be aligned with.
inline Dist Family(Dist dist) { return dist == VC ? MC : dist == VR ? MR : dist; }

inline MPI_Datatype MpiType(float) { return MPI_FLOAT; }
inline MPI_Datatype MpiType(double) { return MPI_DOUBLE; }
inline MPI_Datatype MpiType(Complex<float>) { return MPI_C_FLOAT_COMPLEX; }
inline MPI_Datatype MpiType(Complex<double>) { return MPI_C_DOUBLE_COMPLEX; }

}  // namespace detail

inline Int Blocksize() { return detail::blocksize; }

inline void SetBlocksize(Int size) {
  detail::Require(size > 0, "the block size must be positive");
  detail::blocksize = size;
}

namespace mpi {

struct Comm {
  MPI_Comm comm;
  Comm(MPI_Comm handle) : comm(handle) {}
};

inline const Comm COMM_WORLD(MPI_COMM_WORLD);

}  // namespace mpi

// Starts and stops MPI, unless the caller has started it.
class Environment {
 public:
  Environment(int& argc, char**& argv) {
    MPI_Initialized(&borrowed_);
    if (!borrowed_) MPI_Init(&argc, &argv);
  }
  ~Environment() {
    if (!borrowed_) MPI_Finalize();
  }
  Environment(const Environment&) = delete;
  Environment& operator=(const Environment&) = delete;

 private:
  int borrowed_;
};

// The processes of a communicator, filled into a grid column by column.
class Grid {
 public:
  explicit Grid(mpi::Comm comm = mpi::COMM_WORLD) : Grid(comm, SquarestHeight(comm)) {}
  Grid(mpi::Comm comm, int height) : height_(height) {
    MPI_Comm_size(comm.comm, &size_);
    MPI_Comm_rank(comm.comm, &rank_);
    detail::Require(height > 0 && size_ % height == 0, "the grid's height must divide its size");
    MPI_Comm_dup(comm.comm, &all_);
    MPI_Comm_split(all_, Col(), Row(), &col_);
    MPI_Comm_split(all_, Row(), Col(), &row_);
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
  // Of the two shapes nearest to a square, the taller.
  static int SquarestHeight(mpi::Comm comm) {
    int size, width = 1;
    MPI_Comm_size(comm.comm, &size);
    for (int divisor = 2; divisor * divisor <= size; divisor++) {
      if (size % divisor == 0) width = divisor;
    }
    return size / width;
  }

  int height_, size_, rank_;
  MPI_Comm all_, col_, row_;
};

}  // namespace El

#endif
