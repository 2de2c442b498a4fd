package jcudars.tensors;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Runs checks on all cores, and goes on after one fails. */
final class Parallel {
  private Parallel() {}

  /** Each check returns its complaint, or null. */
  static List<String> failures(List<Supplier<String>> checks) {
    ExecutorService threads =
        Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
    try {
      List<CompletableFuture<String>> results =
          checks.stream()
              .map(
                  check ->
                      CompletableFuture.supplyAsync(check, threads)
                          .exceptionally(Throwable::toString))
              .toList();
      return results.stream().map(CompletableFuture::join).filter(Objects::nonNull).toList();
    } finally {
      threads.shutdown();
    }
  }
}
