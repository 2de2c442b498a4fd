package example.flink;

import jcuda.rs.Gpu;
import jcuda.rs.GpuStream;
import jcuda.rs.IntArray;
import jcuda.rs.Kernel;
import jcuda.rs.Launch;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;

/** Adds one to each number of an array, on the GPU that Flink has given this TaskManager. */
public class Increment extends RichMapFunction<int[], int[]> {
  private static final long serialVersionUID = 1;
  private static final String SOURCE =
      "extern \"C\" __global__ void increment(int n, int *values, int amount) {"
          + "  int i = blockIdx.x * blockDim.x + threadIdx.x;"
          + "  if (i < n) values[i] += amount;"
          + "}";

  private transient Gpu gpu;
  private transient GpuStream stream;
  private transient Kernel increment;

  @Override
  public void open(OpenContext context) {
    int[] given =
        getRuntimeContext().getExternalResourceInfos("gpu").stream()
            .mapToInt(each -> Integer.parseInt(each.getProperty("index").get()))
            .sorted()
            .toArray();
    int subtask = getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
    gpu = Gpu.open(given.length == 0 ? 0 : given[subtask % given.length]);
    stream = gpu.newStream();
    increment = gpu.compile(SOURCE, "increment");
  }

  @Override
  public int[] map(int[] values) {
    try (IntArray array = stream.upload(values)) {
      increment.run(Launch.over(values.length).on(stream), values.length, array, 1);
      return array.toArray();
    }
  }

  @Override
  public void close() {
    if (gpu != null) {
      gpu.close();
    }
  }
}
