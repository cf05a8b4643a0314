// The library's routines, and the winners that they choose from.
#include "dxtblas.h"

// GENERATED
