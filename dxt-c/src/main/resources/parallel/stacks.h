// Tells whether the stack of each thread has room for a loop's arrays. It follows threads.h.

#ifndef DXT_FITS
#if defined __linux__ && defined _OPENMP
unsigned long dxt_self(void) __asm__("pthread_self");
int dxt_attributes(unsigned long, void *) __asm__("pthread_getattr_np");
int dxt_stack(const void *, void **, __SIZE_TYPE__ *) __asm__("pthread_attr_getstack");
int dxt_forget(void *) __asm__("pthread_attr_destroy");

// None is known to be left on a stack that the program has made for itself. The frame must be its
// own, to lie below the caller's variable-length arrays.
__attribute__((__noinline__, __unused__)) static long dxt_stack_left(void) {
  static __thread void *low;
  static __thread __SIZE_TYPE__ size;
  long attributes[32];
  __SIZE_TYPE__ left;
  if (!low) {
    const int error = DXT_ERRNO;
    if (dxt_attributes(dxt_self(), attributes) == 0) {
      dxt_stack(attributes, &low, &size);
      dxt_forget(attributes);
    }
    DXT_ERRNO = error;
  }
  left = (__SIZE_TYPE__)__builtin_frame_address(0) - (__SIZE_TYPE__)low;
  return left < size ? (long)left : 0;
}

// The other threads all have stacks of one size, which OMP_STACKSIZE may set.
DXT_HELPER long dxt_least_stack_left(void) {
  static __thread long theirs = __LONG_MAX__;
  long others = theirs;
  const long own = dxt_stack_left();
  if (others == __LONG_MAX__) {
#pragma omp parallel
    if (DXT_THREAD == 1) others = dxt_stack_left();
    theirs = others;
  }
  return own < others ? own : others;
}

// With some to spare, for the frames of OpenMP and of the C library.
#define DXT_FITS(bytes) ((long)(bytes) < dxt_least_stack_left() - 32768)
#else
#define DXT_FITS(bytes) ((long)(bytes) < 262144)
#endif
#endif
