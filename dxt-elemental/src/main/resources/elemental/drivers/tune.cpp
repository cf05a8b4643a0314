// Times the runtime's products, copies and gathers, on the grid whose height is the argument. The
// counts follow the costs in the knowledge base.
#include "products.hpp"

namespace {

using namespace probing;

using Probes = std::vector<harness::Probe>;

void add_products(const Grid& grid, Probes& probes) {
  const double r = grid.Height(), c = grid.Width();
  for (const auto& [n, k] : {std::pair{250, 128},
                             {500, 128},
                             {1000, 128},
                             {2000, 128},
                             {3000, 128},
                             {2000, 64},
                             {2000, 256}}) {
    const auto A = zeros<MC, STAR>(grid, n, k);
    const auto B = zeros<STAR, MR>(grid, k, n);
    const Panels block = blocks(grid, n);
    probes.push_back(product(grid, n, k));
    const double edge = (n / r + n / c) * k;
    std::map<std::string, double> counts{
        {"per_half", (n / r) * (n / c) * k}, {"per_edge", edge}, {"per_update", n / r * n / c / 2}};
    const auto add_triangle = [&, n = n, k = k](const std::string& name, auto update) {
      probes.push_back(
          {name + dimensions({n, n, k}), counts, in_step([=] { update(block(n, n)); })});
    };
    add_triangle("triangle", [=](auto C) { LocalTrrk(LOWER, 1.0, *A, *B, 1.0, C); });
    if (n > 2000 || k != 128) continue;
    const auto turned = zeros<STAR, MC>(grid, k, n);
    counts["per_dots"] = edge;
    add_triangle("triangle of dots",
                 [=](auto C) { LocalTrrk(LOWER, ADJOINT, 1.0, *turned, *B, 1.0, C); });
  }
}

// A left-looking algorithm's products have a thin result, which repays little of their packing.
void add_thin_products(const Grid& grid, Probes& probes) {
  const double r = grid.Height(), c = grid.Width();
  const int b = 128;
  for (const int n : {500, 1000, 2000}) {
    // The block is the corner of a matrix about twice its order.
    const Panels block(grid, 2 * n);
    const auto right = zeros<MR, STAR>(grid, n, b);
    const auto left = zeros<MC, STAR>(grid, n, b), columns = zeros<MC, STAR>(grid, n, b);
    const auto rows = zeros<STAR, MR>(grid, b, n);
    probes.push_back(
        {"product" + dimensions({n, b, n}), product_counts(n / r, b, n / c),
         in_step([=] { LocalGemm(NORMAL, NORMAL, 1.0, block(n, n), *right, 0.0, *columns); })});
    probes.push_back(
        {"product" + dimensions({b, n, n}), product_counts(b, n / c, n / r),
         in_step([=] { LocalGemm(ADJOINT, NORMAL, 1.0, *left, block(n, n), 0.0, *rows); })});
  }
}

// The identity stays as it is, however often it is factored or inverted.
void add_blocks(const Grid& grid, Probes& probes) {
  const int b = 128, m = 1000;
  const double cube = double(b) * b * b, panel = double(m) / grid.Size() * b * b;
  const auto T = zeros<STAR, STAR>(grid, b, b), A = zeros<STAR, STAR>(grid, b, b);
  FillDiagonal(*T, 1.0);
  FillDiagonal(*A, 1.0);
  const auto rows = zeros<VC, STAR>(grid, m, b);
  const auto columns = zeros<STAR, VR>(grid, b, m);
  const auto product = zeros<STAR, VR>(grid, b, m);
  probes.push_back({"right solve" + dimensions({m, b}), {{"per_solve", panel}}, in_step([=] {
                      LocalTrsm(RIGHT, LOWER, ADJOINT, NON_UNIT, 1.0, *T, *rows);
                    })});
  probes.push_back({"left solve" + dimensions({b, m}), {{"per_left_solve", panel}}, in_step([=] {
                      LocalTrsm(LEFT, LOWER, NORMAL, NON_UNIT, 1.0, *T, *columns);
                    })});
  probes.push_back({"panels" + dimensions({m, b}), {{"per_triangle", 4 * panel}}, in_step([=] {
                      LocalTrmm(RIGHT, LOWER, NORMAL, NON_UNIT, 1.0, *T, *rows);
                      LocalTrmm(LEFT, LOWER, ADJOINT, NON_UNIT, 1.0, *T, *columns);
                      Hemm(LEFT, LOWER, 1.0, T->LockedMatrix(), columns->LockedMatrix(), 0.0,
                           product->Matrix());
                    })});
  probes.push_back({"blocks" + dimensions({b, b}), {{"per_factor", 2 * cube}}, in_step([=] {
                      Cholesky(LOWER, *A);
                      LocalTriangularInverse(LOWER, NON_UNIT, *A);
                      Trtrmm(LOWER, *A);
                      TwoSidedTrsm(LOWER, NON_UNIT, *A, *T);
                    })});
}

// A panel that holds the identity stays as it is, too.
void add_pivoted_panel(const Grid& grid, Probes& probes) {
  const int b = 128, m = 1500;
  const double r = grid.Height(), c = grid.Width(), p = grid.Size(), below = (m - b) / r;
  const double steps = std::ceil(std::log2(r));
  const auto panel = zeros<MC, MR>(grid, m, b);
  FillDiagonal(*panel, 1.0);
  const auto found = std::make_shared<DistPermutation>(grid);
  probes.push_back(
      {"LU panel" + dimensions({m, b}),
       {{"latency", std::ceil(std::log2(p)) + std::ceil(std::log2(c)) + b * steps},
        {"per_word", b * b * (p - 1) / p + below * b * (c - 1) / c + b * steps * (b + 2)},
        {"per_copy", 3 * (b + below) * b},
        {"per_panel", (2.0 * b / 3 + below) * b * b}},
       repeated([=] { LU(*panel, *found); })});
}

// Swaps wait for memory: repeated on one block, they would take less than half their time in LU.
void add_swaps(const Grid& grid, Probes& probes) {
  const int b = 128, m = 1500;
  const double r = grid.Height(), moved = 4 * b / r * m / grid.Width();
  const Panels block(grid, 2 * m);
  const auto swaps = std::make_shared<DistPermutation>(grid);
  swaps->MakeIdentity(m);
  for (int i = 0; i < b; i++) swaps->Swap(i, harness::pivot_row(i, b, m));
  probes.push_back({"swaps" + dimensions({b, m}),
                    {{"latency", r - 1},
                     {"per_word", (r - 1) * moved / 2 / r},
                     {"per_copy", moved},
                     {"per_miss", moved},
                     {"per_swap", m / 8.0 / r * m / grid.Width()}},
                    in_step([=] {
                      auto A = block(m, m);
                      swaps->PermuteRows(A);
                    })});
}

// Every move also copies, so only messages alone tell the price of a word from that of a copy.
void add_messages(const Grid& grid, Probes& probes) {
  const int ranks = grid.Size();
  if (ranks == 1) return;
  for (const int words : {1, 16'000, 64'000, 200'000}) {
    const auto sent = std::make_shared<std::vector<double>>(words);
    const auto received = std::make_shared<std::vector<double>>(words);
    const int next = (grid.Rank() + 1) % ranks, last = (grid.Rank() + ranks - 1) % ranks;
    // What arrives is passed on, so that a message is freshly written, as a packed one is.
    probes.push_back(
        {"message" + dimensions({words}), {{"latency", 1}, {"per_word", words}}, repeated([=] {
           MPI_Sendrecv(sent->data(), words, MPI_DOUBLE, next, 0, received->data(), words,
                        MPI_DOUBLE, last, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
           sent->swap(*received);
         })});
  }
}

constexpr std::pair<int, int> panel_shapes[] = {{1000, 128}, {3000, 128}, {128, 1000}};

// A gather of a panel into [U,*], among so many processes.
template <Dist U>
harness::Probe gather(const Grid& grid, const Panels& panel, int m, int n, double ranks) {
  const auto gathered = zeros<U, STAR>(grid, m, n);
  const double words = double(m) * n * ranks / grid.Size();
  std::map<std::string, double> counts{{"latency", std::ceil(std::log2(ranks))},
                                       {"per_word", words * (ranks - 1) / ranks},
                                       {"per_copy", words / ranks},
                                       {"per_column", double(n) / grid.Width()}};
  counts[ranks == grid.Width() ? "per_unpack" : "per_copy"] += words;
  return {"gather" + dimensions({m, n}), counts, repeated([=] { *gathered = panel(m, n); })};
}

void add_moves(const Grid& grid, const Panels& panel, Probes& probes) {
  const double ranks = grid.Size(), row = grid.Width();
  for (const int b : {4, 32, 128})
    if (ranks > 1) probes.push_back(gather<STAR>(grid, panel, b, b, ranks));
  for (const auto& [m, n] : panel_shapes) {
    probes.push_back(gather<MC>(grid, panel, m, n, row));
    const auto dealt = zeros<VC, STAR>(grid, m, n);
    const double local = m * n / ranks;
    probes.push_back({"there and back" + dimensions({m, n}),
                      {{"latency", 2 * (row - 1)},
                       {"per_word", 2 * local * (row - 1) / row},
                       {"per_copy", 4 * local},
                       {"per_column", n / row + n}},
                      repeated([=, m = m, n = n] {
                        auto view = panel(m, n);
                        *dealt = view;
                        view = *dealt;
                      })});
  }
}

void add_copies(const Grid& grid, const Panels& panel, Probes& probes) {
  for (const auto& [m, n] : panel_shapes) {
    const double words = double(m) * n, local = words / grid.Size();
    const auto whole = zeros<STAR, STAR>(grid, m, n), turned = zeros<STAR, STAR>(grid, n, m);
    const auto term = zeros<MC, MR>(grid, m, n);
    probes.push_back({"copy" + dimensions({m, n}),
                      {{"per_copy", local}, {"per_column", double(n) / grid.Width()}},
                      in_step([=, m = m, n = n] { panel(m, n) = *whole; })});
    probes.push_back({"sum" + dimensions({m, n}),
                      {{"flop", 2 * local}, {"per_pass", local}},
                      in_step([=, m = m, n = n] {
                        auto view = panel(m, n);
                        Axpy(0.5, *term, view);
                      })});
    probes.push_back({"transpose" + dimensions({m, n}),
                      {{"per_copy", words}, {"per_miss", words}},
                      in_step([=] { Transpose(*whole, *turned); })});
  }
}

// In a routine, a product comes between two steps of a kind. Repeated without one, a step finds its
// code and data in the nearest caches, and predictions are too low.
void put_products_between(const Grid& grid, Probes& probes) {
  const auto A = zeros<STAR, STAR>(grid, 500, 128), C = zeros<STAR, STAR>(grid, 500, 500);
  for (harness::Probe& probe : probes)
    probe.before = [=] { LocalGemm(NORMAL, ADJOINT, 1.0, *A, *A, 1.0, *C); };
}

void tune(const Grid& grid) {
  // Taller than any panel, or that panel would be contiguous, which none in a routine is.
  const Panels panel(grid, 3100);
  Probes probes;
  add_blocks(grid, probes);
  add_pivoted_panel(grid, probes);
  add_messages(grid, probes);
  add_moves(grid, panel, probes);
  put_products_between(grid, probes);
  // These mostly follow the step that wrote their operands.
  add_products(grid, probes);
  add_thin_products(grid, probes);
  add_swaps(grid, probes);
  add_copies(grid, panel, probes);
  harness::measure(probes, slowest);
}

}  // namespace

int main(int argc, char** argv) {
  Environment environment(argc, argv);
  const Grid grid(mpi::COMM_WORLD, std::atoi(argv[1]));
  harness::speaks = grid.Rank() == 0;
  tune(grid);
}
