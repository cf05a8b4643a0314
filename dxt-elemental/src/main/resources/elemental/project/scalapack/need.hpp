// What a call would take, by the cost model.
#ifndef DXTER_SCALAPACK_NEED_HPP
#define DXTER_SCALAPACK_NEED_HPP

#include "dxter_model.hpp"

namespace dxter::scalapack {

// A bound on the entries that one process holds for a routine, beside the operands.
class Workspace {
 public:
  explicit Workspace(const Model& model) : model_(model) {}

  // A temporary stays until its routine ends.
  Workspace& Holds(double m, El::Dist u, double n, El::Dist v) {
    held_ += Local(m, u) * Local(n, v);
    return Moves(m, u, n, v);
  }

  // One matrix moves at a time, and is packed at both ends.
  Workspace& Moves(double m, El::Dist u, double n, El::Dist v) {
    messages_ = std::fmax(messages_, 2 * Local(m, u) * Local(n, v));
    return *this;
  }

  // Local kernels copy a diagonal block, or a small square of a triangle's update.
  double Entries() const { return held_ + messages_ + std::pow(std::fmax(model_.nb + 8, 64), 2); }

 private:
  double Local(double count, El::Dist dist) const {
    const double stride =
        (El::detail::UsesRow(dist) ? model_.r : 1) * (El::detail::UsesCol(dist) ? model_.c : 1);
    return std::fmin(count, count / stride + model_.cyclic_block);
  }

  const Model& model_;
  double held_ = 0, messages_ = 0;
};

// The cost and the workspace of some steps, which run one after the other.
class Need {
 public:
  // No step may take more entries than `room`.
  explicit Need(double room) : room_(room) {}

  // One way to take the next step, numbered from 1. Its cost takes longer to find than its room.
  template <typename Cost>
  void Offer(int winner, const Workspace& workspace, Cost winnerCost) {
    if (workspace.Entries() > room_) return;
    const Way way{winner, winnerCost(), workspace.Entries()};
    if (way.cost < best_.cost) best_ = way;
  }

  // For a step that is no seed, and costs little.
  void Reserve(const Workspace& workspace) { entries = std::fmax(entries, workspace.Entries()); }

  // Settles on the cheapest that has room. Without one, the cost is infinite.
  void Take() {
    winners.push_back(best_.winner);
    cost += best_.cost;
    entries = std::fmax(entries, best_.entries);
    best_ = {};
  }

  double cost = 0, entries = 0;
  El::detail::Vector<int> winners;

 private:
  struct Way {
    int winner = 1;
    double cost = HUGE_VAL, entries = 0;
  };

  double room_;
  Way best_;
};

}  // namespace dxter::scalapack

#endif
