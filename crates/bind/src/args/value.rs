//! C values that a Java object carries, and the arguments that pass one by address.

use std::fmt::{self, Debug};

use super::{Arg, Cuda, Failed, ObjectArg, Param, Site, Succeeded};
use crate::args::Meaning;
use crate::cuda::constants::CUDA_ERROR_INVALID_VALUE;
use crate::error::{Exception, Failure, Result};
use crate::jvm::{Array, Jvm, Obj, Passed, Reference};
use crate::memory::Plain;
use crate::structs::PointerFields;

/// A C value with a Java carrier: a handle object, a struct object, or element 0 of an array.
pub trait Value: Plain + Debug {
    type Class: Reference;
    /// Whether it points at Java memory, so that only `WithPointers` may pass it.
    const HAS_POINTERS: bool = false;
    const AS_INPUT: Meaning = Meaning::PLAIN;
    const AS_OUTPUT: Meaning = Meaning::FILLED;

    /// Fills `self`, which starts zeroed.
    fn load<'a>(
        &mut self,
        from: &Obj<'a, Self::Class>,
        at: Param<'a>,
        fields: &mut PointerFields<'a>,
    ) -> Result;
    /// Refuses a carrier that `store` could not fill.
    #[inline]
    fn check(_into: &Obj<Self::Class>, _: Param) -> Result {
        Ok(())
    }
    fn store(&self, into: &Obj<Self::Class>, at: Param, done: &Succeeded) -> Result;
    /// Stores only the results that CUDA has left in a value that is otherwise an input.
    #[inline]
    fn answer(&self, _into: &Obj<Self::Class>, _: Param, _: &Succeeded) -> Result {
        Ok(())
    }
    /// Whether it is a handle that stands for nothing.
    #[inline]
    fn is_null(&self) -> bool {
        false
    }
}

/// A value whose carrier can be made anew.
pub trait Create: Value {
    fn create(jvm: Jvm) -> Result<Obj<Self::Class>>;
}

macro_rules! array_values {
    ($($ty:ty),*) => {$(
        impl Value for $ty {
            type Class = Array<Self>;

            fn load(&mut self, from: &Obj<Array<Self>>, at: Param, _: &mut PointerFields) -> Result {
                at.require_length(Exception::IllegalArgument, 1, from.length())?;
                from.read(0, std::slice::from_mut(self))
            }
            #[inline]
            fn check(into: &Obj<Array<Self>>, at: Param) -> Result {
                at.require_length(Exception::ArrayIndexOutOfBounds, 1, into.length())
            }
            #[inline]
            fn store(&self, into: &Obj<Array<Self>>, _: Param, _: &Succeeded) -> Result {
                into.set_first(*self);
                Ok(())
            }
        }
    )*};
}
array_values!(i32, u32, i64, u64, usize, f32, f64);

/// Reads a value that points at no Java memory.
#[inline]
pub fn load_by_value<T: Value>(from: &Obj<T::Class>, at: Param) -> Result<T> {
    const {
        assert!(
            !T::HAS_POINTERS,
            "a struct that points at Java memory must be passed as `WithPointers`"
        )
    };
    let mut value = T::zeroed();
    value.load(from, at, &mut PointerFields::new(super::Timing::Now))?;
    Ok(value)
}

pub fn new_object<'a, T: Create>(
    value: &T,
    at: Param<'a>,
    done: &Succeeded,
) -> Result<Obj<'a, T::Class>> {
    let object = T::create(at.jvm)?;
    value.store(&object, at, done).map(|()| object)
}

/// A struct that CUDA has given to a callback, as a new object.
pub fn for_callback<'a, T: Create>(value: &T, jvm: Jvm<'a>) -> Result<Obj<'a, T::Class>> {
    static SITE: Site = Site { call: "a callback", name: "argument" };
    new_object(value, Param::new(jvm, &SITE), &super::arg::for_new_object())
}

/// A struct that is passed to CUDA, or returned to Java, by value.
pub struct Copied<T>(pub T);

impl<'a, T: Value> ObjectArg<'a> for Copied<T> {
    type Class = T::Class;
    type Known = Option<T>;
    type Rule = ();
    type C = T;

    fn see(at: Param, object: &Obj<T::Class>) -> Result<Option<T>> {
        load_by_value(object, at).map(Some)
    }
    fn take(at: Param, object: Obj<T::Class>, (): ()) -> Result<Self> {
        load_by_value(&object, at).map(Self)
    }
    fn to_c(&mut self) -> Result<T> {
        Ok(self.0)
    }
}

impl<T: Debug> Debug for Copied<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// An input that CUDA reads through a pointer.
pub struct In<T>(pub T);

impl<'a, T: Value> ObjectArg<'a> for In<T> {
    type Class = T::Class;
    type Known = ();
    type Rule = ();
    type C = *mut T;
    const MEANING: Meaning = T::AS_INPUT;

    fn take(at: Param, object: Obj<T::Class>, (): ()) -> Result<Self> {
        load_by_value(&object, at).map(Self)
    }
    fn to_c(&mut self) -> Result<*mut T> {
        Ok(&raw mut self.0)
    }
}

impl<T: Debug> Debug for In<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A value that CUDA writes through a pointer. `Out`, `OutOrZero` and `InOut` name its kinds.
pub struct Output<'a, T: Value, const READ: bool, const ZERO_ON_FAILURE: bool> {
    pub value: T,
    carrier: Obj<'a, T::Class>,
    pub at: Param<'a>,
}

/// Written on success, and left alone on failure.
pub type Out<'a, T> = Output<'a, T, false, false>;
/// Written on success, and set to zero when CUDA fails, where programs know that from JCuda.
pub type OutOrZero<'a, T> = Output<'a, T, false, true>;
/// Read before the call, and written on success.
pub type InOut<'a, T> = Output<'a, T, true, false>;

impl<'a, T: Value, const READ: bool, const ZERO: bool> ObjectArg<'a> for Output<'a, T, READ, ZERO> {
    type Class = T::Class;
    type Known = ();
    type Rule = ();
    type C = *mut T;
    const MEANING: Meaning = if READ {
        Meaning::of("In and out: is read, and then receives a result.")
    } else {
        T::AS_OUTPUT
    };

    #[inline]
    fn take(at: Param<'a>, carrier: Obj<'a, T::Class>, (): ()) -> Result<Self> {
        const { assert!(!(READ && T::HAS_POINTERS)) };
        let mut value = T::zeroed();
        if READ {
            value.load(&carrier, at, &mut PointerFields::new(super::Timing::Now))?;
        }
        T::check(&carrier, at)?;
        Ok(Self { value, carrier, at })
    }
    #[inline]
    fn to_c(&mut self) -> Result<*mut T> {
        Ok(&raw mut self.value)
    }
    #[inline]
    fn write(&mut self, done: &Succeeded) -> Result {
        self.value.store(&self.carrier, self.at, done)
    }
    fn write_failure(&mut self, failed: &Failed) -> Result {
        if ZERO { T::zeroed().store(&self.carrier, self.at, failed.permit()) } else { Ok(()) }
    }
}

impl<T: Value, const READ: bool, const ZERO: bool> Debug for Output<'_, T, READ, ZERO> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

/// An output that CUDA insists on and Java may pass as null. CUDA's answer is then dropped.
pub struct OptionalOut<'a, T: Value, const ZERO_ON_FAILURE: bool = false>(
    Option<Output<'a, T, false, ZERO_ON_FAILURE>>,
    T,
);

impl<T: Value, const ZERO: bool> OptionalOut<'_, T, ZERO> {
    /// What CUDA writes, whether or not Java gets it.
    pub fn value(&mut self) -> &mut T {
        self.0.as_mut().map_or(&mut self.1, |output| &mut output.value)
    }
}

impl<'a, T: Value, const ZERO: bool> Arg<'a> for OptionalOut<'a, T, ZERO> {
    type Java = Passed<'a, T::Class>;
    type Known = ();
    type Rule = ();
    type C = *mut T;
    const MEANING: Meaning = T::AS_OUTPUT.optional();

    fn inspect(_: Param, _: Self::Java) -> Result {
        Ok(())
    }
    fn read(at: Param<'a>, java: Self::Java, (): ()) -> Result<Self> {
        Ok(Self(Arg::read(at, java, ())?, T::zeroed()))
    }
    fn lower(&mut self) -> Result<*mut T> {
        Ok(self.value())
    }
    fn commit(&mut self, done: &Succeeded) -> Result {
        self.0.commit(done)
    }
    fn report(&mut self, failed: &Failed) -> Result {
        self.0.report(failed)
    }
}

impl<T: Value, const ZERO: bool> Debug for OptionalOut<'_, T, ZERO> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

type Version<'a> = (Option<Out<'a, i32>>,);

/// The body of a version query. Null gives the code for an invalid value, and no last error.
pub fn query_version<'a>(args: &mut Version<'a>, query: Cuda<Version<'a>>) -> Result {
    if args.0.is_some() { query(args) } else { Err(Failure::Status(CUDA_ERROR_INVALID_VALUE)) }
}

/// Gives a value a way to make its carrier, and lets `functions!` take it.
#[doc(hidden)]
#[macro_export]
macro_rules! creatable {
    ($ty:ident) => {
        $crate::pass_by_value!($ty);

        impl $crate::args::Create for $ty {
            fn create(
                jvm: $crate::jvm::Jvm,
            ) -> $crate::error::Result<$crate::jvm::Obj<Self::Class>> {
                use $crate::jvm::Method;
                static NEW: Method<<$ty as $crate::args::Value>::Class, (), ()> =
                    Method::constructor();
                NEW.construct(jvm, ())
            }
        }
    };
}
