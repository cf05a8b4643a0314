package org.dxter.internal.blis;

/** An element type, by its letter in the BLAS. */
enum Element {
  FLOAT('s'),
  DOUBLE('d'),
  COMPLEX_FLOAT('c'),
  COMPLEX_DOUBLE('z');

  private final char letter;

  Element(char letter) {
    this.letter = letter;
  }

  static Element of(char letter) {
    return values()["sdcz".indexOf(letter)];
  }

  char letter() {
    return letter;
  }

  boolean isComplex() {
    return this == COMPLEX_FLOAT || this == COMPLEX_DOUBLE;
  }

  /** Its name in the runtime. */
  String constant() {
    return "DXT_" + name();
  }

  String real() {
    return this == FLOAT || this == COMPLEX_FLOAT ? "float" : "double";
  }

  String entry() {
    return real() + (isComplex() ? " _Complex" : "");
  }
}
