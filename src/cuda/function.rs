//! Lazily resolved symbols, and `functions!`, which declares CUDA calls for our own use.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Source;
use crate::error::Result;
use crate::memory::Plain;

/// A function of one of CUDA's libraries.
pub struct Symbol {
    source: &'static dyn Source,
    name: &'static str,
    address: AtomicUsize,
}

impl Symbol {
    pub const fn new(source: &'static dyn Source, name: &'static str) -> Self {
        Self { source, name, address: AtomicUsize::new(0) }
    }

    #[inline]
    pub fn address(&self) -> Result<*const c_void> {
        match self.address.load(Ordering::Acquire) {
            0 => self.resolve(),
            address => Ok(address as _),
        }
    }

    #[cold]
    fn resolve(&self) -> Result<*const c_void> {
        let address = self.source.find(self.name)?;
        self.address.store(address, Ordering::Release);
        Ok(address as _)
    }
}

/// A value that is safe to hand to CUDA, with its C form.
pub trait Pass {
    type C;
    fn pass(self) -> Self::C;
}

/// The C form of a native's argument, which stays borrowed while CUDA may use it.
pub struct Held<'arg, C>(C, PhantomData<&'arg mut ()>);

impl<C> Held<'_, C> {
    pub(crate) fn new(value: C) -> Self {
        Self(value, PhantomData)
    }
}

impl<C> Pass for Held<'_, C> {
    type C = C;
    fn pass(self) -> C {
        self.0
    }
}

impl<T: Plain> Pass for &mut T {
    type C = *mut T;
    fn pass(self) -> *mut T {
        self
    }
}

impl<T: Plain> Pass for Option<&mut T> {
    type C = *mut T;
    fn pass(self) -> *mut T {
        self.map_or(std::ptr::null_mut(), Pass::pass)
    }
}

impl<T: Plain> Pass for &mut [T] {
    type C = *mut T;
    fn pass(self) -> *mut T {
        self.as_mut_ptr()
    }
}

impl<T: Plain> Pass for Option<&mut [T]> {
    type C = *mut T;
    fn pass(self) -> *mut T {
        self.map_or(std::ptr::null_mut(), Pass::pass)
    }
}

/// Lets `functions!` take these types by value.
#[macro_export]
macro_rules! pass_by_value {
    ($($ty:ty),*) => {$(
        impl $crate::cuda::Pass for $ty {
            type C = Self;
            fn pass(self) -> Self {
                self
            }
        }
    )*};
}

/// A handle or a host address that shared code passes along without knowing its type.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Opaque(pub usize);

#[allow(unsafe_code)]
// SAFETY: a number.
unsafe impl Plain for Opaque {}

impl std::fmt::Debug for Opaque {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:#x}", self.0)
    }
}

pass_by_value!(i32, u32, u64, usize, Opaque, extern "system" fn(Opaque));

/// Calls a CUDA function with values that are in their C form. The one place that does.
#[doc(hidden)]
#[macro_export]
macro_rules! call_cuda {
    ($library:expr, $name:ident $(= $symbol:ident)?, ($($value:ident: $c:ty),*) -> $ret:ty) => {{
        const NAME: &str = [$(stringify!($symbol),)? stringify!($name)][0];
        static SYMBOL: $crate::cuda::Symbol = $crate::cuda::Symbol::new(&$library, NAME);
        #[cfg(test)]
        inventory::submit!($crate::declarations::CFunction {
            library: stringify!($library),
            module: module_path!(),
            name: stringify!($name),
            symbol: NAME,
            types: || vec![$(std::any::type_name::<$c>(),)* std::any::type_name::<$ret>()],
        });
        let address = SYMBOL.address()?;
        #[allow(unsafe_code, clippy::macro_metavars_in_unsafe)]
        // SAFETY: the declaration tests compare this signature with NVIDIA's headers. Memory
        // behind a pointer is owned by an argument that outlives the call, or is an address
        // for which the Java caller answers.
        unsafe {
            type Function = unsafe extern "system" fn($($c),*) -> $ret;
            std::mem::transmute::<*const std::ffi::c_void, Function>(address)($($value),*)
        }
    }};
}

/// Declares CUDA functions as Rust functions. Without a return type, the result is a status.
#[macro_export]
macro_rules! functions {
    (@result) => { () };
    (@result $ret:ty) => { $ret };
    (@call [] $($call:tt)*) => { $crate::error::status($crate::call_cuda!($($call)* -> i32)) };
    (@call [$ret:ty] $($call:tt)*) => { Ok($crate::call_cuda!($($call)* -> $ret)) };
    ($library:expr; $(
        $vis:vis fn $name:ident $(= $symbol:ident)? ($($arg:ident: $ty:ty),* $(,)?) $(-> $ret:ty)?;
    )*) => {$(
        #[allow(non_snake_case, clippy::too_many_arguments)]
        $vis fn $name($($arg: $ty),*)
            -> $crate::error::Result<$crate::functions!(@result $($ret)?)> {
            $(let $arg = $crate::cuda::Pass::pass($arg);)*
            $crate::functions!(@call [$($ret)?] $library, $name $(= $symbol)?,
                ($($arg: <$ty as $crate::cuda::Pass>::C),*))
        }
    )*};
}
