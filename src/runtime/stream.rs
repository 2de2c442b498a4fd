//! Streams, events and callbacks.

use super::launch_attributes::cudaLaunchMemSyncDomainMap;
use super::prelude::*;
use jcuda_bind::callback::{self, HostTrampoline, Retained, StreamTrampoline};
use jcuda_bind::callback_interface;
use jcuda_bind::jvm::Object;

java_class!(pub enum StreamAttributeClass = "jcuda/runtime/cudaStreamAttrValue");
callback_interface!(cudaHostFn = "jcuda/runtime/cudaHostFn");
callback_interface!(cudaStreamCallback = "jcuda/runtime/cudaStreamCallback", on cudaStream_t);

structs! { "jcuda/runtime";
    cudaAccessPolicyWindow {
        base_ptr: Fresh<Pointer>, num_bytes: usize, hitRatio: f32, hitProp: i32, missProp: i32,
    }
    StreamWindow in StreamAttributeClass { accessPolicyWindow: cudaAccessPolicyWindow }
    StreamPolicy in StreamAttributeClass { syncPolicy: i32 }
    StreamPriority in StreamAttributeClass { priority: i32 }
    StreamDomainMap in StreamAttributeClass { memSyncDomainMap: cudaLaunchMemSyncDomainMap }
    StreamDomain in StreamAttributeClass { memSyncDomain: i32 }
}

union!(cudaStreamAttrValue in StreamAttributeClass: 8 words {
    1 => StreamWindow, 3 => StreamPolicy,
    8 as cudaStreamAttributePriority => StreamPriority,
    9 as cudaStreamAttributeMemSyncDomainMap => StreamDomainMap,
    10 as cudaStreamAttributeMemSyncDomain => StreamDomain,
});

natives! {
    #[makes(stream)]
    cudaStreamCreate(stream: OutOrZero<cudaStream_t>);
    #[makes(stream)]
    cudaStreamCreateWithFlags(stream: OutOrZero<cudaStream_t>, flags: u32);
    #[makes(phStream)]
    cudaStreamCreateWithPriority(phStream: OutOrZero<cudaStream_t>, flags: u32, priority: i32);
    #[ends(stream)]
    cudaStreamDestroy(stream: Option<cudaStream_t>);
    cudaStreamQuery(stream: Option<cudaStream_t>);
    cudaStreamSynchronize(stream: Option<cudaStream_t>);
    cudaStreamWaitEvent(stream: Option<cudaStream_t>, event: cudaEvent_t, flags: u32);
    cudaStreamAttachMemAsync(stream: Option<cudaStream_t>, devPtr: Option<Pointer>, length: usize,
        flags: u32);

    cudaStreamGetPriority(hStream: cudaStream_t, priority: Out<i32>);
    cudaStreamGetFlags(hStream: cudaStream_t, flags: Out<u32>);
    cudaStreamGetId(hStream: cudaStream_t, streamId: Out<u64>);
    cudaStreamGetAttribute(hStream: cudaStream_t, attr: i32,
        value_out: TaggedOut<cudaStreamAttrValue>[attr]);
    cudaStreamSetAttribute(hStream: cudaStream_t, attr: i32,
        value: TaggedIn<cudaStreamAttrValue>[attr]);
    cudaStreamCopyAttributes(dst: cudaStream_t, src: cudaStream_t);

    cudaStreamAddCallback(stream: Option<Retained<cudaStream_t>>,
        callback: Retained<cudaStreamCallback>, userData: Option<Retained<Object>>, flags: u32)
        => instead(callback::add_stream_callback(cudaStreamAddCallback));
    cudaLaunchHostFunc(stream: Option<cudaStream_t>, r#fn: Retained<cudaHostFn>,
        userData: Option<Retained<Object>>)
        => instead(callback::launch_host_function(cudaLaunchHostFunc));

    #[makes(event)]
    cudaEventCreate(event: Out<cudaEvent_t>);
    #[makes(event)]
    cudaEventCreateWithFlags(event: Out<cudaEvent_t>, flags: u32);
    #[ends(event)]
    cudaEventDestroy(event: cudaEvent_t);
    cudaEventRecord(event: cudaEvent_t, stream: Option<cudaStream_t>);
    cudaEventRecordWithFlags(event: cudaEvent_t, stream: Option<cudaStream_t>, flags: u32);
    cudaEventQuery(event: cudaEvent_t);
    cudaEventSynchronize(event: cudaEvent_t);
    cudaEventElapsedTime(ms: Out<f32>, start: cudaEvent_t, end: cudaEvent_t);
}

functions! { RUNTIME;
    fn cudaStreamAddCallback(stream: Opaque, callback: StreamTrampoline, data: Opaque, flags: u32);
    fn cudaLaunchHostFunc(stream: Opaque, function: HostTrampoline, data: Opaque);
}
