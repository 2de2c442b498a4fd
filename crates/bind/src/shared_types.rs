//! The types of JCuda's core jar that several libraries take.

use crate::args::{Number, Width};
use crate::{handles, structs};

handles!("jcuda/runtime": cudaStream_t(usize));

structs! { "jcuda";
    cuComplex { x: f32, y: f32 }
    cuDoubleComplex { x: f64, y: f64 }
}

impl Number for cuComplex {
    const WIDTH: Width = f32::WIDTH.times(2);
}

impl Number for cuDoubleComplex {
    const WIDTH: Width = f64::WIDTH.times(2);
}
