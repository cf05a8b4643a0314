package org.dxter.internal.c.lift;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.dxter.internal.c.algebra.Piece;
import org.dxter.internal.c.algebra.View;
import org.dxter.internal.c.calls.Backend;
import org.dxter.internal.c.calls.BoundSeed;
import org.dxter.internal.c.calls.Grouping;
import org.dxter.internal.c.calls.SeedWriter;
import org.dxter.internal.c.nest.Assignment;
import org.dxter.internal.c.nest.Batch;
import org.dxter.internal.c.nest.Nest;
import org.dxter.internal.c.nest.Precision;
import org.dxter.internal.c.nest.Storage;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Contents;
import org.dxter.internal.c.tree.Procedure;
import org.dxter.internal.c.tree.Stmt;
import org.dxter.internal.c.tree.Variable;

/** Neighbouring nests that are replaced together, under one guard. */
record Region(Procedure procedure, Backend backend, List<Nest> nests, List<Piece> pieces) {
  Stmt first() {
    return nests.get(0).statement();
  }

  Nest lastNest() {
    return nests.get(nests.size() - 1);
  }

  Stmt last() {
    return lastNest().statement();
  }

  CType.Real type() {
    return nests.get(0).type();
  }

  Precision precision() {
    return nests.get(0).precision();
  }

  Optional<Batch> batch() {
    return nests.get(0).batch();
  }

  Guard guard() {
    return new Guard(procedure, nests, pieces);
  }

  Nest nestOf(Piece piece) {
    return nestOf(piece.steps().get(0));
  }

  Nest nestOf(Assignment step) {
    return nests.stream().filter(nest -> nest.steps().contains(step)).findFirst().orElseThrow();
  }

  private Set<CExpr> arrays(List<Piece> some) {
    return some.stream()
        .flatMap(
            piece ->
                piece.steps().stream()
                    .flatMap(step -> step.places().stream())
                    .map(nestOf(piece)::access))
        .map(access -> access.storage().base())
        .collect(toSet());
  }

  /** Whether the next region may gain from being fused with this one. */
  boolean leadsTo(Region next) {
    return precision().equals(next.precision())
        && lastNest().results().isEmpty()
        && !Collections.disjoint(arrays(pieces), next.arrays(next.pieces));
  }

  Region then(Region next) {
    return new Region(
        procedure,
        backend,
        ImmutableList.copyOf(Iterables.concat(nests, next.nests)),
        ImmutableList.copyOf(Iterables.concat(pieces, next.pieces)));
  }

  /** Runs of equations, and each other piece alone. */
  List<List<Piece>> groups() {
    return new Grouping(this::nestOf, backend).groups(pieces);
  }

  /** The seed of a group of equations. */
  Optional<BoundSeed> seed(List<Piece> group, String name, Predicate<View> stored) {
    List<Piece.Equation> equations =
        ImmutableList.copyOf(Iterables.filter(group, Piece.Equation.class));
    Set<CExpr> elsewhere = arrays(pieces.stream().filter(piece -> !group.contains(piece)).toList());
    Predicate<Storage> local = storage -> !elsewhere.contains(storage.base()) && isPrivate(storage);
    return equations.isEmpty()
        ? Optional.empty()
        : Optional.of(SeedWriter.write(name, type(), equations, stored, local));
  }

  /** Whether no statement outside the region can see an array. */
  private boolean isPrivate(Storage storage) {
    if (!storage.is(Variable.Kind.LOCAL) || storage.isScalar()) {
      return storage.is(Variable.Kind.SCRATCH);
    }
    Variable array = storage.object().orElseThrow();
    return procedure.owns(array)
        && Contents.of(procedure.body()).uses().count(array)
            == nests.stream()
                .mapToInt(nest -> Contents.of(nest.statement()).uses().count(array))
                .sum();
  }
}
