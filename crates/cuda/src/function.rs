//! Lazily resolved symbols, and `functions!`, which declares CUDA calls for our own use.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Source;
use jcuda_base::error::Result;
use jcuda_base::memory::Plain;

/// A function of one of CUDA's libraries.
pub struct Symbol {
    source: &'static dyn Source,
    name: &'static str,
    /// What to call instead, for a function that CUDA 13 has removed.
    successor: Option<&'static str>,
    address: AtomicUsize,
}

impl Symbol {
    pub const fn new(
        source: &'static dyn Source,
        name: &'static str,
        successor: Option<&'static str>,
    ) -> Self {
        Self { source, name, successor, address: AtomicUsize::new(0) }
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
        let address = self.source.find(self.name, self.successor)?;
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
    /// # Safety
    /// What `value` points at lives as long as the borrow, and is as large as the call needs.
    #[allow(unsafe_code)]
    pub unsafe fn new(value: C) -> Self {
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

/// Lets `functions!` take these types by value.
#[macro_export]
macro_rules! pass_by_value {
    ($($ty:ty),*) => {$(
        impl $crate::Pass for $ty {
            type C = Self;
            fn pass(self) -> Self {
                self
            }
        }
    )*};
}

/// A handle that shared code passes along without knowing its type, or an argument's address.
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

pass_by_value!(u8, i32, u32, i64, u64, usize, f32, f64, Opaque);
// The callbacks that CUDA is given.
pass_by_value!(extern "system" fn(Opaque), extern "system" fn(Opaque, i32, Opaque));
pass_by_value!(extern "system" fn(Opaque, i32, *mut u8, usize));
pass_by_value!(Option<extern "system" fn(i32) -> usize>);

/// Calls a CUDA function with values that are in their C form. The one place that does.
///
/// It takes the library, the name that C programs write, the symbol, and the function that
/// replaces it in CUDA 13, if it is gone there. `in "v13",` says that only that version has it in
/// this form. The caller is in an `unsafe` block.
#[doc(hidden)]
#[macro_export]
macro_rules! call_cuda {
    (@type_of $value:ident) => { _ };
    ($library:expr, $name:expr, $symbol:expr, $successor:expr, $(in $module:literal,)?
     ($($value:ident: $c:ty),*) -> $ret:ty) => {{
        const SUCCESSOR: Option<&str> = $successor;
        static SYMBOL: $crate::Symbol = $crate::Symbol::new(&$library, $symbol, SUCCESSOR);
        $crate::base::declare!(CFunction {
            library: stringify!($library),
            module: [$($module,)? if SUCCESSOR.is_some() { "v12" } else { module_path!() }][0],
            name: $name,
            symbol: $symbol,
            types: || vec![$(std::any::type_name::<$c>(),)* std::any::type_name::<$ret>()],
        });
        $(let $value: $c = $value;)*
        std::mem::transmute::<
            *const std::ffi::c_void,
            unsafe extern "system" fn($($crate::call_cuda!(@type_of $value)),*) -> $ret,
        >(SYMBOL.address()?)($($value),*)
    }};
}

/// Declares CUDA functions as Rust functions. Without a return type, the result is a status.
///
/// A safe one takes only what implements `Pass`. One that is given a raw address of host memory,
/// or a length apart from its memory, is declared `unsafe fn`, and takes its C types as they are.
#[macro_export]
macro_rules! functions {
    (@result) => { () };
    (@result $ret:ty) => { $ret };
    (@call [] $($call:tt)*) => {
        $crate::base::error::status($crate::call_cuda!($($call)* -> i32))
    };
    (@call [$ret:ty] $($call:tt)*) => { Ok($crate::call_cuda!($($call)* -> $ret)) };
    (@declare $library:expr; [] $vis:vis $name:ident $symbol:expr,
     ($($arg:ident: $ty:ty),*) $($ret:ty)?) => {
        #[allow(non_snake_case, unsafe_code, clippy::too_many_arguments)]
        $vis fn $name($($arg: $ty),*)
            -> $crate::base::error::Result<$crate::functions!(@result $($ret)?)> {
            $(let $arg = $crate::Pass::pass($arg);)*
            #[allow(clippy::macro_metavars_in_unsafe)]
            // SAFETY: the declaration tests compare this signature with NVIDIA's headers, and
            // `Pass` makes a pointer only of memory that stays borrowed.
            unsafe {
                $crate::functions!(@call [$($ret)?] $library, stringify!($name), $symbol, None,
                    ($($arg: <$ty as $crate::Pass>::C),*))
            }
        }
    };
    (@declare $library:expr; [unsafe fn] $vis:vis $name:ident $symbol:expr,
     ($($arg:ident: $ty:ty),*) $($ret:ty)?) => {
        /// # Safety
        /// The memory behind each address is as CUDA's manual asks, for as long as CUDA uses it.
        #[allow(non_snake_case, unsafe_code, clippy::too_many_arguments)]
        $vis unsafe fn $name($($arg: $ty),*)
            -> $crate::base::error::Result<$crate::functions!(@result $($ret)?)> {
            #[allow(clippy::macro_metavars_in_unsafe)]
            // SAFETY: the declaration tests compare this signature with NVIDIA's headers, and the
            // rest is the caller's promise.
            unsafe {
                $crate::functions!(@call [$($ret)?] $library, stringify!($name), $symbol, None,
                    ($($arg: $ty),*))
            }
        }
    };
    ($library:expr;) => {};
    ($library:expr; $vis:vis fn $name:ident $(= $symbol:ident)?
     ($($arg:ident: $ty:ty),* $(,)?) $(-> $ret:ty)?; $($rest:tt)*) => {
        $crate::functions!(@declare $library; [] $vis $name
            [$(stringify!($symbol),)? stringify!($name)][0], ($($arg: $ty),*) $($ret)?);
        $crate::functions!($library; $($rest)*);
    };
    ($library:expr; $vis:vis unsafe fn $name:ident $(= $symbol:ident)?
     ($($arg:ident: $ty:ty),* $(,)?) $(-> $ret:ty)?; $($rest:tt)*) => {
        $crate::functions!(@declare $library; [unsafe fn] $vis $name
            [$(stringify!($symbol),)? stringify!($name)][0], ($($arg: $ty),*) $($ret)?);
        $crate::functions!($library; $($rest)*);
    };
}
