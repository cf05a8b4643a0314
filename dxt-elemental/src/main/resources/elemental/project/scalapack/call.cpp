#include "call.hpp"

#include <dlfcn.h>

#include "options.hpp"

namespace dxter::scalapack {
namespace {

// ScaLAPACK's routines call each other. One that has been passed on runs as it would without us.
thread_local bool passing = false;

bool CanAllocate(double bytes) {
  void* volatile room = bytes < double(PTRDIFF_MAX) ? std::malloc(std::size_t(bytes) + 1) : nullptr;
  const bool had = room;
  std::free(room);
  return had;
}

Int InfoOf(int fault) { return fault % 100 == 0 ? -fault / 100 : -fault; }

}  // namespace

// A way to serve a call. Operands whose tiles are larger than the model's are copied.
struct Call::Plan {
  Model model;
  double cost = HUGE_VAL, workspace = 0, copies = 0;
  El::detail::Vector<int> winners{};
};

Int Call::Size(int position) {
  const Int size = Integer(position);
  Require(size >= 0, position);
  sizes_.set(position);
  empty_ |= size <= 0;
  return size;
}

El::UnitOrNonUnit Call::Diag(int position) {
  const char letter = Letter(position);
  Require(letter == 'N' || letter == 'U', position);
  return letter == 'U' ? El::UNIT : El::NON_UNIT;
}

const Context& Call::Within(int handle, int position) {
  if (operands_.empty()) context_ = Context(handle);
  Require(handle == context_.handle && context_.row >= 0, position, 2);
  return context_;
}

bool Call::Slight(double volume) const {
  return empty_ || (volume < Defaults().least_volume && Options::Get().policy == Options::MODEL);
}

Model Call::Prices() const {
  Model model = Defaults();
  model.r = context_.height;
  model.c = context_.width;
  if (Options::Get().block > 0) model.nb = Options::Get().block;
  model.complex = complex_;
  model.cyclic_block = model.their_block = 1;
  for (const Operand* operand : operands_) {
    model.their_block = std::fmax(model.their_block, operand->block);
    if (operand->tile != replicated)
      model.cyclic_block = std::fmax(model.cyclic_block, operand->tile);
  }
  return model;
}

void Call::Run(bool (*serve)(Call&)) {
  if (!routine_.invoke) {
    if (!serve(*this)) Report(InfoOf(fault_));
  } else if (passing || Options::Get().policy == Options::PASS || !serve(*this)) {
    if (Options::Get().log && context_.row == 0 && context_.column == 0)
      std::fprintf(stderr, "dxter: %s passed on\n", routine_.symbol);
    PassOn(arguments_);
  }
}

void Call::PassOn(void** arguments) const {
  if (!routine_.original) routine_.original = dlsym(RTLD_NEXT, routine_.symbol);
  if (!routine_.original) El::detail::EndJob("no library after this one has", routine_.symbol);
  const bool outer = std::exchange(passing, true);
  routine_.invoke(routine_.original, arguments);
  passing = outer;
}

Call::Plan Call::Price(Model model, const Needs& needs, double room) const {
  Plan plan{model, 0};
  for (const Operand* operand : operands_) {
    if (operand->tile <= model.cyclic_block) continue;
    const double entries =
        std::ceil(operand->height / model.r) * std::ceil(operand->width / model.c);
    plan.copies += entries;
    plan.cost += (1 + operand->written) * Converting(model, entries);
    Model theirs = model;
    theirs.cyclic_block = operand->tile;
    const double strip = std::ceil(operand->width / strips);
    plan.workspace = std::fmax(
        plan.workspace, Workspace(theirs).Moves(operand->height, El::MC, strip, El::MR).Entries());
  }
  Need need(room - plan.copies);
  if (plan.copies < room) needs(model, need);
  plan.workspace = std::fmax(plan.workspace, need.entries);
  plan.cost = plan.copies + plan.workspace < room ? plan.cost + need.cost : HUGE_VAL;
  plan.winners = need.winners;
  return plan;
}

// Tries the operands as they lie, and then with those copied whose tiles are largest. A large call
// has time to try several block sizes, and another tries a smaller one if it lacks the room.
Call::Plan Call::Cheapest(const Needs& needs, double copies, bool large) const {
  const Options& options = Options::Get();
  Model model = Prices();
  double room = 0;
  for (const Operand* operand : operands_)
    room += operand->height * operand->width / (model.r * model.c);
  room = std::isinf(copies) ? copies : copies * room;
  if (options.policy == Options::CONVERT) model.cyclic_block = 1;
  const double usual = model.nb;
  Plan best;
  for (;;) {
    for (double factor : {1.0, 0.5, 0.75, 1.5, 2.0}) {
      model.nb = std::ceil(factor * usual);
      if (const Plan plan = Price(model, needs, room); plan.cost < best.cost) best = plan;
      if (options.block > 0 || (!large && (std::isfinite(best.cost) || factor < 1))) break;
    }
    if (model.cyclic_block == 1) return best;
    const double tile = std::exchange(model.cyclic_block, 1);
    for (const Operand* operand : operands_) {
      if (operand->tile < tile) model.cyclic_block = std::fmax(model.cyclic_block, operand->tile);
    }
  }
}

// For a call that must be served, with more memory if it has to be.
Call::Plan Call::AnyPlan(const Needs& needs) const {
  const Plan modest = Cheapest(needs, Defaults().spare_copies, true);
  return std::isfinite(modest.cost) ? modest : Cheapest(needs, HUGE_VAL, true);
}

// Each routine with an `info` has demands of its own on how its operands lie. It checks them also
// when it is asked for its workspace, or has nothing to do.
bool Call::RefusedByOriginal() {
  if (routine_.info == 0) return false;
  Int zero = 0, query = -1;
  std::array<void*, mostArguments> arguments;
  for (int at = 1; at <= count_; at++)
    arguments[at - 1] = at == routine_.lwork            ? &query
                        : sizes_[at] && !routine_.lwork ? &zero
                                                        : Array<void>(at);
  PassOn(arguments.data());
  if (routine_.lwork) {
    const bool single = bytes_ == (complex_ ? 2 : 1) * int(sizeof(float));
    const int work = routine_.lwork - 1;
    RequireHere(
        *Array<Int>(routine_.lwork) >= (single ? *Array<float>(work) : *Array<double>(work)),
        routine_.lwork, 0);
  }
  return *Array<Int>(routine_.info) != 0;
}

// The first fault that any process has found. Arguments that differ count as the first argument's,
// and a lack of memory as the last one's.
int Call::Vote(double bytes) const {
  const int digest = int(digest_ >> 1);
  int least[] = {std::min({fault_, localFault_, CanAllocate(bytes) ? noFault : 100 * count_}),
                 digest, -digest};
  DXTER_EL_MPI(MPI_Allreduce, MPI_IN_PLACE, least, 3, MPI_INT, MPI_MIN, context_.Comm());
  return least[0] == noFault && least[1] != -least[2] ? 100 : least[0];
}

bool Call::Contest(double rival, const Needs& needs, const Steps& steps) {
  const Model model = Prices();
  const bool forced = Options::Get().policy != Options::MODEL;
  if (!forced && rival < model.least_cost) return false;
  if (routine_.lwork && *Array<Int>(routine_.lwork) == -1) return false;
  const Plan plan =
      forced ? AnyPlan(needs) : Cheapest(needs, model.spare_copies, rival > 25 * model.least_cost);
  gain_ = rival / plan.cost;
  if (!forced && !(gain_ > 1)) return false;
  if (RefusedByOriginal()) return true;
  // The runtime rounds its blocks up to powers of two, and touches no more than it has asked for.
  const double bytes = 2 * (plan.copies + plan.workspace) * bytes_ + El::detail::blas::Unclaimed();
  return Vote(bytes) == noFault && Execute(plan, steps);
}

bool Call::Serve(const Needs& needs, const Steps& steps) {
  if (context_.row >= 0) fault_ = Vote(0);
  return Valid() && Execute(AnyPlan(needs), steps);
}

bool Call::Execute(const Plan& plan, const Steps& steps) {
  const El::Grid& grid = context_.Grid();
  const double bound = (plan.copies + plan.workspace) * bytes_;
  El::SetBlocksize(Int(plan.model.nb));
  El::detail::pressOn = routine_.invoke;
  El::detail::Pool::Instance().budget = std::int64_t(std::fmin(bound, 1e18));
  El::Statistics().peakWorkspaceBytes = 0;
  Int info = 0;
  bool loaded = false;
  try {
    for (Operand* operand : operands_) operand->Load(grid, Int(plan.model.cyclic_block));
    loaded = true;
    steps(plan.winners.data());
  } catch (const El::detail::Breakdown& failure) {
    info = failure.Position() + 1;
  } catch (const std::bad_alloc&) {
    El::detail::EndJob("out of memory", routine_.symbol);
  } catch (const std::logic_error& refusal) {
    if (loaded && routine_.invoke) El::detail::EndJob(routine_.symbol, refusal.what());
    // Pivots out of range, or sizes that a seed cannot take. Nothing has been written yet.
    if (!routine_.invoke && grid.Rank() == 0)
      std::fprintf(stderr, "dxter: %s: %s\n", routine_.symbol, refusal.what());
    Require(false, 1);
    return false;
  }
  for (Operand* operand : operands_) operand->Store();
  Report(info);
  if (Options::Get().log) {
    double peak = double(El::Statistics().peakWorkspaceBytes);
    DXTER_EL_MPI(MPI_Allreduce, MPI_IN_PLACE, &peak, 1, MPI_DOUBLE, MPI_MAX, grid.VCComm().comm);
    if (grid.Rank() == 0) {
      std::fprintf(stderr,
                   "dxter: %s served %s in blocks of %.0f, with %.0f of at most %.0f bytes, for a "
                   "predicted gain of %.2f\n",
                   routine_.symbol, plan.copies > 0 ? "on copies" : "in place", plan.model.nb, peak,
                   bound, gain_);
    }
  }
  return true;
}

void Call::Report(Int info) const {
  if (routine_.info) *Array<Int>(routine_.info) = info;
}

}  // namespace dxter::scalapack
