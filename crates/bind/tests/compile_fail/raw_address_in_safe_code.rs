use jcuda_bind::cuda::transfers::cuMemcpyDtoHAsync;

fn main() {
    let _ = cuMemcpyDtoHAsync([0].as_mut_ptr(), 0, 4096, jcuda_bind::cuda::Opaque(0));
}
