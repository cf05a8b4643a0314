package org.dxter.internal.c.offload;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dxter.internal.c.flow.Footprint;
import org.dxter.internal.c.flow.Notation;
import org.dxter.internal.c.flow.Trace;
import org.dxter.internal.c.parallel.CodePrinter;
import org.dxter.internal.c.parallel.Hull;
import org.dxter.internal.c.parallel.Site;
import org.dxter.internal.c.sets.Condition;
import org.dxter.internal.c.sets.IntSet;
import org.dxter.internal.c.sets.Polyhedron;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Declined;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Term;
import org.dxter.internal.c.tree.Variable;
import org.dxter.internal.dla.print.Listing;

/** The host's side of a kernel. It describes a tile of the iterations to the runtime. */
final class Launch {
  private static final Atom FROM = Atom.parameter("from", CType.Integral.LONG);
  private static final Atom TO = Atom.parameter("to", CType.Integral.LONG);
  private static final Set<Atom> TILE = Set.of(FROM, TO);

  private final Kernel kernel;
  private final Site site;
  private final Notation code;
  private final List<String> description = new ArrayList<>();

  /**
   * Works out the transfers.
   *
   * @throws Declined if an array has no hull that the host can compute
   */
  Launch(Kernel kernel) {
    this.kernel = kernel;
    this.site = kernel.site();
    this.code = site.code().with(FROM, "dxt_loop.from").with(TO, "dxt_loop.to");
    if (!site.trips().atoms().allMatch(site::canSay)) {
      throw new Declined("the number of its iterations cannot be computed before it");
    }
    Term start = site.loop().start().allTerms().findFirst().orElseThrow().children().get(1);
    description.add(
        "dxt_scalar(&dxt_loop, &(long){%s}, sizeof(long));"
            .formatted(new CodePrinter().operand(start)));
    for (int i = 1; i < kernel.levels().size(); i++) {
      description.add(
          "dxt_extent(&dxt_loop, " + range(extent(kernel.levels(), i).orElseThrow()) + ");");
    }
    for (Variable each : kernel.scalars()) {
      description.add(
          "dxt_scalar(&dxt_loop, &(%1$s){%2$s}, sizeof(%1$s));"
              .formatted(new CodePrinter().type(each.type()), each.name()));
    }
    kernel.arrays().forEach(this::array);
  }

  Kernel kernel() {
    return kernel;
  }

  private static Condition inTile(Site site) {
    Poly counter = site.iteration().counter().poly();
    return Condition.atLeast(counter, FROM.poly()).and(Condition.less(counter, TO.poly()));
  }

  /** What is true of every tile. */
  private static IntSet tiles(Site site) {
    return site.sets()
        .of(
            Condition.atLeast(FROM.poly(), Poly.ZERO)
                .and(Condition.less(FROM.poly(), TO.poly()))
                .and(Condition.atLeast(site.trips(), TO.poly())));
  }

  /** The values of the counter of an inner level. */
  static Optional<Hull> extent(List<Site> levels, int level) {
    Site site = levels.get(0);
    Map<Atom, Trace.Repeat> inner =
        Maps.uniqueIndex(
            site.iteration().trace().all(Trace.Repeat.class).iterator(), Trace.Repeat::counter);
    Atom counter = levels.get(level).iteration().counter();
    Condition domain =
        Condition.all(
            levels.subList(1, level + 1).stream()
                .flatMap(each -> Stream.ofNullable(inner.get(each.iteration().counter())))
                .map(Trace.Repeat::domain));
    return Hull.of(site, site.ever(site.sets().of(domain.and(inTile(site)))), counter, TILE);
  }

  private String range(Hull hull) {
    IntSet tiles = tiles(site);
    return hull.pieces().stream()
        .filter(piece -> !tiles.and(piece.condition()).isEmpty())
        .map(piece -> needed(piece, tiles, hull.coordinate()))
        .map(
            piece -> {
              List<String> tests =
                  code.of(piece.filter(each -> each.coefficient(hull.coordinate()) == 0));
              return "dxt_piece(%s, %s, %s)"
                  .formatted(
                      tests.isEmpty() ? "1" : String.join(" && ", tests),
                      hull.bound(piece, 1, code),
                      hull.bound(piece, -1, code));
            })
        .distinct()
        .reduce((a, b) -> "dxt_join(" + a + ", " + b + ")")
        .orElse("dxt_piece(0, 0, 0)");
  }

  /** Without the constraints that hold for every tile, or that follow from the others there. */
  private Polyhedron needed(Polyhedron piece, IntSet tiles, Atom coordinate) {
    Polyhedron kept = piece;
    for (Poly each : piece.notNegative()) {
      Polyhedron fewer =
          new Polyhedron(
              kept.zero(),
              kept.notNegative().stream().filter(other -> !other.equals(each)).toList());
      boolean bounded =
          !fewer.bounds(coordinate, 1).isEmpty() && !fewer.bounds(coordinate, -1).isEmpty();
      kept =
          bounded && tiles.and(fewer.condition()).and(Condition.less(each, Poly.ZERO)).isEmpty()
              ? fewer
              : kept;
    }
    return kept;
  }

  private void array(Variable variable, Footprint footprint) {
    IntSet region = region(variable, footprint);
    Iterator<Atom> coordinates = footprint.coordinates().iterator();
    List<String> axes = new ArrayList<>();
    String element = variable.name() + "[0]".repeat(footprint.location().path().size());
    String row = variable.name();
    for (List<Poly> strides : footprint.layout().strides()) {
      row += "[0]";
      for (Poly stride : strides) {
        Stream<String> rows = Stream.of("(long)(sizeof " + row + " / sizeof " + element + ")");
        List<String> factors =
            Stream.concat(
                    rows.limit(row.equals(element) ? 0 : 1),
                    Stream.of(stride).filter(each -> !each.equals(Poly.ONE)).map(code::operand))
                .toList();
        axes.add(
            "{%s, %s}"
                .formatted(
                    factors.isEmpty() ? "1" : String.join(" * ", factors),
                    range(hull(region, coordinates.next(), footprint))));
      }
    }
    if (axes.isEmpty()) {
      Atom zero = Atom.counter("zero");
      axes.add(
          "{1, "
              + range(hull(region.and(Condition.equal(zero.poly(), Poly.ZERO)), zero, footprint))
              + "}");
    }
    description.add(
        "dxt_array(&dxt_loop, %s, sizeof %s, %s, %d, (dxt_axis[]){"
                .formatted(variable.name(), element, use(footprint, region), axes.size())
            + axes.stream().collect(joining(",\n    ", "\n    ", "});")));
  }

  /** Only what is sure to exist may be copied, though the loop might touch more. */
  private IntSet region(Variable variable, Footprint footprint) {
    IntSet region = site.ever(footprint.touched().and(inTile(site)));
    IntSet sure =
        site.surely(
            footprint.must(Trace.Mode.READ).or(footprint.must(Trace.Mode.WRITE)).and(inTile(site)));
    if (region.isWithin(sure)
        || (!footprint.coordinates().isEmpty()
            && footprint.coordinates().stream()
                .allMatch(
                    each ->
                        isSpanned(
                            along(footprint, region, each), along(footprint, sure, each), each)))) {
      return region;
    }
    return declared(variable, footprint, region);
  }

  /** The part of a region that is within the bounds of an array. */
  private IntSet declared(Variable variable, Footprint footprint, IntSet whole) {
    IntSet region = whole;
    CType type = variable.type();
    for (Poly subscript :
        footprint.layout().subscripts(Lists.transform(footprint.coordinates(), Atom::poly))) {
      Poly length =
          site.function()
              .shapes()
              .length(type)
              .filter(each -> subscript.isAffine())
              .orElseThrow(() -> unknown(footprint));
      region =
          region.and(
              Condition.atLeast(subscript, Poly.ZERO).and(Condition.less(subscript, length)));
      type = type.element();
    }
    return region;
  }

  private static IntSet along(Footprint footprint, IntSet region, Atom coordinate) {
    return region.forSome(
        product ->
            !product.contains(coordinate) && footprint.coordinates().contains(product.get(0)));
  }

  /** Whether each value lies between two of the ends. */
  private static boolean isSpanned(IntSet values, IntSet ends, Atom coordinate) {
    Atom end = Atom.counter("end");
    IntSet others = ends.at(atom -> atom.equals(coordinate) ? end.poly() : atom.poly());
    return IntStream.of(1, -1)
        .allMatch(
            sign ->
                values.isWithin(
                    others
                        .and(
                            Condition.atLeast(
                                end.poly().times(sign), coordinate.poly().times(sign)))
                        .forSome(List.of(end)::equals)));
  }

  private Declined unknown(Footprint footprint) {
    return new Declined(
        "which part of " + site.name(footprint) + " it touches is not known beforehand");
  }

  private Hull hull(IntSet region, Atom coordinate, Footprint footprint) {
    boolean strides =
        footprint.layout().strides().stream()
            .flatMap(List::stream)
            .flatMap(Poly::atoms)
            .allMatch(site::canSay);
    return Hull.of(site, region, coordinate, TILE)
        .filter(each -> strides)
        .orElseThrow(() -> unknown(footprint));
  }

  /** What only may be written must be copied in, or copying it back would spoil the rest. */
  private String use(Footprint footprint, IntSet region) {
    if (!footprint.has(Trace.Mode.WRITE)) {
      return "DXT_READS";
    }
    IntSet box = tiles(site);
    for (Atom each : footprint.coordinates()) {
      box = box.and(along(footprint, region, each).withoutStrides());
    }
    IntSet sure = site.surely(footprint.must(Trace.Mode.WRITE).and(inTile(site)));
    boolean filled =
        footprint.exposed().isEmpty()
            && region
                .atoms()
                .allMatch(atom -> atom.counter() || TILE.contains(atom) || site.canSay(atom))
            && isFilled(footprint, region, sure, box);
    return filled ? "DXT_OVERWRITES" : "DXT_WRITES";
  }

  private static boolean isFilled(Footprint footprint, IntSet region, IntSet sure, IntSet box) {
    // The runtime takes the hull of each coordinate, which spans the gaps between pieces.
    return box.isWithin(sure)
        && footprint.coordinates().stream()
            .allMatch(each -> along(footprint, region.and(box), each).pieces().size() == 1);
  }

  /** All that comes before the original loop, which a closing brace must follow. */
  String before(int number, Optional<String> enoughWork, boolean needsHost) {
    List<String> tests = Stream.concat(enoughWork.stream(), kernel.tests().stream()).toList();
    String trips = code.of(site.trips());
    Listing out = new Listing(0);
    out.open("");
    out.line("dxt_job dxt_loop;");
    if (needsHost) {
      out.line("dxt_finish();");
    }
    out.line("dxt_begin(&dxt_loop, " + number + ",");
    IntStream.range(0, tests.size())
        .forEach(i -> out.line("    " + tests.get(i) + (i + 1 < tests.size() ? " &&" : "")));
    out.line("    " + (tests.isEmpty() ? trips : "? " + trips + " : -1") + ");");
    out.open("while (dxt_next(&dxt_loop))");
    description.forEach(each -> each.lines().forEach(out::line));
    out.close();
    out.open("if (!dxt_loop.done)");
    return out.toString().stripTrailing();
  }
}
