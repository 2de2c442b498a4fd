use jcuda_rs::api;
use jcuda_rs::args::HostIn;
use jcuda_rs::cuda::DRIVER;
use jcuda_rs::cuda::driver::error_name;

api!($ "Example", DRIVER, error_name);

natives! {
    right(to: u64, from: HostIn[size], size: usize);
    wrong(to: u64, from: HostIn, size: usize);
}

fn main() {}
