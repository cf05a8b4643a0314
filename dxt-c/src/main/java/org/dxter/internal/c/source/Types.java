package org.dxter.internal.c.source;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.eclipse.cdt.core.dom.ast.DOMException;
import org.eclipse.cdt.core.dom.ast.IASTAttributeOwner;
import org.eclipse.cdt.core.dom.ast.IASTCompositeTypeSpecifier;
import org.eclipse.cdt.core.dom.ast.IASTExpression;
import org.eclipse.cdt.core.dom.ast.IASTFieldDeclarator;
import org.eclipse.cdt.core.dom.ast.IASTNode;
import org.eclipse.cdt.core.dom.ast.IArrayType;
import org.eclipse.cdt.core.dom.ast.IBasicType;
import org.eclipse.cdt.core.dom.ast.IBinding;
import org.eclipse.cdt.core.dom.ast.ICompositeType;
import org.eclipse.cdt.core.dom.ast.IEnumeration;
import org.eclipse.cdt.core.dom.ast.IField;
import org.eclipse.cdt.core.dom.ast.IPointerType;
import org.eclipse.cdt.core.dom.ast.IQualifierType;
import org.eclipse.cdt.core.dom.ast.IType;
import org.eclipse.cdt.core.dom.ast.ITypedef;
import org.eclipse.cdt.core.dom.ast.IVariable;
import org.eclipse.cdt.core.dom.ast.c.ICArrayType;
import org.eclipse.cdt.internal.core.dom.parser.ITypeContainer;
import org.eclipse.cdt.internal.core.dom.parser.SizeofCalculator;
import org.eclipse.cdt.internal.core.dom.parser.c.ICInternalBinding;
import org.jspecify.annotations.Nullable;

/**
 * Turns CDT's types into ours. Sizes are those of 64-bit Linux.
 *
 * @param lengths reads the length of an array
 */
record Types(Function<IASTExpression, CExpr> lengths) {
  CType of(@Nullable IType type) {
    if (type instanceof ITypedef alias) {
      return of(alias, alias.getType());
    } else if (type instanceof IQualifierType qualified) {
      return qualified.isVolatile() ? CType.Other.VOLATILE : of(qualified.getType());
    } else if (type instanceof IPointerType pointer) {
      return pointer.isVolatile() ? CType.Other.VOLATILE : new CType.Pointer(of(pointer.getType()));
    } else if (type instanceof IArrayType array) {
      return new CType.Array(of(array.getType()), length(array));
    } else if (type instanceof IEnumeration enumeration) {
      // As gcc and clang choose it.
      boolean packed =
          ancestors(enumeration)
              .limit(2)
              .anyMatch(each -> each.getRawSignature().contains("packed"));
      return packed ? CType.Other.UNKNOWN : new CType.Integral(4, enumeration.getMinValue() >= 0);
    } else if (type instanceof ICompositeType composite) {
      // Each file that includes a structure has a binding of its own for it.
      return CType.Other.structure(
          Stream.of(composite.getFields())
              .map(IField::getName)
              .collect(joining(" ", composite.getName() + ": ", "")),
          holdsPointers(composite),
          parts(composite));
    }
    return type instanceof IBasicType basic ? basic(basic) : CType.Other.UNKNOWN;
  }

  /** An attribute may put gaps between them. */
  private static List<CType> parts(ICompositeType structure) {
    List<CType> all =
        Stream.of(structure.getFields())
            .map(
                each ->
                    holdsPointers(each.getType())
                        ? CType.Other.UNKNOWN
                        : new Types(length -> CExpr.Constant.ZERO).of(each, each.getType()))
            .toList();
    boolean plain =
        structure.getKey() == ICompositeType.k_struct
            && all.stream().allMatch(each -> each instanceof CType.Real && each.equals(all.get(0)))
            && Stream.of(structure.getFields())
                .flatMap(each -> ancestors(each).limit(4))
                .noneMatch(
                    each ->
                        each instanceof IASTCompositeTypeSpecifier
                            && each.getParent()
                                .getRawSignature()
                                .matches("(?si).*(attribute|align).*"));
    return plain ? all : List.of();
  }

  /** It does not look behind them, where a structure may name itself. */
  private static boolean holdsPointers(@Nullable IType type) {
    if (type instanceof ICompositeType composite) {
      return Stream.of(composite.getFields()).anyMatch(each -> holdsPointers(each.getType()));
    }
    return type instanceof IPointerType
        || (type instanceof ITypeContainer wrapper
            ? holdsPointers(wrapper.getType())
            : !(type instanceof IBasicType || type instanceof IEnumeration));
  }

  /** The type of a declaration, unless it has an attribute that CDT overlooks. */
  CType of(IBinding binding, @Nullable IType type) {
    List<String> attributes =
        ancestors(binding)
            .skip(1)
            .limit(1)
            .flatMap(declaration -> Stream.of(declaration.getChildren()))
            .flatMap(
                each ->
                    each instanceof IASTAttributeOwner owner
                        ? Stream.of(owner.getAttributes())
                        : Stream.empty())
            .map(each -> String.valueOf(each.getName()).replaceAll("^_+|_+$", ""))
            .toList();
    if (attributes.stream().anyMatch(Set.of("alias", "weakref", "cleanup")::contains)) {
      return CType.Other.VOLATILE;
    }
    return attributes.stream()
            .anyMatch(Set.of("vector_size", "ext_vector_type", "mode", "may_alias")::contains)
        ? new CType.Other("of a vector or other attributed type")
        : of(type);
  }

  private Optional<CExpr> length(IArrayType array) {
    try {
      return Optional.ofNullable(array.getArraySizeExpression()).map(lengths);
    } catch (DOMException unresolved) {
      return Optional.empty();
    }
  }

  /** The nodes around the name in a declaration, from the inside. */
  private static Stream<IASTNode> ancestors(IBinding binding) {
    IASTNode name =
        binding instanceof ICInternalBinding internal ? internal.getPhysicalNode() : null;
    return Stream.iterate(name, Objects::nonNull, IASTNode::getParent).skip(1);
  }

  /** Whether a field is a bit-field, or is in a union at any depth. */
  static boolean isOverlaid(IField field) {
    return field.getCompositeTypeOwner().getKey() == ICompositeType.k_union
        || ancestors(field)
            .anyMatch(
                each ->
                    each instanceof IASTFieldDeclarator
                        || (each instanceof IASTCompositeTypeSpecifier owner
                            && owner.getKey() == IASTCompositeTypeSpecifier.k_union));
  }

  /** As CDT lays out a variable that is no array, or an element of one. */
  static Optional<Long> elementBytes(IVariable variable) {
    IType type = variable.getType();
    while (type instanceof IArrayType || type instanceof ITypedef) {
      type = type instanceof IArrayType array ? array.getType() : ((ITypedef) type).getType();
    }
    IType element = type;
    return ancestors(variable)
        .findFirst()
        .map(node -> new SizeofCalculator(node.getTranslationUnit()).sizeAndAlignment(element))
        .map(each -> each.size);
  }

  static boolean isRestricted(IType type) {
    return (type instanceof IPointerType pointer && pointer.isRestrict())
        || (type instanceof ICArrayType array && array.isRestrict());
  }

  private static CType basic(IBasicType type) {
    return type.isComplex() || type.isImaginary() ? CType.Other.complex(real(type)) : real(type);
  }

  private static CType real(IBasicType type) {
    int bytes = type.isShort() ? 2 : type.isLong() || type.isLongLong() ? 8 : 4;
    return switch (type.getKind()) {
      case eFloat -> CType.Real.FLOAT;
      case eDouble -> type.isLong() ? new CType.Other("a long double") : CType.Real.DOUBLE;
      case eChar -> new CType.Integral(1, type.isUnsigned());
      case eVoid -> CType.Other.VOID;
      case eBoolean -> CType.Integral.BOOLEAN;
      case eInt, eUnspecified -> new CType.Integral(bytes, type.isUnsigned());
      default -> CType.Other.UNKNOWN;
    };
  }
}
