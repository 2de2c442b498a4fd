package jcuda;

/**
 * Draws part of an array into this core's cache, just before the natives copy it. The driver and
 * runtime libraries embed this class and define it beside JCuda's.
 *
 * <p>A copy goes through one page after another, and the processor reads ahead only within a page.
 * Going through several pages abreast keeps that many more reads in flight.
 */
final class ArrayTouch {
  private static final int LINE_BYTES = 64;
  private static final int PAGE_BYTES = 4096;
  private static final int PAGES_ABREAST = 8;

  private ArrayTouch() {}

  /** Reads an element of each cache line. The result keeps the JIT from dropping the reads. */
  static int touch(Object array, int elementBytes, int first, int count) {
    int line = LINE_BYTES / elementBytes;
    int page = PAGE_BYTES / elementBytes;
    int band = PAGES_ABREAST * page;
    int sum = 0;
    for (int done = 0; count - done >= band; done += band) {
      for (int at = first + done; at < first + done + page; at += line) {
        for (int row = 0; row < PAGES_ABREAST; row++) {
          sum += bitsAt(array, at + row * page);
        }
      }
    }
    return sum;
  }

  private static int bitsAt(Object array, int index) {
    if (array instanceof float[]) {
      return Float.floatToRawIntBits(((float[]) array)[index]);
    }
    if (array instanceof byte[]) {
      return ((byte[]) array)[index];
    }
    if (array instanceof int[]) {
      return ((int[]) array)[index];
    }
    if (array instanceof double[]) {
      return (int) Double.doubleToRawLongBits(((double[]) array)[index]);
    }
    if (array instanceof long[]) {
      return (int) ((long[]) array)[index];
    }
    return array instanceof short[] ? ((short[]) array)[index] : ((char[]) array)[index];
  }
}
