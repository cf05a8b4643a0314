// How a winner's cost is summed over its loops, in the same way as in dxter's search. A loop's body
// gives the cost of one iteration, from the extents before, within and after its block.
#ifndef DXTER_LIBRARY_COST_H
#define DXTER_LIBRARY_COST_H

#include <algorithm>
#include <cmath>
#include <initializer_list>

namespace dxt_cost {

// A quotient that should be whole may come out a little above.
inline double ceil(double x) { return std::ceil(x - 1e-9); }

template <typename Body>
double iteration(double extent, double before, double within, const Body& body) {
  const double parts[] = {before, within, std::fmax(0, extent - before - within)};
  return body(parts);
}

// Two weighted iterations and the ragged last one stand for all, which is exact for cubics.
template <typename Body>
double sweep(double extent, double block, const Body& body) {
  const double full = std::floor(extent / block), rest = extent - full * block;
  double cost = rest > 0 ? iteration(extent, full * block, rest, body) : 0;
  if (full > 0) {
    const double middle = (full - 1) / 2, spread = std::sqrt((full * full - 1) / 12);
    for (const double index : {middle - spread, middle + spread})
      cost += full / 2 * iteration(extent, index * block, block, body);
  }
  return cost;
}

template <typename Body>
double peel(double extent, double block, const Body& body) {
  return iteration(extent, 0, std::fmin(extent, block), body);
}

// The first half is whole blocks.
template <typename Body>
double halve(double extent, double block, const Body& body) {
  return extent > block ? peel(extent, std::ceil(extent / block / 2) * block, body) : 0;
}

// The end of a recursion.
template <typename Body>
double base(double extent, double block, const Body& body) {
  return extent > block ? 0 : peel(extent, block, body);
}

// The position of the first least cost, from 1.
inline int cheapest(std::initializer_list<double> costs) {
  return int(std::min_element(costs.begin(), costs.end()) - costs.begin()) + 1;
}

}  // namespace dxt_cost

#endif
