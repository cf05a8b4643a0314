package org.dxter.internal.blis;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Maps;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.dxter.internal.codegen.driver.Driver;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.files.Toolchain;
import org.dxter.internal.codegen.generate.Loader;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.core.search.Parallel;
import org.dxter.internal.core.search.Search;

/** Times the tiles that the model leaves for an instruction set, in double precision. */
final class TileRace {
  /** Another tile must be this much faster than the usual one, or noise would choose. */
  private static final double LEAST_GAIN = 1.02;

  private TileRace() {}

  /** The fastest, unless that is the usual one. */
  static Optional<Tile> winner(String set, Toolchain toolchain) {
    Map<Tile, Double> rates = rates(set, toolchain);
    double usual = rates.values().iterator().next();
    return rates.entrySet().stream()
        .filter(each -> each.getValue() > LEAST_GAIN * usual)
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey);
  }

  /** In flops a second, with the usual tile first. */
  static Map<Tile, Double> rates(String set, Toolchain toolchain) {
    List<Tile> tiles =
        Tile.candidates(new Microkernels.Unit(set, 'd', Optional.empty()).knowledge());
    toolchain.write(
        Blis.runtime(new Loader(new Blis(), Settings.DEFAULT).load(List.of()), List.of()));
    List<Integer> positions = ContiguousSet.closedOpen(0, tiles.size()).asList();
    List<String> objects =
        Parallel.map(
            positions,
            at -> {
              String name = "tile_" + at;
              toolchain.write(
                  Map.of(
                      name + ".c",
                      Microkernels.product(
                          new Microkernels.Unit(set, 'd', Optional.of(tiles.get(at))), name)));
              toolchain.compile(Toolchain.Tool.CC, "-c -O2 " + name + ".c");
              return name + ".o";
            },
            Search.Progress.SILENT);
    String list = positions.stream().map(at -> " each(tile_" + at + ")").collect(joining());
    String driver = requireNonNull(Bundle.files("blis/drivers", "tiles.c").get("tiles.c"));
    toolchain.write(Map.of("tiles.c", Bundle.fill(driver, "#define TILES(each)" + list + "\n")));
    toolchain.compile(Toolchain.Tool.CC, "-O2 tiles.c " + String.join(" ", objects) + " -o tiles");
    Iterator<String> lines =
        Driver.finished(toolchain.run("tiles", List.of(), Map.of())).lines().iterator();
    return Maps.toMap(tiles, tile -> Double.parseDouble(lines.next()));
  }
}
