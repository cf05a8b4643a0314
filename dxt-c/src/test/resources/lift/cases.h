// A case is a function of these operands. Its file is compiled twice, as it is and lifted.
#ifndef T
#define T double
#endif

#define LD 40

#define OPERANDS                                                                               \
  int m, int n, int k, int ld, T alpha, T beta, T *a, T *b, T *c, T *x, T *y, T *z, T A[][LD], \
      T B[][LD], T C[][LD], T *out

typedef void (*function)(OPERANDS);
void enlist(int side, const char *name, function f);

// The test calls this wherever calls run in place of loops.
void fast(void);

#define CASE(name)                                                                            \
  static void name(OPERANDS);                                                                 \
  __attribute__((constructor)) static void enlist_##name(void) { enlist(SIDE, #name, name); } \
  static void name(OPERANDS)
