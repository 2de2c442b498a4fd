//! The driver's one-word types.

use jcuda_bind::args::expansion::{load_device_address, load_handle, store_address, store_number};
use jcuda_bind::args::{NativePointerObject, Pointer};
use jcuda_bind::{handles, word};

handles! { "jcuda/driver":
    CUarray(usize), CUcontext(usize), CUevent(usize), CUfunction(usize),
    CUgraph(usize), CUgraphExec(usize), CUgraphNode(usize), CUgraphicsResource(usize),
    CUlinkState(usize), CUmemGenericAllocationHandle(u64), CUmemoryPool(usize),
    CUmipmappedArray(usize), CUmodule(usize), CUstream(usize), CUsurfObject(u64),
    CUsurfref(usize), CUtexObject(u64), CUtexref(usize),
    CUdevResourceDesc(usize), CUexternalMemory(usize), CUgraphConditionalHandle(u64),
    CUgraphDeviceNode(usize), CUgreenCtx(usize), CUkernel(usize), CUlibrary(usize),
    CUlogsCallbackHandle(usize), CUuserObject(usize),
}

// Its value is `nativePointer + byteOffset`.
word!(
    CUdeviceptr(u64),
    "jcuda/driver/CUdeviceptr",
    [NativePointerObject, Pointer],
    load_device_address,
    store_address
);

word!(CUdevice(i32), "jcuda/driver/CUdevice", [NativePointerObject], load_handle, store_number);
