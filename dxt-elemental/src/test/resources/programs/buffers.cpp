// Hands a caller's memory to the runtime and back, and watches what the runtime holds and sends.
#include "checks.hpp"

using T = Complex<double>;

T label(int i, int j) { return T(i, j); }

void attach(const Grid& g) {
  DistMatrix<T> model(g), A(g);
  model.AlignCols(1);
  model.AlignRows(2);
  model.Resize(9, 7);
  const int height = model.LocalHeight(), ldim = height + 2;
  std::vector<T> memory(ldim * model.LocalWidth(), T(-1));
  A.Attach(9, 7, g, 1, 2, memory.data(), ldim);
  fill(model, label);
  A = model;
  for (int at = 0; at < int(memory.size()); at++)
    CHECK(memory[at] == (at % ldim < height ? model.GetLocal(at % ldim, at / ldim) : T(-1)));
  A.Set(4, 5, T(42));
  CHECK(A.Get(4, 5) == T(42) && A(IR(2, 9), IR(3, 7)).Get(1, 3) == T(3, 6));
  CHECK((DistMatrix<T, VR, STAR>(A).Get(8, 6) == T(8, 6)));
  CHECK(refuses([&] { A.Get(9, 0); }) && refuses([&] { A.Set(0, -1, T(0)); }));
  CHECK(refuses([&] { A.Resize(3, 3); }));
  CHECK(refuses([&] { A.Attach(9, 7, g, 1, 2, memory.data(), height - 1); }));
  CHECK(refuses([&] { A.Attach(9, 7, g, 2, 2, memory.data(), ldim); }));
  CHECK(refuses([&] { A.Attach(9, 7, g, 1, 2, nullptr, ldim); }));
  A.LockedAttach(9, 7, g, 1, 2, memory.data(), ldim);
  CHECK(A.Get(4, 5) == T(42) && refuses([&] { A = model; }));

  // Five ranks own nothing of this, and have no memory to offer.
  T single(3);
  A.Attach(1, 1, g, 0, 0, g.Rank() == 0 ? &single : nullptr, g.Row() == 0);
  CHECK((DistMatrix<T, STAR, STAR>(A).GetLocal(0, 0) == T(3)));
}

void scatter(const Grid& g, int m, int n, int root) {
  const int ldim = m + 3;
  std::vector<T> array(g.Rank() == root ? ldim * n : 0), back(array.size());
  for (int at = 0; at < int(array.size()); at++) {
    if (at % ldim < m) array[at] = label(at % ldim, at / ldim);
  }
  DistMatrix<T> whole(g);
  Zeros(whole, m + 2, n + 3);
  auto A = whole(IR(1, m + 1), IR(2, n + 2));
  Counters& counters = Statistics();
  counters.peakWorkspaceBytes = counters.workspaceBytes;
  Scatter(array.data(), g.Rank() == root ? ldim : 0, A, root);
  CHECK(holds(whole, [&](int i, int j) {
    return i < 1 || i > m || j < 2 || j > n + 1 ? T(0) : label(i - 1, j - 2);
  }));
  Gather(A, back.data(), ldim, root);
  CHECK(back == array);
  CHECK(counters.peakWorkspaceBytes - counters.workspaceBytes <= 1 << 20);
  CHECK(refuses([&] { Scatter(array.data(), g.Rank() == root ? m - 1 : ldim, A, root); }));
  CHECK(refuses([&] { Gather(A, back.data(), ldim, 6); }));
}

template <typename Action>
std::int64_t words(Action action) {
  Statistics().wordsSent = 0;
  action();
  return Statistics().wordsSent;
}

void traffic(const Grid& g) {
  const int m = 13, n = 7;
  DistMatrix<T> A(g);
  DistMatrix<T, STAR, STAR> everywhere(g);
  DistMatrix<T, MC, STAR> rows(g);
  DistMatrix<T, VC, STAR> spread(g);
  Zeros(A, m, n);
  const int own = A.LocalHeight() * A.LocalWidth();
  CHECK(words([&] { everywhere = A; }) == 2 * (m * n - own));
  CHECK(words([&] { rows = A; }) == 2 * (A.LocalHeight() * n - own));
  CHECK(words([&] { A = rows; }) == 0);
  CHECK(words([&] { AxpyContract(T(2), everywhere, A); }) == 2 * (m * n - own));
  CHECK(words([&] { Contract(rows, A); }) == 2 * (A.LocalHeight() * n - own));
  const std::int64_t sent = words([&] { spread = A; });
  CHECK(sent == 2 * (own - spread.LocalHeight() * A.LocalWidth()));
}

// One rank owns all of a single row, so padding the others' shares would multiply the workspace.
void wideGather(const Grid& g) {
  DistMatrix<T, VC, STAR> A(g);
  DistMatrix<T, STAR, STAR> B(1, 50000, g);
  Zeros(A, 1, 50000);
  Counters& counters = Statistics();
  counters.peakWorkspaceBytes = counters.workspaceBytes;
  B = A;
  CHECK(counters.peakWorkspaceBytes - counters.workspaceBytes <= 50000 * int(sizeof(T)));
}

void pool(const Grid& g) {
  using Local = DistMatrix<double, STAR, STAR>;
  const Counters& counters = Statistics();
  ReleaseWorkspace();
  CHECK(counters.workspaceBytes == 0 && counters.pooledBytes == 0);
  const double* const first = Local(100, 100, g).LockedMatrix().LockedBuffer();
  const std::int64_t kept = counters.pooledBytes;
  CHECK(kept >= 80000 && counters.workspaceBytes == 0);
  {
    const Local again(99, 100, g);
    CHECK(again.LockedMatrix().LockedBuffer() == first);
    CHECK(counters.workspaceBytes == 79200 && counters.pooledBytes == 0);
  }
  Local(2000, 2000, g);
  CHECK(counters.pooledBytes == kept && counters.peakWorkspaceBytes >= 32000000);
  {
    std::vector<Local> many;
    for (int i = 0; i < 20; i++) many.emplace_back(1000, 1000, g);
  }
  CHECK(counters.pooledBytes <= 128 << 20 && counters.workspaceBytes == 0);
  ReleaseWorkspace();
  CHECK(counters.pooledBytes == 0);
}

int main(int argc, char** argv) {
  Environment environment(argc, argv);
  const Grid g(mpi::COMM_WORLD, 2), squarest(mpi::COMM_WORLD);
  CHECK(squarest.Height() == 2 && Grid(MPI_COMM_SELF).Height() == 1);
  for (const auto& [size, height] : {std::pair(2, 1), {3, 1}, {5, 5}, {8, 2}, {10, 5}, {36, 6}})
    CHECK(Grid::DefaultHeight(size) == height);
  attach(g);
  scatter(g, 0, 4, 0);
  scatter(g, 1, 1, 5);
  scatter(g, 701, 803, 3);
  scatter(g, 140001, 2, 0);
  traffic(g);
  wideGather(g);
  pool(g);
  MPI_Barrier(MPI_COMM_WORLD);
  if (g.Rank() == 0) std::puts("passed");
}
