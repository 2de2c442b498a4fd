//! Java classes as Rust types.

use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering};

use jni::sys::{_jobject, jclass};

use super::string::modified_utf8;
use super::{Jvm, Method, Obj, Ref};
use jcuda_base::error::Result;

/// A Java reference type: a class or an array.
pub trait Reference: 'static {
    fn descriptor() -> String;
}

/// A class that can be looked up by name. Declare one with `java_class!`.
pub trait Class: Reference {
    const NAME: &'static str;
    fn cache() -> &'static ClassCache;
}

/// An object of `Self` may stand where a `Base` is expected.
///
/// # Safety
/// The Java class must really be `Base` or a subclass of it.
pub unsafe trait Extends<Base> {}

// SAFETY: a class stands for itself.
unsafe impl<C: Reference> Extends<C> for C {}

/// Makes a Rust type stand for a Java class.
#[macro_export]
macro_rules! java_class {
    ($vis:vis enum $ty:ident = $($rest:tt)*) => {
        #[allow(non_camel_case_types)]
        $vis enum $ty {}
        $crate::java_class!($ty = $($rest)*);
    };
    ($ty:ty = $name:expr $(, extends $base:ty)*) => {
        impl $crate::Reference for $ty {
            fn descriptor() -> String {
                format!("L{};", $name)
            }
        }
        impl $crate::Class for $ty {
            const NAME: &'static str = $name;
            fn cache() -> &'static $crate::ClassCache {
                static CACHE: $crate::ClassCache = $crate::ClassCache::new();
                &CACHE
            }
        }
        $(
            #[allow(unsafe_code)]
            // SAFETY: the declaration tests compare this with the published jar.
            unsafe impl $crate::Extends<$base> for $ty {}
        )*
        $crate::base::declare!(JavaClass {
            name: $name,
            bases: &[$(<$base as $crate::Class>::NAME),*],
        });
    };
}

java_class!(pub enum Object = "java/lang/Object");
java_class!(pub enum JavaString = "java/lang/String");
java_class!(pub enum JavaClass = "java/lang/Class");
java_class!(pub(super) enum ClassLoader = "java/lang/ClassLoader");

/// A global reference to a class, made at first use and never released.
///
/// Holding it keeps JCuda's class loader alive, so the library is never unloaded under one of
/// CUDA's threads. There is no lock, because a lookup can run a class initialiser.
#[derive(Default)]
pub struct ClassCache(AtomicPtr<_jobject>);

impl ClassCache {
    pub const fn new() -> Self {
        Self(AtomicPtr::new(null_mut()))
    }

    #[cold]
    fn fill(&self, class: Obj<JavaClass>) -> Result<jclass> {
        let global = class.to_global()?;
        let raw = global.raw();
        match self.0.compare_exchange(null_mut(), raw, Ordering::AcqRel, Ordering::Acquire) {
            Ok(_) => std::mem::forget(global),
            Err(winner) => return Ok(winner),
        }
        Ok(raw)
    }
}

#[inline]
pub(super) fn of<C: Class>(jvm: Jvm) -> Result<jclass> {
    let cached = C::cache().0.load(Ordering::Acquire);
    if cached.is_null() { C::cache().fill(find(jvm, C::NAME)?) } else { Ok(cached) }
}

#[cold]
pub(super) fn find<'a>(jvm: Jvm<'a>, name: &str) -> Result<Obj<'a, JavaClass>> {
    let name = modified_utf8(name);
    // SAFETY: the name ends in NUL, and the result is a class.
    unsafe { Obj::created(jvm, jni!(jvm, FindClass, name.as_ptr().cast())) }
}

/// Holds `C`, and with it its class loader and that one's libraries, for the life of the JVM.
pub fn keep_loaded<C: Class>(jvm: Jvm) -> Result {
    of::<C>(jvm).map(drop)
}

/// Defines `C` from its class file, in the class loader of `Neighbour`.
pub fn define_class<C: Class, Neighbour: Class>(jvm: Jvm, class_file: &[u8]) -> Result {
    static LOADER: Method<JavaClass, (), Ref<ClassLoader>> = Method::new("getClassLoader");
    let loader = find(jvm, Neighbour::NAME)?.call(&LOADER, ())?;
    let loader = loader.as_ref().map_or(null_mut(), Obj::raw);
    let name = modified_utf8(C::NAME);
    let (bytes, len) = (class_file.as_ptr().cast(), class_file.len() as i32);
    // SAFETY: the name ends in NUL, the length is the slice's, and the result is a class.
    let class = unsafe {
        Obj::created(jvm, jni!(jvm, DefineClass, name.as_ptr().cast(), loader, bytes, len))
    }?;
    C::cache().fill(class).map(drop)
}

/// For a class that the jar may have, and that another of our libraries may be defining.
#[inline]
pub fn find_or_define<C: Class, Neighbour: Class>(jvm: Jvm, class_file: &[u8]) -> Result {
    let found = jvm.clear_exception(keep_loaded::<C>(jvm));
    found
        .or_else(|| jvm.clear_exception(define_class::<C, Neighbour>(jvm, class_file)))
        .map_or_else(|| keep_loaded::<C>(jvm), Ok)
}
