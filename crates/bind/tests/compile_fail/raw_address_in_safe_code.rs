use jcuda_bind::cuda::driver::cuMemcpyDtoH;

fn main() {
    let _ = cuMemcpyDtoH([0].as_mut_ptr(), 0, 4096);
}
