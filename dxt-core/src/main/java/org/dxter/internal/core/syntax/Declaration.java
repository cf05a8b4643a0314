package org.dxter.internal.core.syntax;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a file may declare, with its templates expanded. */
public sealed interface Declaration
    permits Operation,
        Declaration.Kind,
        Declaration.Trait,
        Declaration.Definition,
        Declaration.BlockSize,
        Declaration.Layers,
        Declaration.Mode,
        Declaration.Seed,
        Declaration.Rewrite,
        Declaration.Identity,
        Declaration.Idiom,
        Export,
        Declaration.Spelling,
        Declaration.Phase {

  String name();

  SourceLocation location();

  /** A kind of value. Sizes with one name are equal, as in {@code square[n, n]}. */
  record Kind(String name, List<String> sizes, SourceLocation location) implements Declaration {}

  /** A property that values of some kinds have. Its first value is the default. */
  record Trait(String name, List<String> kinds, List<Expr> values, SourceLocation location)
      implements Declaration {}

  /** A parameter of the machine, or a function for costs and conditions. */
  record Definition(String name, List<String> parameters, Expr body, SourceLocation location)
      implements Declaration {}

  /** A block size, and the one that it never exceeds. */
  record BlockSize(String name, Expr value, Optional<String> within, SourceLocation location)
      implements Declaration {}

  /** A target's layers. Seeds start at the first. */
  record Layers(List<String> names, SourceLocation location) implements Declaration {
    @Override
    public String name() {
      return "layers";
    }
  }

  /**
   * A way to hand a loop's iterations to different workers. They must be independent.
   *
   * @param share the fraction of the iterations' cost that counts
   * @param cost what the loop adds each time that it is entered
   * @param among the number of groups that the iterations go to, if not to single workers
   */
  record Mode(String name, Optional<Expr> among, Expr share, Expr cost, SourceLocation location)
      implements Declaration {}

  /**
   * An operation to implement.
   *
   * @param temporaries storage that its code provides for itself
   * @param real whether it is for real data only
   */
  record Seed(
      String name,
      List<String> aliases,
      List<Operand> operands,
      List<Operand> temporaries,
      List<Statement> body,
      boolean real,
      SourceLocation location)
      implements Declaration {
    /** The names of the sizes, in order of first use. */
    public List<String> sizes() {
      return Operand.sizes(operands);
    }

    /** The same signature with other statements. */
    public Seed with(List<Operand> storage, List<Statement> statements) {
      return with(operands, storage, statements);
    }

    public Seed with(List<Operand> signature, List<Operand> storage, List<Statement> statements) {
      return new Seed(name, aliases, signature, storage, statements, real, location);
    }
  }

  /**
   * Two formulas that are equal, of which a seed's mapping may put the right for the left.
   *
   * @param unstable whether that can lose accuracy, so that the user must ask for it
   */
  record Identity(
      String name,
      List<Operand> operands,
      boolean unstable,
      Expr left,
      Optional<Expr> condition,
      Expr right,
      SourceLocation location)
      implements Declaration {
    /** The same, once the user has asked for it. */
    public Identity allowed() {
      return new Identity(name, operands, false, left, condition, right, location);
    }
  }

  /** When the search applies a rule. */
  enum RuleKind {
    /** Replaces an interface. Its rivals may be ranked, to keep only the locally best. */
    REFINEMENT,
    /** Offers an alternative: the search keeps the graph with it and without it. */
    OPTIMIZATION,
    /** Always pays, so it is applied wherever it matches. */
    SIMPLIFIER,
    /**
     * Keeps a seed right on extreme data. It is applied once, before the search and at any cost.
     */
    SAFEGUARD
  }

  /**
   * A rule as written.
   *
   * @param symmetries the domain's symmetries, each of which gives another form of this rule
   * @param heuristic whether the rule is worth trying; unlike the condition, it is not needed for
   *     the rule to be right
   */
  record Rewrite(
      RuleKind kind,
      String name,
      List<Expr> attributes,
      List<String> symmetries,
      List<Statement> left,
      Optional<Expr> condition,
      Optional<Expr> heuristic,
      List<Statement> right,
      SourceLocation location)
      implements Declaration {
    /** The same rule under another condition. */
    public Rewrite when(Optional<Expr> test) {
      return new Rewrite(
          kind, name, attributes, symmetries, left, test, heuristic, right, location);
    }

    /** The same rule, to be tried wherever it applies. */
    public Rewrite allowed() {
      return new Rewrite(
          kind, name, attributes, symmetries, left, condition, Optional.empty(), right, location);
    }

    /** The names of the functions and operations on both sides. */
    public Stream<String> calls() {
      return Stream.concat(left.stream(), right.stream()).flatMap(Statement::calls);
    }
  }

  /** The forms that a statement in a C loop may have, to count as an idiom. */
  record Idiom(String name, List<Pattern> patterns, SourceLocation location)
      implements Declaration {
    /** {@code target := value}. */
    public record Pattern(Expr target, Expr value, SourceLocation location) {}
  }

  /** How a target writes a placeholder, a loop or a part of a function. */
  record Spelling(
      String name, List<String> parameters, List<Operation.Code> code, SourceLocation location)
      implements Declaration {}

  /** A stage of the search. Declaring its name again adds to it. */
  record Phase(
      String name,
      List<Use> uses,
      List<String> planners,
      boolean fuses,
      List<String> culls,
      SourceLocation location)
      implements Declaration {}

  /** Instantiates the rules with these names at some layers, block size and loop mode. */
  record Use(
      List<String> names,
      Optional<String> from,
      Optional<String> to,
      Optional<String> block,
      Optional<String> mode,
      Optional<Expr> condition,
      SourceLocation location) {}
}
