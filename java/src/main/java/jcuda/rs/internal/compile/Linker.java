package jcuda.rs.internal.compile;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static jcuda.driver.CUjitInputType.CU_JIT_INPUT_CUBIN;
import static jcuda.driver.CUjitInputType.CU_JIT_INPUT_FATBINARY;
import static jcuda.driver.CUjitInputType.CU_JIT_INPUT_LIBRARY;
import static jcuda.driver.CUjitInputType.CU_JIT_INPUT_OBJECT;
import static jcuda.driver.CUjitInputType.CU_JIT_INPUT_PTX;
import static jcuda.driver.CUjit_option.CU_JIT_ERROR_LOG_BUFFER;
import static jcuda.nvjitlink.nvJitLinkInputType.NVJITLINK_INPUT_CUBIN;
import static jcuda.nvjitlink.nvJitLinkInputType.NVJITLINK_INPUT_FATBIN;
import static jcuda.nvjitlink.nvJitLinkInputType.NVJITLINK_INPUT_LIBRARY;
import static jcuda.nvjitlink.nvJitLinkInputType.NVJITLINK_INPUT_OBJECT;
import static jcuda.nvjitlink.nvJitLinkInputType.NVJITLINK_INPUT_PTX;
import static jcuda.rs.internal.calls.Driver.cuLinkAddData;
import static jcuda.rs.internal.calls.Driver.cuLinkComplete;
import static jcuda.rs.internal.calls.Driver.cuLinkCreate;
import static jcuda.rs.internal.calls.Driver.cuLinkDestroy;
import static jcuda.rs.internal.calls.Driver.cuModuleLoadData;
import static jcuda.rs.internal.calls.Driver.cuModuleLoadDataJIT;
import static jcuda.rs.internal.calls.NvJitLink.nvJitLinkAddData;
import static jcuda.rs.internal.calls.NvJitLink.nvJitLinkComplete;
import static jcuda.rs.internal.calls.NvJitLink.nvJitLinkCreate;
import static jcuda.rs.internal.calls.NvJitLink.nvJitLinkDestroy;
import static jcuda.rs.internal.calls.NvJitLink.nvJitLinkGetErrorLog;
import static jcuda.rs.internal.calls.NvJitLink.nvJitLinkGetLinkedCubin;
import static jcuda.rs.internal.calls.NvJitLink.nvJitLinkGetLinkedCubinSize;
import static jcuda.rs.internal.calls.NvJitLink.nvJitLinkVersion;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jcuda.Pointer;
import jcuda.driver.CUlinkState;
import jcuda.driver.CUmodule;
import jcuda.driver.CUresult;
import jcuda.driver.JITOptions;
import jcuda.nvjitlink.nvJitLinkHandle;
import jcuda.rs.internal.calls.Reasons;
import jcuda.rs.internal.calls.Support;

/** Loads code, and first links it if it is relocatable. */
public final class Linker {
  /** What an input is, in the numbers of the driver and of nvJitLink. */
  private enum Format {
    CUBIN(CU_JIT_INPUT_CUBIN, NVJITLINK_INPUT_CUBIN),
    OBJECT(CU_JIT_INPUT_OBJECT, NVJITLINK_INPUT_OBJECT),
    LIBRARY(CU_JIT_INPUT_LIBRARY, NVJITLINK_INPUT_LIBRARY),
    PTX(CU_JIT_INPUT_PTX, NVJITLINK_INPUT_PTX),
    FAT_BINARY(CU_JIT_INPUT_FATBINARY, NVJITLINK_INPUT_FATBIN);

    private static final byte CUDA_MACHINE = (byte) 190;

    final int forDriver;
    final int forLibrary;

    Format(int forDriver, int forLibrary) {
      this.forDriver = forDriver;
      this.forLibrary = forLibrary;
    }

    static Format of(byte[] image) {
      if (Cubin.is(image)) {
        return image[18] == CUDA_MACHINE ? CUBIN : OBJECT;
      }
      boolean isArchive =
          new String(image, 0, Math.min(7, image.length), ISO_8859_1).equals("!<arch>");
      return isArchive ? LIBRARY : Symbols.isText(image) ? PTX : FAT_BINARY;
    }
  }

  private final Code code;
  private final List<byte[]> inputs;
  private String advice = "";

  private Linker(Code code) {
    this.code = code;
    inputs = new ArrayList<>(code.images);
    if (inputs.stream().anyMatch(Linker::callsDeviceRuntime)) {
      addDeviceRuntime();
    }
  }

  /** Runs within the context. */
  public static void load(CUmodule module, Code code) {
    if (!code.needsLinking) {
      load(module, code.images.get(0));
    } else if (needsLibrary(code)) {
      load(module, new Linker(code).linkWithLibrary());
    } else {
      new Linker(code).loadWithDriver(module);
    }
  }

  private static void load(CUmodule module, byte[] image) {
    int status = cuModuleLoadData(module, image);
    if (status != CUresult.CUDA_SUCCESS) {
      throw Support.failure(status, CUresult.stringFor(status), Reasons.ofCode(status, image));
    }
  }

  /** The driver's linker refuses the code of a newer NVRTC. The nvJitLink beside that takes it. */
  private static boolean needsLibrary(Code code) {
    int nvrtc = code.results.get(0).nvrtcVersion;
    int[] major = {0};
    int[] minor = {0};
    try {
      return nvrtc > code.jobs.get(0).target.driverVersion
          && nvJitLinkVersion(major, minor) == 0
          && major[0] == nvrtc / 1000
          && minor[0] >= nvrtc % 1000 / 10;
    } catch (UnsatisfiedLinkError none) {
      return false;
    }
  }

  private static boolean callsDeviceRuntime(byte[] image) {
    String text = new String(image, ISO_8859_1);
    // A fat binary may be compressed, and so hide what it calls.
    return (Format.of(image) != Format.CUBIN && Format.of(image) != Format.PTX)
        || Stream.of("cudaCDP", "cudaLaunchDevice", "cudaGetParameterBuffer", "cudaCG")
            .anyMatch(text::contains);
  }

  private void addDeviceRuntime() {
    if (inputs.stream()
        .anyMatch(
            each ->
                Format.of(each) == Format.LIBRARY
                    && new String(each, ISO_8859_1).contains("cuda_device_runtime"))) {
      return;
    }
    File library = CudaHeaders.deviceRuntime(code.results.get(0).tools.first());
    try {
      if (library != null) {
        inputs.add(FileStates.bytesOf(library));
        return;
      }
    } catch (IOException unreadable) {
      advice = "\n" + unreadable;
    }
    advice +=
        "\n"
            + "A kernel that launches kernels needs libcudadevrt.a (cudadevrt.lib on Windows), and"
            + " NVRTC's installation has none; install the toolkit, or give that file to"
            + " Source.link.";
  }

  private void loadWithDriver(CUmodule module) {
    if (code.results.get(0).nvrtcVersion > code.jobs.get(0).target.driverVersion) {
      advice +=
          "\n"
              + "NVRTC is newer than the driver, whose linker may refuse its code; install the"
              + " nvJitLink of NVRTC's version, as from the Python package nvidia-nvjitlink.";
    }
    JITOptions options = new JITOptions();
    Reasons.addErrorLog(options);
    Supplier<String> log = () -> options.getString(CU_JIT_ERROR_LOG_BUFFER);
    CUlinkState state = new CUlinkState();
    step(cuLinkCreate(options, state), log);
    try {
      for (byte[] input : inputs) {
        step(
            cuLinkAddData(
                state,
                Format.of(input).forDriver,
                Pointer.to(input),
                input.length,
                nameOf(input),
                new JITOptions()),
            log);
      }
      Pointer image = new Pointer();
      step(cuLinkComplete(state, image, new long[1]), log);
      step(cuModuleLoadDataJIT(module, image, options), log);
    } finally {
      cuLinkDestroy(state);
    }
  }

  private byte[] linkWithLibrary() {
    nvJitLinkHandle linker = new nvJitLinkHandle();
    String[] options = {"-arch=sm_" + code.jobs.get(0).target.capability};
    for (String option : code.jobs.get(0).program.options) {
      options[0] =
          option.contains("sm_") && option.contains("arch")
              ? "-arch=" + option.substring(option.indexOf("sm_"))
              : options[0];
    }
    step(nvJitLinkCreate(linker, options.length, options), () -> "nvJitLink refuses " + options[0]);
    try {
      Supplier<String> log =
          () -> {
            String[] text = {""};
            nvJitLinkGetErrorLog(linker, text);
            return text[0];
          };
      for (byte[] input : inputs) {
        step(
            nvJitLinkAddData(
                linker,
                Format.of(input).forLibrary,
                Pointer.to(input),
                input.length,
                nameOf(input)),
            log);
      }
      long[] size = {0};
      step(nvJitLinkComplete(linker), log);
      step(nvJitLinkGetLinkedCubinSize(linker, size), log);
      byte[] cubin = new byte[Math.toIntExact(size[0])];
      step(nvJitLinkGetLinkedCubin(linker, cubin), log);
      return cubin;
    } finally {
      nvJitLinkDestroy(linker);
    }
  }

  private String nameOf(byte[] input) {
    int index = inputs.indexOf(input);
    return index < code.jobs.size()
        ? code.jobs.get(index).program.name
        : "file " + (index - code.jobs.size() + 1);
  }

  private void step(int status, Supplier<String> log) {
    if (status != 0) {
      String text = String.valueOf(log.get()).trim();
      throw new CompileFailure(
          nameOf(inputs.get(0)) + " does not link (status " + status + "):\n" + text + advice,
          text);
    }
  }
}
