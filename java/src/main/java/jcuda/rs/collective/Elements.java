package jcuda.rs.collective;

import static jcuda.nccl.ncclDataType.ncclBfloat16;
import static jcuda.nccl.ncclDataType.ncclFloat16;
import static jcuda.nccl.ncclDataType.ncclFloat32;
import static jcuda.nccl.ncclDataType.ncclFloat64;
import static jcuda.nccl.ncclDataType.ncclInt32;
import static jcuda.nccl.ncclDataType.ncclInt64;
import static jcuda.nccl.ncclDataType.ncclInt8;
import static jcuda.nccl.ncclDataType.ncclUint32;
import static jcuda.nccl.ncclDataType.ncclUint64;
import static jcuda.nccl.ncclDataType.ncclUint8;
import static jcuda.nccl.ncclRedOp.ncclAvg;
import static jcuda.nccl.ncclRedOp.ncclMax;
import static jcuda.nccl.ncclRedOp.ncclMin;
import static jcuda.nccl.ncclRedOp.ncclProd;
import static jcuda.nccl.ncclRedOp.ncclSum;

import java.util.Objects;
import jcuda.rs.GpuArray;
import jcuda.rs.Type;

/** A reduction of an array's elements, in NCCL's terms. */
final class Elements {
  final long count;
  final int type;
  final int operator;

  Elements(String call, GpuArray<?> array, Reduction reduction) {
    Type.Kind kind = array.type().kind();
    count = kind == Type.Kind.COMPLEX ? 2 * array.length() : array.length();
    type = typeOf(array.type());
    operator = operatorOf(Objects.requireNonNull(reduction, "reduction"), kind);
    if (type < 0 || operator < 0) {
      throw new IllegalArgumentException(
          call + " cannot take the " + reduction + " of " + array.type() + " values; cast them");
    }
  }

  private static int typeOf(Type type) {
    switch (type) {
      case I8:
        return ncclInt8;
      case BOOL:
      case U8:
        return ncclUint8;
      case I32:
        return ncclInt32;
      case U32:
        return ncclUint32;
      case I64:
        return ncclInt64;
      case U64:
        return ncclUint64;
      case F16:
        return ncclFloat16;
      case BF16:
        return ncclBfloat16;
      case F32:
      case C64:
        return ncclFloat32;
      case F64:
      case C128:
        return ncclFloat64;
      default:
        return -1;
    }
  }

  private static int operatorOf(Reduction reduction, Type.Kind kind) {
    boolean isComplex = kind == Type.Kind.COMPLEX;
    switch (reduction) {
      case SUM:
        return kind == Type.Kind.BOOL ? ncclMax : ncclSum;
      case PRODUCT:
        return isComplex ? -1 : ncclProd;
      case MINIMUM:
        return isComplex ? -1 : ncclMin;
      case MAXIMUM:
        return isComplex ? -1 : ncclMax;
      default:
        return isComplex || kind == Type.Kind.REAL ? ncclAvg : -1;
    }
  }
}
