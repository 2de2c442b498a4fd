package jcuda.rs.internal.work;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicLong;
import jcuda.CudaException;

/**
 * The work that some results rest on, and that may yet be given up while its stream goes on. It is
 * a list that never changes, with the latest work of each source. Null is the empty list.
 */
public final class Doubts {
  private static final AtomicLong NUMBERS = new AtomicLong();

  private final Object source;
  private final long number;
  private final CompletableFuture<?> outcome;
  private final Doubts next;

  private Doubts(Object source, long number, CompletableFuture<?> outcome, Doubts next) {
    this.source = source;
    this.number = number;
    this.outcome = outcome;
    this.next = next;
  }

  static Doubts of(Object source, CompletableFuture<?> outcome) {
    return new Doubts(source, NUMBERS.incrementAndGet(), outcome, null);
  }

  /** Returns those of both lists, but for the work that has ended well. */
  static Doubts both(Doubts some, Doubts others) {
    Doubts all = null;
    for (Doubts list : new Doubts[] {some, others}) {
      for (Doubts each = list; each != null; each = each.next) {
        boolean isGood = each.outcome.isDone() && !each.hasFailed();
        long latest = Math.max(each.latestIn(some), each.latestIn(others));
        if (!isGood && each.number == latest && each.latestIn(all) == 0) {
          all = each.before(all);
        }
      }
    }
    return all;
  }

  static Doubts withoutFailures(Doubts list) {
    Doubts rest = null;
    for (Doubts each = list; each != null; each = each.next) {
      rest = each.hasFailed() ? rest : each.before(rest);
    }
    return rest;
  }

  /** Throws if any of the work has been given up. */
  public static void requireNoFailure(Doubts list) {
    for (Doubts each = list; each != null; each = each.next) {
      try {
        each.outcome.getNow(null);
      } catch (CompletionException failed) {
        Throwable cause = failed.getCause();
        throw new CudaException(
            "The result rests on work that failed: " + cause.getMessage(), cause);
      }
    }
  }

  /** Waits until the work of all other sources has ended, and throws if any was given up. */
  static void settleOthers(Doubts list, Object source) {
    Waits.until(
        () -> {
          requireNoFailure(list);
          Doubts open = list;
          while (open != null && (open.source == source || open.outcome.isDone())) {
            open = open.next;
          }
          return open == null;
        });
    requireNoFailure(list);
  }

  private boolean hasFailed() {
    return outcome.isCompletedExceptionally();
  }

  private Doubts before(Doubts list) {
    return new Doubts(source, number, outcome, list);
  }

  /** Returns the number of this source's work in the list, or 0. */
  private long latestIn(Doubts list) {
    for (Doubts each = list; each != null; each = each.next) {
      if (each.source == source) {
        return each.number;
      }
    }
    return 0;
  }
}
