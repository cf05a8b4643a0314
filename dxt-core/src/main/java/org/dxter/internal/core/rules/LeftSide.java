package org.dxter.internal.core.rules;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.syntax.Expr;

/** The pattern of a rule. Without a layer it matches at every one. */
record LeftSide(Expr.Apply pattern, Optional<String> layer) {
  /** What the variables stand for, if a call has this form. */
  Optional<Map<String, Node>> match(Call root) {
    Map<String, Node> variables = new LinkedHashMap<>();
    return match(pattern, root, variables) ? Optional.of(variables) : Optional.empty();
  }

  private boolean match(Expr part, Node node, Map<String, Node> variables) {
    if (part instanceof Expr.Name name) {
      return variables.computeIfAbsent(name.text(), unbound -> node).equals(node);
    } else if (part instanceof Expr.Num number) {
      return node.equals(new Node.Literal(number.value()));
    }
    Expr.Apply apply = (Expr.Apply) part;
    if (!(node instanceof Call call)
        || !(call.layer().isEmpty() || layer.orElse(call.layer()).equals(call.layer()))
        || !call.operation().isCalledBy(apply)) {
      return false;
    }
    for (int i = 0; i < call.operands().size(); i++) {
      if (!match(apply.argument(i), call.inputs().get(i), variables)) {
        return false;
      }
    }
    return true;
  }

  /** Whether more than the types of a call's operands decides if this fits it. */
  boolean looksPastOperands(Call call) {
    if (!layer.orElse(call.layer()).equals(call.layer())) {
      return false;
    }
    List<Expr> operands = pattern.arguments().stream().limit(call.operands().size()).toList();
    List<Expr> names = operands.stream().filter(Expr.Name.class::isInstance).toList();
    return Set.copyOf(names).size() < names.size()
        || operands.stream().anyMatch(Expr.Apply.class::isInstance);
  }
}
