// What the native drivers of all targets share: random problems for a seed, and their comparison.
// A driver reports in lines of tab-separated fields, which Harness.java reads.
#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <random>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace harness {

template <class T>
using Real = decltype(std::abs(T()));

template <class T>
constexpr bool is_complex = !std::is_same_v<T, Real<T>>;

template <class T>
constexpr char letter = "sdcz"[2 * is_complex<T> + std::is_same_v<Real<T>, double>];

template <class Action>
void for_each_type(Action action) {
  action(float());
  action(double());
  action(std::complex<float>());
  action(std::complex<double>());
}

template <class Action>
void for_type(char type, Action action) {
  for_each_type([&](auto zero) {
    if (letter<decltype(zero)> == type) action(zero);
  });
}

// Whether this process reports. Among MPI ranks, only one does.
inline bool speaks = true;

inline void say(const std::string& line) {
  if (speaks) std::printf("%s\n", line.c_str());
  std::fflush(stdout);
}

enum Status { refused = 2, missing = 3 };

[[noreturn]] inline void stop(Status status, const std::string& message) {
  speaks = true;
  say("stop\t" + message);
  std::exit(status);
}

enum class Kind { scalar, matrix, triangular, hermitian };

struct Spec {
  const char* name;
  Kind kind;
  char uplo, diag;    // diag is N, U, or G if the caller gives it
  int rows, columns;  // positions among the seed's sizes
  bool written;
};

struct Seed {
  int size_count;
  std::vector<Spec> operands;
};

// An operand as a library call reads it, with the BLAS's flags.
struct Use {
  int operand;
  char trans, uplo, diag;
};

struct Case {
  std::vector<int> sizes;
  unsigned number = 0;      // seeds the data, and picks offsets, poison, scalars and diagonal
  bool plain = false;       // for races: no offsets, and no special scalars
  bool indefinite = false;  // Hermitian operands get a negative diagonal entry
};

// Each size at each edge, in every combination or in a sample of them. Every case comes in several
// variants where there are few.
inline std::vector<Case> cases(const Seed& seed, const std::vector<int>& edges, std::size_t most) {
  const std::size_t count = edges.size();
  const bool all = std::pow(count, seed.size_count) <= most;
  const std::size_t total = all ? std::size_t(std::pow(count, seed.size_count) + 0.5) : most;
  std::mt19937 random(1);
  std::vector<Case> result;
  for (std::size_t i = 0; i < std::max(total, 4 * count); i++) {
    Case c{{}, unsigned(random())};
    for (std::size_t size = 0, rest = i; int(size) < seed.size_count; size++, rest /= count) {
      c.sizes.push_back(edges[all ? rest % count : i < count ? i : random() % count]);
    }
    result.push_back(c);
  }
  for (const Spec& spec : seed.operands) {
    if (spec.kind == Kind::hermitian) {
      result.push_back({std::vector<int>(seed.size_count, edges.back()), 1, false, true});
    }
  }
  return result;
}

// A column-major matrix inside a larger one, whose other entries must stay as they are.
template <class T>
struct Host {
  int rows, columns, top, left, ld, width;
  std::vector<T> data;

  T* corner() { return data.data() + top + std::size_t(left) * ld; }
  // These indices count from the corner of the larger matrix.
  T& at(int i, int j) { return data[i + std::size_t(j) * ld]; }
  const T& at(int i, int j) const { return data[i + std::size_t(j) * ld]; }
};

template <class T>
struct Problem {
  Seed seed;
  Case shape;
  bool unit;
  std::vector<Host<T>> operands;

  // What must not be read holds NaN or, to show a write, a marker.
  Problem(const Seed& of, const Case& c) : seed(of), shape(c), unit(!c.plain && c.number % 2 == 1) {
    std::minstd_rand random(c.number + 1);
    const T poison = c.number / 2 % 2 == 0 && !c.plain ? T(NAN) : T(-7777);
    for (const Spec& spec : seed.operands) {
      operands.push_back(spec.kind == Kind::scalar ? sample_scalar(random)
                                                   : sample(spec, poison, random));
    }
  }

  T scalar(int index) const { return operands[index].data[0]; }
  char diagonal(char diag) const { return diag != 'G' ? diag : unit ? 'U' : 'N'; }
  Use use(int index, char trans, char uplo, char diag) const {
    return {index, trans, uplo, diagonal(diag)};
  }

  bool stores(const Spec& spec, int i, int j) const {
    if (spec.kind == Kind::matrix || spec.kind == Kind::scalar) return true;
    return i == j ? diagonal(spec.diag) == 'N' : (i > j) == (spec.uplo == 'L');
  }

  // The most by which a result may differ from this problem's.
  Real<T> tolerance(int index) const {
    Real<T> largest = 0;
    const Host<T>& host = operands[index];
    for (int j = 0; j < host.columns; j++) {
      for (int i = 0; i < host.rows; i++) {
        if (stores(seed.operands[index], i, j)) {
          largest = std::max(largest, magnitude(host.at(host.top + i, host.left + j)));
        }
      }
    }
    const int length = *std::max_element(shape.sizes.begin(), shape.sizes.end());
    return (length + 64) * std::numeric_limits<Real<T>>::epsilon() * std::max(largest, Real<T>(1));
  }

  // Whether an entry of the larger matrix is right: close if it is a result, else the same bits.
  bool agrees(int index, int i, int j, T found, Real<T> tolerance) const {
    const Host<T>& host = operands[index];
    const int row = i - host.top, column = j - host.left;
    const bool result = seed.operands[index].written && row >= 0 && row < host.rows &&
                        column >= 0 && column < host.columns &&
                        stores(seed.operands[index], row, column);
    return result ? magnitude(found - host.at(i, j)) <= tolerance
                  : std::memcmp(&found, &host.at(i, j), sizeof found) == 0;
  }

  std::string wrong_entry(int index, int i, int j) const {
    return std::string(seed.operands[index].name) + "(" + std::to_string(i - operands[index].top) +
           ", " + std::to_string(j - operands[index].left) + ") is wrong";
  }

  // Empty if the other problem holds the same results as this one.
  std::string difference(const Problem& other) const {
    for (int index = 0; index < int(operands.size()); index++) {
      const Real<T> allowed = tolerance(index);
      for (int j = 0; j < operands[index].width; j++) {
        for (int i = 0; i < operands[index].ld; i++) {
          if (!agrees(index, i, j, other.operands[index].at(i, j), allowed))
            return wrong_entry(index, i, j);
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

  Host<T> sample_scalar(std::minstd_rand& random) const {
    const unsigned choice = shape.plain ? 2 : random() / 7 % 8;
    return {1, 1, 0, 0, 1, 1, {choice < 2 ? T(choice) : entry(random) + T(2)}};
  }

  // A large diagonal keeps triangles well conditioned and Hermitian matrices positive definite.
  Host<T> sample(const Spec& spec, T poison, std::minstd_rand& random) const {
    const int rows = shape.sizes[spec.rows], columns = shape.sizes[spec.columns];
    const auto margin = [&] { return shape.plain ? 0 : int(random() / 7 % 6); };
    const int top = margin(), left = margin();
    const int ld = std::max(1, top + rows + margin()), width = left + columns + !shape.plain;
    Host<T> host{
        rows, columns, top, left, ld, width, std::vector<T>(std::size_t(ld) * width, poison)};
    const Real<T> scale = spec.kind == Kind::matrix ? 1 : 1 / std::sqrt(Real<T>(rows));
    for (int j = 0; j < columns; j++) {
      for (int i = 0; i < rows; i++) {
        if (!stores(spec, i, j)) continue;
        T& value = host.at(top + i, left + j) = entry(random) * scale;
        if (i == j && spec.kind == Kind::triangular) value += T(4);
        if (i == j && spec.kind == Kind::hermitian) {
          value = std::real(value) + (shape.indefinite && i == 2 * rows / 3 ? -4 : 4);
        }
      }
    }
    return host;
  }
};

// Counts cases, and keeps the first failure.
struct Tally {
  int count = 0;
  std::string failure;

  template <class T>
  void add(const Problem<T>& problem, const std::string& difference) {
    count++;
    if (difference.empty() || !failure.empty()) return;
    failure = difference + " in type " + letter<T> + " with sizes";
    for (int size : problem.shape.sizes) failure += " " + std::to_string(size);
  }

  void report(const std::string& subject) const {
    say("verdict\t" + subject +
        (failure.empty() ? "\tpass\t" + std::to_string(count) + " cases in s, d, c and z"
                         : "\tfail\t" + failure));
  }
};

}  // namespace harness
