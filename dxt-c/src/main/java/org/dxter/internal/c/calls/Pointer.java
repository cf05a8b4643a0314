package org.dxter.internal.c.calls;

/** The address of a row-major matrix, and its leading dimension. */
record Pointer(String text, String ld) {}
