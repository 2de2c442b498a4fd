package jcudars.api;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import jcudars.harness.ChildTest;
import jcudars.harness.Classes;

/** Whatever streams and threads a program uses, its result is that of taking each step in turn. */
class RandomProgramsTest extends WithStreams {
  private static final int STEPS = 300;

  @ChildTest(classes = Classes.OWN, jvmOptions = "-Djcuda.cache.dir=cache", timeoutSeconds = 180)
  void oneProgramMovesFromThreadToThread() {
    ExecutorService threads = Executors.newFixedThreadPool(3);
    for (long seed = 0; seed < 15; seed++) {
      RandomProgram program = new RandomProgram(seed, gpu, mix, List.of(first, second));
      for (int i = 0; i < STEPS; i++) {
        CompletableFuture.runAsync(program::step, threads).join();
      }
      program.finish();
    }
    threads.shutdown();
  }

  @ChildTest(classes = Classes.OWN, jvmOptions = "-Djcuda.cache.dir=cache", timeoutSeconds = 180)
  void programsShareStreamsAndMemory() throws Exception {
    ThreadsTest.together(
        Executors.newFixedThreadPool(4),
        20,
        number -> {
          RandomProgram program = new RandomProgram(100 + number, gpu, mix, List.of(first, second));
          IntStream.range(0, STEPS).forEach(i -> program.step());
          program.finish();
        });
  }
}
