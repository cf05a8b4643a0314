// Messages of any length.
#ifndef DXTER_EL_MESSAGES_HPP
#define DXTER_EL_MESSAGES_HPP

#include "failure.hpp"

namespace El::detail {

inline MPI_Datatype MpiType(int) { return MPI_INT; }
inline MPI_Datatype MpiType(float) { return MPI_FLOAT; }
inline MPI_Datatype MpiType(double) { return MPI_DOUBLE; }
inline MPI_Datatype MpiType(Complex<float>) { return MPI_C_FLOAT_COMPLEX; }
inline MPI_Datatype MpiType(Complex<double>) { return MPI_C_DOUBLE_COMPLEX; }

// The most entries in one call of MPI, whose counts are ints. At this length the bytes fit one too.
inline std::size_t longestMessage = 1 << 26;

// Calls action(start, length) on each part of a message, and so never for an empty one.
template <typename T, typename Action>
void ForEachPart(T* data, std::size_t count, Action action) {
  for (std::size_t done = 0; done < count; done += longestMessage)
    action(data + done, int(std::min(longestMessage, count - done)));
}

template <typename T>
void Broadcast(T* data, std::size_t count, int root, MPI_Comm comm) {
  ForEachPart(data, count, [&](T* part, int length) {
    DXTER_EL_MPI(MPI_Bcast, part, length, MpiType(T()), root, comm);
  });
}

template <typename T>
void AllReduce(T* data, std::size_t count, MPI_Op op, MPI_Comm comm) {
  ForEachPart(data, count, [&](T* part, int length) {
    DXTER_EL_MPI(MPI_Allreduce, MPI_IN_PLACE, part, length, MpiType(T()), op, comm);
  });
}

// Messages that are under way. MPI delivers the parts of each in order.
class Requests {
 public:
  explicit Requests(MPI_Comm comm) : comm_(comm) {}

  template <typename T>
  void Send(const T* data, std::size_t count, int peer) {
    ForEachPart(data, count,
                [&](const T* part, int length) { Send(part, length, MpiType(T()), peer); });
  }
  template <typename T>
  void Receive(T* data, std::size_t count, int peer) {
    ForEachPart(data, count,
                [&](T* part, int length) { Receive(part, length, MpiType(T()), peer); });
  }

  void Send(const void* data, int count, MPI_Datatype type, int peer) {
    DXTER_EL_MPI(MPI_Isend, data, count, type, peer, 0, comm_, &requests_.emplace_back());
  }
  void Receive(void* data, int count, MPI_Datatype type, int peer) {
    DXTER_EL_MPI(MPI_Irecv, data, count, type, peer, 0, comm_, &requests_.emplace_back());
  }

  bool Test() {
    for (int done; !requests_.empty(); requests_.pop_back()) {
      DXTER_EL_MPI(MPI_Test, &requests_.back(), &done, MPI_STATUS_IGNORE);
      if (!done) return false;
    }
    return true;
  }

  // One by one, since MPI_Waitall would only say that some request has failed.
  void Wait() {
    for (MPI_Request& request : requests_) DXTER_EL_MPI(MPI_Wait, &request, MPI_STATUS_IGNORE);
    requests_.clear();
  }

 private:
  MPI_Comm comm_;
  Vector<MPI_Request> requests_;
};

// A derived datatype, which may be freed while messages of it are under way.
class Datatype {
 public:
  // Columns that start `step` entries apart.
  template <typename T>
  Datatype(T entry, Int height, Int width, std::ptrdiff_t step) {
    DXTER_EL_MPI(MPI_Type_create_hvector, width, height, step * sizeof(T), MpiType(entry), &type_);
    DXTER_EL_MPI(MPI_Type_commit, &type_);
  }
  ~Datatype() { DXTER_EL_MPI(MPI_Type_free, &type_); }
  Datatype(const Datatype&) = delete;
  Datatype& operator=(const Datatype&) = delete;

  operator MPI_Datatype() const { return type_; }

 private:
  MPI_Datatype type_;
};

}  // namespace El::detail

namespace El::mpi {

struct Comm {
  MPI_Comm comm;
  Comm(MPI_Comm handle) : comm(handle) {}
};

inline const Comm COMM_WORLD(MPI_COMM_WORLD);

template <typename T>
void Broadcast(T& value, int root, Comm comm) {
  detail::Broadcast(&value, 1, root, comm.comm);
}

}  // namespace El::mpi

#endif
