package jcuda.rs;

import static jcuda.driver.CUresult.CUDA_ERROR_NOT_FOUND;
import static jcuda.rs.internal.calls.Driver.cuModuleGetGlobal;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import jcuda.Internals;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUmodule;
import jcuda.rs.internal.compile.CType;
import jcuda.rs.internal.compile.Code;
import jcuda.rs.internal.work.Context;
import jcuda.rs.internal.work.Lifetime;
import jcuda.rs.internal.work.Memory;
import jcuda.rs.internal.work.Mode;
import jcuda.rs.internal.work.Statuses;
import jcuda.rs.internal.work.Step;

/** The variables of loaded code. Any launch of its kernels may use any of them. */
final class Variables {
  private static final class Variable {
    final String symbol;
    final Memory memory;

    /** Until Java takes it, it puts no order between launches. */
    volatile Mode modeOfLaunches = Mode.UNORDERED;

    Variable(String symbol, Memory memory) {
      this.symbol = symbol;
      this.memory = memory;
    }
  }

  private final Context context;
  private final CUmodule module;
  private final Code code;
  private final Lifetime lifetime;
  private final List<Variable> all = new CopyOnWriteArrayList<>();

  /** Runs within the context. They are all found now, so that earlier launches are known later. */
  Variables(Context context, CUmodule module, Code code, Lifetime lifetime) {
    this.context = context;
    this.module = module;
    this.code = code;
    this.lifetime = lifetime;
    for (String symbol : code.variables()) {
      find(symbol);
    }
  }

  /** Null if the driver does not know it. */
  private synchronized Variable find(String symbol) {
    for (Variable each : all) {
      if (each.symbol.equals(symbol)) {
        return each;
      }
    }
    CUdeviceptr address = new CUdeviceptr();
    long[] bytes = {0};
    if (!Statuses.succeedsUnless(
        CUDA_ERROR_NOT_FOUND, () -> cuModuleGetGlobal(address, bytes, module, symbol))) {
      return null;
    }
    Variable found =
        new Variable(symbol, new Memory(context, Internals.valueOf(address), bytes[0], lifetime));
    if (code.isConstant(symbol)) {
      found.modeOfLaunches = Mode.READ;
    }
    all.add(found);
    return found;
  }

  void addTo(Step launch) {
    for (int i = 0; i < all.size(); i++) {
      Variable each = all.get(i);
      launch.add(each.memory, 0, each.memory.bytes, each.modeOfLaunches, each);
    }
  }

  /** Takes the elements' type, or null for the variable's own. The caller holds the code. */
  Span take(Gpu gpu, String name, Type wanted, Span.Whole owner) {
    String symbol = code.symbolOfVariable(name);
    int known = all.size();
    Variable variable = context.get(() -> find(symbol));
    if (variable == null) {
      throw new IllegalArgumentException("The code has no variable named " + name);
    } else if (all.size() > known) {
      // A fat binary lists none, so the launches so far have not named it.
      gpu.synchronize();
    }
    CType declared = code.typeOfVariable(symbol);
    while (declared != null && declared.kind == CType.Kind.ARRAY) {
      declared = declared.target;
    }
    Type type = wanted == null ? typeOf(declared) : wanted;
    if (declared != null && !Parameter.holds(type, declared)) {
      throw new IllegalArgumentException(
          "The variable " + name + " holds " + declared + ", not " + type.cudaName());
    }
    if (variable.modeOfLaunches == Mode.UNORDERED) {
      variable.modeOfLaunches = Mode.WRITE;
    }
    Memory memory = variable.memory;
    return new Span(gpu, memory, Type.I8, 0, memory.bytes, Span.Role.VIEW, owner).as(type);
  }

  /** Unsigned integers get the classes of signed ones, as in Java. A struct is bytes. */
  private static Type typeOf(CType declared) {
    CType element = declared == null ? null : declared.element();
    if (element == null) {
      return Type.I8;
    }
    switch (element.kind) {
      case BOOL:
        return Type.BOOL;
      case HALF:
        return Type.F16;
      case BFLOAT16:
        return Type.BF16;
      case REAL:
        return element.size == 4 ? Type.F32 : Type.F64;
      default:
        return element.size == 8
            ? Type.I64
            : element.size == 4 ? Type.I32 : element.size == 2 ? Type.I16 : Type.I8;
    }
  }
}
