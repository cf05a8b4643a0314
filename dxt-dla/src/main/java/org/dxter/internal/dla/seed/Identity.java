package org.dxter.internal.dla.seed;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Statement;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.matrix.Transposition;

/** An identity of the knowledge base, ready to rewrite formulas. */
record Identity(Declaration.Identity written, MatrixSum left) {
  /** The one condition: a product or an inverse has left its rounding errors in this value. */
  private static final String ROUNDED = "rounded";

  static Identity of(Declaration.Identity written, Typing typing) {
    return Diagnostic.at(
        written.location(),
        () -> {
          Map<String, MatrixSum> operands = new HashMap<>();
          Program.variables(seed(written, List.of(), List.of()), typing)
              .forEach(
                  (name, operand) -> {
                    if (Matrices.isScalar(operand.type()) || operand.type().is("pivots")) {
                      throw new Diagnostic(
                          "the operands of an identity are matrices, and " + name + " is none");
                    }
                    operands.put(name, MatrixSum.of(new Stored(name, operand.type())));
                  });
          MatrixSum left = read(written.left(), operands);
          MatrixSum.requireAlike(left.sizes(), read(written.right(), operands).sizes());
          written.condition().ifPresent(condition -> holds(condition, operands));
          if (!written.left().names().containsAll(operands.keySet()) || left.stored().isPresent()) {
            throw new Diagnostic("the left side of an identity must compute with all its operands");
          }
          return new Identity(written, left);
        });
  }

  /** A seed with an identity's operands and some more. */
  static Declaration.Seed seed(
      Declaration.Identity written, List<Operand> more, List<Statement> body) {
    return new Declaration.Seed(
        written.name(),
        List.of(),
        ImmutableList.copyOf(Iterables.concat(written.operands(), more)),
        List.of(),
        body,
        false,
        written.location());
  }

  Identity allowed() {
    return new Identity(written.allowed(), left);
  }

  private static MatrixSum read(Expr side, Map<String, MatrixSum> operands) {
    if (side instanceof Expr.Num) {
      return MatrixSum.of(side);
    }
    if (!(side instanceof Expr.Apply e)) {
      MatrixSum value = operands.get("" + side);
      if (value == null && !side.equals(new Expr.Name("I"))) {
        throw new Diagnostic("unbound name " + side);
      }
      return value == null ? MatrixSum.IDENTITY : value;
    }
    List<MatrixSum> x = e.arguments().stream().map(each -> read(each, operands)).toList();
    return switch (e.function() + "/" + x.size()) {
      case "+/2" -> x.get(0).plus(x.get(1));
      case "-/2" -> x.get(0).plus(x.get(1).negated());
      case "*/2" -> x.get(0).times(x.get(1));
      case "negate/1" -> x.get(0).negated();
      case "adjoint/1" -> x.get(0).flipped(Transposition.ADJOINT);
      case "inv/1" -> x.get(0).inverse();
      default ->
          throw new Diagnostic(
              "an identity cannot hold " + e + "; it takes +, -, *, ', inv, I and numbers");
    };
  }

  private static boolean holds(Expr condition, Map<String, MatrixSum> operands) {
    Expr.Apply e = condition instanceof Expr.Apply apply ? apply : new Expr.Apply("");
    return switch (e.function() + "/" + e.arguments().size()) {
      case "and/2" ->
          Boolean.logicalAnd(holds(e.argument(0), operands), holds(e.argument(1), operands));
      case "or/2" ->
          Boolean.logicalOr(holds(e.argument(0), operands), holds(e.argument(1), operands));
      case "not/1" -> !holds(e.argument(0), operands);
      case ROUNDED + "/1" -> !read(e.argument(0), operands).term().isExact();
      default ->
          throw new Diagnostic(
              "the condition of an identity takes rounded(X), and, or and not, and not "
                  + condition);
    };
  }

  /** What it makes of a sum at each place where it fits, but for those within its factors. */
  List<MatrixSum> apply(MatrixSum sum) {
    List<MatrixSum> all = new ArrayList<>();
    List<Term> terms = sum.terms();
    if (left.terms().size() > 1) {
      for (List<Integer> chosen : Matching.choices(terms.size(), left.terms().size())) {
        Matching.anyOrder(left.terms(), Lists.transform(chosen, terms::get)).stream()
            .flatMap(match -> right(match).stream())
            .forEach(right -> all.add(replaced(terms, chosen, right)));
      }
      return all;
    }
    Term pattern = left.term();
    for (int at = 0; at < terms.size(); at++) {
      List<Factor> chain = terms.get(at).chain();
      for (int from = 0; from < chain.size(); from++) {
        for (int to = from + pattern.chain().size(); to <= chain.size(); to++) {
          MatrixSum before =
              MatrixSum.of(new Term(terms.get(at).coefficient(), chain.subList(0, from)));
          MatrixSum after =
              MatrixSum.of(new Term(Coefficients.ONE, chain.subList(to, chain.size())));
          for (Matching match :
              Matching.NOTHING.term(
                  pattern, new Term(Coefficients.ONE, chain.subList(from, to)), left)) {
            for (MatrixSum right : right(match).stream().toList()) {
              all.add(replaced(terms, List.of(at), before.times(right).times(after)));
            }
          }
        }
      }
    }
    return all;
  }

  /** The new terms stand where the first of the old did. */
  private static MatrixSum replaced(List<Term> terms, List<Integer> old, MatrixSum instead) {
    return IntStream.range(0, terms.size())
        .filter(at -> at == old.get(0) || !old.contains(at))
        .mapToObj(at -> at == old.get(0) ? instead : new MatrixSum(List.of(terms.get(at))))
        .reduce(MatrixSum::plus)
        .orElseThrow();
  }

  /** The brackets of an operand that it repeats are shared from then on. */
  private Optional<MatrixSum> right(Matching match) {
    if (!written.condition().stream().allMatch(each -> holds(each, match.operands()))) {
      return Optional.empty();
    }
    Map<String, MatrixSum> operands = new HashMap<>(match.operands());
    operands.replaceAll(
        (name, value) ->
            count(written.right(), name) > count(written.left(), name) ? shared(value) : value);
    return Optional.of(read(written.right(), operands));
  }

  private static long count(Expr side, String name) {
    return side.parts().filter(new Expr.Name(name)::equals).count();
  }

  private static MatrixSum shared(MatrixSum value) {
    Term term = value.term();
    return MatrixSum.of(
        new Term(
            term.coefficient(),
            term.chain().stream()
                .map(
                    each ->
                        each instanceof Factor.Bracket bracket
                            ? new Factor.Bracket(bracket.sum(), true)
                            : each)
                .toList()));
  }
}
