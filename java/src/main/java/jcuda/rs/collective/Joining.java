package jcuda.rs.collective;

import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import jcuda.nccl.ncclUniqueId;
import jcuda.rs.ByteArray;
import jcuda.rs.GpuStream;

/** Brings this thread's ranks of a communicator to the point where all can be used. */
final class Joining {
  private Joining() {}

  /** Returns a rank for each stream, numbered from the first on. */
  static List<Communicator> join(
      List<GpuStream> streams, ncclUniqueId id, int first, int size, long timeoutNanos) {
    List<Communicator> ranks = new ArrayList<>();
    try {
      for (GpuStream stream : streams) {
        ranks.add(new Communicator(stream, id, first + ranks.size(), size, timeoutNanos));
      }
      ranks.forEach(each -> each.link.awaitJoined());
      shareDoors(ranks, id);
      return Collections.unmodifiableList(ranks);
    } catch (RuntimeException | Error failure) {
      ranks.forEach(Communicator::abort);
      ranks.forEach(Communicator::close);
      throw failure;
    }
  }

  private static void shareDoors(List<Communicator> ranks, ncclUniqueId id) {
    List<ByteArray> tables = new ArrayList<>();
    try {
      boolean areAllHere = ranks.size() == ranks.get(0).size();
      InetAddress address =
          areAllHere ? InetAddress.getLoopbackAddress() : Door.addressFor(id.internal);
      for (Communicator each : ranks) {
        byte[] table = new byte[each.size() * Door.BYTES];
        System.arraycopy(
            each.link.alarm.open(address), 0, table, each.rank() * Door.BYTES, Door.BYTES);
        tables.add(each.stream().upload(table));
      }
      Group.queueNow(
          () -> {
            for (int i = 0; i < tables.size(); i++) {
              long own = (long) ranks.get(i).rank() * Door.BYTES;
              ranks
                  .get(i)
                  .gather("joining", tables.get(i).slice(own, own + Door.BYTES), tables.get(i));
            }
          });
      for (int i = 0; i < tables.size(); i++) {
        ranks.get(i).link.learn(tables.get(i).toArray());
      }
    } catch (IOException failure) {
      throw Link.failureOf("Joining as rank " + ranks.get(0).rank(), failure);
    } finally {
      tables.forEach(ByteArray::close);
    }
  }
}
