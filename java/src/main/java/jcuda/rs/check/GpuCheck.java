package jcuda.rs.check;

import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR;
import static jcuda.rs.check.CallFailed.check;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import jcuda.driver.CUdevice;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;

/** Starts the driver, and lists the GPUs that it shows. */
final class GpuCheck {
  private static final String VISIBLE = "CUDA_VISIBLE_DEVICES";

  private final List<Integer> targets = new ArrayList<>();

  /** The compute capability of each GPU that {@link #run} found, as the 90 in sm_90. */
  List<Integer> targets() {
    return targets;
  }

  Finding run() {
    String visible = System.getenv(VISIBLE);
    String setting = VISIBLE + "=\"" + visible + "\"";
    try {
      List<Map<String, Object>> gpus = list();
      StringJoiner lines = new StringJoiner("\n");
      gpus.forEach(gpu -> lines.add(describe(gpu)));
      if (visible != null) {
        lines.add("as chosen by " + setting);
      }
      return Finding.ok(lines.toString()).with("devices", gpus);
    } catch (CallFailed failure) {
      boolean noneShown =
          failure.code == CUresult.CUDA_ERROR_NO_DEVICE
              || failure.code == CUresult.CUDA_ERROR_INVALID_DEVICE;
      if (visible == null || !noneShown) {
        return failure.diagnosis();
      }
      String fix = "unset it, or set it to a number or UUID that nvidia-smi -L lists";
      return Finding.failed("gpus-hidden", setting + " leaves no GPU visible", fix);
    }
  }

  private List<Map<String, Object>> list() throws CallFailed {
    int[] count = {0};
    check("cuInit", JCudaDriver.cuInit(0));
    check("cuDeviceGetCount", JCudaDriver.cuDeviceGetCount(count));
    List<Map<String, Object>> gpus = new ArrayList<>();
    // With a count of 0, asking for the first GPU gives the error to report.
    for (int index = 0; index < Math.max(count[0], 1); index++) {
      gpus.add(factsOf(index));
    }
    return gpus;
  }

  private Map<String, Object> factsOf(int index) throws CallFailed {
    CUdevice device = new CUdevice();
    byte[] name = new byte[256];
    long[] bytes = {0};
    check("cuDeviceGet", JCudaDriver.cuDeviceGet(device, index));
    check("cuDeviceGetName", JCudaDriver.cuDeviceGetName(name, name.length, device));
    check("cuDeviceTotalMem", JCudaDriver.cuDeviceTotalMem(bytes, device));
    int major = attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
    int minor = attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    targets.add(major * 10 + minor);

    Map<String, Object> facts = new LinkedHashMap<>();
    facts.put("index", index);
    facts.put("name", new String(name, StandardCharsets.UTF_8).replaceAll("(?s)\0.*", ""));
    facts.put("capability", major + "." + minor);
    facts.put("mebibytes", bytes[0] >> 20);
    return facts;
  }

  private static int attribute(CUdevice device, int attribute) throws CallFailed {
    int[] value = {0};
    check("cuDeviceGetAttribute", JCudaDriver.cuDeviceGetAttribute(value, attribute, device));
    return value[0];
  }

  private static String describe(Map<String, Object> gpu) {
    return String.format(
        Locale.ROOT, "%d: %s, compute capability %s, %d MiB", gpu.values().toArray());
  }
}
