package jcuda.driver;

import static jcuda.driver.CUjit_option.CU_JIT_ERROR_LOG_BUFFER;
import static jcuda.driver.CUjit_option.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES;
import static jcuda.driver.CUjit_option.CU_JIT_THREADS_PER_BLOCK;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jcuda.NativePointerObject;
import jcuda.rs.internal.calls.Reasons;

/** The error log of each linker, which CUDA takes when the linker is made and fills later. */
final class LinkerLogs {
  private static final Map<Key, JITOptions> OPTIONS = new ConcurrentHashMap<>();

  private LinkerLogs() {}

  /** A program may fill its own handle anew. */
  private static final class Key extends NativePointerObject {
    Key(CUlinkState state) {
      super(state);
    }
  }

  /** A copy with a log, unless the program's own object is to receive something. */
  static JITOptions withErrorLog(JITOptions given) {
    JITOptions copy = new JITOptions();
    for (int key : given == null ? new int[0] : given.getKeys()) {
      if (key >= CU_JIT_THREADS_PER_BLOCK && key <= CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES) {
        return given;
      }
      copy.putInt(key, given.getInt(key));
    }
    Reasons.addErrorLog(copy);
    return copy;
  }

  static void remember(CUlinkState state, JITOptions options) {
    if (options != null && options.getBytes(CU_JIT_ERROR_LOG_BUFFER) != null) {
      OPTIONS.put(new Key(state), options);
    }
  }

  static void forget(CUlinkState state) {
    if (state != null) {
      OPTIONS.remove(new Key(state));
    }
  }

  static String of(CUlinkState state) {
    JITOptions options = OPTIONS.get(new Key(state));
    return options == null ? "" : options.getString(CU_JIT_ERROR_LOG_BUFFER);
  }

  static String ofFile(int status, CUlinkState state, String path) {
    return status == CUresult.CUDA_ERROR_FILE_NOT_FOUND
        ? Reasons.ofCodeFile(status, path)
        : of(state);
  }
}
