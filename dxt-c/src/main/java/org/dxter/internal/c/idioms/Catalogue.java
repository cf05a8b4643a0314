package org.dxter.internal.c.idioms;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multimaps;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.dxter.internal.c.source.Edits;
import org.dxter.internal.c.source.Unit;
import org.dxter.internal.c.tree.Declined;
import org.dxter.internal.c.tree.Procedure;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Reader;
import org.dxter.internal.core.syntax.Source;
import org.dxter.internal.core.syntax.SourceLocation;

/** The idioms that are looked for. */
public record Catalogue(List<Declaration.Idiom> idioms) {
  /**
   * A statement that is some idioms.
   *
   * @param mark where a comment on it goes
   */
  public record Find(int line, int mark, String function, String idiom) {}

  /** Those that come with dxter, and then the user's. */
  public static Catalogue of(List<Source> own) {
    List<Declaration.Idiom> idioms = new ArrayList<>();
    for (Declaration each :
        Reader.read(
            ImmutableList.copyOf(Iterables.concat(Bundle.folder("knowledge-bases/idioms"), own)))) {
      if (!(each instanceof Declaration.Idiom idiom)) {
        throw new Diagnostic(
            each.location(), each.name() + " is no idiom, and this command takes nothing else");
      }
      for (Declaration.Idiom.Pattern pattern : idiom.patterns()) {
        if (!(pattern.target() instanceof Expr.Name || isElement(pattern.target()))) {
          throw new Diagnostic(
              pattern.location(), "only a name, an element or _ can stand before :=");
        }
        Stream.of(pattern.target(), pattern.value())
            .forEach(side -> validate(side, pattern.location()));
      }
      idioms.add(idiom);
    }
    return new Catalogue(idioms);
  }

  private static boolean isElement(Expr pattern) {
    return pattern instanceof Expr.Apply e && e.function().equals(Expr.CONVERT);
  }

  private static boolean isArray(Expr pattern) {
    return pattern instanceof Expr.Name name && Character.isUpperCase(name.text().charAt(0));
  }

  private static void validate(Expr pattern, SourceLocation place) {
    if (isArray(pattern)) {
      throw new Diagnostic(
          place, pattern + " is an array, as its capital says, and needs a subscript");
    } else if (pattern instanceof Expr.Tuple
        || (pattern instanceof Expr.Apply e && e.function().matches("adjoint|is|and|or|not"))) {
      throw new Diagnostic(place, "a pattern cannot hold " + pattern);
    } else if (isElement(pattern)) {
      Expr.Apply element = (Expr.Apply) pattern;
      if (isElement(element.argument(0))) {
        validate(element.argument(0), place);
      } else if (!isArray(element.argument(0))) {
        throw new Diagnostic(place, "name the array of " + pattern + " with a capital");
      }
      validateSubscript(element.argument(1), place);
    } else if (pattern instanceof Expr.Apply e) {
      e.arguments().forEach(each -> validate(each, place));
    }
  }

  private static void validateSubscript(Expr subscript, SourceLocation place) {
    if (isElement(subscript)) {
      validate(subscript, place);
    } else if (!subscript.toString().matches("_|[a-z]\\w*( \\+ [a-z]\\w*| [-+] \\d+)?")) {
      throw new Diagnostic(
          place, "a subscript is i, i + c, i + 1, i - 1, B[i] or _, and not " + subscript);
    }
  }

  /** In the order of the text. */
  public List<Find> in(Unit unit) {
    Set<Find> found = new LinkedHashSet<>();
    for (Procedure procedure : unit.procedures()) {
      for (Line line : Lines.of(procedure)) {
        Matching matching = new Matching(line);
        for (Declaration.Idiom idiom : idioms) {
          try {
            if (idiom.patterns().stream().anyMatch(matching::fits)) {
              found.add(
                  new Find(
                      line.number(), line.mark(), Unit.readable(procedure.name()), idiom.name()));
            }
          } catch (Declined limit) {
            throw new Diagnostic(
                new SourceLocation("" + unit.fileAt(line.mark()).path(), line.number()),
                "idiom " + idiom.name() + ": " + limit.reason());
          }
        }
      }
    }
    return List.copyOf(found);
  }

  /** A comment on each statement that is an idiom, unless it has that one. */
  public Edits annotate(Unit unit) {
    Edits edits = new Edits(unit);
    Multimaps.index(in(unit), Find::mark)
        .asMap()
        .forEach(
            (mark, finds) -> {
              String comment =
                  finds.stream()
                      .map(each -> each.idiom().replace("*", ""))
                      .distinct()
                      .collect(joining(", ", "/* dxter: ", " */"));
              boolean leads =
                  !Character.isWhitespace(unit.text().charAt(mark))
                      && Character.isWhitespace(unit.text().charAt(mark - 1));
              String text = leads ? comment + " " : " " + comment;
              if (!unit.text().startsWith(text, leads ? mark - text.length() : mark)) {
                edits.insert(mark, text);
              }
            });
    return edits;
  }
}
