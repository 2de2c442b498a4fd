package jcuda.rs.internal.compile;

import java.util.Collections;
import java.util.List;

/** A type in C++ or PTX, as far as an argument can be checked against it. */
public final class CType {
  /** What sort of type it is. */
  public enum Kind {
    BOOL,
    SIGNED,
    UNSIGNED,
    REAL,
    /** These two are only the {@link #element} of a type. */
    HALF,
    BFLOAT16,
    POINTER,
    /** Its target is repeated, as often as its size allows. */
    ARRAY,
    /** A struct, a union or void. */
    NAMED,
    /** An integer of either sign: an enum, or what PTX has for integers, pointers and bools. */
    WORD,
    /** Only a size can be known. */
    UNKNOWN
  }

  /** A field of a struct or a union. */
  public static final class Member {
    public final String name;
    public final int offset;
    public final CType type;

    public Member(String name, int offset, CType type) {
      this.name = name;
      this.offset = offset;
      this.type = type;
    }
  }

  /** Substitutions let a short symbol stand for a name of any length. */
  private static final int LONGEST_NAME = 400;

  private static final String[] LANES = {
    "char",
    "uchar",
    "short",
    "ushort",
    "int",
    "uint",
    "long",
    "ulong",
    "longlong",
    "ulonglong",
    "float",
    "double"
  };

  public final Kind kind;

  /** In bytes, or 0 if it is not known. */
  public final long size;

  /** That of a struct, or 0 if it was not measured. */
  private int alignment;

  /** What a pointer points to, or an array holds. */
  public final CType target;

  private boolean isConst;
  private List<Member> members = Collections.emptyList();
  private final String name;

  /** Without its qualifiers. */
  private String bareName;

  CType(Kind kind, String name, long size, CType target) {
    this.kind = kind;
    this.name = name.length() > LONGEST_NAME ? name.substring(0, LONGEST_NAME) + "..." : name;
    this.bareName = this.name;
    this.size = size;
    this.target = target;
  }

  static CType of(Kind kind, String name, long size) {
    return new CType(kind, name, size, null);
  }

  static CType named(String name) {
    return of(Kind.NAMED, name, 0);
  }

  static CType struct(String name, long size, List<Member> members) {
    CType struct = of(Kind.NAMED, name, size);
    struct.members = members;
    return struct;
  }

  static Kind ofEnum(long size) {
    return size < 8 ? Kind.WORD : Kind.SIGNED;
  }

  public static CType unknown(long size) {
    return of(Kind.UNKNOWN, size == 0 ? "?" : size + "-byte value", size);
  }

  CType pointer() {
    return new CType(Kind.POINTER, name + "*", 8, this);
  }

  CType qualified(String qualifiers) {
    CType type =
        with(
            kind,
            kind == Kind.POINTER ? name + " " + qualifiers : qualifiers + " " + name,
            size,
            target);
    type.isConst |= qualifiers.contains("const");
    return type;
  }

  CType withSize(long bytes) {
    return with(kind, name, bytes, target);
  }

  CType measured(Kind sort, long bytes, int aligned) {
    CType type = with(sort, name, bytes, null);
    type.alignment = aligned;
    return type;
  }

  /** This type under the names of the other, which describes the same one. */
  CType namedAs(CType other) {
    CType inner =
        target == null
            ? other.target
            : other.target == null ? target : target.namedAs(other.target);
    CType type =
        with(
            other.kind == Kind.NAMED || kind != Kind.NAMED ? kind : other.kind,
            other.name,
            size,
            inner);
    type.bareName = other.bareName;
    return type;
  }

  private CType with(Kind sort, String text, long bytes, CType inner) {
    CType type = new CType(sort, text, bytes, inner);
    type.bareName = bareName;
    type.alignment = alignment;
    type.isConst = isConst;
    type.members = members;
    return type;
  }

  String bareName() {
    return bareName;
  }

  /** Whether a kernel only reads what this pointer points to. */
  public boolean pointsToConst() {
    return kind == Kind.POINTER && target.isConst;
  }

  /** Empty unless {@link Layouts} gave it. */
  public List<Member> members() {
    return members;
  }

  /** What its address must be a multiple of, or 1 if that is not known. */
  public int alignment() {
    if (alignment > 0 || kind != Kind.NAMED) {
      return alignment > 0
          ? alignment
          : kind == Kind.ARRAY ? target.alignment() : (int) Math.max(1, size);
    }
    CType element = element();
    int lanes = lanes();
    return element == null ? 1 : (int) Math.min(16, element.size * (lanes == 3 ? 1 : lanes));
  }

  /** How many elements a vector type has. */
  public int lanes() {
    String base = withoutAlignment();
    if (kind != Kind.NAMED || base.endsWith("16")) {
      return 1;
    }
    int digit = base.isEmpty() ? 0 : base.charAt(base.length() - 1) - '0';
    return base.contains("complex<") ? 2 : digit >= 1 && digit <= 4 ? digit : 1;
  }

  /** The number type that it is made of: itself, or that of {@code float4}. Null for any other. */
  public CType element() {
    if (kind != Kind.NAMED) {
      return kind == Kind.ARRAY ? target.element() : kind == Kind.UNKNOWN ? null : this;
    }
    String base = withoutAlignment();
    if (base.equals("__half") || base.equals("__half2")) {
      return of(Kind.HALF, "half", 2);
    } else if (base.equals("__nv_bfloat16") || base.equals("__nv_bfloat162")) {
      return of(Kind.BFLOAT16, "bfloat16", 2);
    } else if (base.startsWith("__nv_fp8_")) {
      return of(Kind.UNSIGNED, "fp8", 1);
    } else if (base.startsWith("cuda::std::") || base.startsWith("thrust::")) {
      base =
          base.endsWith("::complex<float>")
              ? "float2"
              : base.endsWith("::complex<double>") ? "double2" : "";
    }
    for (int i = 0; i < LANES.length; i++) {
      if (base.length() == LANES[i].length() + 1
          && base.startsWith(LANES[i])
          && "1234".indexOf(base.charAt(base.length() - 1)) >= 0) {
        return Mangling.builtIn("ahstijlmxyfd".charAt(i));
      }
    }
    return null;
  }

  /** CUDA 13 has names such as {@code double4_16a}. */
  private String withoutAlignment() {
    boolean hasOne = bareName.endsWith("4_16a") || bareName.endsWith("4_32a");
    return hasOne ? bareName.substring(0, bareName.length() - 4) : bareName;
  }

  @Override
  public String toString() {
    return name;
  }
}
