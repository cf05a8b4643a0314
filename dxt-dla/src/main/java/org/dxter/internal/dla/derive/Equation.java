package org.dxter.internal.dla.derive;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.dla.numeric.Structure;

/**
 * What an interface's results satisfy, for one choice of the triangles that it leaves open.
 *
 * @param matrices each operand as it is stored
 * @param sizes the name of each size that can be cut apart from the others. Two may have one name
 * @param sides for each operand that is overwritten, the equation whose solution takes its place
 */
record Equation(
    Operation operation,
    ImmutableMap<String, Factor> matrices,
    List<String> sizes,
    ImmutableMap<String, Sides> sides) {
  /** The left side has the terms with an unknown. */
  record Sides(Polynomial left, Polynomial right) {}

  String name() {
    return operation.name();
  }

  Factor matrix(String operand) {
    return requireNonNull(matrices.get(operand));
  }

  Sides sides(String target) {
    return requireNonNull(sides.get(target));
  }

  /** The type that the interface gives a matrix. */
  Operand.Spec type(Factor matrix) {
    return operation.operands().get(operation.position(matrix.block().operand())).type();
  }

  List<Factor> targets() {
    return sides.keySet().stream().map(this::matrix).toList();
  }

  Stream<Polynomial> polynomials() {
    return sides.values().stream().flatMap(each -> Stream.of(each.left(), each.right()));
  }

  /** Whether it is a formula for its one result, so that there is nothing to solve. */
  boolean isFormula() {
    Factor target = targets().get(0);
    return sides.size() == 1
        && sides(target.block().operand()).left().equals(Polynomial.of(target.unknown(true)));
  }

  boolean overwrites(Block block) {
    return sides.containsKey(block.operand());
  }

  /** A block, read as its operand is. Temporaries are general. */
  Factor storage(Block block) {
    Factor whole = matrices.get(block.operand());
    return Factor.of(
        block, whole != null && block.isDiagonal() ? whole.structure() : Structure.GENERAL);
  }

  /** What a block holds before the operation. */
  Polynomial old(Block block) {
    return Polynomial.of(storage(block));
  }

  /** The same for all the blocks that are overwritten. */
  Map<Block, Polynomial> untouched(Cut cut) {
    Map<Block, Polynomial> state = new LinkedHashMap<>();
    targets().forEach(each -> cut.blocks(each).forEach(block -> state.put(block, old(block))));
    return state;
  }

  /** What it holds once its equation is solved. */
  Polynomial solution(Block block) {
    return Polynomial.of(storage(block).unknown(true));
  }
}
