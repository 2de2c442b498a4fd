package jcuda.rs.internal.work;

import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * The steps that may still be using a block of memory, with the bytes that each uses. A step drops
 * those that it stands for, so a loop keeps one entry. The context's lock guards it.
 */
public final class History {
  private static final int FEW = 8;

  // A list for each mode, the newest first, so that readers need not look at each other.
  private Entry reads;
  private Entry writes;
  private Entry unordered;

  /** How many more reads may come before those that are done are looked for. */
  private int untilPruning = FEW;

  private static final class Entry {
    final long from;
    final long to;
    Ticket ticket;
    Entry next;

    Entry(long from, long to, Ticket ticket, Entry next) {
      this.from = from;
      this.to = to;
      this.ticket = ticket;
      this.next = next;
      ticket.mentions++;
    }
  }

  /** Receives a range of bytes that is in use. */
  interface Visitor {
    void visit(long from, long to, Mode mode);
  }

  /**
   * Enters a use of some bytes, and names the steps that it must follow.
   *
   * @param replaces whether it may stand for earlier steps, all of which it then really follows
   */
  void add(
      Ticket ticket, long from, long to, Mode mode, boolean replaces, Consumer<Ticket> earlier) {
    boolean covers = replaces && mode.isExclusive();
    if (writes != null) {
      writes = scan(writes, from, to, covers, earlier);
    }
    if (reads != null && mode != Mode.READ) {
      reads = scan(reads, from, to, covers, earlier);
    }
    if (unordered != null && mode != Mode.UNORDERED) {
      unordered = scan(unordered, from, to, covers, earlier);
    }
    if (mode.isExclusive()) {
      writes = new Entry(from, to, ticket, writes);
    } else if (!renew(mode == Mode.READ ? reads : unordered, ticket, from, to)) {
      if (--untilPruning == 0) {
        untilPruning = FEW + prune();
      }
      if (mode == Mode.READ) {
        reads = new Entry(from, to, ticket, reads);
      } else {
        unordered = new Entry(from, to, ticket, unordered);
      }
    }
  }

  /** Returns the list without the entries that are done, or are covered. */
  private static Entry scan(
      Entry first, long from, long to, boolean covers, Consumer<Ticket> earlier) {
    Entry kept = null;
    for (Entry entry = first; entry != null; entry = entry.next) {
      boolean isDone = entry.ticket.isKnownDone();
      if (!isDone && entry.from < to && from < entry.to) {
        earlier.accept(entry.ticket);
      }
      if (isDone || (covers && from <= entry.from && entry.to <= to)) {
        entry.ticket.mentions--;
        if (kept == null) {
          first = entry.next;
        } else {
          kept.next = entry.next;
        }
      } else {
        kept = entry;
      }
    }
    return first;
  }

  /** Lets the step stand for a recent one that used the same bytes on the same stream. */
  private static boolean renew(Entry entry, Ticket ticket, long from, long to) {
    WorkQueue queue = (WorkQueue) ticket.timeline;
    for (int i = 0; i < FEW && entry != null; i++, entry = entry.next) {
      if (entry.from == from && entry.to == to && entry.ticket.leads(queue)) {
        entry.ticket.mentions--;
        entry.ticket = ticket;
        ticket.mentions++;
        return true;
      }
    }
    return false;
  }

  /** Drops the entries that are known to be done, and returns how many are left. */
  int prune() {
    reads = scan(reads, 0, 0, false, null);
    writes = scan(writes, 0, 0, false, null);
    unordered = scan(unordered, 0, 0, false, null);
    return length(reads) + length(writes) + length(unordered);
  }

  private static int length(Entry entry) {
    int length = 0;
    for (; entry != null; entry = entry.next) {
      length++;
    }
    return length;
  }

  void forEach(Visitor visitor) {
    visit(reads, Mode.READ, visitor);
    visit(unordered, Mode.UNORDERED, visitor);
    visit(writes, Mode.WRITE, visitor);
  }

  private static void visit(Entry entry, Mode mode, Visitor visitor) {
    for (; entry != null; entry = entry.next) {
      visitor.visit(entry.from, entry.to, mode);
    }
  }

  // The rest is for memory that no array has, which nobody else can reach.

  /** Enters the work that other code has queued so far, anywhere in the context. */
  void addAllWork(WholeContext everything) {
    Ticket ticket = new Ticket(everything, everything.advance());
    writes = new Entry(0, Long.MAX_VALUE, ticket, writes);
    everything.mark(ticket.position());
  }

  /** Returns whether all its steps are known to be done, or are on this queue, if there is one. */
  public boolean isFreeFor(WorkQueue queue) {
    return all(ticket -> ticket.leads(queue));
  }

  /** Asks the driver whether all its steps are done. */
  public boolean isDone() {
    return all(ticket -> ticket.timeline.hasReached(ticket.position()));
  }

  /** Waits for its steps. It returns false if a capture that lasts keeps it from knowing. */
  public boolean await() {
    return all(ticket -> ticket.timeline.tryAwait(ticket.position()));
  }

  private boolean all(Predicate<Ticket> test) {
    return all(writes, test) && all(reads, test) && all(unordered, test);
  }

  private static boolean all(Entry entry, Predicate<Ticket> test) {
    while (entry != null && (entry.ticket.isKnownDone() || test.test(entry.ticket))) {
      entry = entry.next;
    }
    return entry == null;
  }
}
