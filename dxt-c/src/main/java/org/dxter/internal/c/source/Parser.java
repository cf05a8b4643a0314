package org.dxter.internal.c.source;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Sets;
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
import java.util.function.Function;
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

/** Reads a C file with Eclipse CDT, as the user's compiler would preprocess it. */
public record Parser(Compilation compilation) {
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

  /** What dxter adds hides the user's macros for a while, and CDT would not bring them back. */
  private static final Pattern HIDING =
      Pattern.compile("(push_macro\\(\"\\w+\"\\)\r?\n)#u(?=ndef )");

  /** The linkage is that of all the files that are linked together. */
  public Unit read(Linkage linkage) {
    Path file = compilation.file();
    if (!Files.isRegularFile(file)) {
      throw new Diagnostic(file + ": no such file");
    }
    SourceFile source = SourceFile.read(file);
    Nesting.require(file, SourceFile.normalized(source.text()));
    compilation.compiler().check(file);
    try {
      return unit(source, parse(file, source.text()), linkage);
    } catch (StackOverflowError tooDeep) {
      throw new Diagnostic(file + ": is nested too deeply to be read");
    }
  }

  private static FileContent content(Path file, String text) {
    String read = SourceFile.normalized(text);
    int added = read.lastIndexOf("End of what dxter added.") + 1;
    read = HIDING.matcher(read.substring(0, added)).replaceAll("$1//") + read.substring(added);
    return FileContent.create(file.toAbsolutePath().toString(), read.toCharArray());
  }

  private IASTTranslationUnit parse(Path file, String text) {
    CCompiler.Setting setting = compilation.compiler().setting();
    Map<String, String> macros = new HashMap<>();
    setting.macros().forEach((name, body) -> macros.put(Unit.bytes(name), Unit.bytes(body)));
    macros.putAll(KEYWORDS);
    ExtendedScannerInfo info =
        new ExtendedScannerInfo(
            macros,
            setting.angled().toArray(String[]::new),
            new String[0],
            setting.forced().toArray(String[]::new),
            setting.quoted().toArray(String[]::new));
    try {
      return GCCLanguage.getDefault()
          .getASTTranslationUnit(
              content(file, text), info, new Headers(), null, 0, new NullLogService());
    } catch (CoreException e) {
      throw new Diagnostic(file + ": cannot be parsed: " + e.getMessage());
    }
  }

  private Unit unit(SourceFile source, IASTTranslationUnit tree, Linkage linkage) {
    Path file = source.path();
    Stream.of(tree.getDeclarations())
        .filter(each -> !isSystem(each))
        .forEach(each -> Nesting.require(file, each));
    Attributes attributes = new Attributes(tree);
    linkage.add(file, attributes);
    Set<String> defined = new HashSet<>();
    for (IASTDeclaration each : tree.getDeclarations()) {
      if (each instanceof IASTFunctionDefinition function) {
        defined.add(name(function));
      }
    }
    Set<String> internal = internal(tree);
    Map<String, SourceFile> read = new HashMap<>(Map.of(tree.getFilePath(), source));
    Function<String, SourceFile> files =
        name -> read.computeIfAbsent(name, key -> SourceFile.read(Path.of(Bytes.path(key))));
    Set<IASTFunctionDefinition> live = LiveFunctions.of(tree, internal);
    Splice splice = new Splice(tree, source, live, files, compilation.obstacles());
    Statements statements =
        new Statements(
            new Expressions(
                defined,
                Sets.union(
                    perThread(tree, splice.text),
                    Sets.union(attributes.aliases, attributes.aliased)),
                statics(tree),
                linkage),
            splice);
    List<Procedure> own = new ArrayList<>();
    List<Procedure> included = new ArrayList<>();
    List<Procedure> inline = new ArrayList<>();
    List<Stmt> initializers = new ArrayList<>();
    for (IASTDeclaration each : tree.getDeclarations()) {
      if (each instanceof IASTFunctionDefinition function && !isSystem(each)) {
        Procedure procedure = procedure(function, internal, statements);
        (live.contains(function) && splice.holds(function) ? own : included).add(procedure);
        if (function.getDeclSpecifier().isInline()
            && !procedure.internal()
            && !each.isPartOfTranslationUnitFile()
            && splice.holds(function)) {
          inline.add(procedure);
        }
      } else if (each instanceof IASTSimpleDeclaration simple
          && Stream.of(simple.getDeclarators()).anyMatch(d -> d.getInitializer() != null)) {
        initializers.addAll(statements.declared(simple, simple));
      }
    }
    Span nowhere = new Span(0, 0, 1);
    included.add(
        Procedure.of(
            "(initializers)", nowhere, true, List.of(), new Stmt.Block(nowhere, initializers)));
    Directives directives = directives(tree, splice);
    Preprocessing preprocessing =
        new Preprocessing(
            tree, compilation.compiler().setting().macros(), files.andThen(SourceFile::directives));
    return new Unit(
        compilation,
        splice.main,
        splice.text,
        headers(tree),
        own,
        included,
        inline,
        directives,
        declared(tree, splice),
        new Configuration(tree, preprocessing, splice, directives));
  }

  /** CDT would search the whole file for each function to tell whether it is static. */
  private static Set<String> internal(IASTTranslationUnit tree) {
    Set<String> names = new HashSet<>();
    for (IASTDeclaration each : tree.getDeclarations()) {
      if (each instanceof IASTFunctionDefinition function
          && isStatic(function.getDeclSpecifier())) {
        names.add(name(function));
      } else if (each instanceof IASTSimpleDeclaration simple
          && isStatic(simple.getDeclSpecifier())) {
        Stream.of(simple.getDeclarators()).forEach(declarator -> names.add("" + name(declarator)));
      }
    }
    return names;
  }

  private static Directives directives(IASTTranslationUnit tree, Splice splice) {
    List<Span> operators =
        Stream.of(tree.getAllPreprocessorStatements())
            .filter(
                each -> each instanceof IASTPreprocessorPragmaStatement p && p.isPragmaOperator())
            .filter(splice::holds)
            .map(splice::span)
            .toList();
    return new Directives(SourceFile.normalized(splice.text), operators);
  }

  private static Set<Path> headers(IASTTranslationUnit tree) {
    return Stream.of(tree.getIncludeDirectives())
        .filter(each -> each.isActive() && each.isResolved() && !isSystem(each.getPath()))
        .map(each -> Path.of(Bytes.path(each.getPath())))
        .collect(toImmutableSet());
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
    return !node.isPartOfTranslationUnitFile() && isSystem(node.getContainingFilename());
  }

  private static boolean isSystem(String path) {
    return path.startsWith("/usr/include/") || path.startsWith("/usr/lib/");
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
        statements.span(function),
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

  static String name(IASTFunctionDefinition function) {
    return "" + name(function.getDeclarator());
  }

  static IASTName name(IASTDeclarator declarator) {
    IASTDeclarator nested = declarator.getNestedDeclarator();
    return nested == null ? declarator.getName() : name(nested);
  }

  private static Map<String, Integer> declared(IASTTranslationUnit tree, Splice splice) {
    List<IASTName> names = new ArrayList<>();
    NavigableMap<Integer, Integer> ends = new TreeMap<>(Map.of(Integer.MIN_VALUE, 0));
    Stream.of(tree.getMacroDefinitions()).forEach(each -> names.add(each.getName()));
    for (IASTDeclaration each : tree.getDeclarations()) {
      if (each instanceof IASTSimpleDeclaration simple) {
        Stream.of(simple.getDeclarators()).forEach(declarator -> names.add(name(declarator)));
        if (simple.getDeclSpecifier() instanceof IASTEnumerationSpecifier enumeration) {
          Stream.of(enumeration.getEnumerators()).forEach(item -> names.add(item.getName()));
        }
      } else if (each instanceof IASTFunctionDefinition && splice.holds(each)) {
        ends.put(Preprocessing.extent(each).lowerEndpoint(), splice.span(each).end());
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
      return Files.isRegularFile(file)
          ? (InternalFileContent) content(file, SourceFile.text(file))
          : null;
    }

    @Override
    public @Nullable InternalFileContent getContentForInclusion(
        IIndexFileLocation place, String name) {
      return null;
    }
  }
}
