//! Where an argument stands, and the exceptions that name it.

use std::fmt::Display;

use crate::error::{Exception, Failure, Result};
use crate::jvm::{Jvm, Obj};

/// One parameter of one call.
pub struct Site {
    pub call: &'static str,
    pub name: &'static str,
}

impl Site {
    pub fn parameter(&self) -> &'static str {
        self.name.trim_start_matches("r#")
    }
}

/// An argument, or a field within it, that is being read on this thread.
#[derive(Clone, Copy)]
pub struct Param<'a> {
    pub jvm: Jvm<'a>,
    site: &'static Site,
    /// The way to a field. No struct of JCuda nests more deeply.
    fields: [Option<&'static &'static str>; 2],
}

impl<'a> Param<'a> {
    #[inline]
    pub(crate) fn new(jvm: Jvm<'a>, site: &'static Site) -> Self {
        Self { jvm, site, fields: [None; 2] }
    }

    pub fn call(self) -> &'static str {
        self.site.call
    }

    /// Whether the call only sizes another's workspace. It takes that one's data, and reads none.
    #[cold]
    pub(crate) fn only_measures(self) -> bool {
        self.call().contains("_bufferSize")
    }

    pub fn field(self, name: &'static &'static str) -> Self {
        Self { fields: [self.fields[1], Some(name)], ..self }
    }

    fn name(self) -> String {
        let fields = self.fields.into_iter().flatten().map(|field| field.trim_start_matches("r#"));
        fields.fold(self.site.parameter().into(), |path, field| format!("{path}.{field}"))
    }

    /// The wording is JCuda's, which programs may match.
    #[cold]
    pub fn null(self) -> Failure {
        Exception::NullPointer.with(format!(
            "Parameter '{}' is null for {}",
            self.name(),
            self.call()
        ))
    }

    #[inline]
    pub fn require<'o, C>(self, object: Option<Obj<'o, C>>) -> Result<Obj<'o, C>> {
        object.ok_or_else(|| self.null())
    }

    #[cold]
    pub fn throw(self, exception: Exception, complaint: impl Display) -> Failure {
        exception.with(format!("Parameter '{}' of {} {complaint}", self.name(), self.call()))
    }

    /// An `IllegalArgumentException`. The complaint ends the sentence "Parameter 'p' of f ...".
    pub fn refuse(self, complaint: impl Display) -> Failure {
        self.throw(Exception::IllegalArgument, complaint)
    }

    /// Refuses an array that is shorter than `needed`.
    #[inline]
    pub fn require_length(self, exception: Exception, needed: usize, has: usize) -> Result {
        if has < needed { Err(self.too_short(exception, needed, has)) } else { Ok(()) }
    }

    #[cold]
    fn too_short(self, exception: Exception, needed: usize, has: usize) -> Failure {
        self.throw(exception, format_args!("needs a length of {needed}, but has {has}"))
    }
}
