package org.dxter.internal.c.tree;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.ImmutableMultiset;
import java.util.List;

/**
 * What a statement holds. It is worked out once, since each nest asks about all the others.
 *
 * @param uses each variable, as often as it is named
 * @param start with {@code end}, a range that holds the text of every statement within
 * @param entered whether control may enter it from anywhere
 */
public record Contents(
    ImmutableMultiset<Variable> uses, int start, int end, boolean entered, boolean jumps) {
  /** Weak keys are compared by identity. */
  private static final LoadingCache<Stmt, Contents> KNOWN =
      CacheBuilder.newBuilder().weakKeys().build(CacheLoader.from(Contents::find));

  public static Contents of(Stmt statement) {
    return KNOWN.getUnchecked(statement);
  }

  private static Contents find(Stmt statement) {
    List<Stmt> parts = statement.parts().toList();
    return new Contents(
        ImmutableMultiset.copyOf(
            parts.stream()
                .flatMap(part -> part.expressions().stream())
                .flatMap(CExpr::variables)
                .iterator()),
        parts.stream().mapToInt(part -> part.span().start()).min().orElseThrow(),
        parts.stream().mapToInt(part -> part.span().end()).max().orElseThrow(),
        parts.stream().anyMatch(Stmt.Other.class::isInstance),
        parts.stream().anyMatch(Stmt.Jump.class::isInstance));
  }

  boolean mayHold(Stmt statement) {
    return start <= statement.span().start() && statement.span().end() <= end;
  }
}
