//! Fields and methods. Each carries its class and its types, and derives its JNI descriptor from
//! them, so it cannot be applied to an object of another class or read as another type.

use std::ffi::{c_char, c_void};
use std::marker::PhantomData;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering};

use jni::sys::{jclass, jfieldID, jmethodID, jobject, jvalue};

use super::string::modified_utf8;
use super::{Class, Extends, JniType, Jvm, Obj, Reference, class};
use jcuda_base::error::{Failure, Result};

/// The type of a field, a method's parameter or its result.
///
/// The unsafe methods need a live target that has the member, with this type.
#[allow(clippy::missing_safety_doc)]
pub trait Type: 'static {
    type Get<'a>;
    type Put<'a>;
    fn descriptor() -> String;
    fn argument(value: Self::Put<'_>) -> jvalue;
    unsafe fn get(jvm: Jvm<'_>, target: jobject, id: jfieldID) -> Self::Get<'_>;
    unsafe fn set(jvm: Jvm, target: jobject, id: jfieldID, value: Self::Put<'_>);
    unsafe fn call(jvm: Jvm<'_>, on: jobject, id: jmethodID, args: *const jvalue) -> Self::Get<'_>;
    unsafe fn call_static(
        jvm: Jvm<'_>,
        of: jclass,
        id: jmethodID,
        args: *const jvalue,
    ) -> Self::Get<'_>;
}

/// Implements `Type` from the four JNI functions of one kind of value.
macro_rules! java_type {
    ([$($generic:tt)*] $ty:ty, $get_ty:ty, $put_ty:ty, $descriptor:expr, $member:ident,
     $get:ident $set:ident $call:ident $call_static:ident, $wrap:expr, $unwrap:expr) => {
        impl<$($generic)*> Type for $ty {
            type Get<'a> = $get_ty;
            type Put<'a> = $put_ty;
            fn descriptor() -> String {
                $descriptor.into()
            }
            #[inline]
            fn argument(value: Self::Put<'_>) -> jvalue {
                jvalue { $member: $unwrap(value) }
            }
            #[inline]
            unsafe fn get(jvm: Jvm<'_>, target: jobject, id: jfieldID) -> Self::Get<'_> {
                // SAFETY: the caller's promise.
                unsafe { $wrap(jvm, jni!(jvm, $get, target, id)) }
            }
            #[inline]
            unsafe fn set(jvm: Jvm, target: jobject, id: jfieldID, value: Self::Put<'_>) {
                // SAFETY: the caller's promise.
                unsafe { jni!(jvm, $set, target, id, $unwrap(value)) }
            }
            #[inline]
            unsafe fn call(jvm: Jvm<'_>, on: jobject, id: jmethodID, args: *const jvalue)
                -> Self::Get<'_> {
                // SAFETY: the caller's promise.
                unsafe { $wrap(jvm, jni!(jvm, $call, on, id, args)) }
            }
            #[inline]
            unsafe fn call_static(jvm: Jvm<'_>, of: jclass, id: jmethodID, args: *const jvalue)
                -> Self::Get<'_> {
                // SAFETY: the caller's promise.
                unsafe { $wrap(jvm, jni!(jvm, $call_static, of, id, args)) }
            }
        }
    };
}

macro_rules! primitives {
    ($($ty:ty, $descriptor:literal, $member:ident, $($function:ident)*;)*) => {$(
        java_type!([] $ty, $ty, $ty, $descriptor, $member, $($function)*,
            as_is, std::convert::identity);
        impl JniType for $ty {
            fn descriptor() -> String {
                $descriptor.into()
            }
        }
    )*};
}

fn as_is<T>(_: Jvm, value: T) -> T {
    value
}

fn raw_or_null<C>(object: Option<&Obj<C>>) -> jobject {
    object.map_or(null_mut(), Obj::raw)
}

primitives! {
    bool, "Z", z, GetBooleanField SetBooleanField CallBooleanMethodA CallStaticBooleanMethodA;
    i8, "B", b, GetByteField SetByteField CallByteMethodA CallStaticByteMethodA;
    i16, "S", s, GetShortField SetShortField CallShortMethodA CallStaticShortMethodA;
    i32, "I", i, GetIntField SetIntField CallIntMethodA CallStaticIntMethodA;
    i64, "J", j, GetLongField SetLongField CallLongMethodA CallStaticLongMethodA;
    f32, "F", f, GetFloatField SetFloatField CallFloatMethodA CallStaticFloatMethodA;
    f64, "D", d, GetDoubleField SetDoubleField CallDoubleMethodA CallStaticDoubleMethodA;
}

/// A reference to a `C`, or null.
pub struct Ref<C>(PhantomData<fn() -> C>);

java_type!([C: Reference] Ref<C>, Option<Obj<'a, C>>, Option<&'a Obj<'a, C>>, C::descriptor(), l,
    GetObjectField SetObjectField CallObjectMethodA CallStaticObjectMethodA,
    Obj::adopt, raw_or_null);

/// No Java value: a method's `void`, or a C member that Java has no field for.
pub type Absent = ();

impl Type for Absent {
    type Get<'a> = ();
    type Put<'a> = ();
    fn descriptor() -> String {
        "V".into()
    }
    fn argument((): ()) -> jvalue {
        jvalue { j: 0 }
    }
    unsafe fn get(_: Jvm, _: jobject, _: jfieldID) {}
    unsafe fn set(_: Jvm, _: jobject, _: jfieldID, (): ()) {}
    unsafe fn call(jvm: Jvm, target: jobject, id: jmethodID, args: *const jvalue) {
        // SAFETY: the caller's promise.
        unsafe { jni!(jvm, CallVoidMethodA, target, id, args) }
    }
    unsafe fn call_static(jvm: Jvm, of: jclass, id: jmethodID, args: *const jvalue) {
        // SAFETY: the caller's promise.
        unsafe { jni!(jvm, CallStaticVoidMethodA, of, id, args) }
    }
}

/// A method's parameter types, as a tuple.
pub trait Parameters: 'static {
    type Values<'a>;
    fn descriptor() -> String;
    fn arguments(values: Self::Values<'_>) -> impl AsRef<[jvalue]>;
}

macro_rules! parameters {
    ($count:literal: $($ty:ident $index:tt),*) => {
        impl<$($ty: Type),*> Parameters for ($($ty,)*) {
            type Values<'a> = ($($ty::Put<'a>,)*);
            fn descriptor() -> String {
                <[String]>::concat(&[$($ty::descriptor()),*])
            }
            #[inline]
            fn arguments(_values: Self::Values<'_>) -> impl AsRef<[jvalue]> {
                let arguments: [jvalue; $count] = [$($ty::argument(_values.$index)),*];
                arguments
            }
        }
    };
}
parameters!(0:);
parameters!(1: A 0);
parameters!(2: A 0, B 1);
parameters!(3: A 0, B 1, C 2);
parameters!(4: A 0, B 1, C 2, D 3);
parameters!(5: A 0, B 1, C 2, D 3, E 4);

#[derive(Clone, Copy)]
enum Kind {
    Field,
    Method,
    StaticMethod,
}

/// A member's name and, once looked up, its JNI id.
struct Id {
    name: &'static str,
    cached: AtomicPtr<c_void>,
}

impl Id {
    const fn new(name: &'static str) -> Self {
        Self { name, cached: AtomicPtr::new(null_mut()) }
    }

    #[inline]
    fn get<C: Class, T>(&self, jvm: Jvm, kind: Kind, descriptor: fn() -> String) -> Result<*mut T> {
        let id = self.cached.load(Ordering::Acquire);
        if id.is_null() {
            return Ok(self.look_up(jvm, class::of::<C>, kind, descriptor)?.cast());
        }
        Ok(id.cast())
    }

    #[cold]
    fn look_up(
        &self,
        jvm: Jvm,
        class: fn(Jvm) -> Result<jclass>,
        kind: Kind,
        descriptor: fn() -> String,
    ) -> Result<*mut c_void> {
        let class = class(jvm)?;
        let texts = [self.name.trim_start_matches("r#"), &descriptor()].map(modified_utf8);
        let [name, descriptor] = texts.each_ref().map(|text| text.as_ptr().cast::<c_char>());
        // SAFETY: the class is live, and both strings end in NUL.
        let id: *mut c_void = unsafe {
            match kind {
                Kind::Field => jni!(jvm, GetFieldID, class, name, descriptor).cast(),
                Kind::Method => jni!(jvm, GetMethodID, class, name, descriptor).cast(),
                Kind::StaticMethod => jni!(jvm, GetStaticMethodID, class, name, descriptor).cast(),
            }
        };
        self.cached.store(id, Ordering::Release);
        if id.is_null() { Err(Failure::JavaPending) } else { Ok(id) }
    }
}

fn method_descriptor<P: Parameters, R: Type>() -> String {
    format!("({}){}", P::descriptor(), R::descriptor())
}

type Types<T> = PhantomData<fn() -> T>;

/// A field of class `C` with type `T`.
pub struct Field<C, T>(Id, Types<(C, T)>, AtomicBool);

/// An instance method of class `C`.
pub struct Method<C, P, R>(Id, Types<(C, P, R)>);

/// A static method of class `C`.
pub struct StaticMethod<C, P, R>(Id, Types<(C, P, R)>);

impl<C: Class, T: Type> Field<C, T> {
    pub const fn new(name: &'static str) -> Self {
        Self(Id::new(name), PhantomData, AtomicBool::new(false))
    }

    /// For a field that only some versions of the class have. That it is absent is remembered.
    pub fn exists(&self, jvm: Jvm) -> bool {
        let Self(id, _, is_absent) = self;
        let look_up = || jvm.clear_exception(id.get::<C, c_void>(jvm, Kind::Field, T::descriptor));
        if !is_absent.load(Ordering::Relaxed) && look_up().is_none() {
            is_absent.store(true, Ordering::Relaxed);
        }
        !is_absent.load(Ordering::Relaxed)
    }

    pub fn name(&self) -> &&'static str {
        &self.0.name
    }
}

impl<C: Class, P: Parameters, R: Type> Method<C, P, R> {
    pub const fn new(name: &'static str) -> Self {
        Self(Id::new(name), PhantomData)
    }

    #[inline]
    fn id(&self, jvm: Jvm) -> Result<jmethodID> {
        self.0.get::<C, _>(jvm, Kind::Method, method_descriptor::<P, R>)
    }

    /// Looks the method up now. Attached threads cannot, as they see no application class loader.
    pub fn resolve(&self, jvm: Jvm) -> Result {
        self.id(jvm).map(drop)
    }
}

impl<C: Class, P: Parameters> Method<C, P, Absent> {
    pub const fn constructor() -> Self {
        Self::new("<init>")
    }

    pub fn construct<'a>(&self, jvm: Jvm<'a>, values: P::Values<'_>) -> Result<Obj<'a, C>> {
        let (class, id, args) = (class::of::<C>(jvm)?, self.id(jvm)?, P::arguments(values));
        // SAFETY: the id was looked up in this class, for these parameter types.
        unsafe { Obj::created(jvm, jni!(jvm, NewObjectA, class, id, args.as_ref().as_ptr())) }
    }
}

impl<C: Class, P: Parameters, R: Type> StaticMethod<C, P, R> {
    pub const fn new(name: &'static str) -> Self {
        Self(Id::new(name), PhantomData)
    }

    #[inline]
    pub fn call<'a>(&self, jvm: Jvm<'a>, values: P::Values<'_>) -> Result<R::Get<'a>> {
        let id = self.0.get::<C, _>(jvm, Kind::StaticMethod, method_descriptor::<P, R>)?;
        let (class, args) = (class::of::<C>(jvm)?, P::arguments(values));
        // SAFETY: the id was looked up in this class, for these types.
        let result = unsafe { R::call_static(jvm, class, id, args.as_ref().as_ptr()) };
        jvm.check().map(|()| result)
    }
}

impl<'a, C> Obj<'a, C> {
    #[inline]
    pub fn get<Owner: Class, T: Type>(&self, field: &Field<Owner, T>) -> Result<T::Get<'a>>
    where
        C: Extends<Owner>,
    {
        let id = field.0.get::<Owner, _>(self.jvm(), Kind::Field, T::descriptor)?;
        // SAFETY: the object extends the field's class, and the id was looked up for `T`.
        Ok(unsafe { T::get(self.jvm(), self.raw(), id) })
    }

    #[inline]
    pub fn set<Owner: Class, T: Type>(&self, field: &Field<Owner, T>, value: T::Put<'_>) -> Result
    where
        C: Extends<Owner>,
    {
        let id = field.0.get::<Owner, _>(self.jvm(), Kind::Field, T::descriptor)?;
        // SAFETY: as in `get`.
        unsafe { T::set(self.jvm(), self.raw(), id, value) };
        Ok(())
    }

    #[inline]
    pub fn call<Owner: Class, P: Parameters, R: Type>(
        &self,
        method: &Method<Owner, P, R>,
        values: P::Values<'_>,
    ) -> Result<R::Get<'a>>
    where
        C: Extends<Owner>,
    {
        let (id, args) = (method.id(self.jvm())?, P::arguments(values));
        // SAFETY: the object extends the method's class, and the id was looked up for these types.
        let result = unsafe { R::call(self.jvm(), self.raw(), id, args.as_ref().as_ptr()) };
        self.jvm().check().map(|()| result)
    }
}
