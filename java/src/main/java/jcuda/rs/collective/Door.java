package jcuda.rs.collective;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.CRC32;

/** Where a rank listens for an {@link Alarm}, and the key that lets a message in. */
final class Door {
  static final int BYTES = 40;

  private static final int CHECKED_BYTES = BYTES - Long.BYTES;

  // NCCL's id starts with a random word, and then has C's address of the process that made it.
  private static final int ID_FAMILY = 8;
  private static final int ID_IPV4 = 12;
  private static final int ID_IPV6 = 16;
  private static final int ID_SCOPE = 32;
  private static final int AF_INET = 2;
  private static final int AF_INET6 = 10;

  final InetSocketAddress address;
  final long key;

  Door(InetSocketAddress address, long key) {
    this.address = address;
    this.key = key;
  }

  /** Returns this machine's address on the network that NCCL has chosen for the ranks to meet. */
  static InetAddress addressFor(byte[] id) throws IOException {
    ByteBuffer fields = ByteBuffer.wrap(id).order(ByteOrder.nativeOrder());
    InetAddress maker;
    switch (fields.getShort(ID_FAMILY)) {
      case AF_INET:
        maker = InetAddress.getByAddress(Arrays.copyOfRange(id, ID_IPV4, ID_IPV4 + 4));
        break;
      case AF_INET6:
        byte[] bytes = Arrays.copyOfRange(id, ID_IPV6, ID_IPV6 + 16);
        maker = Inet6Address.getByAddress(null, bytes, fields.getInt(ID_SCOPE));
        break;
      default:
        return InetAddress.getLocalHost();
    }
    // This sends nothing. It only has the system choose a route.
    try (DatagramSocket route = new DatagramSocket()) {
      route.connect(new InetSocketAddress(maker, 1));
      return route.getLocalAddress();
    }
  }

  byte[] toBytes(int rank) {
    byte[] host = address.getAddress().getAddress();
    ByteBuffer bytes = ByteBuffer.allocate(BYTES);
    bytes.putLong(key).putInt(address.getPort()).putInt(host.length).put(host);
    return bytes.putLong(CHECKED_BYTES, checksum(bytes.array(), rank)).array();
  }

  /** Reads a rank's door from those of all, which came while no alarm could guard them. */
  Door another(byte[] all, int rank) throws IOException {
    ByteBuffer bytes = ByteBuffer.wrap(Arrays.copyOfRange(all, rank * BYTES, (rank + 1) * BYTES));
    if (bytes.getLong(CHECKED_BYTES) != checksum(bytes.array(), rank)) {
      throw new IOException("the address of rank " + rank + " has not arrived");
    }
    long itsKey = bytes.getLong();
    int port = bytes.getInt();
    byte[] host = new byte[bytes.getInt()];
    bytes.get(host);
    // An address that holds only on one link needs this machine's own name for that link.
    InetAddress own = address.getAddress();
    InetAddress its =
        own instanceof Inet6Address
            ? Inet6Address.getByAddress(null, host, ((Inet6Address) own).getScopeId())
            : InetAddress.getByAddress(host);
    return new Door(new InetSocketAddress(its, port), itsKey);
  }

  private static long checksum(byte[] door, int rank) {
    CRC32 sum = new CRC32();
    sum.update(door, 0, CHECKED_BYTES);
    return sum.getValue() + rank;
  }
}
