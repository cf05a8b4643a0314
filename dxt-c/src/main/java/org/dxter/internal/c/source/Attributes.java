package org.dxter.internal.c.source;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.cdt.core.dom.ast.IASTASMDeclaration;
import org.eclipse.cdt.core.dom.ast.IASTAttribute;
import org.eclipse.cdt.core.dom.ast.IASTAttributeOwner;
import org.eclipse.cdt.core.dom.ast.IASTDeclSpecifier;
import org.eclipse.cdt.core.dom.ast.IASTDeclaration;
import org.eclipse.cdt.core.dom.ast.IASTDeclarator;
import org.eclipse.cdt.core.dom.ast.IASTFunctionDefinition;
import org.eclipse.cdt.core.dom.ast.IASTMacroExpansionLocation;
import org.eclipse.cdt.core.dom.ast.IASTNode;
import org.eclipse.cdt.core.dom.ast.IASTPreprocessorPragmaStatement;
import org.eclipse.cdt.core.dom.ast.IASTPreprocessorStatement;
import org.eclipse.cdt.core.dom.ast.IASTSimpleDeclaration;
import org.eclipse.cdt.core.dom.ast.IASTStatement;
import org.eclipse.cdt.core.dom.ast.IASTToken;
import org.eclipse.cdt.core.dom.ast.IASTTokenList;
import org.eclipse.cdt.core.dom.ast.IASTTranslationUnit;

/** Finds the names that the linker may bind otherwise than their definitions suggest. */
final class Attributes {
  private static final Pattern PRAGMA =
      Pattern.compile("(?U)\\b(weak|redefine_extname)\\s+(\\w+)[\\s=]*(\\w*)");
  private static final Pattern ASSEMBLY = Pattern.compile("(?s)\\b_*asm_*\\b(.*)");

  /** Those whose definitions here another file may override. */
  final Set<String> weak = new HashSet<>();

  /** Those that stand for another name, and those that they stand for. */
  final Set<String> aliases = new HashSet<>();

  final Set<String> aliased = new HashSet<>();

  /** The functions that are called where no call is written. */
  final Set<String> called = new HashSet<>();

  Attributes(IASTTranslationUnit tree) {
    for (IASTPreprocessorStatement each : tree.getAllPreprocessorStatements()) {
      if (each instanceof IASTPreprocessorPragmaStatement && !Parser.isSystem(each)) {
        PRAGMA.matcher(text(each)).results().forEach(this::pragma);
      }
    }
    for (IASTDeclaration declaration : tree.getDeclarations()) {
      if (!Parser.isSystem(declaration)) {
        Nesting.parts(declaration).forEach(this::visit);
      }
    }
  }

  private void pragma(MatchResult words) {
    (words.group(3).isEmpty() ? weak : aliases).add(words.group(2));
    aliased.add(words.group(3));
  }

  private void visit(IASTNode node) {
    if (node instanceof IASTASMDeclaration) {
      aliased.addAll(words(text(node)));
    } else if (node instanceof IASTFunctionDefinition e) {
      declare(e.getDeclSpecifier(), e.getDeclarator());
    } else if (node instanceof IASTSimpleDeclaration e) {
      for (IASTDeclarator each : e.getDeclarators()) {
        declare(e.getDeclSpecifier(), each);
        // CDT drops an assembler name.
        Matcher label = ASSEMBLY.matcher(e.getParent() instanceof IASTStatement ? "" : text(e));
        if (label.find()) {
          aliases.add("" + Parser.name(each));
          aliased.addAll(words(label.group(1)));
        }
      }
    }
  }

  private void declare(IASTDeclSpecifier specifier, IASTDeclarator declarator) {
    String name = "" + Parser.name(declarator);
    Stream.<IASTNode>concat(
            Stream.of(specifier, declarator.getParent()),
            Stream.iterate(declarator, Objects::nonNull, IASTDeclarator::getNestedDeclarator))
        .flatMap(
            each ->
                each instanceof IASTAttributeOwner owner
                    ? Stream.of(owner.getAttributes())
                    : Stream.empty())
        .forEach(each -> attribute(name, each));
  }

  private void attribute(String name, IASTAttribute attribute) {
    String kind = String.valueOf(attribute.getName()).replaceAll("^_+|_+$", "");
    List<String> arguments =
        Stream.ofNullable(attribute.getArgumentClause()).flatMap(Attributes::words).toList();
    switch (kind) {
      case "weak" -> weak.add(name);
      case "alias", "weakref", "ifunc" -> {
        aliases.add(name);
        aliased.addAll(arguments);
      }
      case "cleanup" -> called.addAll(arguments);
      case "constructor", "destructor", "used", "section" -> called.add(name);
      default -> {}
    }
  }

  private static Stream<String> words(IASTToken token) {
    return token instanceof IASTTokenList list
        ? Stream.of(list.getTokens()).flatMap(Attributes::words)
        : words(String.valueOf(token.getTokenCharImage())).stream();
  }

  private static List<String> words(String text) {
    return Splitter.onPattern("(?U)\\W+").omitEmptyStrings().splitToList(text);
  }

  /** With the bodies of its macros. */
  private static String text(IASTNode node) {
    return node.getRawSignature()
        + Stream.of(node.getNodeLocations())
            .flatMap(
                each ->
                    each instanceof IASTMacroExpansionLocation macro
                        ? Stream.of(macro.getExpansion())
                        : Stream.empty())
            .map(
                each ->
                    " " + each.getMacroDefinition().getExpansion() + " " + each.getRawSignature())
            .collect(joining());
  }
}
