// Messages that a process has started, and will wait for later.
#ifndef DXTER_EL_UNDERWAY_HPP
#define DXTER_EL_UNDERWAY_HPP

#include "failure.hpp"

namespace El::detail {

// Destroying one waits for it.
class Underway {
 public:
  Underway() { All().push_back(this); }
  virtual ~Underway() { All().erase(std::find(All().begin(), All().end(), this)); }
  Underway(const Underway&) = delete;
  Underway& operator=(const Underway&) = delete;

  // Many MPI libraries move a message only while they are being called. Says whether any is left.
  static bool Advance() {
    bool left = false;
    for (Underway* each : All()) left |= !each->Arrived();
    return left;
  }

 private:
  virtual bool Arrived() = 0;

  static Vector<Underway*>& All() {
    static thread_local Vector<Underway*> all;
    return all;
  }
};

}  // namespace El::detail

#endif
