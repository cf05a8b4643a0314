package org.dxter.internal.c.source;

import java.util.stream.Stream;
import org.dxter.internal.c.tree.CType;
import org.eclipse.cdt.core.dom.ast.IASTAttributeOwner;
import org.eclipse.cdt.core.dom.ast.IASTNode;
import org.eclipse.cdt.core.dom.ast.IArrayType;
import org.eclipse.cdt.core.dom.ast.IBasicType;
import org.eclipse.cdt.core.dom.ast.IBinding;
import org.eclipse.cdt.core.dom.ast.ICompositeType;
import org.eclipse.cdt.core.dom.ast.IEnumeration;
import org.eclipse.cdt.core.dom.ast.IPointerType;
import org.eclipse.cdt.core.dom.ast.IQualifierType;
import org.eclipse.cdt.core.dom.ast.IType;
import org.eclipse.cdt.core.dom.ast.ITypedef;
import org.eclipse.cdt.internal.core.dom.parser.c.ICInternalBinding;
import org.jspecify.annotations.Nullable;

/** Turns CDT's types into ours. Sizes are those of 64-bit Linux. */
final class Types {
  private Types() {}

  static CType of(@Nullable IType type) {
    if (type instanceof ITypedef alias) {
      return of(alias, alias.getType());
    } else if (type instanceof IQualifierType qualified) {
      return qualified.isVolatile() ? CType.Other.VOLATILE : of(qualified.getType());
    } else if (type instanceof IPointerType pointer) {
      return pointer.isVolatile() ? CType.Other.VOLATILE : new CType.Pointer(of(pointer.getType()));
    } else if (type instanceof IArrayType array) {
      return new CType.Array(of(array.getType()));
    } else if (type instanceof IEnumeration) {
      return CType.Integral.INT;
    } else if (type instanceof ICompositeType) {
      return CType.Other.STRUCTURE;
    }
    return type instanceof IBasicType basic ? basic(basic) : CType.Other.UNKNOWN;
  }

  /** The type of a declaration, unless it has an attribute that CDT overlooks. */
  static CType of(IBinding binding, @Nullable IType type) {
    IASTNode name =
        binding instanceof ICInternalBinding internal ? internal.getPhysicalNode() : null;
    IASTNode declaration =
        name == null || name.getParent() == null ? null : name.getParent().getParent();
    boolean vector =
        declaration != null
            && Stream.of(declaration.getChildren())
                .flatMap(
                    each ->
                        each instanceof IASTAttributeOwner owner
                            ? Stream.of(owner.getAttributes())
                            : Stream.empty())
                .anyMatch(
                    each ->
                        String.valueOf(each.getName())
                            .matches("_*(vector_size|ext_vector_type|mode|may_alias)_*"));
    return vector ? new CType.Other("of a vector or other attributed type") : of(type);
  }

  private static CType basic(IBasicType type) {
    if (type.isComplex() || type.isImaginary()) {
      return new CType.Other("complex");
    }
    int bytes = type.isShort() ? 2 : type.isLong() || type.isLongLong() ? 8 : 4;
    return switch (type.getKind()) {
      case eFloat -> CType.Real.FLOAT;
      case eDouble -> type.isLong() ? new CType.Other("a long double") : CType.Real.DOUBLE;
      case eChar, eBoolean -> new CType.Integral(1, type.isUnsigned());
      case eInt, eUnspecified -> new CType.Integral(bytes, type.isUnsigned());
      default -> CType.Other.UNKNOWN;
    };
  }
}
