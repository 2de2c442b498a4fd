//! What an argument is to its call, as the Java classes and their documentation need to know it.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Meaning {
    /// A sentence for the Javadoc. Every Pointer has one.
    pub text: &'static str,
    /// Whether the call overwrites the object, whatever it held.
    pub is_filled: bool,
    pub is_optional: bool,
    /// Whether it is device memory, whose direction only the header tells.
    pub is_device: bool,
}

impl Meaning {
    pub const PLAIN: Self = Self::of("");
    pub const FILLED: Self = Self::filled("Out: receives a result.");
    pub const DEVICE: Self = Self { is_device: true, ..Self::PLAIN };
    pub const HOST_IN: Self = Self::host(true, false);

    pub const fn of(text: &'static str) -> Self {
        Self { text, is_filled: false, is_optional: false, is_device: false }
    }

    pub const fn filled(text: &'static str) -> Self {
        Self { is_filled: true, ..Self::of(text) }
    }

    /// Memory that only the processor uses.
    pub const fn host(is_read: bool, is_written: bool) -> Self {
        Self::of(match (is_read, is_written) {
            (_, false) => "In: host memory.",
            (false, true) => "Out: host memory.",
            (true, true) => "In and out: host memory.",
        })
    }

    pub const fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }
}
