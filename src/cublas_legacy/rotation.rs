//! Rotations, the only calls of this API that have host memory beside the copies.

use std::fmt;

use jcuda_bind::jvm::{Array, Element, Obj};
use jcuda_bind::log::Level;
use jcuda_bind::prelude::*;

use crate::status::keep;

/// `cublasStatus.JCUBLAS_STATUS_INTERNAL_ERROR`.
const WRONG_LENGTH: i32 = 0x1000_0001;

/// An array of just this length. With another, JCuda skips the call and keeps a status.
struct Exactly<'a, T: Element, const LENGTH: usize, const WRITTEN: bool>(OutNumbers<'a, T>);

type Read<'a, T, const LENGTH: usize> = Exactly<'a, T, LENGTH, false>;
type Changed<'a, T, const LENGTH: usize> = Exactly<'a, T, LENGTH, true>;

impl<'a, T: Element, const LENGTH: usize, const WRITTEN: bool> ObjectArg<'a>
    for Exactly<'a, T, LENGTH, WRITTEN>
{
    type Class = Array<T>;
    type Known = ();
    type Rule = ();
    type C = *mut T;

    fn take(at: Param<'a>, array: Obj<'a, Array<T>>, (): ()) -> Result<Self> {
        if let Err(complaint) = exactly(LENGTH).within(array.length(), at) {
            Level::Error.log(format_args!("{complaint}"));
            return Err(keep(WRONG_LENGTH));
        }
        OutNumbers::take(at, array, LENGTH.into()).map(Self)
    }
    fn to_c(&mut self) -> Result<*mut T> {
        self.0.to_c()
    }
    fn write(&mut self, done: &Succeeded) -> Result {
        if WRITTEN { self.0.write(done) } else { Ok(()) }
    }
}

impl<T: Element, const LENGTH: usize, const WRITTEN: bool> fmt::Debug
    for Exactly<'_, T, LENGTH, WRITTEN>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A number that Java passes by value and C reads through a pointer.
#[derive(Debug)]
struct ByAddress<T>(T);

impl<'a, T: Arg<'a, Rule = ()>> Arg<'a> for ByAddress<T> {
    type Java = T::Java;
    type Known = T::Known;
    type Rule = ();
    type C = *mut T;

    fn inspect(at: Param<'a>, java: T::Java) -> Result<T::Known> {
        T::inspect(at, java)
    }
    fn read(at: Param<'a>, java: T::Java, (): ()) -> Result<Self> {
        T::read(at, java, ()).map(Self)
    }
    fn lower(&mut self) -> Result<*mut T> {
        Ok(&raw mut self.0)
    }
}

natives! {
    for (X, R, T) in [
        (S, f32, f32), (D, f64, f64), (Cs, f32, f32), (Zd, f64, f64),
        (C, f32, Copied<cuComplex>), (Z, f64, Copied<cuDoubleComplex>),
    ] {
        cublas{X}rot(n: i32, x: Device, incx: i32, y: Device, incy: i32, c: R, s: T) -> Void;
    }
    for (X, T) in [(S, f32), (D, f64)] {
        cublas{X}rotg(host_sa: ScalarOut<T>[ON_HOST], host_sb: ScalarOut<T>[ON_HOST],
            host_sc: ScalarOut<T>[ON_HOST], host_ss: ScalarOut<T>[ON_HOST]) -> Void;
        cublas{X}rotm(n: i32, x: Device, incx: i32, y: Device, incy: i32, sparam: Read<T, 5>)
            -> Void;
        cublas{X}rotmg(sd1: Changed<T, 1>, sd2: Changed<T, 1>, sx1: Changed<T, 1>,
            sy1: ByAddress<T>, sparam: Changed<T, 5>) -> Void;
    }
    for (X, T, R) in [(C, cuComplex, f32), (Z, cuDoubleComplex, f64)] {
        cublas{X}rotg(host_ca: ScalarOut<T>[ON_HOST], cb: Copied<T>,
            host_sc: ScalarOut<R>[ON_HOST], host_cs: ScalarOut<T>[ON_HOST]) -> Void;
    }
}
