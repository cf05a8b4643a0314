// Random problems for a seed, and the comparison of their results.
#pragma once

#include <numeric>

#include "harness.hpp"

namespace harness {

enum class Kind { scalar, real, matrix, triangular, hermitian, symmetric, diagonal, pivots };

struct Spec {
  const char* name;
  Kind kind;
  char uplo, diag;    // diag is N, U, or G if the caller gives it
  int rows, columns;  // positions among the seed's sizes, or -1
  bool written;
  bool temporary;  // the reference needs it, and a printed function has its own
};

struct Seed {
  int size_count;
  bool composite;  // of several steps, so that one may be handed an ill-conditioned matrix
  std::vector<Spec> operands;
  // Sets the constants among some sizes, and appends those that are made of others.
  std::vector<int> (*all_sizes)(const int* given) = nullptr;
  bool real = false;  // refuses complex data

  std::vector<int> complete(const std::vector<int>& sizes) const {
    return all_sizes ? all_sizes(sizes.data()) : sizes;
  }

  bool has(Kind kind) const {
    return std::any_of(operands.begin(), operands.end(),
                       [&](const Spec& s) { return s.kind == kind; });
  }

  bool is_pivoted(const Spec& spec) const { return spec.kind == Kind::matrix && has(Kind::pivots); }

  // Whether an operand is one that a routine may divide by.
  bool has_diagonal(const Spec& spec) const {
    return spec.kind == Kind::triangular || is_pivoted(spec) ||
           (spec.kind == Kind::matrix && spec.rows == spec.columns);
  }
};

// An operand as a library call reads it, with the BLAS's flags.
struct Use {
  int operand;
  char trans, uplo, diag;
  Kind kind;
};

struct Case {
  std::vector<int> sizes;
  unsigned number = 0;      // seeds the data, and picks offsets, poison, scalars and diagonal
  bool plain = false;       // for races: no offsets, and no special scalars
  bool indefinite = false;  // Hermitian operands get a negative diagonal entry
  bool singular = false;    // triangular and square ones get a column of zeros
  bool recorded = false;    // the data is the JVM's, and pivots hold the distances of their swaps
};

inline Case plain(const Seed& seed, int size) {
  return {seed.complete(std::vector<int>(seed.size_count, size)), 0, true};
}

// Each size at each edge, in every combination or in a sample that starts with the first edge.
// Every case comes in several variants where there are few. Then come the operands that must be
// refused.
inline std::vector<Case> cases(const Seed& seed, const std::vector<int>& edges, std::size_t most,
                               unsigned salt, bool singular) {
  const std::size_t count = edges.size();
  const double combinations = std::pow(count, seed.size_count);
  const bool all = combinations <= most;
  std::mt19937 random(salt);
  std::vector<Case> result;
  for (std::size_t i = 0; i < most && i < std::max(combinations, 4.0 * count); i++) {
    Case c{{}, unsigned(random())};
    for (std::size_t size = 0, rest = i; int(size) < seed.size_count; size++, rest /= count) {
      c.sizes.push_back(edges[all || i == 0 ? rest % count : random() % count]);
    }
    c.sizes = seed.complete(c.sizes);
    result.push_back(c);
  }
  const std::vector<int> large = plain(seed, edges.front()).sizes;
  if (seed.operands.back().temporary) return result;
  if (most > 0 && seed.has(Kind::hermitian)) result.push_back({large, 1, false, true});
  if (most > 0 && singular &&
      std::any_of(seed.operands.begin(), seed.operands.end(),
                  [&](const Spec& spec) { return seed.has_diagonal(spec); })) {
    result.push_back({large, 2, false, false, true});
  }
  return result;
}

struct Rows {
  int from, to;
};

// A column-major matrix inside a larger one, whose other entries must stay as they are.
template <class T>
struct Host {
  int rows, columns, top, left, ld, width;
  std::vector<T> data;

  T* corner() { return data.data() + top + std::size_t(left) * ld; }
  // These indices count from the corner of the larger matrix.
  T& at(int i, int j) { return data[i + std::size_t(j) * ld]; }
  const T& at(int i, int j) const { return data[i + std::size_t(j) * ld]; }

  bool same_bits(const Host& other, int j, int from, int to) const {
    return from == to ||
           std::memcmp(&at(from, j), &other.at(from, j), sizeof(T) * (to - from)) == 0;
  }
};

template <class T>
struct Problem {
  Seed seed;
  Case shape;
  bool unit;
  std::vector<Host<T>> operands;
  std::vector<Real<T>> slack;  // by operand: what the problem's conditioning adds to the tolerance

  // What must not be read holds NaN or, to show a write, a marker.
  Problem(const Seed& of, const Case& c)
      : seed(of), shape(c), unit(!c.plain && c.number % 2 == 1), slack(of.operands.size()) {
    std::minstd_rand random(c.number + 1);
    const T poison = c.number / 2 % 2 == 0 && !c.plain ? T(NAN) : T(-7777);
    for (const Spec& spec : seed.operands) {
      operands.push_back(spec.rows < 0                 ? sample_scalar(spec, random)
                         : spec.kind == Kind::pivots   ? no_pivots(spec)
                         : spec.kind == Kind::diagonal ? sample_diagonal(spec, random)
                                                       : sample(spec, poison, random));
    }
  }

  T scalar(int index) const { return operands[index].data[0]; }
  char diagonal(char diag) const { return diag != 'G' ? diag : unit ? 'U' : 'N'; }
  Use use(int index, char trans, char uplo, char diag, Kind kind) const {
    return {index, trans, uplo, diagonal(diag), kind};
  }

  Rows stored_rows(const Spec& spec, int rows, int j) const {
    if (spec.kind == Kind::matrix || spec.columns < 0) return {0, rows};
    const int implicit = diagonal(spec.diag) != 'N';
    return spec.uplo == 'L' ? Rows{j + implicit, rows} : Rows{0, j + 1 - implicit};
  }

  bool stores(const Spec& spec, int i, int j) const {
    const auto [from, to] = stored_rows(spec, i + 1, j);
    return from <= i && i < to;
  }

  // Calls action(i, j) on the stored entries, with indices into the larger matrix.
  template <class Action>
  void for_each_stored(int index, Action action) const {
    const Host<T>& host = operands[index];
    for (int j = 0; j < host.columns; j++) {
      const auto [from, to] = stored_rows(seed.operands[index], host.rows, j);
      for (int i = from; i < to; i++) action(host.top + i, host.left + j);
    }
  }

  Real<T> norm(int index) const {
    Real<T> largest = 1;
    for_each_stored(index, [&](int i, int j) {
      largest = std::max(largest, magnitude(operands[index].at(i, j)));
    });
    return largest;
  }

  // Changes the last bits of every matrix.
  void nudge() {
    std::minstd_rand random(1);
    for (int index = 0; index < int(operands.size()); index++) {
      if (seed.operands[index].columns < 0) continue;
      for_each_stored(index, [&](int i, int j) {
        operands[index].at(i, j) *=
            1 + (int(random() / 7 % 9) - 4) * std::numeric_limits<Real<T>>::epsilon();
      });
    }
  }

  // Allows for as much as a nudge has changed the results. False if that leaves nothing to check.
  bool allow_for(const Problem& nudged) {
    bool sound = true;
    for (int index = 0; index < int(operands.size()); index++) {
      if (seed.operands[index].temporary || !seed.operands[index].written) continue;
      const Real<T> most = norm(index) / 100;
      for_each_stored(index, [&](int i, int j) {
        const Real<T> change =
            16 * magnitude(operands[index].at(i, j) - nudged.operands[index].at(i, j));
        slack[index] = std::max(slack[index], change);
        sound &= change < most;
      });
    }
    return sound;
  }

  // False if a seed has given a Hermitian matrix a value that is not, as by a complex factor.
  bool has_real_diagonals() const {
    bool real = true;
    for (int index = 0; index < int(operands.size()); index++) {
      if (seed.operands[index].kind != Kind::hermitian) continue;
      const Host<T>& host = operands[index];
      const Real<T> allowed = tolerance(index);
      for (int i = 0; i < host.rows; i++)
        real &= !(std::abs(std::imag(host.at(host.top + i, host.left + i))) > allowed);
    }
    return real;
  }

  // The most by which a result may differ from this problem's.
  Real<T> tolerance(int index) const {
    const int length = *std::max_element(shape.sizes.begin(), shape.sizes.end());
    return (length + 64) * std::numeric_limits<Real<T>>::epsilon() * norm(index) + slack[index];
  }

  // The rows that hold results, in a column of the larger matrix.
  Rows result_rows(int index, int j) const {
    const Host<T>& host = operands[index];
    const int column = j - host.left;
    if (!seed.operands[index].written || column < 0 || column >= host.columns) return {0, 0};
    const auto [from, to] = stored_rows(seed.operands[index], host.rows, column);
    return {host.top + from, host.top + to};
  }

  // Whether an entry of the larger matrix is right: close if it is a result, else the same bits.
  bool agrees(int index, int i, int j, T found, Real<T> tolerance) const {
    if (seed.operands[index].temporary) return true;
    const Host<T>& host = operands[index];
    const auto [from, to] = result_rows(index, j);
    return from <= i && i < to ? magnitude(found - host.at(i, j)) <= tolerance
                               : std::memcmp(&found, &host.at(i, j), sizeof found) == 0;
  }

  std::string wrong_entry(int index, int i, int j) const {
    return std::string(seed.operands[index].name) + "(" + std::to_string(i - operands[index].top) +
           ", " + std::to_string(j - operands[index].left) + ") is wrong";
  }

  // Empty if the other problem holds the same results as this one.
  std::string difference(const Problem& other) const {
    for (int index = 0; index < int(operands.size()); index++) {
      const Host<T>& ours = operands[index];
      const Host<T>& theirs = other.operands[index];
      const Real<T> allowed = seed.operands[index].written ? tolerance(index) : 0;
      for (int j = 0; j < ours.width; j++) {
        // Most entries are no results, and those are compared in two runs.
        const auto [from, to] = result_rows(index, j);
        const bool kept =
            ours.same_bits(theirs, j, 0, from) && ours.same_bits(theirs, j, to, ours.ld);
        for (int i = kept ? from : 0; i < (kept ? to : ours.ld); i++) {
          if (!agrees(index, i, j, theirs.at(i, j), allowed)) return wrong_entry(index, i, j);
        }
      }
    }
    return "";
  }

 private:
  static Real<T> magnitude(T value) {
    return std::abs(std::real(value)) + std::abs(std::imag(value));
  }

  static T entry(std::minstd_rand& random) {
    const auto uniform = [&] { return Real<T>(random() * (2.0 / random.max()) - 1); };
    if constexpr (is_complex<T>) {
      return T{uniform(), uniform()};
    } else {
      return uniform();
    }
  }

  // Entry i is to be the row of the original matrix that ends in row i.
  Host<T> no_pivots(const Spec& spec) const {
    const int rows = shape.sizes[spec.rows];
    return {rows, 1, 0, 0, rows, 1, std::vector<T>(rows, T(-1))};
  }

  Host<T> sample_diagonal(const Spec& spec, std::minstd_rand& random) const {
    const int rows = shape.sizes[spec.rows], ld = std::max(rows, 1);
    Host<T> host{rows, 1, 0, 0, ld, 1, std::vector<T>(ld)};
    for (T& value : host.data) value = 1 + std::real(entry(random)) / 2;
    return host;
  }

  Host<T> sample_scalar(const Spec& spec, std::minstd_rand& random) const {
    const unsigned choice = shape.plain ? 2 : random() / 7 % 8;
    const T value = choice < 2 ? T(choice) : entry(random) + T(2);
    return {1, 1, 0, 0, 1, 1, {spec.kind == Kind::real ? T(std::real(value)) : value}};
  }

  // A large diagonal keeps matrices well conditioned and Hermitian ones positive definite. Shuffled
  // rows then give pivoting plenty to do, and no close calls.
  Host<T> sample(const Spec& spec, T poison, std::minstd_rand& random) const {
    const int rows = shape.sizes[spec.rows], columns = shape.sizes[spec.columns];
    const auto margin = [&] { return shape.plain ? 0 : int(random() / 7 % 6); };
    const int top = margin(), left = margin();
    const int ld = std::max(1, top + rows + margin()), width = left + columns + !shape.plain;
    Host<T> host{
        rows, columns, top, left, ld, width, std::vector<T>(std::size_t(ld) * width, poison)};
    const bool dominant = spec.rows == spec.columns || seed.is_pivoted(spec);
    const Real<T> scale = dominant ? 1 / std::sqrt(Real<T>(rows)) : 1;
    std::vector<int> row(rows);
    std::iota(row.begin(), row.end(), top);
    if (seed.is_pivoted(spec)) std::shuffle(row.begin(), row.end(), random);
    for (int j = 0; j < columns; j++) {
      const bool spoiled = j == 2 * rows / 3;
      const auto [from, to] = stored_rows(spec, rows, j);
      for (int i = from; i < to; i++) {
        T& value = host.at(row[i], left + j) = entry(random) * scale;
        if (i == j && dominant) {
          // The Cholesky factor that comes with a Hermitian matrix has a real diagonal too.
          if (seed.has(Kind::hermitian)) value = std::real(value);
          value += T(shape.indefinite && spoiled && spec.kind == Kind::hermitian ? -4 : 4);
        }
        if (shape.singular && spoiled && seed.has_diagonal(spec)) value = 0;
      }
    }
    return host;
  }
};

// Counts cases, and keeps the first failure.
struct Tally {
  int count = 0;
  std::string failure;
  bool complex = false;

  template <class T>
  void add(const Problem<T>& problem, const std::string& difference) {
    count++;
    complex |= is_complex<T>;
    if (difference.empty() || !failure.empty()) return;
    failure = difference + " in type " + letter<T> + " with sizes";
    for (int size : problem.shape.sizes) failure += " " + std::to_string(size);
  }

  void report(const std::string& routine, const std::string& machine) const {
    harness::report(routine, machine, failure.empty(),
                    failure.empty() ? std::to_string(count) + (complex ? " cases in s, d, c and z"
                                                                       : " cases in s and d")
                                    : failure);
  }
};

// A generated function, and the library calls that it must agree with, if there are any.
template <class T, class Library, class Operands>
struct Routine {
  const char* name;
  const Seed& seed;
  void (*reference)(Library&, const Problem<T>&);
  typename Operands::Status (*generated)(Operands&);
};

}  // namespace harness
