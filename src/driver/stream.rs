//! Streams, events, callbacks and capture.

use super::launch_attributes::CUlaunchMemSyncDomainMap;
use super::prelude::*;
use jcuda_bind::callback::{self, CUhostFn, Retained, StreamTrampoline};
use jcuda_bind::callback_interface;
use jcuda_bind::jvm::Object;

java_class!(pub enum StreamAttributeClass = "jcuda/driver/CUstreamAttrValue");
callback_interface!(CUstreamCallback = "jcuda/driver/CUstreamCallback", on CUstream);

structs! { "jcuda/driver";
    CUaccessPolicyWindow {
        base_ptr: Fresh<Pointer>, num_bytes: usize, hitRatio: f32, hitProp: i32, missProp: i32,
    }
    StreamWindow in StreamAttributeClass { accessPolicyWindow: CUaccessPolicyWindow }
    StreamPolicy in StreamAttributeClass { syncPolicy: i32 }
    StreamPriority in StreamAttributeClass { priority: i32 }
    StreamDomainMap in StreamAttributeClass { memSyncDomainMap: CUlaunchMemSyncDomainMap }
    StreamDomain in StreamAttributeClass { memSyncDomain: i32 }
}

union!(CUstreamAttrValue in StreamAttributeClass: 8 words {
    1 => StreamWindow, 3 => StreamPolicy,
    8 as CU_STREAM_ATTRIBUTE_PRIORITY => StreamPriority,
    9 as CU_STREAM_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP => StreamDomainMap,
    10 as CU_STREAM_ATTRIBUTE_MEM_SYNC_DOMAIN => StreamDomain,
});

natives! {
    #[makes(phStream)]
    cuStreamCreate(phStream: Out<CUstream>, Flags: u32);
    #[makes(phStream)]
    cuStreamCreateWithPriority(phStream: Out<CUstream>, flags: u32, priority: i32);
    #[ends(hStream)]
    cuStreamDestroy = cuStreamDestroy_v2(hStream: Option<CUstream>);
    cuStreamQuery(hStream: Option<CUstream>);
    cuStreamSynchronize(hStream: Option<CUstream>);
    cuStreamWaitEvent(hStream: Option<CUstream>, hEvent: CUevent, Flags: u32);
    cuStreamAttachMemAsync(hStream: Option<CUstream>, dptr: CUdeviceptr, length: usize, flags: u32);

    cuStreamGetPriority(hStream: CUstream, priority: Out<i32>);
    cuStreamGetFlags(hStream: CUstream, flags: Out<u32>);
    cuStreamGetId(hStream: CUstream, streamId: Out<u64>);
    #[since(12.8)]
    cuStreamGetDevice(hStream: Option<CUstream>, device: Out<CUdevice>);
    cuStreamGetCtx(hStream: CUstream, pctx: Out<CUcontext>);
    cuStreamGetAttribute(hStream: CUstream, attr: i32,
        value_out: TaggedOut<CUstreamAttrValue>[attr]);
    cuStreamSetAttribute(hStream: CUstream, attr: i32, value: TaggedIn<CUstreamAttrValue>[attr]);
    cuStreamCopyAttributes(dst: CUstream, src: CUstream);

    #[plain_by_hand]
    cuStreamBeginCapture = cuStreamBeginCapture_v2(hStream: CUstream, mode: i32);
    #[plain_by_hand]
    cuStreamEndCapture(hStream: CUstream, phGraph: OutOrZero<CUgraph>);
    cuStreamIsCapturing(hStream: CUstream, captureStatus: Out<i32>);
    cuThreadExchangeStreamCaptureMode(mode: InOut<i32>);

    cuStreamWaitValue32 = cuStreamWaitValue32_v2(stream: Option<CUstream>, addr: CUdeviceptr,
        value: u32, flags: u32);
    cuStreamWaitValue64 = cuStreamWaitValue64_v2(stream: Option<CUstream>, addr: CUdeviceptr,
        value: u64, flags: u32);
    cuStreamWriteValue32 = cuStreamWriteValue32_v2(stream: Option<CUstream>, addr: CUdeviceptr,
        value: u32, flags: u32);
    cuStreamWriteValue64 = cuStreamWriteValue64_v2(stream: Option<CUstream>, addr: CUdeviceptr,
        value: u64, flags: u32);

    cuStreamAddCallback(hStream: Option<Retained<CUstream>>, callback: Retained<CUstreamCallback>,
        userData: Option<Retained<Object>>, flags: u32)
        => instead(callback::add_stream_callback(cuStreamAddCallback));
    cuLaunchHostFunc(hStream: Option<CUstream>, r#fn: Retained<CUhostFn>,
        userData: Option<Retained<Object>>)
        => instead(callback::launch_host_function(jcuda_bind::cuda::driver::cuLaunchHostFunc));

    #[makes(phEvent)]
    cuEventCreate(phEvent: Out<CUevent>, Flags: u32);
    #[ends(hEvent)]
    cuEventDestroy = cuEventDestroy_v2(hEvent: CUevent);
    cuEventRecord(hEvent: CUevent, hStream: Option<CUstream>);
    cuEventRecordWithFlags(hEvent: CUevent, hStream: Option<CUstream>, flags: u32);
    cuEventQuery(hEvent: CUevent);
    cuEventSynchronize(hEvent: CUevent);
    cuEventElapsedTime(pMilliseconds: Out<f32>, hStart: CUevent, hEnd: CUevent);
}

functions! { DRIVER;
    fn cuStreamAddCallback(stream: Opaque, callback: StreamTrampoline, data: Opaque, flags: u32);
}
