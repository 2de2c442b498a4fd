use jcuda_bind::cuda::DRIVER;
use jcuda_bind::native::{Reason, StatusName};
use jcuda_bind::prelude::*;

const STATUS_NAME: StatusName = |_, _| None;
const REASON: Reason = || None;

natives! {
    #![library(driver)]
    right(to: u64, from: HostIn[size], size: usize);
    wrong(to: u64, from: HostIn, size: usize);
}

fn main() {}
