// Moves a matrix between all pairs of distributions on a 2 x 3 grid, and misuses the runtime.
#include "checks.hpp"

#include "chol.hpp"

using T = Complex<double>;

template <typename Action>
void forEachDistribution(const Grid& g, Action action) {
  DistMatrix<T, MC, MR> a(g);
  DistMatrix<T, MR, MC> b(g);
  DistMatrix<T, STAR, STAR> c(g);
  DistMatrix<T, MC, STAR> d(g);
  DistMatrix<T, MR, STAR> e(g);
  DistMatrix<T, VC, STAR> f(g);
  DistMatrix<T, VR, STAR> h(g);
  DistMatrix<T, STAR, MC> i(g);
  DistMatrix<T, STAR, MR> j(g);
  DistMatrix<T, STAR, VC> k(g);
  DistMatrix<T, STAR, VR> l(g);
  for (ElementalMatrix<T>* matrix :
       std::initializer_list<ElementalMatrix<T>*>{&a, &b, &c, &d, &e, &f, &h, &i, &j, &k, &l}) {
    action(*matrix);
  }
}

void align(ElementalMatrix<T>& A, int cols, int rows) {
  A.AlignCols(cols % A.ColStride());
  A.AlignRows(rows % A.RowStride());
}

void fill(ElementalMatrix<T>& A, int height, int width) {
  A.Resize(height, width);
  for (int j = 0; j < A.LocalWidth(); j++) {
    for (int i = 0; i < A.LocalHeight(); i++) A.SetLocal(i, j, T(A.GlobalRow(i), A.GlobalCol(j)));
  }
}

template <typename Entry>
bool holds(const ElementalMatrix<T>& A, int height, int width, Entry entry) {
  bool right = A.Height() == height && A.Width() == width;
  for (int j = 0; j < A.LocalWidth(); j++) {
    for (int i = 0; i < A.LocalHeight(); i++)
      right &= A.GetLocal(i, j) == entry(A.GlobalRow(i), A.GlobalCol(j));
  }
  return right;
}

// Gives the axes of one family the same tiles, as an operand's temporaries get them.
void tile(ElementalMatrix<T>& A, detail::Tiling mc, detail::Tiling mr) {
  DistMatrix<T> model(A.Grid());
  model.Attach({MC, 0, 0, true, mc}, {MR, 0, 0, true, mr}, A.Grid(), nullptr, 1);
  A.AlignWith(model);
}

int main(int argc, char** argv) {
  Environment environment(argc, argv);
  const Grid g(mpi::COMM_WORLD, 2);
  const detail::Tiling tilings[] = {{1, 1}, {3, 2}, {2, 5}, {4, 4}, {70, 1}, {1, 3}, {500, 500}};
  for (int round = 0; round < 24; round++) {
    const int trial = round % 8, tiled = round / 8;
    // The last one has columns so long that they are sent unpacked.
    const int m = trial < 7 ? 3 * trial : 401, n = trial < 7 ? 14 - 2 * trial : 11;
    forEachDistribution(g, [&](ElementalMatrix<T>& A) {
      if (tiled) tile(A, tilings[(round + 3) % 7], tilings[round % 5]);
      align(A, trial, trial / 2);
      fill(A, m, n);
      forEachDistribution(g, [&](ElementalMatrix<T>& B) {
        if (tiled == 2 && trial % 3 != 0) tile(B, tilings[round % 4], tilings[(round + 1) % 7]);
        if (trial % 3 != 0) align(B, trial + 1, 2 * trial);
        Copy(A, B);
        CHECK(holds(B, m, n, [](int i, int j) { return T(i, j); }));
        Adjoint(A, B);
        CHECK(holds(B, n, m, [](int i, int j) { return T(j, -i); }));
        AdjointAxpy(T(0, 1), A, B);
        CHECK(holds(B, n, m, [](int i, int j) { return T(j + i, j - i); }));
      });
    });
  }

  // Nearly all lies in the first tile, or all, and so with one process.
  for (int first : {5, 9}) {
    DistMatrix<T, STAR, STAR> terms(g);
    DistMatrix<T> sum(g);
    tile(sum, {2, first}, {3, first});
    fill(terms, 7, 6);
    Contract(terms, sum);
    CHECK(holds(sum, 7, 6, [](int i, int j) { return T(6 * i, 6 * j); }));
  }

  DistMatrix<T, STAR, MR> terms(g);
  DistMatrix<T> C(g);
  align(C, 1, 2);
  fill(terms, 7, 7);
  Contract(terms, C);
  CHECK(holds(C, 7, 7, [](int i, int j) { return T(2 * i, 2 * j); }));
  DistMatrix<T, STAR, STAR> everywhere(g);
  fill(everywhere, 7, 7);
  AxpyContract(T(2), everywhere, C);
  AxpyContract(T(-1), terms, C);
  CHECK(holds(C, 7, 7, [](int i, int j) { return T(12 * i, 12 * j); }));

  DistMatrix<T> itself(g);
  fill(itself, 9, 8);
  Transpose(itself, itself);
  itself = itself(IR(1, 8), IR(2, 9));
  TransposeAxpy(T(1), itself, itself);
  CHECK(holds(itself, 7, 7, [](int i, int j) { return T(i + j + 4, i + j + 2); }));

  DistMatrix<T, MC, STAR> panel(7, 7, g);
  CHECK(refuses([&] { LocalGemm(NORMAL, NORMAL, T(1), panel, terms, T(1), C); }));
  CHECK(refuses([&] { C(IR(0, 8), ALL); }));
  DistMatrix<T> oblong(3, 4, g);
  CHECK(refuses([&] { dxter::chol_l(oblong); }));
  MPI_Barrier(MPI_COMM_WORLD);
  if (g.Rank() == 0) std::puts("passed");
}
