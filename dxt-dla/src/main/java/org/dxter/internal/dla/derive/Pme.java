package org.dxter.internal.dla.derive;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.dla.numeric.Structure;

/**
 * The partitioned matrix expression: the equation of each block under a cut, in an order in which
 * they can be solved.
 */
record Pme(Equation equation, List<Group> groups) {
  /**
   * The blocks at one position whose equations must be solved together. The left sides have the
   * terms with their unknowns, and the right sides all that is known by then.
   */
  record Group(Map<Block, Equation.Sides> sides) {
    Set<Block> blocks() {
      return sides.keySet();
    }

    Equation.Sides of(Block block) {
      return requireNonNull(sides.get(block));
    }

    List<String> lines(Notation notation) {
      return sides.values().stream().map(each -> notation.equation(each)).toList();
    }
  }

  static Pme of(Equation equation, Cut cut) {
    Map<Block, Polynomial> differences = new LinkedHashMap<>();
    for (Factor target : equation.targets()) {
      Equation.Sides sides = equation.sides(target.block().operand());
      Polynomial difference = sides.left().minus(sides.right());
      requireStructure(equation, target, difference, cut);
      cut.blocks(target)
          .forEach(
              block -> differences.put(block, difference.at(block.rows(), block.columns(), cut)));
    }
    MutableGraph<Block> needs = GraphBuilder.directed().allowsSelfLoops(true).build();
    differences.keySet().forEach(needs::addNode);
    differences.forEach(
        (block, difference) ->
            difference
                .factors()
                .filter(Factor::unknown)
                .forEach(unknown -> needs.putEdge(block, unknown.block())));
    List<Block> open = new ArrayList<>(differences.keySet());
    open.sort(Comparator.comparing(block -> Graphs.reachableNodes(needs, block).size()));
    List<Group> groups = new ArrayList<>();
    while (!open.isEmpty()) {
      Set<Block> needed = Graphs.reachableNodes(needs, open.get(0));
      List<Block> together = open.stream().filter(needed::contains).toList();
      open.removeAll(together);
      groups.add(group(equation, together, differences, cut));
    }
    return new Pme(equation, List.copyOf(groups));
  }

  /** Only the stored blocks are solved for, so the equations of the others must follow. */
  private static void requireStructure(
      Equation equation, Factor target, Polynomial difference, Cut cut) {
    Structure structure = target.structure();
    Notation notation = Notation.ofQuadrants(equation);
    for (Factor inverse : difference.factors().filter(Factor::inverse).toList()) {
      if (inverse.unknown() || !inverse.isTriangular()) {
        throw new Diagnostic(
            "the blocks of %s are not known.\nCould not prove that %s is triangular and given."
                .formatted(notation.formula(Polynomial.of(inverse)), inverse.block().operand()));
      }
    }
    if (equation.isFormula() && equation.operation().contract().equations().isEmpty()) {
      return;
    }
    for (Block block : cut.blocks(target.readAs(Structure.GENERAL))) {
      Polynomial own = difference.at(block.rows(), block.columns(), cut);
      Polynomial expected =
          structure.isMirrored()
              ? difference.at(block.columns(), block.rows(), cut).flipped(structure.mirror())
              : Polynomial.ZERO;
      if (!target.stores(block) && !own.equals(expected)) {
        throw stop(
            block,
            List.of(notation.formula(own) + " == 0"),
            "That block is not stored, so its equation must follow from the others.\nCould not prove that %s is %s."
                .formatted(
                    notation.formula(difference),
                    structure.isMirrored()
                        ? structure.kind()
                        : Notation.triangle(structure) + " triangular"));
      }
    }
  }

  private static Group group(
      Equation equation, List<Block> blocks, Map<Block, Polynomial> differences, Cut cut) {
    Map<Block, Equation.Sides> sides = new LinkedHashMap<>();
    for (Block block : blocks) {
      Polynomial difference = requireNonNull(differences.get(block));
      Polynomial left =
          difference.where(
              term -> term.unknowns().stream().anyMatch(x -> blocks.contains(x.block())));
      // The old value comes first, as in an update.
      Polynomial right = left.minus(difference);
      Polynomial old = right.where(term -> term.readsOld(block));
      sides.put(block, new Equation.Sides(left, old.plus(right.minus(old))));
    }
    Group group = new Group(sides);
    Block first = blocks.get(0);
    List<String> lines = group.lines(Notation.ofQuadrants(equation));
    List<Block> elsewhere = blocks.stream().filter(x -> !x.sides().equals(first.sides())).toList();
    if (!elsewhere.isEmpty()) {
      throw stop(
          first,
          lines.subList(0, 1),
          "It needs %s, which needs %s in turn.\nCould not prove that %s."
              .formatted(
                  elsewhere.get(0).quadrant(), first.quadrant(), missing(equation, group, cut)));
    } else if (group.of(first).left().isZero()) {
      throw stop(
          first,
          lines,
          "Nothing in it is left to solve for.\nCould not prove that it holds, as it would if %s were hermitian or triangular."
              .formatted(first.operand()));
    }
    return group;
  }

  /** What would keep the quadrants from needing each other. */
  private static String missing(Equation equation, Group group, Cut cut) {
    List<String> full =
        group.sides().values().stream()
            .flatMap(sides -> sides.left().factors())
            .map(Factor::block)
            .filter(block -> block.rows().size() == block.columns().size() && !block.isDiagonal())
            .sorted(Comparator.comparing(equation::overwrites))
            .map(Block::operand)
            .filter(name -> !equation.matrix(name).isTriangular())
            .distinct()
            .toList();
    return full.isEmpty()
        ? "the triangles of its matrices put the quadrants in an order"
        : "%s is triangular, so that %s is zero"
            .formatted(
                full.get(0),
                cut.blocks(equation.matrix(full.get(0)).readAs(Structure.GENERAL)).stream()
                    .filter(block -> !block.isDiagonal())
                    .map(Block::quadrant)
                    .collect(joining(" or ")));
  }

  static Diagnostic stop(Block quadrant, List<String> equations, String reason) {
    return new Diagnostic(
        "it stops at the quadrant %s, where\n  %s\n%s"
            .formatted(quadrant.quadrant(), String.join("\n  ", equations), reason));
  }

  Group group(Block block) {
    return groups.stream().filter(each -> each.blocks().contains(block)).findFirst().orElseThrow();
  }

  /** What a block must hold for its equation to be solved or, with a formula, in the end. */
  Polynomial goal(Block block) {
    return group(block).of(block).right();
  }

  Polynomial done(Block block) {
    return equation.isFormula() ? goal(block) : equation.solution(block);
  }

  List<Block> blocks() {
    return groups.stream().flatMap(group -> group.blocks().stream()).toList();
  }

  /** The state at the end. */
  Map<Block, Polynomial> done() {
    return Maps.toMap(blocks(), this::done);
  }

  List<String> lines() {
    return groups.stream()
        .flatMap(group -> group.lines(Notation.ofQuadrants(equation)).stream())
        .toList();
  }

  /** The blocks whose solutions a sum has. */
  static Set<Block> needs(Polynomial sum) {
    return ImmutableSet.copyOf(
        Lists.transform(sum.factors().filter(Factor::unknown).toList(), Factor::block));
  }
}
