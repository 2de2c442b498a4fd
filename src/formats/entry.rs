//! What a header says of one tensor, and the line of text in which `FileEntry.java` has it.

use std::fmt::{self, Display};
use std::str::FromStr;

/// The error completes a sentence about the file.
pub type Outcome<T> = Result<T, String>;

/// Each type's name in Java and in safetensors, and NumPy's letter and size.
pub const TYPES: [(&str, Option<char>, u64); 15] = [
    ("BOOL", Some('b'), 1),
    ("I8", Some('i'), 1),
    ("I16", Some('i'), 2),
    ("I32", Some('i'), 4),
    ("I64", Some('i'), 8),
    ("U8", Some('u'), 1),
    ("U16", Some('u'), 2),
    ("U32", Some('u'), 4),
    ("U64", Some('u'), 8),
    ("F16", Some('f'), 2),
    ("BF16", None, 2),
    ("F32", Some('f'), 4),
    ("F64", Some('f'), 8),
    ("C64", Some('c'), 8),
    ("C128", Some('c'), 16),
];

#[derive(Default)]
pub struct Entry {
    pub name: String,
    /// An index into `TYPES`.
    pub kind: usize,
    pub shape: Vec<u64>,
    pub offset: u64,
    pub is_fortran: bool,
    pub is_big_endian: bool,
}

pub fn kind_named(name: &str) -> Option<usize> {
    TYPES.iter().position(|(its, ..)| *its == name)
}

impl Entry {
    /// Where its elements end, unless no number holds that.
    pub fn end(&self) -> Option<u64> {
        let times = |bytes: u64, &size| bytes.checked_mul(size);
        self.shape.iter().try_fold(TYPES[self.kind].2, times)?.checked_add(self.offset)
    }

    pub fn require_within(&self, file_bytes: u64) -> Outcome<()> {
        match self.end() {
            Some(end) if end <= file_bytes => Ok(()),
            Some(end) => Err(format!("it is cut short, with {file_bytes} bytes of {end}")),
            None => Err(format!("no tensor can have the shape {:?}", self.shape)),
        }
    }
}

impl Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let order = if self.is_fortran { "F" } else { "-" };
        let bytes = if self.is_big_endian { "B" } else { "" };
        let shape = Vec::from_iter(self.shape.iter().map(u64::to_string)).join(",");
        write!(f, "{} {order}{bytes} {} {shape} ", TYPES[self.kind].0, self.offset)?;
        self.name.bytes().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

impl FromStr for Entry {
    type Err = String;

    fn from_str(line: &str) -> Outcome<Self> {
        let entry = || {
            let [kind, _, offset, shape, name] = Vec::from_iter(line.split(' '))[..] else {
                return None;
            };
            let byte = |at| u8::from_str_radix(name.get(at..at + 2)?, 16).ok();
            let name = (0..name.len()).step_by(2).map(byte).collect::<Option<_>>()?;
            Some(Self {
                name: String::from_utf8(name).ok()?,
                kind: kind_named(kind)?,
                shape: shape
                    .split_terminator(',')
                    .map(|it| it.parse().ok())
                    .collect::<Option<_>>()?,
                offset: offset.parse().ok()?,
                ..Self::default()
            })
        };
        entry().ok_or_else(|| format!("{line:?} describes no tensor"))
    }
}
