// Compares solves, inverses and products with Netlib's on badly scaled and non-finite data: the
// runtime's kernels in every form, and every winner of a library. The arguments are the grid's
// height and Netlib's folder.
#include <functional>
#include <random>

#include "netlib.hpp"
#include "winners.hpp"

template <typename T>
class Trials {
  using Real = Base<T>;
  using Limits = std::numeric_limits<Real>;
  using Array = std::vector<T>;
  using Spread = DistMatrix<T>;
  using Whole = DistMatrix<T, STAR, STAR>;
  using Exponents = std::vector<int>;
  static constexpr bool complex = !std::is_same_v<T, Real>;
  static constexpr int n = 27;

  // Scaling an entry of A and of B by these powers of two scales that of the result by the third.
  struct Powers {
    int a, b, result;
  };

  // An operation on square matrices that overwrites B, of which it may store one triangle.
  struct Subject {
    std::string name;
    char stored;
    std::function<Powers(const Exponents& r, const Exponents& c, int i, int j)> powers;
    std::function<int(const T* A, T* B)> reference;  // gives LAPACK's info
    std::vector<std::function<void(const Spread& A, Spread& B)>> ours;
  };

 public:
  Trials(const Grid& grid, const Netlib& netlib) : g(grid), netlib_(netlib) {}

  void run() {
    for (LeftOrRight side : {LEFT, RIGHT}) {
      for (UpperOrLower uplo : {LOWER, UPPER}) {
        for (Orientation o : {NORMAL, TRANSPOSE, ADJOINT}) {
          for (UnitOrNonUnit diag : {NON_UNIT, UNIT}) triangular(side, uplo, o, diag);
        }
      }
    }
    for (UpperOrLower uplo : {LOWER, UPPER}) inverse(uplo);
    factorizations();
    scalars();
    smallTriangles();
    if constexpr (complex) hermitianDiagonals();
  }

 private:
  void triangular(LeftOrRight side, UpperOrLower uplo, Orientation o, UnitOrNonUnit diag) {
    const std::string form{"LR"[side], "LU"[uplo], "NTC"[o], "NU"[diag]};
    const T alpha(-1);
    for (const bool solve : {true, false}) {
      Subject s{(solve ? "trsm" : "trmm") + (" " + form), 'G', {}, {}, {}};
      // The rows of op(A) are scaled by r and its columns by c, which a unit diagonal ties to r.
      s.powers = [=](const Exponents& r, const Exponents& c, int i, int j) {
        const auto col = [&](int k) { return diag == UNIT ? -r[k] : c[k]; };
        const int a = o == NORMAL ? r[i] + col(j) : r[j] + col(i);
        const int product = side == LEFT ? r[i] : col(j), factor = side == LEFT ? -col(i) : -r[j];
        return solve ? Powers{a, product, factor} : Powers{a, factor, product};
      };
      s.reference = [=](const T* A, T* B) {
        netlib_.call<T>(s.name.substr(0, 4), form[0], form[1], form[2], form[3], n, n, alpha, A, n,
                        B, n);
        return 0;
      };
      s.ours.push_back([=](const Spread& A, Spread& B) {
        Whole X(B);
        solve ? LocalTrsm(side, uplo, o, diag, alpha, Whole(A), X, true)
              : LocalTrmm(side, uplo, o, diag, alpha, Whole(A), X);
        B = X;
      });
      const auto add = [&](const char* name, const auto& winners) {
        for (auto winner : winners) {
          if (s.name.find(name) == 0)
            s.ours.push_back([=](const Spread& A, Spread& B) { winner(diag, alpha, A, B); });
        }
      };
      add("trsm LLN", winners::trsm_lln<T>);
      add("trsm RUC", winners::trsm_ruc<T>);
      add("trmm LLN", winners::trmm_lln<T>);
      add("trmm RUC", winners::trmm_ruc<T>);
      compare(s, s.ours.size() > 1 ? 12 : 6);
    }
  }

  // A routine of LAPACK that takes a triangle in B, after some flags.
  template <typename... Flags>
  int lapack(const char* name, T* B, Flags... flags) const {
    int info;
    netlib_.call<T>(name, flags..., n, B, n, &info);
    return info;
  }

  void inverse(UpperOrLower uplo) {
    Subject s{"trtri", "LU" [uplo], {}, {}, {}};
    s.powers = [](auto& r, auto& c, int i, int j) { return Powers{0, r[i] + c[j], -c[i] - r[j]}; };
    s.reference = [&](const T*, T* B) { return lapack("trtri", B, s.stored, 'N'); };
    s.ours.push_back([=](const Spread&, Spread& B) {
      Whole X(B);
      LocalTriangularInverse(uplo, NON_UNIT, X);
      B = X;
    });
    for (auto winner : uplo == LOWER ? winners::triinv_l<T> : winners::triinv_u<T>)
      s.ours.push_back([=](const Spread&, Spread& B) { winner(NON_UNIT, B); });
    compare(s, 30);
  }

  void factorizations() {
    const auto half = [](auto& r, auto& c, int i) { return (r[i] + c[i]) / 2; };
    compare({"potrf",
             'L',
             [=](auto& r, auto& c, int i, int j) {
               return Powers{0, half(r, c, i) + half(r, c, j), half(r, c, i)};
             },
             [&](const T*, T* B) { return lapack("potrf", B, 'L'); },
             {[](const Spread&, Spread& B) { dxter::chol_l(B); }}},
            18);
    compare({"potri",
             'U',
             [=](auto& r, auto& c, int i, int j) {
               return Powers{0, half(r, c, i) + half(r, c, j), -half(r, c, i) - half(r, c, j)};
             },
             [&](const T*, T* B) {
               const int info = lapack("potrf", B, 'U');
               return info != 0 ? info : lapack("potri", B, 'U');
             },
             {[](const Spread&, Spread& B) { dxter::spd_inv_u(B); }}},
            18);
    compare({"hegst",
             'L',
             [=](auto& r, auto& c, int i, int j) {
               return Powers{half(r, c, i), half(r, c, i) + half(r, c, j), 0};
             },
             [&](const T* A, T* B) {
               int info;
               Array L(A, A + n * n);
               netlib_.call<T>(complex ? "hegst" : "sygst", 1, 'L', n, B, n, L.data(), n, &info);
               return info;
             },
             {[](const Spread& A, Spread& B) { dxter::two_sided_trsm_l(B, A); }}},
            18);
    compare({"getrf",
             'G',
             [](auto& r, auto& c, int i, int j) {
               return Powers{0, r[j] + c[j], i <= j ? r[j] + c[j] : 0};
             },
             [&](const T*, T* B) {
               int info, pivots[n];
               netlib_.call<T>("getrf", n, n, B, n, &pivots[0], &info);
               return info;
             },
             {[&](const Spread&, Spread& B) {
               DistPermutation P(g);
               dxter::lu(B, P);
             }}},
            30);
  }

  // An optimized BLAS has kernels of their own for the edges. A NaN in column 1 of L can only reach
  // the first two columns of B * L and B * inv(L).
  void smallTriangles() {
    for (int order = 3; order < 12; order++) {
      for (int rows = 1; rows < 8; rows++) {
        Whole L(order, order, g), X(rows, order, g);
        fill(L, [](int i, int j) { return T(i == 2 && j == 1 ? Limits::quiet_NaN() : 1); });
        fill(X, [](int, int) { return T(1); });
        LocalTrmm(RIGHT, LOWER, NORMAL, NON_UNIT, T(1), L, X);
        LocalTrsm(RIGHT, LOWER, NORMAL, NON_UNIT, T(1), L, X);
        CHECK(holds(X(ALL, IR(2, END)), [](int, int) { return T(1); }));
      }
    }
  }

  // Zero for a scalar hides an operand, and a real one leaves the parts of an entry apart.
  void scalars() {
    const T nan(Limits::quiet_NaN()), infinite = Limits::infinity() + noise<T>(1, 2);
    Spread bad(n, n, g), A(n, n, g), C(n, n, g);
    fill(bad, [&](int, int) { return nan; });
    fill(A, noise<T>);
    const auto zero = [](int, int) { return T(0); };
    for (const auto& all : {winners::trsm_lln<T>, winners::trmm_lln<T>}) {
      for (auto winner : all) {
        winner(NON_UNIT, T(0), bad, C = bad);
        CHECK(holds(C, zero));
      }
    }
    for (const auto& all : {winners::gemm_nn<T>, winners::hemm_ll<T>}) {
      for (auto winner : all) {
        winner(T(0), bad, bad, T(1), C = A);
        CHECK(holds(C, noise<T>));
      }
    }
    for (const Real beta : {1, 2}) {
      const auto scaled = [&](int i, int j) {
        return i < j ? infinite : i > j ? beta * infinite : T(Limits::infinity());
      };
      for (auto winner : winners::herk_ln<T>) {
        Spread zeros(g);
        Zeros(zeros, n, n);
        fill(C, [&](int, int) { return infinite; });
        winner(1, zeros, beta, C);
        CHECK(holds(C, scaled));
      }
    }
    const auto realDiagonal = [&] {
      return holds(C, [&](int i, int j) {
        const T entry = C.GetLocal(i / C.ColStride(), j / C.RowStride());
        return i == j ? T(std::real(entry)) : entry;
      });
    };
    Spread B(n, n, g);
    fill(B, [](int i, int j) { return noise<T>(j, i) / Real(3); });
    for (auto winner : winners::herk_ln<T>) {
      winner(Real(0.3), B, 1, C = A);
      CHECK(realDiagonal());
    }
    for (auto winner : winners::her2k_uc<T>) {
      winner(noise<T>(3, 4), A, B, 1, C = A);
      CHECK(realDiagonal());
    }
  }

  // A call may write H and C. Neither result may depend on the imaginary parts of H's diagonal.
  template <typename Winners, typename Call>
  void ignoresImaginaryDiagonal(const char* name, const Winners& winners, Call call) {
    for (auto winner : winners) {
      std::vector<Whole> results;
      for (const Real imaginary : {Real(0), Limits::quiet_NaN()}) {
        Spread H(n, n, g), C(n, n, g);
        fill(H, [&](int i, int j) { return i == j ? T(2 * n, imaginary) : noise<T>(i, j); });
        fill(C, [](int i, int j) { return i == j ? T(n) : noise<T>(j, i); });
        results.emplace_back(call(winner, H, C));
      }
      const bool same = holds(results[0], [&](int i, int j) { return results[1].GetLocal(i, j); });
      if (!same) std::printf("%s reads an imaginary part of the diagonal\n", name);
    }
  }

  void hermitianDiagonals() {
    const T alpha = noise<T>(3, 4);
    Spread B(n, n, g);
    fill(B, noise<T>);
    const auto product = [&](auto f, Spread& H, Spread& C) { return f(alpha, H, B, alpha, C), C; };
    const auto alone = [](auto f, Spread& H, Spread&) { return f(H), H; };
    const auto reduced = [](auto f, Spread& H, Spread& C) { return f(H, C), H; };
    const auto summed = [](auto f, Spread& H, Spread& C) { return f(H, C), C; };
    ignoresImaginaryDiagonal("hemm-ll", winners::hemm_ll<T>, product);
    ignoresImaginaryDiagonal("hemm-ru", winners::hemm_ru<T>, product);
    ignoresImaginaryDiagonal("chol-l", winners::chol_l<T>, alone);
    ignoresImaginaryDiagonal("spd-inv-u", winners::spd_inv_u<T>, alone);
    ignoresImaginaryDiagonal("two-sided-trsm-l", winners::two_sided_trsm_l<T>, reduced);
    ignoresImaginaryDiagonal("two-sided-trmm-u", winners::two_sided_trmm_u<T>, reduced);
    ignoresImaginaryDiagonal("add-to-matrix", winners::add_to_matrix<T>, summed);
    ignoresImaginaryDiagonal("add-to-triangle", winners::add_to_triangle<T>, summed);
    ignoresImaginaryDiagonal("herk-ln", winners::herk_ln<T>,
                             [&](auto f, Spread& H, Spread&) { return f(2, B, 3, H), H; });
    ignoresImaginaryDiagonal("her2k-uc", winners::her2k_uc<T>,
                             [&](auto f, Spread& H, Spread& C) { return f(alpha, B, C, 3, H), H; });
  }

  int draw(int count) { return int(random_() % count); }

  // Well conditioned, and of so few bits that a subnormal entry loses none. LU must swap its rows.
  Array sample(bool shuffled) {
    const int salt = draw(1000);
    Array A(n * n);
    for (int at = 0; at < n * n; at++) {
      const int i = shuffled ? (7 * (at % n) + 3) % n : at % n, j = at / n;
      const auto part = [&] { return Real((1 + draw(8)) * (draw(2) ? 1 : -1)) / 256; };
      A[at] = i == j ? T(1 + Real((i + salt) % 8) / 8) : T(part());
      if constexpr (complex) A[at].imag(i == j ? 0 : part());
    }
    return A;
  }

  // A few are at the ends of the range, or so far apart that their ratio is beyond it.
  Exponents exponents() {
    const int most = Limits::max_exponent,
              ends[] = {-most - 2, most - 1, -most * 3 / 5, most * 3 / 5};
    Exponents e(n);
    const int first = draw(4), kinds = 1 + draw(2);
    for (int count = 1 + draw(5); count-- > 0;) e[draw(n)] = ends[first ^ draw(kinds)];
    return e;
  }

  static T scaled(T x, int exponent) {
    Real* const parts = reinterpret_cast<Real*>(&x);
    for (int k = 0; k <= complex; k++) parts[k] = std::ldexp(parts[k], exponent);
    return x;
  }
  static bool finite(T x) { return std::isfinite(std::real(x)) && std::isfinite(std::imag(x)); }
  static bool near(T x, T y, Real slack) {
    return std::abs(x - y) <= slack * std::sqrt(Limits::epsilon()) / 16 * (1 + std::abs(y));
  }

  void compare(const Subject& s, int trials) {
    int fair = 0;
    for (int trial = 0; trial < trials || fair < trials / 2; trial++) {
      CHECK(trial < 4 * trials);
      Array A = sample(false), B = sample(s.name == "getrf"), expected = B;
      const auto stored = [&](int at) {
        return s.stored == 'G' || (s.stored == 'L' ? at % n >= at / n : at % n <= at / n);
      };
      Exponents r(n), c(n), powers(n * n);
      int info = s.reference(A.data(), expected.data());
      if (trial % 3 < 2) {
        (trial % 3 == 0 ? r : c) = exponents();
        for (int at = 0; at < n * n; at++) {
          const Powers p = s.powers(r, c, at % n, at / n);
          A[at] = scaled(A[at], p.a);
          B[at] = scaled(B[at], p.b);
          powers[at] = p.result;
        }
        Array theirs = B;
        bool right = s.reference(A.data(), theirs.data()) == 0;
        for (int at = 0; at < n * n; at++)
          right &= !stored(at) || near(scaled(theirs[at], -powers[at]), expected[at], 1);
        if (!right) continue;
        fair++;
      } else {
        const Real planted[] = {Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN()};
        const int i = draw(n), j = draw(2) == 0 ? std::clamp(i + draw(3) - 1, 0, n - 1) : draw(n);
        Array& spoiled = draw(3) == 0 ? A : B;
        spoiled[i + j * n] = planted[draw(3)];
        if (s.stored != 'G') spoiled[j + i * n] = spoiled[i + j * n];
        const Array clean = std::exchange(expected, B);
        info = s.reference(A.data(), expected.data());
        // What divides by an infinity may be finite and yet depend on it.
        for (int at = 0; complex && at < n * n; at++) {
          if (expected[at] != clean[at]) expected[at] = Limits::quiet_NaN();
        }
      }
      for (std::size_t way = 0; way < s.ours.size(); way++) {
        Spread a(n, n, g), b(n, n, g);
        fill(a, [&](int i, int j) { return A[i + j * n]; });
        fill(b, [&](int i, int j) { return B[i + j * n]; });
        int failure = 0;
        try {
          s.ours[way](a, b);
        } catch (const NonHPDMatrixException& error) {
          failure = error.Position() + 1;
        }
        int wrong = failure != info;
        for (int j = 0; info == 0 && j < b.LocalWidth(); j++) {
          for (int i = 0; i < b.LocalHeight(); i++) {
            const int at = b.GlobalRow(i) + b.GlobalCol(j) * n;
            wrong += stored(at) && finite(expected[at]) &&
                     !near(scaled(b.GetLocal(i, j), -powers[at]), expected[at], 4);
          }
        }
        if (wrong > 0) {
          std::printf("%s, way %zu, %zu bytes, trial %d: %d wrong, info %d for %d\n",
                      s.name.c_str(), way, sizeof(T), trial, wrong, failure, info);
        }
      }
    }
  }

  const Grid& g;
  const Netlib& netlib_;
  std::mt19937 random_{26};
};

int main(int argc, char** argv) {
  Environment environment(argc, argv);
  const Grid g(mpi::COMM_WORLD, std::atoi(argv[1]));
  const Netlib netlib(argv[2]);
  for (int blocksize : {5, 18}) {
    SetBlocksize(blocksize);
    Trials<float>(g, netlib).run();
    Trials<double>(g, netlib).run();
    Trials<Complex<float>>(g, netlib).run();
  }
  MPI_Barrier(MPI_COMM_WORLD);
  if (g.Rank() == 0) std::puts("passed");
}
