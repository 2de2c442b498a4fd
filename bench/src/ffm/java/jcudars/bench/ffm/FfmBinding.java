package jcudars.bench.ffm;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static jcudars.bench.ffm.Cuda.call;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.IntSupplier;
import jcudars.bench.Binding;
import jcudars.bench.HostData;
import jcudars.bench.Kernel;

/**
 * Direct downcalls. Only a critical downcall may take a Java array, and a call that can block must
 * not be critical, so arrays pass through a pinned buffer.
 */
@SuppressWarnings("restricted")
public final class FfmBinding implements Binding {
  private static final int NON_BLOCKING = 1;
  private static final int HOST_TO_DEVICE = 1;
  private static final int DEVICE_TO_HOST = 2;

  private final Arena arena = Arena.global();
  private final MemorySegment context;
  private final MemorySegment module;
  private final MemorySegment[] buffers = new MemorySegment[BUFFERS];
  private final MemorySegment pinned;
  private final MemorySegment hostFunction;
  private volatile Runnable hostAction;

  /** A downcall that writes one pointer. */
  private interface Creator {
    int invoke(MemorySegment result) throws Throwable;
  }

  public FfmBinding(String ptx, long capacity) throws ReflectiveOperationException {
    call(() -> (int) Cuda.INIT.invokeExact(0));
    context = create(result -> (int) Cuda.RETAIN_CONTEXT.invokeExact(result, 0));
    call(() -> (int) Cuda.SET_CONTEXT.invokeExact(context));
    module = create(result -> (int) Cuda.LOAD_MODULE.invokeExact(result, arena.allocateFrom(ptx)));
    for (int i = 0; i < BUFFERS; i++) {
      long size = i == 0 ? capacity : Float.BYTES;
      buffers[i] = create(result -> (int) Cuda.ALLOCATE.invokeExact(result, size));
    }
    pinned =
        create(result -> (int) Cuda.ALLOCATE_HOST.invokeExact(result, capacity))
            .reinterpret(capacity);
    MethodHandle target =
        MethodHandles.lookup()
            .bind(this, "runHostAction", MethodType.methodType(void.class, MemorySegment.class));
    hostFunction =
        Linker.nativeLinker().upcallStub(target, FunctionDescriptor.ofVoid(ADDRESS), arena);
  }

  @Override
  public Lane openLane() {
    call(() -> (int) Cuda.SET_CONTEXT.invokeExact(context));
    MemorySegment stream =
        create(result -> (int) Cuda.CREATE_STREAM.invokeExact(result, NON_BLOCKING));
    return new Lane() {
      @Override
      public Runnable prebuiltLaunch(Kernel kernel) {
        MemorySegment function = function(kernel.symbol);
        MemorySegment parameters = parameters(kernel, arena);
        return () -> launch(function, stream, parameters);
      }

      @Override
      public Runnable freshLaunch(Kernel kernel) {
        MemorySegment function = function(kernel.symbol);
        return () -> {
          try (Arena scope = Arena.ofConfined()) {
            launch(function, stream, parameters(kernel, scope));
          }
        };
      }

      @Override
      public Runnable callback(Runnable action) {
        hostAction = action;
        return () -> call(() -> (int) Cuda.LAUNCH_HOST.invokeExact(stream, hostFunction, NULL));
      }

      @Override
      public void synchronize() {
        call(() -> (int) Cuda.SYNCHRONIZE_STREAM.invokeExact(stream));
      }

      @Override
      public void close() {
        call(() -> (int) Cuda.DESTROY_STREAM.invokeExact(stream));
      }
    };
  }

  @Override
  public IntSupplier deviceQuery(Api api) {
    MemorySegment device = arena.allocateFrom(JAVA_INT, -1);
    return () -> {
      if (api == Api.DRIVER) {
        call(() -> (int) Cuda.GET_DEVICE.invokeExact(device));
      } else {
        call(() -> (int) Cuda.RUNTIME_GET_DEVICE.invokeExact(device));
      }
      return device.get(JAVA_INT, 0);
    };
  }

  @Override
  public void selectDevice() {
    call(() -> (int) Cuda.RUNTIME_SET_DEVICE.invokeExact(0));
  }

  @Override
  public void upload(Api api, HostData data, int buffer) {
    MemorySegment host = MemorySegment.ofBuffer(data.floats());
    MemorySegment from = host.isNative() ? host : pinned.copyFrom(host);
    MemorySegment to = buffers[buffer];
    if (api == Api.DRIVER) {
      call(() -> (int) Cuda.UPLOAD.invokeExact(to, from, data.size()));
    } else {
      call(() -> (int) Cuda.RUNTIME_COPY.invokeExact(to, from, data.size(), HOST_TO_DEVICE));
    }
  }

  @Override
  public void download(Api api, HostData data, int buffer) {
    MemorySegment host = MemorySegment.ofBuffer(data.floats());
    MemorySegment to = host.isNative() ? host : pinned;
    MemorySegment from = buffers[buffer];
    if (api == Api.DRIVER) {
      call(() -> (int) Cuda.DOWNLOAD.invokeExact(to, from, data.size()));
    } else {
      call(() -> (int) Cuda.RUNTIME_COPY.invokeExact(to, from, data.size(), DEVICE_TO_HOST));
    }
    if (to == pinned) {
      MemorySegment.copy(pinned, 0, host, 0, data.size());
    }
  }

  @Override
  public void spin(long nanoseconds) {
    MemorySegment value = arena.allocateFrom(JAVA_LONG, nanoseconds);
    launch(function("spin"), NULL, arena.allocateFrom(ADDRESS, value));
  }

  @Override
  public void synchronize() {
    call(() -> (int) Cuda.SYNCHRONIZE.invokeExact());
  }

  private void runHostAction(MemorySegment unused) {
    hostAction.run();
  }

  private MemorySegment parameters(Kernel kernel, Arena scope) {
    MemorySegment list = scope.allocate(ADDRESS, kernel.steps + kernel.counters);
    for (int i = 0; i < kernel.steps; i++) {
      list.setAtIndex(ADDRESS, i, scope.allocateFrom(JAVA_INT, i + 1));
    }
    for (int i = 0; i < kernel.counters; i++) {
      list.setAtIndex(ADDRESS, kernel.steps + i, scope.allocateFrom(ADDRESS, buffers[i]));
    }
    return list;
  }

  private MemorySegment function(String name) {
    return create(
        result -> (int) Cuda.GET_FUNCTION.invokeExact(result, module, arena.allocateFrom(name)));
  }

  private static MemorySegment create(Creator creator) {
    try (Arena scope = Arena.ofConfined()) {
      MemorySegment result = scope.allocate(ADDRESS);
      call(() -> creator.invoke(result));
      return result.get(ADDRESS, 0);
    }
  }

  private static void launch(MemorySegment function, MemorySegment stream, MemorySegment list) {
    call(() -> (int) Cuda.LAUNCH.invokeExact(function, 1, 1, 1, 1, 1, 1, 0, stream, list, NULL));
  }
}
