package jcuda.rs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jcuda.rs.internal.compile.CType;
import jcuda.rs.internal.compile.CType.Kind;
import jcuda.rs.internal.work.Mode;

/** The numbers and pointers of a struct as the compiler has laid them out, nested ones included. */
final class StructLayout {
  private static final class Field {
    final String path;
    final int offset;
    final Parameter takes;

    Field(String path, int offset, CType type) {
      this.path = path;
      this.offset = offset;
      takes = new Parameter(type);
    }

    int size() {
      return (int) takes.type.size;
    }
  }

  /** A Struct as one kernel gets it. */
  static final class Fit {
    final StructLayout layout;
    final byte[] bytes;

    /** For each of the Struct's values. */
    final Mode[] modes;

    Fit(StructLayout layout, byte[] bytes, int values) {
      this.layout = layout;
      this.bytes = bytes;
      modes = new Mode[values];
      Arrays.fill(modes, Mode.WRITE);
    }
  }

  private final Parameter whole;

  /** Empty if only the size is known. */
  private final List<Field> fields = new ArrayList<>();

  private final Map<Integer, List<Field>> byOffset = new HashMap<>();

  /** Bit fields and the like, which take any bits. */
  private final List<Field> opaque = new ArrayList<>();

  private boolean hasUnion;

  /** Takes the parameter's type with its members, or null. */
  StructLayout(Parameter whole, CType type) {
    this.whole = whole;
    if (type != null && (whole.type.size == 0 || whole.type.size == type.size)) {
      add("", 0, type);
    }
  }

  private void add(String path, int offset, CType type) {
    CType element = type.element();
    boolean isHalf =
        type.kind == Kind.NAMED
            && type.size == 2
            && element != null
            && element.size == 2
            && element.kind != Kind.SIGNED
            && element.kind != Kind.UNSIGNED;
    if (type.kind == Kind.ARRAY) {
      for (int i = 0; i * type.target.size < type.size; i++) {
        add(path + "[" + i + "]", offset + i * (int) type.target.size, type.target);
      }
    } else if (type.kind == Kind.NAMED && !isHalf) {
      for (CType.Member member : type.members()) {
        add(
            path + (path.isEmpty() || member.name.isEmpty() ? "" : ".") + member.name,
            offset + member.offset,
            member.type);
      }
    } else {
      Field last = fields.isEmpty() ? null : fields.get(fields.size() - 1);
      hasUnion |= last != null && offset < last.offset + last.size();
      Field field = new Field(path, offset, type);
      fields.add(field);
      byOffset.computeIfAbsent(offset, any -> new ArrayList<>()).add(field);
      if (type.kind == Kind.UNKNOWN) {
        opaque.add(field);
      }
    }
  }

  /**
   * A Struct with a value for each field is laid out anew. Any other must be right as it is.
   *
   * @throws IllegalArgumentException with what follows "argument 1" in a message
   */
  Fit fit(Struct struct) {
    Fit known = struct.lastFit;
    if (known == null || known.layout != this) {
      int misfit = firstMisfit(struct);
      known = misfit == fields.size() && misfit > 0 ? arranged(struct) : asItIs(struct, misfit);
      struct.lastFit = known;
    }
    return known;
  }

  /** The first field that its value does not suit, or -1 if they cannot be paired. */
  private int firstMisfit(Struct struct) {
    if (hasUnion || !opaque.isEmpty() || fields.size() != struct.values.size()) {
      return -1;
    }
    int index = 0;
    while (index < fields.size() && suits(struct.values.get(index).value, fields.get(index))) {
      index++;
    }
    return index;
  }

  private static boolean suits(Object value, Field field) {
    return field.takes.accepts(value) && field.takes.isAligned(Values.bitsOf(value));
  }

  private Fit arranged(Struct struct) {
    Field last = fields.get(fields.size() - 1);
    int size = (int) Math.max(whole.type.size, last.offset + last.size());
    Fit fit = new Fit(this, new byte[size], fields.size());
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      System.arraycopy(
          bytesOf(struct.values.get(i).value, field), 0, fit.bytes, field.offset, field.size());
      fit.modes[i] = field.takes.mode;
    }
    return fit;
  }

  private static byte[] bytesOf(Object value, Field field) {
    return Struct.bytesOf(Values.bitsOf(value), field.size());
  }

  private Fit asItIs(Struct struct, int misfit) {
    String complaint = whole.accepts(struct) ? null : whole.complaintAbout(struct);
    for (int i = 0; complaint == null && !fields.isEmpty() && i < struct.values.size(); i++) {
      Struct.Value value = struct.values.get(i);
      if (!arrives(value, struct)) {
        List<Field> there = byOffset.get(value.offset);
        complaint =
            "has "
                + Values.describe(value.value)
                + " at byte "
                + value.offset
                + ", where "
                + whole.type
                + " has "
                + (there == null
                    ? "no member"
                    : "the " + there.get(0).takes.type + " " + there.get(0).path);
      }
    }
    if (complaint == null) {
      return new Fit(this, struct.bytes, struct.values.size());
    } else if (misfit >= 0 && misfit < fields.size()) {
      Field field = fields.get(misfit);
      complaint +=
          "; the value for "
              + field.path
              + " "
              + field.takes.complaintAbout(struct.values.get(misfit).value);
    }
    throw new IllegalArgumentException(complaint);
  }

  /** Bytes mean what the kernel takes them for, and zero is the same in every type. */
  private boolean arrives(Struct.Value value, Struct struct) {
    if (value.value instanceof byte[]
        || value.value instanceof Byte
        || Values.bitsOf(value.value) == 0) {
      return true;
    }
    boolean isInteger = Values.isInteger(value.value);
    int size = Values.sizeOf(value.value);
    for (Field field : byOffset.getOrDefault(value.offset, Collections.emptyList())) {
      Kind kind = field.takes.type.kind;
      // An integer may hold an address, a truth value, or several halves or chars.
      boolean isPacked =
          isInteger && (kind == Kind.POINTER ? size == 8 : kind == Kind.NAMED || field.size() == 1);
      byte[] there = Arrays.copyOfRange(struct.bytes, field.offset, field.offset + field.size());
      if (isPacked
          || (suits(value.value, field) && Arrays.equals(there, bytesOf(value.value, field)))) {
        return true;
      }
    }
    return opaque.stream()
        .anyMatch(
            field -> field.offset <= value.offset && value.offset < field.offset + field.size());
  }
}
