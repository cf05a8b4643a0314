// One call of an entry point: its arguments, and the decision to serve it or to pass it on.
#ifndef DXTER_SCALAPACK_CALL_HPP
#define DXTER_SCALAPACK_CALL_HPP

#include <bitset>
#include <functional>
#include <utility>

#include "blacs.hpp"
#include "need.hpp"

namespace dxter::scalapack {

using El::Int;

// Fortran passes addresses, and after them the length of each option letter.
template <std::size_t... argument, std::size_t... letter>
void Invoke(void* function, void** arguments, std::index_sequence<argument...>,
            std::index_sequence<letter...>) {
  using Function = void (*)(decltype(+arguments[argument])..., decltype(letter)...);
  reinterpret_cast<Function>(function)(arguments[argument]..., (letter * 0 + 1)...);
}

template <std::size_t arguments, std::size_t letters>
void Invoke(void* function, void** given) {
  Invoke(function, given, std::make_index_sequence<arguments>(),
         std::make_index_sequence<letters>());
}

// An entry point. Positions count from 1, and 0 says that there is no such argument.
struct Routine {
  const char* symbol;
  int info, lwork;
  // Calls ScaLAPACK's routine of this name. It is null if there is none.
  void (*invoke)(void* function, void** arguments);
  void* original = nullptr;
};

// An array argument, of which the steps get a view or a copy.
class Operand {
 public:
  // Copies a matrix into Elemental's layout if its tiles are larger than `tile`.
  virtual void Load(const El::Grid& grid, Int tile) = 0;
  // Gives the caller what the steps have written.
  virtual void Store() = 0;

  // What the model needs to know of a matrix. A replicated one has the largest tiles there are.
  double height = 0, width = 0;
  Int tile = 1, block = 1;
  bool written = false;

 protected:
  ~Operand() = default;
};

inline constexpr Int replicated = std::numeric_limits<Int>::max();

// A matrix is copied in so many parts, to keep its messages small.
inline constexpr Int strips = 8;

class Call {
 public:
  static constexpr int mostArguments = 256;

  using Needs = std::function<void(const Model&, Need&)>;
  // Takes the number of each step's winner.
  using Steps = std::function<void(const int*)>;

  // Runs `serve`, which says whether it has dealt with the call, and otherwise ScaLAPACK.
  template <typename T, std::size_t count>
  static void Enter(Routine& routine, bool (*serve)(Call&), std::array<void*, count> arguments) {
    static_assert(count <= mostArguments);
    Call(routine, arguments.data(), count, sizeof(T), El::detail::isComplex<T>).Run(serve);
  }

  // The arguments, by position.
  template <typename T>
  T* Array(int position) const {
    return static_cast<T*>(arguments_[position - 1]);
  }
  Int Integer(int position) { return Shared(*Array<Int>(position)); }
  char Letter(int position) { return char(Shared(*Array<char>(position) & ~('a' - 'A'))); }
  Int Size(int position);
  El::UnitOrNonUnit Diag(int position);
  // Notes a value that all processes must have alike.
  Int Shared(Int value) {
    digest_ = digest_ * 1000003 + unsigned(value);
    return value;
  }

  // Notes a bad argument, or a bad entry of a descriptor, unless the condition holds.
  void Require(bool condition, int position, int entry = 0) {
    if (!condition) fault_ = std::min(fault_, 100 * position + entry);
  }
  // The same where other processes may find nothing wrong.
  void RequireHere(bool condition, int position, int entry) {
    if (!condition) localFault_ = std::min(localFault_, 100 * position + entry);
  }
  bool Valid() const { return fault_ == noFault; }

  // The grid is that of the first descriptor, whose entry 2 stands at a position.
  const Context& Within(int handle, int position);
  void Add(Operand& operand) { operands_.push_back(&operand); }

  // Whether the call is so small that even the model would take too long.
  bool Slight(double volume) const;
  // The model of this call, with the operands as they lie.
  Model Prices() const;

  // Serves the call if that is cheaper than ScaLAPACK, which costs `rival`.
  bool Contest(double rival, const Needs& needs, const Steps& steps);
  // Serves a call that has no counterpart there.
  bool Serve(const Needs& needs, const Steps& steps);

 private:
  struct Plan;
  static constexpr int noFault = std::numeric_limits<int>::max();

  Call(Routine& routine, void** arguments, int count, int bytes, bool complex)
      : routine_(routine), arguments_(arguments), count_(count), bytes_(bytes), complex_(complex) {}

  void Run(bool (*serve)(Call&));
  void PassOn(void** arguments) const;
  Plan Price(Model model, const Needs& needs, double room) const;
  Plan Cheapest(const Needs& needs, double copies, bool large) const;
  Plan AnyPlan(const Needs& needs) const;
  bool RefusedByOriginal();
  int Vote(double bytes) const;
  bool Execute(const Plan& plan, const Steps& steps);
  void Report(Int info) const;

  Routine& routine_;
  void** arguments_;
  int count_, bytes_;
  bool complex_;
  std::bitset<mostArguments + 1> sizes_;
  bool empty_ = false;
  unsigned digest_ = 0;
  double gain_ = 0;  // ScaLAPACK's cost over ours, once both are known
  int fault_ = noFault, localFault_ = noFault;
  Context context_;
  El::detail::Vector<Operand*> operands_;
};

// The model before a call has set its grid and its blocks.
const Model& Defaults();

// What it costs to copy a process's entries into another layout.
double Converting(const Model& model, double entries);

}  // namespace dxter::scalapack

#endif
