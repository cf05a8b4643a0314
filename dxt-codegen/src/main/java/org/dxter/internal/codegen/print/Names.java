package org.dxter.internal.codegen.print;

import com.google.common.base.Splitter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Hands out identifiers that clash with nothing, whatever names the user chose. */
public final class Names {
  private static final Splitter WORDS = Splitter.on(' ').omitEmptyStrings();
  private static final List<String> KEYWORDS =
      WORDS.splitToList(
          """
          alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char class \
          compl complex const const_cast constexpr continue decltype default delete do double \
          dynamic_cast else enum errno explicit export extern false float for friend goto if \
          inline int linux long main mutable namespace new noexcept not not_eq nullptr operator or \
          or_eq private protected public register reinterpret_cast restrict return short signed \
          sizeof static static_assert static_cast std stderr stdin stdout struct switch template \
          this thread_local throw true try typedef typeid typename typeof union unix unsigned \
          using virtual void volatile wchar_t while xor xor_eq EOF I INFINITY NAN NULL\
          """);
  private static final Pattern RUNTIME_PREFIX = Pattern.compile("(?i)(dxt|mpi|el)_.*|[^a-z].*");

  /** The forms that the macros of system headers take: INT_MAX, BUFSIZ, EIO, M_PI, R_OK. */
  private static final Pattern MACRO =
      Pattern.compile(
          "([A-Z]{4,}\\d*|[A-Z]{3}\\d*_[A-Z\\d]+|EIO|M_(PI|E|LN|LOG|SQRT|[12]_)\\w*|[A-Z]_OK)"
              + "(_[A-Z\\d]+)*");

  private final String prefix;
  private final Set<String> visible;
  private final Set<String> everywhere;
  private final Set<String> anywhere;
  private final Map<String, Integer> series = new HashMap<>();

  /** Keeps clear of the language's keywords and of these words, given apart by spaces. */
  public Names(String reserved) {
    this("", reserved);
  }

  /** The same within a program of the user's, from whose names a prefix sets ours apart. */
  Names(String prefix, String reserved) {
    this(prefix, Set.of(), new HashSet<>(KEYWORDS), new HashSet<>());
    everywhere.addAll(WORDS.splitToList(reserved));
  }

  private Names(String prefix, Set<String> visible, Set<String> everywhere, Set<String> anywhere) {
    this.prefix = prefix;
    this.visible = new HashSet<>(visible);
    this.everywhere = everywhere;
    this.anywhere = anywhere;
  }

  /** The names of a block within this one. Sibling blocks may reuse each other's. */
  public Names inner() {
    return new Names(prefix, visible, everywhere, anywhere);
  }

  /** The names of another function in the same file. */
  public Names apart() {
    return new Names(prefix, Set.of(), everywhere, anywhere);
  }

  /** A name for this block. */
  public String local(String wish) {
    String name = free(wish, visible);
    visible.add(name);
    anywhere.add(name);
    return name;
  }

  /** A name that can be declared at the top of the function, whatever has been named so far. */
  public String global(String wish) {
    String name = free(wish, anywhere);
    everywhere.add(name);
    return name;
  }

  /** The next of a series of names for this block, which does not have to try the earlier ones. */
  public String numbered(String stem) {
    return local(stem + series.merge(stem, 1, Integer::sum));
  }

  /** A loop's counter: the first of these names that is free. */
  String index(List<String> wishes) {
    return local(
        wishes.stream()
            .filter(wish -> free(wish, visible).equals(prefix + wish))
            .findFirst()
            .orElse("i"));
  }

  private String free(String wish, Set<String> taken) {
    String plain = wish.replaceAll("\\W", "_");
    boolean risky = RUNTIME_PREFIX.matcher(plain).matches() || MACRO.matcher(plain).matches();
    String start = prefix.isEmpty() && risky ? "x" : plain.startsWith(prefix) ? "" : prefix;
    String stem = start + plain;
    String name = stem;
    for (int copy = 2; taken.contains(name) || everywhere.contains(name); copy++) {
      name = stem + "_v" + copy;
    }
    return name;
  }
}
