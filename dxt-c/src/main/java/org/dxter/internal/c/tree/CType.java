package org.dxter.internal.c.tree;

import com.google.common.base.Ascii;
import java.util.stream.Stream;

/** A C type, as far as the analyses tell types apart. */
public sealed interface CType {
  /** An integer type. */
  record Integral(int bytes, boolean unsigned) implements CType {
    public static final Integral INT = new Integral(4, false);
    public static final Integral LONG = new Integral(8, false);

    @Override
    public String toString() {
      return (unsigned ? "unsigned " : "") + (bytes > 4 ? "long" : "int");
    }
  }

  /** The types that the libraries take. */
  enum Real implements CType {
    FLOAT,
    DOUBLE;

    /** Its letter in the BLAS. */
    public String letter() {
      return this == FLOAT ? "s" : "d";
    }

    @Override
    public String toString() {
      return Ascii.toLowerCase(name());
    }
  }

  /** A pointer, which a parameter that is declared as an array also is. */
  record Pointer(CType to) implements CType {}

  /** An array of fixed or variable length. */
  record Array(CType of) implements CType {}

  /** Any other, described so as to follow "is". */
  record Other(String what) implements CType {
    public static final Other VOLATILE = new Other("volatile");
    public static final Other STRUCTURE = new Other("a structure");
    public static final Other UNKNOWN = new Other("of a type that is not analysed");
  }

  default boolean isIndexable() {
    return this instanceof Pointer || this instanceof Array;
  }

  default boolean isUnsigned() {
    return this instanceof Integral integer && integer.unsigned();
  }

  /** What a subscript gives. */
  default CType element() {
    if (this instanceof Pointer pointer) {
      return pointer.to();
    }
    return this instanceof Array array ? array.of() : equals(Other.VOLATILE) ? this : Other.UNKNOWN;
  }

  /** The type of a sum. */
  static CType common(CType a, CType b) {
    if (a instanceof Other || b instanceof Other) {
      return a instanceof Other ? a : b;
    } else if (a.isIndexable() || b.isIndexable()) {
      return a.isIndexable() && b.isIndexable()
          ? Integral.LONG
          : new Pointer((a.isIndexable() ? a : b).element());
    } else if (a instanceof Integral x && b instanceof Integral y) {
      int bytes = Math.max(4, Math.max(x.bytes(), y.bytes()));
      return new Integral(bytes, Stream.of(x, y).anyMatch(t -> t.unsigned() && t.bytes() == bytes));
    }
    return a == Real.DOUBLE || b == Real.DOUBLE ? Real.DOUBLE : Real.FLOAT;
  }
}
