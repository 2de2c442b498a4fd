//! The handle, and the descriptors.
//!
//! JCudnn passes null on as NULL, which many of cuDNN's calls take. The short names allow it.

use jcuda_bind::handles;

handles!("jcuda/jcudnn":
    cudnnActivationDescriptor(usize), cudnnAttnDescriptor(usize), cudnnBackendDescriptor(usize),
    cudnnCTCLossDescriptor(usize), cudnnConvolutionDescriptor(usize), cudnnDropoutDescriptor(usize),
    cudnnFilterDescriptor(usize), cudnnFusedOpsConstParamPack(usize), cudnnFusedOpsPlan(usize),
    cudnnFusedOpsVariantParamPack(usize), cudnnHandle(usize), cudnnLRNDescriptor(usize),
    cudnnOpTensorDescriptor(usize), cudnnPoolingDescriptor(usize), cudnnRNNDataDescriptor(usize),
    cudnnRNNDescriptor(usize), cudnnReduceTensorDescriptor(usize), cudnnSeqDataDescriptor(usize),
    cudnnSpatialTransformerDescriptor(usize), cudnnTensorDescriptor(usize),
    cudnnTensorTransformDescriptor(usize),
);

pub type Activation = Option<cudnnActivationDescriptor>;
pub type Attention = Option<cudnnAttnDescriptor>;
pub type Backend = Option<cudnnBackendDescriptor>;
pub type ConstPack = Option<cudnnFusedOpsConstParamPack>;
pub type Context = Option<cudnnHandle>;
pub type Convolution = Option<cudnnConvolutionDescriptor>;
pub type CtcLoss = Option<cudnnCTCLossDescriptor>;
pub type Dropout = Option<cudnnDropoutDescriptor>;
pub type Filter = Option<cudnnFilterDescriptor>;
pub type FusedPlan = Option<cudnnFusedOpsPlan>;
pub type Lrn = Option<cudnnLRNDescriptor>;
pub type Pooling = Option<cudnnPoolingDescriptor>;
pub type Reduction = Option<cudnnReduceTensorDescriptor>;
pub type Rnn = Option<cudnnRNNDescriptor>;
pub type RnnData = Option<cudnnRNNDataDescriptor>;
pub type SeqData = Option<cudnnSeqDataDescriptor>;
pub type SpatialTransformer = Option<cudnnSpatialTransformerDescriptor>;
pub type Tensor = Option<cudnnTensorDescriptor>;
pub type TensorOp = Option<cudnnOpTensorDescriptor>;
pub type Transform = Option<cudnnTensorTransformDescriptor>;
pub type VariantPack = Option<cudnnFusedOpsVariantParamPack>;
