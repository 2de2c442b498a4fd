package jcudars.siblings;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import jcuda.NativePointerObject;
import jcuda.Pointer;
import jcudars.siblings.Rules.Rule;
import jcudars.siblings.Rules.Verb;
import jcudars.siblings.Signature.Declaration;

/** What one parameter of a native means, from its types in Java and C and from the rules. */
final class Parameter {
  enum Role {
    /** A number, a complex number or a handle, which C gets as it is. */
    VALUE,
    /** A number or a String, of which C gets the address. */
    REFERENCE,
    /** A handle or a Pointer that C fills. */
    RECEIVER,
    /** A Pointer that must be an address. */
    DEVICE,
    /** A Pointer that may be Java memory. */
    HOST,
    ARRAY,
    /** An array whose first element becomes a copy of a table in the library. */
    TABLE,
    /** Anything else. It is passed, and not checked. */
    OPAQUE
  }

  final int position;
  final Class<?> type;
  final Declaration declared;
  final Role role;
  final boolean read;
  final boolean written;

  /** Whether C keeps the address, so that only a direct buffer will do for Java memory. */
  final boolean direct;

  final boolean followsPointerMode;

  /** The factors of its count of elements: numbers, or names of parameters. Empty if unknown. */
  final List<String> extent;

  /** What a rule says that it holds or receives. */
  final List<Long> values;

  Parameter(int position, Class<?> type, Declaration declared, Rules rules) {
    this.position = position;
    this.type = type;
    this.declared = declared;
    Optional<Rule> memory = rules.last(Verb.MEMORY, declared);
    Verb verb = memory.map(Rule::verb).orElse(null);
    role = declared.shape().isEmpty() ? Role.OPAQUE : roleOf(verb);
    boolean isMemory = role == Role.HOST || role == Role.ARRAY;
    boolean onlyRead = verb == Verb.IN || declared.pointsAtConst() || type == Pointer[].class;
    read = role == Role.REFERENCE || isMemory && (onlyRead || verb == Verb.INOUT);
    written = role == Role.RECEIVER || role == Role.TABLE || isMemory && !onlyRead;
    direct = rules.last(Set.of(Verb.DIRECT), declared).isPresent();
    followsPointerMode =
        role == Role.HOST && rules.last(Set.of(Verb.POINTER_MODE), declared).isPresent();
    extent = isMemory ? split(memory, "\\*").toList() : List.of();
    values = split(rules.last(Set.of(Verb.VALUE), declared), ",").map(Long::decode).toList();
  }

  String name() {
    return declared.name();
  }

  /** Whether it is an array with several elements in use, and not one for a single result. */
  boolean isList() {
    return role == Role.ARRAY && !(extent.isEmpty() && declared.shape().startsWith("*"));
  }

  boolean isSingleOutput() {
    return role == Role.ARRAY && !isList() && !read;
  }

  private Role roleOf(Verb verb) {
    String shape = declared.shape();
    if (type.isPrimitive() || type == String.class) {
      return declared.pointsAtConst() ? Role.REFERENCE : Role.VALUE;
    }
    if (type == Pointer.class) {
      if (verb != null) {
        return verb == Verb.DEVICE ? Role.DEVICE : Role.HOST;
      }
      return declared.receivesAddress() ? Role.RECEIVER : Role.DEVICE;
    }
    if (type.isArray()) {
      Class<?> element = type.getComponentType();
      if (element.isArray()) {
        boolean isTable = declared.receivesAddress() || element.getComponentType().isArray();
        return isTable ? Role.TABLE : Role.OPAQUE;
      }
      return element.isInterface() ? Role.OPAQUE : Role.ARRAY;
    }
    if (type.isInterface() || type == Object.class) {
      return Role.OPAQUE;
    }
    boolean isAddress = NativePointerObject.class.isAssignableFrom(type);
    boolean isFilled = isAddress ? declared.receivesAddress() : shape.startsWith("*");
    return isFilled ? Role.RECEIVER : Role.VALUE;
  }

  private static Stream<String> split(Optional<Rule> rule, String separator) {
    return rule.stream()
        .flatMap(each -> each.rest().stream())
        .flatMap(word -> Stream.of(word.split(separator)));
  }
}
