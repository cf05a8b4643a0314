// Compares the words that each winner sends, as the runtime counts them, with the cost model's. The
// argument is the grid's height.
#include <optional>
#include <utility>

#include "operands.hpp"

int main(int argc, char** argv) {
  return run_ranks(argc, argv, [&](int) {
    const El::Grid grid(El::mpi::COMM_WORLD, argc > 1 ? std::atoi(argv[1]) : 1);
    const int size = 330;
    El::SetBlocksize(36);

    // What a word's price adds to a cost is the number of words.
    dxter::Model model = dxter::shapes::ModelFor<double>(grid);
    model.per_word = 0;
    const auto without = predictions(model, size);
    model.per_word = 1;
    const auto with = predictions(model, size);

    // The winners for one seed stand together, and share a problem.
    std::optional<harness::Problem<double>> problem;
    const harness::Seed* seed = nullptr;
    for (const auto& routine : routines<double, harness::Lapack<double>, Operands<double>>()) {
      if (with.count(routine.name) == 0) continue;
      if (&routine.seed != std::exchange(seed, &routine.seed))
        problem.emplace(routine.seed, harness::plain(routine.seed, size));
      Operands<double> operands(*problem, grid);
      const auto before = El::Statistics().wordsSent;
      routine.generated(operands);
      // The model follows the process that sends the most.
      double counted = double(El::Statistics().wordsSent - before);
      MPI_Allreduce(MPI_IN_PLACE, &counted, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
      const double predicted = with.at(routine.name) - without.at(routine.name);
      harness::report(routine.name, name_of(grid),
                      std::abs(counted - predicted) <= 0.05 * predicted,
                      std::to_string(long(counted)) + " words sent, " +
                          std::to_string(long(predicted)) + " predicted");
    }
  });
}
