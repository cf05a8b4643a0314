// The process grids of the BLACS.
#ifndef DXTER_SCALAPACK_BLACS_HPP
#define DXTER_SCALAPACK_BLACS_HPP

#include <El.hpp>

extern "C" {
void Cblacs_gridinfo(int context, int* height, int* width, int* row, int* column);
void Cblacs_get(int context, int what, int* value);
MPI_Comm Cblacs2sys_handle(int handle);
}

namespace dxter::scalapack {

// A grid as this process sees it. Outside the grid, all but the handle are -1.
struct Context {
  int handle = -1, height = -1, width = -1, row = -1, column = -1;

  Context() = default;
  explicit Context(int index) : handle(index) {
    Cblacs_gridinfo(handle, &height, &width, &row, &column);
  }

  // The BLACS send messages on it, so it only serves for collectives.
  MPI_Comm Comm() const {
    constexpr int ownCommunicator = 10;
    int system;
    Cblacs_get(handle, ownCommunicator, &system);
    return Cblacs2sys_handle(system);
  }

  // The same processes in the same places. Handles are used again after a grid is freed, so this
  // one is kept with the communicator, and goes with it.
  const El::Grid& Grid() const {
    static const int key = NewKey();
    const MPI_Comm comm = Comm();
    El::Grid* grid;
    int found;
    DXTER_EL_MPI(MPI_Comm_get_attr, comm, key, &grid, &found);
    if (found) return *grid;
    MPI_Comm byColumns;
    DXTER_EL_MPI(MPI_Comm_split, comm, 0, row + height * column, &byColumns);
    grid = new El::Grid(byColumns, height);
    DXTER_EL_MPI(MPI_Comm_free, &byColumns);
    DXTER_EL_MPI(MPI_Comm_set_attr, comm, key, grid);
    return *grid;
  }

 private:
  static int NewKey() {
    const auto drop = [](MPI_Comm, int, void* grid, void*) -> int {
      delete static_cast<El::Grid*>(grid);
      return MPI_SUCCESS;
    };
    int key;
    DXTER_EL_MPI(MPI_Comm_create_keyval, MPI_COMM_NULL_COPY_FN, drop, &key, nullptr);
    return key;
  }
};

}  // namespace dxter::scalapack

#endif
