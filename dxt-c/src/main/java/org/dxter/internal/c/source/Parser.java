package org.dxter.internal.c.source;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Sets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dxter.internal.c.tree.Procedure;
import org.dxter.internal.c.tree.Span;
import org.dxter.internal.c.tree.Stmt;
import org.dxter.internal.c.tree.Variable;
import org.dxter.internal.core.syntax.Diagnostic;
import org.eclipse.cdt.core.dom.ast.IASTDeclSpecifier;
import org.eclipse.cdt.core.dom.ast.IASTDeclaration;
import org.eclipse.cdt.core.dom.ast.IASTDeclarator;
import org.eclipse.cdt.core.dom.ast.IASTEnumerationSpecifier;
import org.eclipse.cdt.core.dom.ast.IASTFunctionDefinition;
import org.eclipse.cdt.core.dom.ast.IASTName;
import org.eclipse.cdt.core.dom.ast.IASTNode;
import org.eclipse.cdt.core.dom.ast.IASTPreprocessorPragmaStatement;
import org.eclipse.cdt.core.dom.ast.IASTSimpleDeclaration;
import org.eclipse.cdt.core.dom.ast.IASTTranslationUnit;
import org.eclipse.cdt.core.dom.ast.IFunction;
import org.eclipse.cdt.core.dom.ast.IVariable;
import org.eclipse.cdt.core.dom.ast.gnu.c.GCCLanguage;
import org.eclipse.cdt.core.index.IIndexFileLocation;
import org.eclipse.cdt.core.parser.ExtendedScannerInfo;
import org.eclipse.cdt.core.parser.FileContent;
import org.eclipse.cdt.core.parser.NullLogService;
import org.eclipse.cdt.internal.core.parser.IMacroDictionary;
import org.eclipse.cdt.internal.core.parser.scanner.InternalFileContent;
import org.eclipse.cdt.internal.core.parser.scanner.InternalFileContentProvider;
import org.eclipse.core.runtime.CoreException;
import org.jspecify.annotations.Nullable;

/** Reads C files with Eclipse CDT, as the user's compiler would preprocess them. */
public record Parser(CCompiler compiler) {
  private static final int MAX_BYTES = 16 << 20;

  /**
   * Keywords that CDT lacks. Atomic and thread-local data must be left alone, as volatile data is.
   */
  private static final ImmutableMap<String, String> KEYWORDS =
      ImmutableMap.of(
          "_Static_assert(...)",
          "",
          "_Atomic",
          "volatile",
          "_Alignas(x)",
          "",
          "_Noreturn",
          "",
          "_Thread_local",
          "volatile",
          "__thread",
          "volatile");

  private static final Pattern THREADPRIVATE =
      Pattern.compile("omp\\s+threadprivate\\s*\\((.*)\\)", Pattern.DOTALL);

  public Unit read(Path file) {
    return read(file, new Linkage());
  }

  /** Reads one of several files that are linked together. */
  public Unit read(Path file, Linkage linkage) {
    if (!Files.isRegularFile(file)) {
      throw new Diagnostic(file + ": no such file");
    }
    String text = text(file);
    Nesting.require(file, normalized(text));
    compiler.check(file);
    try {
      return unit(file, text, parse(file, text), linkage);
    } catch (StackOverflowError tooDeep) {
      throw new Diagnostic(file + ": is nested too deeply to be read");
    }
  }

  private static String text(Path file) {
    try {
      if (Files.size(file) > MAX_BYTES) {
        throw new Diagnostic(file + ": larger than the limit of 16 MiB");
      }
      return Bytes.text(Files.readAllBytes(file));
    } catch (IOException e) {
      throw Diagnostic.of(file + ": cannot be read", e);
    }
  }

  /** As the compiler sees it, with no mark and a lone CR as a line's end. No offset changes. */
  private static String normalized(String text) {
    return text.replaceFirst("^" + Unit.BYTE_ORDER_MARK, "   ").replaceAll("\r(?!\n)", "\n");
  }

  private static FileContent content(Path file, String text) {
    return FileContent.create(file.toAbsolutePath().toString(), normalized(text).toCharArray());
  }

  private IASTTranslationUnit parse(Path file, String text) {
    CCompiler.Setting setting = compiler.setting();
    Map<String, String> macros = new HashMap<>();
    setting.macros().forEach((name, body) -> macros.put(Unit.bytes(name), Unit.bytes(body)));
    macros.putAll(KEYWORDS);
    ExtendedScannerInfo info =
        new ExtendedScannerInfo(
            macros,
            setting.angled().toArray(String[]::new),
            new String[0],
            setting.forced().stream()
                .map(Path::of)
                .map(header -> "" + (Files.exists(header) ? header.toAbsolutePath() : header))
                .toArray(String[]::new),
            setting.quoted().toArray(String[]::new));
    try {
      return GCCLanguage.getDefault()
          .getASTTranslationUnit(
              content(file, text), info, new Headers(), null, 0, new NullLogService());
    } catch (CoreException e) {
      throw new Diagnostic(file + ": cannot be parsed: " + e.getMessage());
    }
  }

  private Unit unit(Path file, String text, IASTTranslationUnit tree, Linkage linkage) {
    Stream.of(tree.getDeclarations())
        .filter(each -> !isSystem(each))
        .forEach(each -> Nesting.require(file, each));
    Attributes attributes = new Attributes(tree);
    linkage.add(file, attributes);
    Set<String> defined = new HashSet<>();
    // CDT would search the whole file for each function to tell whether it is static.
    Set<String> internal = new HashSet<>();
    for (IASTDeclaration each : tree.getDeclarations()) {
      if (each instanceof IASTFunctionDefinition function) {
        defined.add("" + name(function.getDeclarator()));
        if (isStatic(function.getDeclSpecifier())) {
          internal.add("" + name(function.getDeclarator()));
        }
      } else if (each instanceof IASTSimpleDeclaration simple
          && isStatic(simple.getDeclSpecifier())) {
        Stream.of(simple.getDeclarators())
            .forEach(declarator -> internal.add("" + name(declarator)));
      }
    }
    Statements statements =
        new Statements(
            new Expressions(
                defined,
                Sets.union(
                    perThread(tree, text), Sets.union(attributes.aliases, attributes.aliased)),
                statics(tree),
                linkage));
    List<Procedure> own = new ArrayList<>();
    List<Procedure> included = new ArrayList<>();
    List<Stmt> initializers = new ArrayList<>();
    for (IASTDeclaration each : tree.getDeclarations()) {
      if (each instanceof IASTFunctionDefinition function && !isSystem(each)) {
        (each.isPartOfTranslationUnitFile() ? own : included)
            .add(procedure(function, internal, statements));
      } else if (each instanceof IASTSimpleDeclaration simple
          && Stream.of(simple.getDeclarators()).anyMatch(d -> d.getInitializer() != null)) {
        initializers.addAll(statements.declared(simple, simple));
      }
    }
    Span nowhere = new Span(0, 0, 1);
    included.add(
        Procedure.of(
            "(initializers)", nowhere, true, List.of(), new Stmt.Block(nowhere, initializers)));
    List<Span> operators =
        Stream.of(tree.getAllPreprocessorStatements())
            .filter(
                each -> each instanceof IASTPreprocessorPragmaStatement p && p.isPragmaOperator())
            .filter(IASTNode::isPartOfTranslationUnitFile)
            .map(Statements::span)
            .toList();
    Preprocessing preprocessing =
        new Preprocessing(
            tree,
            compiler.setting().macros(),
            name -> new Directives(normalized(text(Path.of(name))), List.of()));
    return new Unit(
        file,
        text,
        own,
        included,
        new Directives(normalized(text), operators),
        declared(tree),
        new Configuration(tree, preprocessing));
  }

  private static boolean isStatic(IASTDeclSpecifier specifier) {
    return specifier.getStorageClass() == IASTDeclSpecifier.sc_static;
  }

  private static Map<String, IVariable> statics(IASTTranslationUnit tree) {
    Map<String, IVariable> statics = new HashMap<>();
    for (IASTDeclaration each : tree.getDeclarations()) {
      if (each instanceof IASTSimpleDeclaration simple && isStatic(simple.getDeclSpecifier())) {
        for (IASTDeclarator declarator : simple.getDeclarators()) {
          if (name(declarator).resolveBinding() instanceof IVariable variable
              && variable.isStatic()) {
            statics.put(variable.getName(), variable);
          }
        }
      }
    }
    return statics;
  }

  /** The C library defines some functions inline when optimizing. */
  static boolean isSystem(IASTNode node) {
    return !node.isPartOfTranslationUnitFile()
        && node.getContainingFilename().matches("/usr/(include|lib)/.*");
  }

  private static Procedure procedure(
      IASTFunctionDefinition function, Set<String> internal, Statements statements) {
    IASTName name = name(function.getDeclarator());
    Optional<IFunction> binding =
        Optional.of(name.resolveBinding())
            .filter(IFunction.class::isInstance)
            .map(IFunction.class::cast);
    List<Variable> parameters =
        binding.stream()
            .flatMap(each -> Stream.of(each.getParameters()))
            .map(each -> statements.expressions().variable(each, Variable.Kind.PARAMETER))
            .toList();
    return Procedure.of(
        "" + name,
        Statements.span(function),
        internal.contains("" + name),
        parameters,
        statements.of(function.getBody()));
  }

  /** The names in OpenMP's {@code threadprivate} directives, under any {@code #if}. */
  private static Set<String> perThread(IASTTranslationUnit tree, String text) {
    return Stream.concat(
            Stream.of(tree.getAllPreprocessorStatements())
                .filter(IASTPreprocessorPragmaStatement.class::isInstance)
                .map(IASTNode::getRawSignature),
            text.lines().filter(line -> line.contains("pragma")))
        .flatMap(line -> THREADPRIVATE.matcher(line).results())
        .flatMap(each -> Splitter.onPattern("(?U)\\W+").splitToStream(each.group(1)))
        .collect(toImmutableSet());
  }

  static IASTName name(IASTDeclarator declarator) {
    IASTDeclarator nested = declarator.getNestedDeclarator();
    return nested == null ? declarator.getName() : name(nested);
  }

  private static Map<String, Integer> declared(IASTTranslationUnit tree) {
    List<IASTName> names = new ArrayList<>();
    NavigableMap<Integer, Integer> ends = new TreeMap<>(Map.of(Integer.MIN_VALUE, 0));
    Stream.of(tree.getMacroDefinitions()).forEach(each -> names.add(each.getName()));
    for (IASTDeclaration each : tree.getDeclarations()) {
      if (each instanceof IASTSimpleDeclaration simple) {
        Stream.of(simple.getDeclarators()).forEach(declarator -> names.add(name(declarator)));
        if (simple.getDeclSpecifier() instanceof IASTEnumerationSpecifier enumeration) {
          Stream.of(enumeration.getEnumerators()).forEach(item -> names.add(item.getName()));
        }
      } else if (each instanceof IASTFunctionDefinition && each.isPartOfTranslationUnitFile()) {
        ends.put(Preprocessing.extent(each).lowerEndpoint(), Statements.span(each).end());
      }
    }
    Map<String, Integer> declared = new HashMap<>();
    for (IASTName name : names) {
      int position = Preprocessing.extent(name).lowerEndpoint();
      declared.merge("" + name, requireNonNull(ends.floorEntry(position)).getValue(), Math::min);
    }
    return declared;
  }

  /** Gives CDT the headers that it asks for. */
  private static final class Headers extends InternalFileContentProvider {
    @Override
    public boolean getInclusionExists(String name) {
      return Files.isRegularFile(Path.of(Bytes.path(name)));
    }

    @Override
    public @Nullable InternalFileContent getContentForInclusion(
        String name, IMacroDictionary macros) {
      Path file = Path.of(Bytes.path(name));
      return Files.isRegularFile(file) ? (InternalFileContent) content(file, text(file)) : null;
    }

    @Override
    public @Nullable InternalFileContent getContentForInclusion(
        IIndexFileLocation place, String name) {
      return null;
    }
  }
}
