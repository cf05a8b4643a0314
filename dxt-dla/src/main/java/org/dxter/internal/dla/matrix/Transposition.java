package org.dxter.internal.dla.matrix;

import com.google.common.base.Ascii;
import java.util.List;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Domain;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.syntax.Expr;

/** How a matrix value relates to its storage. The four orders form a group. */
public enum Transposition {
  PLAIN(false, false),
  TRANSPOSED(true, false),
  ADJOINT(true, true),
  CONJUGATED(false, true);

  private final String word = Ascii.toLowerCase(name());
  private final boolean transposes;
  private final boolean conjugates;

  Transposition(boolean transposes, boolean conjugates) {
    this.transposes = transposes;
    this.conjugates = conjugates;
  }

  public static Transposition of(Type type) {
    String word = String.valueOf(type.traits().get("order"));
    for (Transposition order : values()) {
      if (order.word.equals(word)) {
        return order;
      }
    }
    return PLAIN;
  }

  /** What the view of this name does to an order. */
  public static Transposition ofView(String name) {
    return switch (name) {
      case Expr.ADJOINT -> ADJOINT;
      case "transpose" -> TRANSPOSED;
      default -> PLAIN;
    };
  }

  /** What the views in an expression do together. */
  public static Transposition ofViews(Expr expr) {
    return expr instanceof Expr.Apply view
        ? ofView(view.function()).then(ofViews(view.argument(0)))
        : PLAIN;
  }

  /** The views that turn a plain value into this order. */
  public List<String> views() {
    return switch (this) {
      case PLAIN -> List.of();
      case TRANSPOSED -> List.of("transpose");
      case ADJOINT -> List.of(Expr.ADJOINT);
      case CONJUGATED -> List.of("transpose", Expr.ADJOINT);
    };
  }

  /** A value seen in this order. */
  public Node view(Node value, Typing typing) {
    Node result = value;
    for (String view : views()) {
      result = typing.call(typing.vocabulary().operations(view), Call.NO_LAYER, List.of(result));
    }
    return result;
  }

  /** The type of a value seen in this order. */
  public Type view(Type type, Domain domain) {
    Type result = type;
    for (String view : views()) {
      result = domain.view(view, result);
    }
    return result;
  }

  /** The type of the same value, if it were stored so that this is its order. */
  public Type stamp(Type type) {
    return type.with("order", word);
  }

  public Transposition then(Transposition next) {
    if (transposes != next.transposes) {
      return conjugates != next.conjugates ? ADJOINT : TRANSPOSED;
    }
    return conjugates != next.conjugates ? CONJUGATED : PLAIN;
  }

  /** The one of four spellings that is this order's. */
  public <T> T choose(T plain, T transposed, T adjoint, T conjugated) {
    return transposes ? (conjugates ? adjoint : transposed) : (conjugates ? conjugated : plain);
  }

  public boolean transposes() {
    return transposes;
  }

  public boolean conjugates() {
    return conjugates;
  }
}
