package jcuda.rs.internal.compile;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jcuda.rs.internal.compile.CType.Kind;

/**
 * The members of a type, as the compiler has laid them out. C++ has no way to ask, so the source is
 * compiled once more with a probe that takes the type, and its debugging information (DWARF) is
 * read.
 */
final class Layouts {
  // Tags.
  private static final int ARRAY = 0x01;
  private static final int CLASS = 0x02;
  private static final int ENUM = 0x04;
  private static final int PARAMETER = 0x05;
  private static final int MEMBER = 0x0d;
  private static final int POINTER = 0x0f;
  private static final int REFERENCE = 0x10;
  private static final int STRUCT = 0x13;
  private static final int UNION = 0x17;
  private static final int INHERITANCE = 0x1c;
  private static final int BASE_TYPE = 0x24;
  private static final int CONST = 0x26;

  // Attributes.
  private static final int NAME = 0x03;
  private static final int BYTE_SIZE = 0x0b;
  private static final int BIT_SIZE = 0x0d;
  private static final int UPPER_BOUND = 0x2f;
  private static final int COUNT = 0x37;
  private static final int LOCATION = 0x38;
  private static final int ENCODING = 0x3e;
  private static final int TYPE = 0x49;

  private static final int DEEPEST = 100;

  /** One entry of the information. Its values are Longs and Strings. */
  private static final class Entry {
    int tag;
    final Map<Integer, Object> values = new HashMap<>();
    final List<Entry> children = new ArrayList<>();
    CType type;

    long number(int attribute, long otherwise) {
      return values.get(attribute) instanceof Long ? (Long) values.get(attribute) : otherwise;
    }

    String name() {
      return values.containsKey(NAME) ? values.get(NAME).toString() : "";
    }
  }

  private final Map<Long, Entry> entries = new HashMap<>();

  private Layouts() {}

  /** Takes C++ for a pointer to the type, and returns the type, or null if it cannot be learnt. */
  static CType pointedAtBy(String pointer, Job job) {
    Compiled compiled;
    try {
      String probe = "(void (*)(" + pointer + ")) __jcuda_layout";
      compiled = job.forLayouts(Collections.singletonList(probe)).run();
    } catch (CompileFailure cannotBeNamed) {
      return null;
    }
    return read(compiled.code);
  }

  /** Null if the code has no readable information on the probe. */
  static CType read(byte[] code) {
    try {
      Layouts layouts = new Layouts();
      Cubin cubin = new Cubin(code);
      layouts.readEntries(cubin.section(".debug_info"), cubin.section(".debug_abbrev"));
      for (Entry entry : layouts.entries.values()) {
        if (entry.tag == PARAMETER && entry.name().equals("__jcuda_value")) {
          Entry pointer = layouts.typeEntryOf(entry);
          for (int depth = 0;
              pointer != null && pointer.tag != POINTER && depth < DEEPEST;
              depth++) {
            pointer = layouts.typeEntryOf(pointer);
          }
          return pointer == null ? null : layouts.typeOf(pointer, 0);
        }
      }
      return null;
    } catch (RuntimeException unreadable) {
      return null;
    }
  }

  private void readEntries(ByteBuffer info, ByteBuffer abbreviations) {
    // For each code: the tag, whether it has children, and pairs of an attribute and its form.
    Map<Long, List<Integer>> shapes = new HashMap<>();
    for (long code; (code = unsigned(abbreviations)) != 0; ) {
      List<Integer> shape = new ArrayList<>();
      do {
        shape.add((int) unsigned(abbreviations));
        shape.add((int) unsigned(abbreviations));
      } while (shape.get(shape.size() - 2) != 0);
      shapes.put(code, shape);
    }
    int end = info.getInt() + 4;
    // The version, the abbreviations' offset and the size of an address.
    skip(info, 7);
    Deque<Entry> parents = new ArrayDeque<>();
    while (info.position() < end) {
      long offset = info.position();
      long code = unsigned(info);
      if (code == 0) {
        parents.poll();
        continue;
      }
      List<Integer> shape = shapes.get(code);
      Entry entry = new Entry();
      entry.tag = shape.get(0);
      for (int i = 2; i + 2 < shape.size(); i += 2) {
        entry.values.put(shape.get(i), value(info, shape.get(i + 1)));
      }
      entries.put(offset, entry);
      if (!parents.isEmpty()) {
        parents.peek().children.add(entry);
      }
      if (shape.get(1) != 0) {
        parents.push(entry);
      }
    }
  }

  private static Object value(ByteBuffer in, int form) {
    switch (form) {
      case 0x01: // an address
      case 0x07:
      case 0x10:
        return in.getLong();
      case 0x03:
        return block(in, in.getChar());
      case 0x04:
        return block(in, in.getInt());
      case 0x0a:
        return block(in, in.get() & 0xff);
      case 0x05:
        return (long) in.getChar();
      case 0x06:
      case 0x13: // another entry
      case 0x17:
        return in.getInt() & 0xffffffffL;
      case 0x08:
        String text = Cubin.text(in, in.position());
        while (in.get() != 0) {}
        return text;
      case 0x0b:
      case 0x0c:
        return in.get() & 0xffL;
      case 0x0d:
      case 0x0f:
        return unsigned(in);
      case 0x19: // a flag that is always set
        return 1L;
      default:
        throw new IllegalArgumentException("Unknown form " + form);
    }
  }

  /** The one block that matters is a member's place: an operation, and the offset that it adds. */
  private static long block(ByteBuffer in, int length) {
    int end = in.position() + length;
    long offset = length > 1 && in.get() == 0x23 ? unsigned(in) : -1;
    skip(in, end - in.position());
    return offset;
  }

  private static void skip(ByteBuffer in, int bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException("A block has no end");
    }
    ((Buffer) in).position(in.position() + bytes);
  }

  private static long unsigned(ByteBuffer in) {
    long value = 0;
    for (int shift = 0, next = 0x80; (next & 0x80) != 0; shift += 7) {
      next = in.get();
      value |= (long) (next & 0x7f) << shift;
    }
    return value;
  }

  private Entry typeEntryOf(Entry user) {
    return entries.get(user.number(TYPE, -1));
  }

  /** The type that an entry refers to. */
  private CType typeOf(Entry user, int depth) {
    Entry entry = typeEntryOf(user);
    if (entry == null || depth > DEEPEST) {
      return CType.named("void");
    }
    if (entry.type == null) {
      // A struct may point to itself.
      entry.type = CType.named(entry.name().isEmpty() ? "struct" : Mangling.nameOf(entry.name()));
      entry.type = describe(entry, depth + 1);
    }
    return entry.type;
  }

  private CType describe(Entry entry, int depth) {
    long size = entry.number(BYTE_SIZE, 0);
    switch (entry.tag) {
      case BASE_TYPE:
        long encoding = entry.number(ENCODING, 0);
        Kind kind =
            encoding == 2
                ? Kind.BOOL
                : encoding == 4 ? Kind.REAL : encoding >= 7 ? Kind.UNSIGNED : Kind.SIGNED;
        return size > 8 ? CType.unknown(size) : CType.of(kind, entry.name(), size);
      case ENUM:
        return CType.of(CType.ofEnum(size), Mangling.nameOf(entry.name()), size);
      case POINTER:
      case REFERENCE:
        return typeOf(entry, depth).pointer();
      case CONST:
        return typeOf(entry, depth).qualified("const");
      case ARRAY:
        CType element = typeOf(entry, depth);
        long length = 1;
        for (Entry range : entry.children) {
          length *= range.number(COUNT, range.number(UPPER_BOUND, -1) + 1);
        }
        return new CType(Kind.ARRAY, element + "[" + length + "]", element.size * length, element);
      case CLASS:
      case STRUCT:
      case UNION:
        return CType.struct(entry.type.toString(), size, membersOf(entry, depth));
      default:
        // A typedef, or a qualifier that does not matter.
        return typeOf(entry, depth);
    }
  }

  private List<CType.Member> membersOf(Entry struct, int depth) {
    List<CType.Member> members = new ArrayList<>();
    for (Entry field : struct.children) {
      long offset = field.number(LOCATION, -1);
      if ((field.tag == MEMBER || field.tag == INHERITANCE) && offset >= 0) {
        CType type = typeOf(field, depth);
        // The compiler gives a base class a name that the source does not have.
        String name = field.name().startsWith("__b_") ? "" : field.name();
        members.add(
            new CType.Member(
                name,
                (int) offset,
                field.values.containsKey(BIT_SIZE) ? CType.unknown(type.size) : type));
      }
    }
    return members;
  }
}
