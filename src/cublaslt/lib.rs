//! `jcuda.jcublas.JCublasLt`.
//!
//! The `...Init` calls of the descriptors are inline in C, so `...Create` stands for them. The
//! logger's callback and C file are left out.

use jcuda_bind::cuda::Library;
use jcuda_bind::memory::CudaText;
use jcuda_bind::prelude::*;

jcuda_bind::library!(jcuda_bind::string_for!("jcuda/jcublas/cublasStatus"));

static CUBLASLT: Library = Library::new("cublaslt");

handles!("jcuda/jcublas": cublasLtHandle(usize), cublasLtMatrixLayout(usize),
    cublasLtMatmulDesc(usize), cublasLtMatrixTransformDesc(usize), cublasLtMatmulPreference(usize));

structs! { "jcuda/jcublas";
    cublasLtMatmulAlgo { data: Exact<[u64; 8]> }
    cublasLtMatmulHeuristicResult {
        algo: cublasLtMatmulAlgo, workspaceSize: usize, state: i32, wavesCount: f32,
        reserved: Reserved<[i32; 4]>,
    }
}

type Layout = cublasLtMatrixLayout;
type Stream = Option<cudaStream_t>;

natives! {
    #[makes(lightHandle)]
    cublasLtCreate(lightHandle: Out<cublasLtHandle>);
    #[ends(lightHandle)]
    cublasLtDestroy(lightHandle: cublasLtHandle);
    cublasLtGetVersion() -> usize;
    cublasLtGetCudartVersion() -> usize;
    cublasLtGetProperty(r#type: i32, value: Out<i32>);
    cublasLtGetStatusName(status: i32) -> CudaText;
    cublasLtGetStatusString(status: i32) -> CudaText;
    cublasLtHeuristicsCacheGetCapacity(capacity: Out<usize>);
    cublasLtHeuristicsCacheSetCapacity(capacity: usize);
    cublasLtLoggerSetLevel(level: i32);
    cublasLtLoggerSetMask(mask: i32);

    cublasLtMatrixLayoutCreate(matLayout: Out<Layout>, r#type: i32, rows: u64, cols: u64, ld: i64);
    cublasLtMatmulDescCreate(matmulDesc: Out<cublasLtMatmulDesc>, computeType: i32, scaleType: i32);
    cublasLtMatrixTransformDescCreate(transformDesc: Out<cublasLtMatrixTransformDesc>,
        scaleType: i32);
    cublasLtMatmulPreferenceCreate(pref: Out<cublasLtMatmulPreference>);
    for (Kind, Descriptor) in [(MatrixLayout, Layout), (MatmulDesc, cublasLtMatmulDesc),
        (MatrixTransformDesc, cublasLtMatrixTransformDesc),
        (MatmulPreference, cublasLtMatmulPreference)]
    {
        #[ends(desc)]
        cublasLt{Kind}Destroy(desc: Descriptor);
        /// For an attribute that holds an address, pass `Pointer.to(pointer)`.
        cublasLt{Kind}SetAttribute(desc: Descriptor, attr: i32, buf: ValueIn[sizeInBytes],
            sizeInBytes: usize);
        cublasLt{Kind}GetAttribute(desc: Descriptor, attr: i32,
            buf: Option<ValueInOut>[sizeInBytes], sizeInBytes: usize,
            sizeWritten: OptionalOut<usize>);
    }

    /// The scalars have the descriptor's scale type, and follow its pointer mode.
    cublasLtMatmul(lightHandle: cublasLtHandle, computeDesc: cublasLtMatmulDesc,
        alpha: ScalarIn<Untyped>[computeDesc.alpha()], A: Device, Adesc: Layout, B: Device,
        Bdesc: Layout, beta: ScalarIn<Untyped>[computeDesc.beta()], C: Option<Device>,
        Cdesc: Layout, D: Device, Ddesc: Layout, algo: Option<In<cublasLtMatmulAlgo>>,
        workspace: Option<Device>, workspaceSizeInBytes: usize, stream: Stream);
    /// The scalars have the descriptor's scale type, and follow its pointer mode.
    cublasLtMatrixTransform(lightHandle: cublasLtHandle, transformDesc: cublasLtMatrixTransformDesc,
        alpha: ScalarIn<Untyped>[transformDesc.scalar()], A: Option<Device>, Adesc: Option<Layout>,
        beta: Option<ScalarIn<Untyped>>[transformDesc.scalar()], B: Option<Device>,
        Bdesc: Option<Layout>, C: Device, Cdesc: Layout, stream: Stream);

    /// It takes all addresses for multiples of 256, unless the preference says otherwise.
    cublasLtMatmulAlgoGetHeuristic(lightHandle: cublasLtHandle, operationDesc: cublasLtMatmulDesc,
        Adesc: Layout, Bdesc: Layout, Cdesc: Layout, Ddesc: Layout,
        preference: cublasLtMatmulPreference, requestedAlgoCount: i32,
        heuristicResultsArray: OutList<cublasLtMatmulHeuristicResult>[requestedAlgoCount],
        returnAlgoCount: Out<i32>) => around(|args, choose| {
            choose(args)?;
            args.8.fill_in_place(args.9.value.max(0) as usize);
            Ok(())
        });
    cublasLtMatmulAlgoGetIds(lightHandle: cublasLtHandle, computeType: i32, scaleType: i32,
        Atype: i32, Btype: i32, Ctype: i32, Dtype: i32, requestedAlgoCount: i32,
        algoIdsArray: OutNumbers<i32>[requestedAlgoCount], returnAlgoCount: Out<i32>);
    cublasLtMatmulAlgoInit(lightHandle: cublasLtHandle, computeType: i32, scaleType: i32,
        Atype: i32, Btype: i32, Ctype: i32, Dtype: i32, algoId: i32, algo: Out<cublasLtMatmulAlgo>);
    cublasLtMatmulAlgoCheck(lightHandle: cublasLtHandle, operationDesc: cublasLtMatmulDesc,
        Adesc: Layout, Bdesc: Layout, Cdesc: Layout, Ddesc: Layout, algo: In<cublasLtMatmulAlgo>,
        result: InOut<cublasLtMatmulHeuristicResult>);
    cublasLtMatmulAlgoConfigSetAttribute(algo: InOut<cublasLtMatmulAlgo>, attr: i32,
        buf: ValueIn[sizeInBytes], sizeInBytes: usize);
    for Kind in [Cap, Config] {
        cublasLtMatmulAlgo{Kind}GetAttribute(algo: In<cublasLtMatmulAlgo>, attr: i32,
            buf: Option<ValueInOut>[sizeInBytes], sizeInBytes: usize,
            sizeWritten: OptionalOut<usize>);
    }
}

constants! { i32:
    CUBLASLT_MATMUL_DESC_SCALE_TYPE = 1, CUBLASLT_MATMUL_DESC_POINTER_MODE = 2,
    CUBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE = 0, CUBLASLT_MATRIX_TRANSFORM_DESC_POINTER_MODE = 1,
    CUBLASLT_POINTER_MODE_HOST = 0, CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO = 3,
    CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST = 4,
}

functions! { CUBLASLT;
    unsafe fn cublasLtMatmulDescGetAttribute(desc: cublasLtMatmulDesc, attribute: i32,
        value: Opaque, size: usize, written: Opaque);
    unsafe fn cublasLtMatrixTransformDescGetAttribute(desc: cublasLtMatrixTransformDesc,
        attribute: i32, value: Opaque, size: usize, written: Opaque);
}

type Getter<D> = unsafe fn(D, i32, Opaque, usize, Opaque) -> Result;

#[allow(unsafe_code)]
fn int_attribute<D>(get: Getter<D>, descriptor: D, attribute: i32) -> Result<i32> {
    let (mut value, mut written) = (0, 0_usize);
    let places = (Opaque(&raw mut value as usize), Opaque(&raw mut written as usize));
    // SAFETY: the library writes no more than the size that it is given, and one `size_t`.
    unsafe { get(descriptor, attribute, places.0, size_of::<i32>(), places.1) }?;
    Ok(value)
}

impl cublasLtMatmulDesc {
    fn get(self, attribute: i32) -> Result<i32> {
        int_attribute(cublasLtMatmulDescGetAttribute, self, attribute)
    }

    fn scalar(self, placement: impl Into<Placement>) -> Typed {
        of_width(self.get(CUBLASLT_MATMUL_DESC_SCALE_TYPE).ok().and_then(Width::of_type), placement)
    }

    fn alpha(self) -> Typed {
        self.scalar(self)
    }

    /// Two of the modes that put alpha on the device leave beta on the host, or do without it.
    fn beta(self) -> Typed {
        match self.get(CUBLASLT_MATMUL_DESC_POINTER_MODE) {
            Ok(CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST) => self.scalar(ON_HOST),
            Ok(CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO) => {
                of_width(None, ON_HOST.or_null_if(true).or_device_if(true))
            }
            _ => self.alpha(),
        }
    }
}

impl PointerMode for cublasLtMatmulDesc {
    fn is_device_mode(handle: Opaque) -> Result<bool> {
        Ok(Self(handle.0).get(CUBLASLT_MATMUL_DESC_POINTER_MODE)? != CUBLASLT_POINTER_MODE_HOST)
    }
}

impl cublasLtMatrixTransformDesc {
    fn get(self, attribute: i32) -> Result<i32> {
        int_attribute(cublasLtMatrixTransformDescGetAttribute, self, attribute)
    }

    fn scalar(self) -> Typed {
        let scale_type = self.get(CUBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE);
        of_width(scale_type.ok().and_then(Width::of_type), self)
    }
}

impl PointerMode for cublasLtMatrixTransformDesc {
    fn is_device_mode(handle: Opaque) -> Result<bool> {
        let mode = Self(handle.0).get(CUBLASLT_MATRIX_TRANSFORM_DESC_POINTER_MODE)?;
        Ok(mode != CUBLASLT_POINTER_MODE_HOST)
    }
}
