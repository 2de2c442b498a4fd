//! `jcuda.jcusolver.JCusolverDn`. Matrices, workspaces and `info` are on the device.

mod eigen;
mod factors;
mod generic;
mod refinement;
mod singular;

use jcuda_bind::prelude::*;

use crate::CUSOLVER;
use crate::host::Extent;
use crate::via_device::{Pivoting, Place};

handles!("jcuda/jcusolver": cusolverDnHandle(usize));

natives! {
    #![class(JCusolverDn)]

    #[makes(handle)]
    cusolverDnCreate(handle: Out<cusolverDnHandle>);
    #[ends(handle)]
    cusolverDnDestroy(handle: cusolverDnHandle);
    cusolverDnSetStream(handle: cusolverDnHandle, streamId: Option<cudaStream_t>);
    cusolverDnGetStream(handle: cusolverDnHandle, streamId: Out<cudaStream_t>);
}

functions! { CUSOLVER;
    fn cusolverDnGetStream(handle: cusolverDnHandle, stream: &mut Opaque);
}

impl cusolverDnHandle {
    /// A handle that cannot tell is left to the call itself, which then gives its own status.
    fn stream(self) -> Opaque {
        output(|stream| cusolverDnGetStream(self, stream)).unwrap_or_default()
    }

    fn place(self) -> Place {
        Place::Stream(self.stream())
    }

    fn pivots(self, count: impl Into<i64>) -> Pivoting {
        Pivoting { place: self.place(), count: count.into(), room: 0 }
    }

    /// Host memory that the stream's work may still use when the call has returned.
    fn queued(self, count: impl Into<i128>) -> Extent {
        Extent(count.into(), Timing::Queued(self.stream()))
    }
}
