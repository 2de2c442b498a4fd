//! Initialisation, errors, devices and the profiler.

use super::prelude::*;

structs! { "jcuda/driver";
    CUuuid { bytes: Exact<[u8; 16]> }
    CUdevprop {
        maxThreadsPerBlock: i32, maxThreadsDim: [i32; 3], maxGridSize: [i32; 3],
        sharedMemPerBlock: i32, totalConstantMemory: i32, SIMDWidth: i32, memPitch: i32,
        regsPerBlock: i32, clockRate: i32, textureAlign: i32,
    }
}

natives! {
    cuInit(Flags: u32);
    cuDriverGetVersion(driverVersion: Option<Out<i32>>) => around(query_version);
    cuGetErrorName(error: i32, pStr: OutTextOrNull);
    cuGetErrorString(error: i32, pStr: OutTextOrNull);

    cuDeviceGet(device: Out<CUdevice>, ordinal: i32);
    cuDeviceGetCount(count: OutOrZero<i32>);
    cuDeviceGetName(name: OutNumbers<u8>[len], len: i32, dev: CUdevice);
    cuDeviceGetUuid(uuid: Out<CUuuid>, dev: CUdevice);
    cuDeviceGetLuid(luid: OutNumbers<u8>[8], deviceNodeMask: Out<u32>, dev: CUdevice);
    cuDeviceTotalMem = cuDeviceTotalMem_v2(bytes: OutOrZero<usize>, dev: CUdevice);
    cuDeviceGetAttribute(pi: OutOrZero<i32>, attrib: i32, dev: CUdevice);
    cuDeviceGetProperties(prop: Out<CUdevprop>, dev: CUdevice);
    cuDeviceComputeCapability(major: OutOrZero<i32>, minor: OutOrZero<i32>, dev: CUdevice);
    cuDeviceGetTexture1DLinearMaxWidth(maxWidthInElements: OutOrZero<usize>, format: i32,
        numChannels: u32, dev: CUdevice);
    cuDeviceGetByPCIBusId(dev: Out<CUdevice>, pciBusId: Text);
    cuDeviceGetPCIBusId(pciBusId: OutChars[len], len: i32, dev: CUdevice);
    cuDeviceCanAccessPeer(canAccessPeer: OptionalOut<i32>, dev: CUdevice, peerDev: CUdevice);
    cuDeviceGetP2PAttribute(value: OutOrZero<i32>, attrib: i32, srcDevice: CUdevice,
        dstDevice: CUdevice);

    cuProfilerInitialize(configFile: Path, outputFile: Path, outputMode: i32);
    cuProfilerStart();
    cuProfilerStop();
}
