//! What surrounds every call: panics, exceptions and the trace. `natives!` expands to this.

use std::fmt::{Debug, Write};
use std::time::Instant;

use crate::args::{Cuda, Param, Reply, Site, Step, conclude};
use crate::error::{Exception, Failure, Result};
use crate::jvm::Jvm;
use crate::log::Level;
use crate::{panics, planted, settings};

/// What a native returns when it throws. Java never sees it.
const THROWN: i32 = i32::MIN + 1;

/// Gives the name of a library's status, for the trace.
pub type StatusName = fn(Jvm, i32) -> Option<String>;

/// Gives what a library has noted about the calling thread's last failure, for debug mode.
pub type Reason = fn() -> Option<String>;

/// The constant facts of one native.
pub struct Native {
    pub name: &'static str,
    pub parameters: &'static [Site],
    pub status_name: StatusName,
    pub reason: Reason,
}

/// A call in progress.
pub struct Call<'a> {
    native: &'static Native,
    jvm: Jvm<'a>,
    /// The arguments as text, while the trace is on.
    trace: Option<Box<(Instant, Vec<String>)>>,
}

/// Reads a row's arguments and makes its call.
type Body<'b, 'a, R> = &'b mut dyn FnMut(&mut Call<'a>) -> Result<R>;

impl Native {
    /// Runs the row, and turns how it went into a result or an exception.
    #[inline(always)]
    pub fn run<'a, R: Reply<'a>>(
        &'static self,
        jvm: Jvm<'a>,
        body: &mut (impl FnMut(&mut Call<'a>) -> Result<R> + ?Sized),
    ) -> R::Java {
        static RESULT: Site = Site { call: "the native", name: "result" };
        let result = panics::contain(
            self.name,
            #[inline(always)]
            || {
                let trace = Level::Trace.is_on().then(|| self.begin_trace());
                let mut call = Call { native: self, jvm, trace };
                let result = body(&mut call);
                if call.trace.is_some() {
                    call.end_trace(result.as_ref().map(|reply| reply as _));
                }
                result?.success(Param::new(jvm, &RESULT))
            },
        );
        result.unwrap_or_else(|failure| R::failure(self.deliver(jvm, failure)))
    }

    /// The same with one copy for all rows, for those that are compiled compactly.
    #[inline(never)]
    pub fn run_shared<'a, R: Reply<'a>>(
        &'static self,
        jvm: Jvm<'a>,
        body: Body<'_, 'a, R>,
    ) -> R::Java {
        self.run(jvm, body)
    }

    #[cold]
    fn begin_trace(&self) -> Box<(Instant, Vec<String>)> {
        Level::DebugTrace.log(format_args!("Entering {}", self.name));
        Box::new((Instant::now(), Vec::new()))
    }

    #[cold]
    fn deliver(&self, jvm: Jvm, failure: Failure) -> i32 {
        match failure {
            Failure::Status(status) => {
                if let Some(reason) = settings::debug().then(self.reason).flatten() {
                    Level::Error.log(format_args!("{} failed\n{}", self.name, reason.trim_end()));
                }
                return status;
            }
            Failure::Refused(refusal) => jvm.throw(&refusal),
            Failure::JavaPending => {}
        }
        THROWN
    }
}

impl<'a> Call<'a> {
    #[inline(always)]
    pub fn at(&self, site: &'static Site) -> Param<'a> {
        Param::new(self.jvm, site)
    }

    /// Marks the point at which every argument has been read, and the library is called.
    #[inline(always)]
    pub fn begin(&self) {
        planted::panic_at(self.native.name);
    }

    /// Lets the arguments write what the outcome allows. `each` takes all of them through a step.
    #[inline(always)]
    pub fn end<R>(
        &mut self,
        result: Result<R>,
        each: &mut dyn FnMut(&mut Step) -> Result,
    ) -> Result<R> {
        let result = conclude(result, each);
        if let Some(trace) = &mut self.trace {
            each(&mut Step::Describe(&mut trace.1))?;
        }
        result
    }

    #[cold]
    fn end_trace(self, result: std::result::Result<&dyn Debug, &Failure>) {
        let Some((start, values)) = self.trace.as_deref() else { return };
        let Native { name, parameters, status_name, .. } = self.native;
        let micros = start.elapsed().as_secs_f64() * 1e6;
        let mut list = String::new();
        for (site, value) in parameters.iter().zip(values) {
            let comma = if list.is_empty() { "" } else { ", " };
            let _ = write!(list, "{comma}{}={value}", site.parameter());
        }
        let status = |code| status_name(self.jvm, code).unwrap_or_else(|| format!("status {code}"));
        let outcome = match result.map(|reply| format!("{reply:?}")) {
            Ok(reply) if reply == "()" => status(0),
            Ok(reply) => reply,
            Err(Failure::Status(code)) => status(*code),
            Err(failure) => format!("threw: {failure}"),
        };
        Level::Trace.log(format_args!("Executing {name}({list}) -> {outcome} in {micros:.1} us"));
    }
}

/// Adds the version of CUDA that has a call to the complaint of a library that lacks it.
#[doc(hidden)]
#[inline]
pub fn since<R>(version: &str, mut result: Result<R>) -> Result<R> {
    if let Err(Failure::Refused(refusal)) = &mut result
        && refusal.exception == Exception::MissingFunction
    {
        let _ = write!(refusal.message, " It needs CUDA {version} or later.");
    }
    result
}

/// A `StatusName` that asks `stringFor` of a class of constants.
#[macro_export]
macro_rules! string_for {
    ($class:literal) => {
        |jvm, code| {
            use $crate::jvm::{JavaString, Ref, StaticMethod};
            $crate::java_class!(enum Statuses = $class);
            static NAME: StaticMethod<Statuses, (i32,), Ref<JavaString>> =
                StaticMethod::new("stringFor");
            let name = jvm.clear_exception(NAME.call(jvm, (code,)))??;
            jvm.clear_exception(name.text())
        }
    };
}

// These tell the compiler the types of a row's closures, which the macro cannot spell.

#[doc(hidden)]
#[inline(always)]
pub fn body<'a, R, F: FnMut(&mut Call<'a>) -> Result<R>>(body: F) -> F {
    body
}

#[doc(hidden)]
#[inline(always)]
pub fn each<F: FnMut(&mut Step) -> Result>(each: F) -> F {
    each
}

#[doc(hidden)]
#[inline(always)]
pub fn act<A, R>(args: &mut A, action: impl FnOnce(&mut A) -> Result<R>) -> Result<R> {
    action(args)
}

#[doc(hidden)]
#[inline(always)]
pub fn act_around<A, R>(
    args: &mut A,
    around: impl FnOnce(&mut A, Cuda<A, R>) -> Result<R>,
    call: Cuda<A, R>,
) -> Result<R> {
    around(args, call)
}

/// Gives each lifetime that a row leaves out of `T` the value `'a`, in `fn(&'a ()) -> T`.
#[doc(hidden)]
pub trait Elision {
    type Filled;
}

impl<A, T> Elision for fn(A) -> T {
    type Filled = T;
}
