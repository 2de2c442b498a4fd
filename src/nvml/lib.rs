//! What shows a GPU's work to its user: `jcuda.nvml.JNvml` for its load and power, and NVTX's ranges.

use jcuda_bind::cuda::Library;
use jcuda_bind::prelude::*;

mod ranges;

jcuda_bind::library!(jcuda_bind::string_for!("jcuda/nvml/nvmlReturn"));

static NVML: Library = Library::new("nvml");

handles!("jcuda/nvml": nvmlDevice_t(usize));

structs! { "jcuda/nvml";
    nvmlUtilization_t { gpu: u32, memory: u32 }
}

natives! {
    nvmlInit = nvmlInit_v2();
    nvmlShutdown();
    /// NVML numbers the GPUs otherwise than CUDA does, so they are matched by this.
    nvmlDeviceGetHandleByUUID(uuid: Text, device: Out<nvmlDevice_t>);
    nvmlDeviceGetUtilizationRates(device: nvmlDevice_t, utilization: Out<nvmlUtilization_t>);
    nvmlDeviceGetPowerUsage(device: nvmlDevice_t, milliwatts: Out<u32>);
}
