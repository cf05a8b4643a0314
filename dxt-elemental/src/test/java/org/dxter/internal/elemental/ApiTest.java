package org.dxter.internal.elemental;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.dxter.Dxter;
import org.dxter.DxterException;
import org.dxter.Explanation;
import org.dxter.Seed;
import org.junit.jupiter.api.Test;

class ApiTest {
  private static final Dxter DXTER = Dxter.forTarget("elemental");

  @Test
  void builtSeedIsTheParsedOne() {
    Seed built =
        Seed.named("gram")
            .operand("A", "matrix[m, n]")
            .operand("G", "hermitian[n, n]")
            .statement("G := A' * A");
    assertThat(DXTER.generate(built).code())
        .isEqualTo(
            DXTER
                .generate(
                    Seed.parse(
                        "operation gram(A: matrix[m, n], G: hermitian[n, n]) { G := A' * A }"))
                .code());
    assertThatThrownBy(() -> DXTER.generate(built.statement("G := Q")))
        .isInstanceOf(DxterException.class)
        .hasMessageStartingWith("gram:3: unbound name Q");
    assertThatThrownBy(() -> Seed.parse("")).hasMessageContaining("one operation");
  }

  @Test
  void listenerCanCancel() {
    AtomicInteger heard = new AtomicInteger();
    Dxter dxter =
        DXTER
            .onProgress((done, total) -> heard.incrementAndGet())
            .cancelWhen(() -> heard.get() >= 3);
    assertThatThrownBy(dxter::generateAll).isInstanceOf(CancellationException.class);
    assertThat(heard.get()).isLessThan(DXTER.seeds().size() / 2);
  }

  @Test
  void threadsShareAGeneratorAndAnExplanation() throws InterruptedException {
    Explanation shared = DXTER.explain("spd-inv-l");
    Supplier<List<Object>> answers =
        () ->
            List.of(
                DXTER.generate("kalman-update").code(),
                shared.runnersUp(),
                shared.why("chol-var1"),
                shared.costs(),
                shared.derivation());
    List<List<Object>> found = Collections.synchronizedList(new ArrayList<>());
    List<Thread> threads =
        Stream.generate(() -> new Thread(() -> found.add(answers.get()))).limit(4).toList();
    threads.forEach(Thread::start);
    for (Thread thread : threads) {
      thread.join();
    }
    assertThat(found).hasSize(4).containsOnly(answers.get());
  }
}
