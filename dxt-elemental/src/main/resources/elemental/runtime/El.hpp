// The part of Elemental's API that dxter's code uses, on MPI and the system's BLAS and LAPACK.
//
// It needs C++17 and -lopenblas, or -llapack -lblas. Unless NDEBUG is defined, it checks ranges,
// distributions and alignments.
#ifndef DXTER_EL_HPP
#define DXTER_EL_HPP

#include "El/core.hpp"
#include "El/diagonal.hpp"
#include "El/entrywise.hpp"
#include "El/grid.hpp"
#include "El/local.hpp"
#include "El/lu.hpp"
#include "El/matrix.hpp"
#include "El/permutation.hpp"
#include "El/redistribute.hpp"
#include "El/redundant.hpp"
#include "El/scatter.hpp"
#include "El/sums.hpp"
#include "El/transit.hpp"
#include "El/workspace.hpp"

#endif
