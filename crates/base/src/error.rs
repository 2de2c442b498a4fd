//! The ways in which a native can fail.

use thiserror::Error;

pub type Result<T = ()> = std::result::Result<T, Failure>;

/// Why a native did not succeed.
#[derive(Debug, Error)]
// A word-sized tag lets results be moved word by word, which keeps short calls short.
#[repr(usize)]
pub enum Failure {
    /// The called library's status. It is returned, never thrown: the jar decides whether to throw.
    #[error("status {0}")]
    Status(i32),
    /// An exception that is thrown when the native returns.
    #[error("{}", .0.message)]
    Refused(Box<Refusal>),
    /// A Java exception is pending already.
    #[error("a Java exception")]
    JavaPending,
}

#[derive(Debug)]
pub struct Refusal {
    pub exception: Exception,
    pub message: String,
}

/// The Java exceptions that natives throw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exception {
    NullPointer,
    IllegalArgument,
    IllegalState,
    ArrayIndexOutOfBounds,
    UnsupportedOperation,
    UnsatisfiedLink,
    /// The same to Java, for a library that is there but lacks a function.
    MissingFunction,
    OutOfMemory,
}

impl Exception {
    #[cold]
    pub fn with(self, message: impl Into<String>) -> Failure {
        Failure::Refused(Box::new(Refusal { exception: self, message: message.into() }))
    }
}

/// Turns a status into a result. Zero is success in every library.
#[inline]
pub fn status(code: i32) -> Result {
    /// Has the compiler lay every native out for success.
    #[cold]
    fn failed(code: i32) -> Result {
        Err(Failure::Status(code))
    }
    if code == 0 { Ok(()) } else { failed(code) }
}
