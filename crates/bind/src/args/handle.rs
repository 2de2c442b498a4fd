//! Handles: Java objects that hold one C value in `nativePointer`, and nothing else.

use super::{Succeeded, Value};
use crate::cuda::Opaque;
use crate::error::Result;
use crate::java_class;
use crate::jvm::{Extends, Field, Method, Obj, Ref};

java_class!(pub enum NativePointerObject = "jcuda/NativePointerObject");

pub(super) static NATIVE_POINTER: Field<NativePointerObject, i64> = Field::new("nativePointer");

java_class!(enum Life = "jcuda/rs/internal/calls/Life");

/// JCuda's own class lacks it.
static LIFE: Field<NativePointerObject, Ref<Life>> = Field::new("life");

/// A handle or an address: one word, which Java holds as a number.
pub trait Handle: Value + Default {
    fn of(object: &Obj<Self::Class>) -> Result<Self>;
    fn opaque(self) -> Opaque;
    fn from_opaque(value: Opaque) -> Self;
}

#[inline]
pub fn load_handle<C: Extends<NativePointerObject>>(from: &Obj<C>) -> Result<i64> {
    from.get(&NATIVE_POINTER)
}

#[inline]
pub fn store_handle<C>(into: &Obj<C>, value: i64, _: &Succeeded) -> Result
where
    C: Extends<NativePointerObject>,
{
    into.set(&NATIVE_POINTER, value)?;
    forget_life(into.upcast())
}

/// A device's number never ends, and is asked for often.
#[inline]
pub fn store_number<C: Extends<NativePointerObject>>(
    into: &Obj<C>,
    value: i64,
    _: &Succeeded,
) -> Result {
    into.set(&NATIVE_POINTER, value)
}

/// An object that is filled again lives again, even if CUDA has given out the same value.
#[inline]
pub(super) fn forget_life(of: &Obj<NativePointerObject>) -> Result {
    if LIFE.exists(of.jvm()) { of.set(&LIFE, None) } else { Ok(()) }
}

/// Whether the one jar knows that what the object names has been freed.
pub fn has_ended(object: &Obj<NativePointerObject>) -> Result<bool> {
    static HAS_ENDED: Method<Life, (), bool> = Method::new("hasEnded");
    life_of(object)?.map_or(Ok(false), |life| life.call(&HAS_ENDED, ()))
}

/// For a Pointer that was made for a part of a Java array: where that part ends.
pub(super) fn end_in_array(object: &Obj<NativePointerObject>) -> Result<usize> {
    static END: Method<Life, (), i64> = Method::new("endInArray");
    Ok(life_of(object)?.map_or(Ok(i64::MAX), |life| life.call(&END, ()))? as usize)
}

fn life_of<'a>(object: &Obj<'a, NativePointerObject>) -> Result<Option<Obj<'a, Life>>> {
    if LIFE.exists(object.jvm()) { object.get(&LIFE) } else { Ok(None) }
}

/// Declares one-word C types, each with the Java class of the same name.
#[macro_export]
macro_rules! handles {
    ($package:literal: $($name:ident($repr:ty)),* $(,)?) => {$(
        $crate::word!($name($repr), concat!($package, "/", stringify!($name)),
            [$crate::args::NativePointerObject],
            $crate::args::expansion::load_handle, $crate::args::expansion::store_handle);
    )*};
}

/// A one-word value, with its class, the bases of that, and the functions that read and write its Java object.
#[macro_export]
macro_rules! word {
    ($name:ident($repr:ty), $class:expr, [$($base:ty),*], $load:path, $store:path) => {
        $crate::word!($name($repr), $class, [$($base),*], $load, $store, "", "Out: receives a handle.");
    };
    ($name:ident($repr:ty), $class:expr, [$($base:ty),*], $load:path, $store:path,
     $as_input:literal, $as_output:literal) => {
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $name(pub $repr);

        $crate::java_class!($name = $class $(, extends $base)*);
        $crate::creatable!($name);
        $crate::nested_member!($name, null_is_zero: true);

        $crate::base::declare!(CWord {
            name: stringify!($name),
            java_class: $class,
            size: size_of::<$name>(),
        });

        const _: () = {
            use $crate::args::{Handle, Meaning, ObjectArg, Param, Succeeded, Value};
            use $crate::structs::PointerFields;
            use $crate::error::Result;
            use $crate::jvm::Obj;

            #[allow(unsafe_code)]
            // SAFETY: a number.
            unsafe impl $crate::memory::Plain for $name {}

            impl std::fmt::Debug for $name {
                fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                    write!(f, "{:#x}", self.0)
                }
            }

            impl Handle for $name {
                #[inline]
                fn of(object: &Obj<Self>) -> Result<Self> {
                    $load(object).map(|value| Self(value as $repr))
                }
                #[inline]
                fn opaque(self) -> $crate::cuda::Opaque {
                    $crate::cuda::Opaque(self.0 as usize)
                }
                #[inline]
                fn from_opaque(value: $crate::cuda::Opaque) -> Self {
                    Self(value.0 as $repr)
                }
            }

            impl Value for $name {
                type Class = Self;
                const AS_INPUT: Meaning = Meaning::of($as_input);
                const AS_OUTPUT: Meaning = Meaning::filled($as_output);
                #[inline]
                fn load(&mut self, from: &Obj<Self>, _: Param, _: &mut PointerFields) -> Result {
                    Self::of(from).map(|value| *self = value)
                }
                #[inline]
                fn store(&self, into: &Obj<Self>, _: Param, done: &Succeeded) -> Result {
                    $store(into, self.0 as i64, done)
                }
                #[inline]
                fn is_null(&self) -> bool {
                    self.0 == 0
                }
            }

            impl ObjectArg<'_> for $name {
                type Class = Self;
                type Known = Self;
                type Rule = ();
                type C = Self;
                const MEANING: Meaning = Self::AS_INPUT;
                #[inline]
                fn see(_: Param, object: &Obj<Self>) -> Result<Self> {
                    Self::of(object)
                }
                #[inline]
                fn take(_: Param, object: Obj<Self>, (): ()) -> Result<Self> {
                    Self::of(&object)
                }
                #[inline]
                fn to_c(&mut self) -> Result<Self> {
                    Ok(*self)
                }
            }
        };
    };
}
