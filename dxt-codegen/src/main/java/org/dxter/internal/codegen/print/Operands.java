package org.dxter.internal.codegen.print;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.dla.matrix.Matrices;

/** The operands of a seed's function, where they are objects that know their own sizes. */
public final class Operands {
  private final Program program;
  private final Scope top;
  private final Spellings spellings;
  private final Map<Size, String> declared = new HashMap<>();

  Operands(Program program, Scope top, Spellings spellings) {
    this.program = program;
    this.top = top;
    this.spellings = spellings;
  }

  /** Whether the caller says if a diagonal is all ones. */
  public static boolean takeDiagonal(Collection<? extends Node> operands) {
    return operands.stream().anyMatch(each -> each.type().is("given"));
  }

  /** The number of rows (axis 0) or columns of a variable. */
  public String extent(String variable, int axis) {
    return spellings.text(axis == 0 ? "rows" : "columns", variable);
  }

  private static List<Size> sizes(Node operand) {
    return operand.type().is("pivots") ? List.of() : operand.type().sizes();
  }

  /** For each of the seed's sizes, in order, the extents of the matrices that have it. */
  public Map<Size, Collection<String>> extents() {
    Multimap<Size, String> uses = LinkedHashMultimap.create();
    for (String size : program.sizes()) {
      for (Node.Parameter operand : program.operands().values()) {
        List<Size> own = sizes(operand);
        for (int axis = 0; axis < own.size(); axis++) {
          if (own.get(axis).toString().equals(size)) {
            uses.put(own.get(axis), extent(top.variable(operand), axis));
          }
        }
      }
    }
    return uses.asMap();
  }

  /**
   * Names the sizes that operands share.
   *
   * @return conditions under which the operands do not conform
   */
  public List<String> declareSizes(Listing out) {
    List<String> clashes = new ArrayList<>();
    for (Map.Entry<Size, Collection<String>> uses : extents().entrySet()) {
      Size size = uses.getKey();
      List<String> extents = List.copyOf(uses.getValue());
      if (size.constant().isPresent()) {
        // A rule for vectors need not be right for anything wider.
        extents.forEach(extent -> clashes.add(extent + " != " + size.constant().getAsInt()));
      } else if (extents.size() > 1) {
        String name = top.names().local(size.toString());
        declared.put(size, name);
        out.line(spellings.text("constant", name, extents.get(0)));
        extents.stream().skip(1).forEach(other -> clashes.add(other + " != " + name));
      }
    }
    for (Node.Parameter operand : program.operands().values()) {
      List<Size> own = sizes(operand);
      for (int axis = 0; axis < own.size(); axis++) {
        if (!own.get(axis).isAtom()) {
          clashes.add(extent(top.variable(operand), axis) + " != " + size(own.get(axis)));
        }
      }
    }
    for (String name : program.sizes()) {
      Size size = new Size.Symbol(name);
      if (size.constant().isEmpty() && !extents().containsKey(size)) {
        clashes.add(size(size) + " < 0");
      }
    }
    program.bounds().forEach(each -> clashes.add(size(each.less()) + " > " + size(each.more())));
    return clashes;
  }

  /** The variable that has been declared for a size. */
  Optional<String> declared(Size size) {
    return Optional.ofNullable(declared.get(size));
  }

  /** One of the seed's sizes, or a sum or minimum of them, as an expression. */
  public String size(Size size) {
    if (size instanceof Size.Min min) {
      return spellings.text("least", size(min.one()), size(min.other()));
    } else if (size.isOne()) {
      return "1";
    } else if (size instanceof Size.Sum) {
      return size.operands().stream().map(this::size).collect(joining(" + "));
    }
    Collection<String> extents = extents().get(size);
    if (extents != null) {
      return extents.iterator().next();
    }
    Expr rest =
        program.extent(size, (operand, axis) -> new Expr.Name(extent(top.variable(operand), axis)));
    return rest instanceof Expr.Apply ? "(" + rest + ")" : "" + rest;
  }

  /** The variables of those that are diagonal, and so must be one column. */
  public List<String> diagonals() {
    return variables(type -> type.is("diagonal"));
  }

  /** The variables of those that are matrices. */
  public List<String> matrices() {
    return variables(Matrices::isMatrix);
  }

  private List<String> variables(Predicate<Type> wanted) {
    return program.operands().values().stream()
        .filter(operand -> wanted.test(operand.type()))
        .map(top::variable)
        .toList();
  }
}
