package jcuda.rs.internal.work;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * The steps that may still be using a block of memory. Its bytes are cut into stretches where the
 * slices of those steps begin and end, so a step meets only those that overlap it. The context's
 * lock guards it.
 */
public final class History {
  private static final int FEW = 8;

  /** By their first bytes. They do not overlap. */
  private final TreeMap<Long, Stretch> stretches = new TreeMap<>();

  /** One of them, or null. Most steps use the same bytes as the last. */
  private Stretch recent;

  private int stretchLimit = FEW;

  /**
   * Other code's work on an array that has ended. The block is not used again before it is done.
   */
  private Ticket otherCode;

  /**
   * Enters a use of some bytes, and names the steps that it must follow.
   *
   * @param replaces whether it may stand for earlier steps, all of which it then really follows
   */
  void add(
      Ticket ticket, long from, long to, Mode mode, boolean replaces, Consumer<Ticket> earlier) {
    if (recent != null && recent.from == from && recent.to == to) {
      recent.add(ticket, mode, replaces, earlier);
    } else if (from < to) {
      addToStretches(ticket, from, to, mode, replaces, earlier);
    }
  }

  private void addToStretches(
      Ticket ticket, long from, long to, Mode mode, boolean replaces, Consumer<Ticket> earlier) {
    if (stretches.size() > stretchLimit) {
      prune();
    }
    List<Stretch> parts = cover(from, to);
    parts.forEach(part -> part.add(ticket, mode, replaces, earlier));
    recent = parts.get(0);
    for (Stretch part : parts.subList(1, parts.size())) {
      if (recent.absorbs(part)) {
        stretches.remove(part.from);
      } else {
        recent = part;
      }
    }
  }

  /** Returns stretches that have just these bytes, in order. */
  private List<Stretch> cover(long from, long to) {
    splitAt(from);
    splitAt(to);
    List<Stretch> parts = new ArrayList<>(2);
    for (long at = from; at < to; at = parts.get(parts.size() - 1).to) {
      Map.Entry<Long, Stretch> next = stretches.ceilingEntry(at);
      if (next != null && next.getKey() == at) {
        parts.add(next.getValue());
      } else {
        Stretch gap = new Stretch(at, next == null ? to : Math.min(to, next.getKey()));
        stretches.put(at, gap);
        parts.add(gap);
      }
    }
    return parts;
  }

  private void splitAt(long at) {
    Map.Entry<Long, Stretch> below = stretches.lowerEntry(at);
    if (below != null && below.getValue().to > at) {
      stretches.put(at, below.getValue().splitAt(at));
    }
  }

  private void prune() {
    stretches.values().removeIf(stretch -> stretch.prune() == 0);
    stretchLimit = FEW + 2 * stretches.size();
    recent = null;
  }

  /** Returns true only if all its steps are done, and false where finding out would take long. */
  boolean isQuiet() {
    if (!stretches.isEmpty() && stretches.size() <= FEW) {
      prune();
    }
    return stretches.isEmpty();
  }

  Collection<Stretch> stretches() {
    return stretches.values();
  }

  // The rest is for memory that no array has, which nobody else can reach.

  /** Enters the work that other code has queued so far, anywhere in the context. */
  void addAllWork(WholeContext everything) {
    otherCode = new Ticket(everything, everything.advance());
    everything.mark(otherCode.position());
  }

  /** Returns whether all its steps are known to be done, or are on this queue, if there is one. */
  public boolean isFreeFor(WorkQueue queue) {
    return all(ticket -> ticket.leads(queue));
  }

  /** Asks the driver whether all its steps are done. */
  public boolean isDone() {
    return all(ticket -> ticket.timeline.hasReached(ticket.position()));
  }

  /** Waits for its steps. */
  public void await() {
    all(
        ticket -> {
          ticket.timeline.await(ticket.position());
          return true;
        });
  }

  private boolean all(Predicate<Ticket> test) {
    if (otherCode != null && !otherCode.isKnownDone() && !test.test(otherCode)) {
      return false;
    }
    return stretches.size() == 1 && recent != null
        ? recent.all(test)
        : stretches.values().stream().allMatch(stretch -> stretch.all(test));
  }
}
