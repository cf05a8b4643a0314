import java.nio.file.Path;
import org.dxter.Dxter;

/** Generates a kernel with nothing but the installed artifacts. */
public final class Consumer {
  private Consumer() {}

  public static void main(String[] arguments) {
    Dxter.forTarget("elemental").generate("kalman-update").writeCode(Path.of("kalman.hpp"));
  }
}
