package org.dxter.internal.codegen.print;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.dxter.internal.core.graph.Block;

/** The variables that hold block sizes in one printed file. */
public final class BlockSizes {
  private final Names names;
  private final Spellings spellings;
  private final Map<Block, String> variables = new LinkedHashMap<>();

  BlockSizes(Names names, Spellings spellings) {
    this.names = names;
    this.spellings = spellings;
  }

  /** A target that declares no constants has the numbers themselves in its loops. */
  String name(Block block) {
    if (block.isFixed() || spellings.text("constant", "", "").isEmpty()) {
      return "" + (long) block.value();
    }
    block.within().ifPresent(this::name);
    return variables.computeIfAbsent(block, key -> names.global(block.name()));
  }

  /** Declares those that some statements need, each after the one that it is within. */
  public void declare(Listing statements, Listing out) {
    List<Block> used =
        variables.keySet().stream().filter(each -> statements.mentions(name(each))).toList();
    variables.forEach(
        (block, name) -> {
          if (used.stream().anyMatch(each -> each.atMost(block))) {
            out.line(spellings.text("constant", name, value(block)));
          }
        });
  }

  private String value(Block block) {
    Spellings own = spellings.with("value", "" + (long) block.value());
    String special = "block-" + block.name();
    String value = own.text(own.has(special) ? special : "block");
    return block.within().map(outer -> spellings.text("least", value, name(outer))).orElse(value);
  }
}
