//! `natives!`, which turns a row of parameter meanings into an exported native method.

use std::fmt::{Debug, Write};
use std::time::Instant;

use crate::args::{Args, Out, Site, call_and_commit};
use crate::error::{Failure, INVALID_VALUE, Result};
use crate::guard;
use crate::jvm::{JniType, Jvm};
use crate::log::Level;

/// What a native returns when it throws. Java never sees it.
const THROWN: i32 = i32::MIN + 1;

/// The constant facts of one native.
pub struct Native {
    pub name: &'static str,
    pub parameters: &'static [Site],
    pub status_name: fn(i32) -> Option<String>,
}

/// What a native gives back to Java: a status for `()`, else an object.
pub trait Reply: Debug + Sized {
    type Java: JniType;
    fn success(self, jvm: Jvm, site: &'static Site) -> Result<Self::Java>;
    fn failure(status: i32) -> Self::Java;
}

impl Reply for () {
    type Java = i32;
    #[inline]
    fn success(self, _: Jvm, _: &'static Site) -> Result<i32> {
        Ok(0)
    }
    fn failure(status: i32) -> i32 {
        status
    }
}

impl Native {
    /// Reads every argument, makes the call, writes the outputs, and reports how it went.
    #[inline]
    pub fn run<A: Args, R: Reply>(
        &'static self,
        jvm: Jvm,
        java: A::Java,
        rules: impl FnOnce(A::Known) -> A::Rules,
        action: impl FnOnce(&mut A) -> Result<R>,
    ) -> R::Java {
        static RESULT: Site = Site { call: "the native", name: "result" };
        let result = guard::contain(self.name, || {
            let start = Level::Trace.is_on().then(|| self.begin_trace());
            let mut args = match A::read(jvm, self.parameters, java, rules) {
                Ok(args) => args,
                Err(failure) => return Err(self.trace_refusal(start, failure)),
            };
            guard::panic_if_planted(self.name);
            let result = call_and_commit(&mut args, action);
            if start.is_some() {
                self.trace_call(start, &args, &result);
            }
            result?.success(jvm, &RESULT)
        });
        result.unwrap_or_else(|failure| R::failure(deliver(jvm, failure)))
    }

    #[cold]
    fn begin_trace(&self) -> Instant {
        Level::DebugTrace.log(format_args!("Entering {}", self.name));
        Instant::now()
    }

    #[cold]
    #[inline(never)]
    fn trace_call<R: Debug>(&self, start: Option<Instant>, args: &impl Args, result: &Result<R>) {
        self.trace(start, &args.values(), result.as_ref().map(|reply| reply as _));
    }

    #[cold]
    fn trace_refusal(&self, start: Option<Instant>, failure: Failure) -> Failure {
        self.trace(start, &[], Err(&failure));
        failure
    }

    #[cold]
    fn trace(
        &self,
        start: Option<Instant>,
        values: &[&dyn Debug],
        result: std::result::Result<&dyn Debug, &Failure>,
    ) {
        let Some(start) = start else { return };
        let micros = start.elapsed().as_secs_f64() * 1e6;
        let mut list = String::new();
        for (site, value) in self.parameters.iter().zip(values) {
            let comma = if list.is_empty() { "" } else { ", " };
            let _ = write!(list, "{comma}{}={value:?}", site.parameter());
        }
        let status = |code| (self.status_name)(code).unwrap_or_else(|| format!("status {code}"));
        let outcome = match result.map(|reply| format!("{reply:?}")) {
            Ok(reply) if reply == "()" => status(0),
            Ok(reply) => reply,
            Err(Failure::Cuda(code)) => status(*code),
            Err(failure) => format!("threw: {failure}"),
        };
        Level::Trace
            .log(format_args!("Executing {}({list}) -> {outcome} in {micros:.1} us", self.name));
    }
}

#[cold]
fn deliver(jvm: Jvm, failure: Failure) -> i32 {
    match failure {
        Failure::Cuda(status) => return status,
        Failure::Refused(refusal) => jvm.throw(&refusal),
        Failure::JavaPending => {}
    }
    THROWN
}

/// Declares one of JCuda's classes: its `setLogLevel`, and a `natives!` macro for its chapters.
///
/// A row of `natives!` names the Java method, the C symbol if that differs, and what each
/// parameter means. A type that needs a size or a count gets it in brackets:
///
/// ```text
/// cuMemcpyDtoH = cuMemcpyDtoH_v2(dst: HostOut[size], src: CUdeviceptr, size: usize);
/// ```
///
/// `=> around(f)` hands the arguments and the C call to `f`, and `=> instead(f)` hands over the
/// arguments alone. Either way outputs reach Java only if `f` succeeds.
#[macro_export]
macro_rules! api {
    ($d:tt $class:literal, $library:ident, $status_name:path) => {
        const _: () = {
            #[allow(unsafe_code)]
            #[unsafe(export_name = concat!("Java_", $class, "_setLogLevel"))]
            extern "system" fn set_log_level(_: $crate::jvm::Jvm, _class: usize, level: i32) {
                $crate::log::set_level(level);
            }
        };
        macro_rules! natives {
                            ($d($d rows:tt)*) => {
                                $crate::native_rows!($class, $library, $status_name; $d($d rows)*);
                            };
                        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! native_rows {
    (@rule) => { ().into() };
    (@rule $rule:expr) => { $rule.into() };
    (@reply) => { () };
    (@reply $reply:ty) => { $reply };
    (@action [instead $body:expr] $($call:tt)*) => { $body };
    (@action [around $body:expr] $($call:tt)*) => {
        |args| $body(args, $crate::native_rows!(@action [] $($call)*))
    };
    (@action [] $library:ident, $name:ident $(= $symbol:ident)?, $($arg:ident: $ty:ty),*) => {
        |($($arg,)*): &mut ($($ty,)*)| -> $crate::error::Result {
            $(let $arg = $crate::args::Arg::lower($arg)?;)*
            $crate::error::status($crate::call_cuda!($library, $name $(= $symbol)?,
                ($($arg: <$ty as $crate::args::Arg>::C),*) -> i32))
        }
    };
    ($class:literal, $library:ident, $status_name:path; $(
        $name:ident $(= $symbol:ident)? ($($arg:ident: $ty:ty $([$rule:expr])?),* $(,)?)
        $(-> $reply:ty)? $(=> $mode:ident($body:expr))?;
    )*) => {$(
        #[allow(non_snake_case, unused_variables, clippy::useless_conversion, clippy::unused_unit)]
        const _: () = {
            use $crate::native::{Native, Reply};
            type Answer = $crate::native_rows!(@reply $($reply)?);

            static NATIVE: Native = Native {
                name: stringify!($name),
                parameters: &[
                    $($crate::args::Site { call: stringify!($name), name: stringify!($arg) }),*
                ],
                status_name: $status_name,
            };

            #[allow(unsafe_code)]
            #[unsafe(export_name = concat!("Java_", $class, "_", stringify!($name), "Native"))]
            extern "system" fn entry(
                jvm: $crate::jvm::Jvm,
                _class: usize,
                $($arg: <$ty as $crate::args::Arg>::Java),*
            ) -> <Answer as Reply>::Java {
                NATIVE.run::<($($ty,)*), Answer>(
                    jvm,
                    ($($arg,)*),
                    |($($arg,)*)| ($($crate::native_rows!(@rule $($rule)?),)*),
                    $crate::native_rows!(@action [$($mode $body)?]
                        $library, $name $(= $symbol)?, $($arg: $ty),*),
                )
            }

            #[cfg(test)]
            inventory::submit!($crate::declarations::JavaNative {
                export: concat!("Java_", $class, "_", stringify!($name), "Native"),
                descriptors: || vec![
                    $(<<$ty as $crate::args::Arg>::Java as $crate::jvm::JniType>::descriptor(),)*
                    <<Answer as Reply>::Java as $crate::jvm::JniType>::descriptor(),
                ],
            });
        };
    )*};
}

/// The C call that `around` hands to its function.
pub type Cuda<A> = fn(&mut A) -> Result;

/// The body of a version query. Null gives the code for an invalid value, and no last error.
pub fn query_version(args: &mut (Option<Out<i32>>,), query: Cuda<(Option<Out<i32>>,)>) -> Result {
    if args.0.is_some() { query(args) } else { Err(Failure::Cuda(INVALID_VALUE)) }
}
