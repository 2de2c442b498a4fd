package jcudars.differential;

import static java.util.Map.entry;
import static jcuda.driver.CUjit_option.CU_JIT_ERROR_LOG_BUFFER;
import static jcuda.driver.CUjit_option.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES;
import static jcuda.driver.CUjit_option.CU_JIT_INFO_LOG_BUFFER;
import static jcuda.driver.CUjit_option.CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES;
import static jcuda.driver.CUjit_option.CU_JIT_MAX_REGISTERS;
import static jcuda.driver.CUjit_option.CU_JIT_TARGET_FROM_CUCONTEXT;
import static jcuda.driver.CUjit_option.CU_JIT_WALL_TIME;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import jcuda.LogLevel;
import jcuda.NativePointerObject;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.JITOptions;

/** Makes valid arguments, with a value of its own in each. A value depends on its path alone. */
public final class Values {
  static final int LIST_LENGTH = 3;
  private static final int MEMORY_BYTES = 1024;
  private static final int OFFSET = 8;
  private static final long INVENTED = 0x7c00_0000_0000_0000L;

  private static final Pattern HOST_MEMORY =
      Pattern.compile(
          "(.*\\.)?(src|dst)(Host|Ptr\\.ptr)?|data.*|image|value|ptr|shareableHandle|handle_out");
  private static final Set<String> LIST_COUNTS =
      Set.of(
          "numDependencies",
          "numAttributes",
          "numOptions",
          "numDevices",
          "cudaDeviceCount",
          "numAttrs",
          "numPrefetchLocs",
          "numKernels",
          "numFunctions",
          "nbResources",
          "nbGroups[0]",
          "accessDescCount",
          "gpuPairsCount",
          "tensorRank");

  /** Numbers that choose a union's member or a size, and so cannot be arbitrary. */
  private static final Map<String, Integer> SELECTORS =
      Map.ofEntries(
          entry("resType", 2),
          entry("attribute", 7),
          entry("attributes[0]", 1),
          entry("attributes[1]", 2),
          entry("attributes[2]", 7),
          entry("options[0]", 0),
          entry("options[1]", 7),
          entry("options[2]", 9),
          entry("handleType", 1),
          entry("shHandleType", 1),
          entry("len", 16));

  /** The same for members whose last word has other meanings elsewhere. */
  private static final Map<String, Integer> TAGS =
      Map.of(
          "nodeParams.type",
          2,
          "attrs.id",
          4,
          "memHandleDesc.type",
          1,
          "conditional.size",
          LIST_LENGTH);

  /** The geometry of an access to Java memory, by the last word of a name. */
  private static final Map<String, Integer> GEOMETRY =
      Map.ofEntries(
          entry("ByteCount|count|size|bytesize|numbytes|dataSize", 24),
          entry("dataSizes\\[[02]]", 12),
          entry("dataSizes\\[1]", 4),
          entry("WidthInBytes|width", 4),
          entry("Height|height", 3),
          entry("Depth|depth", 2),
          entry("srcPitch|spitch|pitch", 20),
          entry("dstPitch|dpitch", 24),
          entry("srcHeight|ysize", 6),
          entry("dstHeight", 7),
          entry("srcXInBytes|dstY|y|srcZ|z", 2),
          entry("dstXInBytes|srcY|x|dstZ|(src|dst)MemoryType", 1));

  private final Call call;
  private final Style style;
  private final Map<String, ByteBuffer> buffers = new LinkedHashMap<>();
  private final List<Object[]> callbacks = new ArrayList<>();

  Values(Call call, Style style) {
    this.call = call;
    this.style = style;
  }

  /** The direct buffers that were made, by path. */
  Map<String, ByteBuffer> buffers() {
    return buffers;
  }

  /** The arguments that the callbacks have received. */
  List<Object[]> callbacks() {
    return callbacks;
  }

  static long sizeForBlock(int threads) {
    return INVENTED + threads;
  }

  Object make(String path, Class<?> type, boolean isOutput) {
    if (type == boolean.class) {
      return false;
    } else if (type == LogLevel.class) {
      return LogLevel.LOG_ERROR;
    } else if (type.isPrimitive()) {
      return number(path, type, isOutput);
    } else if (type == byte[].class) {
      return bytes(path, 256);
    } else if (type.isArray()) {
      int length = path.equals("pBorderColor") ? 4 : LIST_LENGTH;
      return fill(path, Array.newInstance(type.getComponentType(), length), isOutput);
    } else if (type == String.class) {
      return isOutput ? "old" : "the " + path;
    } else if (type == Object.class) {
      return new Object();
    } else if (type == JITOptions.class) {
      return jitOptions();
    } else if (type.isInterface()) {
      return callback(type);
    } else if (Pointer.class.isAssignableFrom(type)) {
      return pointer(path, type, isOutput);
    } else if (NativePointerObject.class.isAssignableFrom(type)) {
      // A copy to or from an array counts in elements, which the geometry here does not.
      boolean unused = style != Style.ADDRESSES && path.matches("p\\.(src|dst)Array");
      return unused ? null : handle(path, type);
    }
    return struct(path, type, isOutput);
  }

  /** Capital letters, which nothing that the recorder writes equals, and an early NUL. */
  static byte[] bytes(String path, int length) {
    byte[] bytes = new byte[length];
    Random letters = new Random(hash(path));
    for (int i = 0; i < length; i++) {
      bytes[i] = i == 39 ? 0 : (byte) ('A' + letters.nextInt(26));
    }
    return bytes;
  }

  static Pointer array(String path) {
    return Pointer.to(bytes(path, MEMORY_BYTES)).withByteOffset(OFFSET);
  }

  Pointer buffer(String path) {
    ByteBuffer buffer = ByteBuffer.allocateDirect(MEMORY_BYTES).put(0, bytes(path, MEMORY_BYTES));
    buffers.put(path, buffer);
    return Pointer.to(buffer).withByteOffset(OFFSET);
  }

  static <T> T handle(String path, Class<T> type) {
    T handle = Reflection.create(type);
    long value = type == CUdevice.class ? device(path) : INVENTED | hash(path) << 8;
    Reflection.set(Reflection.NATIVE_POINTER, handle, value);
    if (handle instanceof Pointer) {
      Reflection.set(Reflection.BYTE_OFFSET, handle, 0x40L);
    }
    return handle;
  }

  private Object pointer(String path, Class<?> type, boolean isOutput) {
    if (style == Style.ADDRESSES || (isOutput && style == Style.ARRAYS)) {
      return handle(path, type);
    } else if (type == CUdeviceptr.class) {
      return style == Style.BUFFERS ? managed(path) : handle(path, type);
    } else if (path.endsWith("extra")) {
      return null;
    } else if (path.matches(".*kernelParams|args") && !isOutput) {
      Pointer devicePointer = Pointer.to(handle(path + "[1]", CUdeviceptr.class));
      return Pointer.to(memory(path + "[0]"), devicePointer, memory(path + "[2]"));
    } else if (path.equals("optionValues")) {
      Pointer zero = new Pointer();
      return Pointer.to(zero.withByteOffset(40), zero.withByteOffset(3), zero.withByteOffset(90));
    } else if (path.equals("data") && call.name().equals("cuPointerGetAttributes")) {
      Pointer context = Pointer.to(handle(path, CUcontext.class));
      return Pointer.to(context, memory(path + "[1]"), memory(path + "[2]"));
    }
    // Outside cuParamSetv, a parameter named ptr is only an address.
    boolean touched =
        path.equals("ptr") ? call.has("numbytes") : HOST_MEMORY.matcher(path).matches();
    return touched || style == Style.BUFFERS ? memory(path) : handle(path, type);
  }

  private Pointer memory(String path) {
    return style == Style.ARRAYS ? array(path) : buffer(path);
  }

  /** As cuMemAllocManaged leaves it for memory that the host can see. */
  private CUdeviceptr managed(String path) {
    buffer(path);
    CUdeviceptr pointer = new CUdeviceptr().withByteOffset(OFFSET);
    Reflection.set(Reflection.NATIVE_POINTER, pointer, Reflection.addressOf(buffers.get(path)));
    Reflection.set(Reflection.BUFFER, pointer, buffers.get(path));
    return pointer;
  }

  private Object struct(String path, Class<?> type, boolean isOutput) {
    Object struct = Reflection.create(type);
    for (Field member : Reflection.membersOf(type)) {
      String inner = Reflection.pathOf(path, member);
      Object value = Reflection.get(member, struct);
      if (value instanceof byte[] old) {
        value = bytes(inner, old.length);
      } else if (value != null && member.getType().isArray()) {
        fill(inner, value, isOutput);
      } else {
        value = make(inner, member.getType(), isOutput);
      }
      Reflection.set(member, struct, value);
    }
    return struct;
  }

  private Object fill(String path, Object array, boolean isOutput) {
    Class<?> element = array.getClass().getComponentType();
    for (int i = 0; i < Array.getLength(array); i++) {
      boolean receivesText = element == String.class;
      Array.set(array, i, make(path + "[" + i + "]", element, isOutput || receivesText));
    }
    return array;
  }

  private Object number(String path, Class<?> type, boolean isOutput) {
    if (type == float.class) {
      return hash(path) % 4096 + 0.375f;
    }
    Integer fixed =
        isOutput
            ? null
            : TAGS.containsKey(tagOf(path))
                ? TAGS.get(tagOf(path))
                : fixed(path.substring(path.lastIndexOf('.') + 1), type);
    // The top bit of an int is set, to show up a wrong sign extension.
    long value = fixed != null ? fixed : INVENTED | hash(path) | 0x8000_0001L;
    if (type == long.class) {
      return value;
    } else if (type == int.class) {
      return fixed == null && path.endsWith("evice") ? device(path) : (int) value;
    }
    return type == short.class ? (Object) (short) value : (Object) (byte) value;
  }

  /** The last two words, without indices. */
  private static String tagOf(String path) {
    return path.replaceAll("\\[\\d+]", "").replaceAll(".*\\.(\\w+\\.\\w+)$", "$1");
  }

  private Integer fixed(String name, Class<?> type) {
    boolean hasList = call.parameters().stream().anyMatch(Call.Parameter::isList);
    if (LIST_COUNTS.contains(name)
        || (hasList && name.matches("len|count|(pN|n)um\\w+\\[0]") && !call.has("numAttributes"))) {
      return LIST_LENGTH;
    } else if (name.equals("kind")) {
      return copyKind();
    } else if (name.equals("attr") && call.name().matches(".*(Stream|KernelNode).*")) {
      return 1;
    } else if (SELECTORS.containsKey(name) || style == Style.ADDRESSES) {
      return SELECTORS.get(name);
    }
    boolean isGeometry = type == long.class || name.matches("numbytes|.*MemoryType");
    return GEOMETRY.entrySet().stream()
        .filter(rule -> isGeometry && name.matches(rule.getKey()))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(null);
  }

  private int copyKind() {
    if (style == Style.ADDRESSES || call.name().contains("ArrayToArray")) {
      return 3;
    }
    return call.name().contains("ToArray") ? 1 : call.name().contains("FromArray") ? 2 : 0;
  }

  private Object callback(Class<?> type) {
    return Proxy.newProxyInstance(
        type.getClassLoader(),
        new Class<?>[] {type},
        (proxy, method, arguments) -> {
          callbacks.add(arguments);
          return method.getReturnType() == long.class ? sizeForBlock((int) arguments[0]) : null;
        });
  }

  static JITOptions jitOptions() {
    JITOptions options = new JITOptions();
    options.putInt(CU_JIT_MAX_REGISTERS, 40);
    options.putFloat(CU_JIT_WALL_TIME, 0);
    options.putBytes(CU_JIT_INFO_LOG_BUFFER, bytes("info", 32));
    options.putInt(CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, 16);
    options.putInt(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 24);
    options.putBytes(CU_JIT_ERROR_LOG_BUFFER, bytes("error", 24));
    options.put(CU_JIT_TARGET_FROM_CUCONTEXT);
    return options;
  }

  private static int device(String path) {
    return (int) (1 + hash(path) % 4093);
  }

  private static long hash(String path) {
    return path.hashCode() * 0x9e37_79b9_7f4a_7c15L >>> 24;
  }
}
