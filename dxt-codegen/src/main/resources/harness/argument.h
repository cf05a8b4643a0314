// An operand on its way from arrays.cpp to a printed C function.
#pragma once

struct dxt_argument {
  void *data;
  int rows, columns, ld;
};
