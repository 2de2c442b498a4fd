//! NumPy's .npy files.

use std::io::ErrorKind;
use std::panic::catch_unwind;

use npyz::{DType, Endianness, NpyHeader, Order, WriteOptions, WriterBuilder};

use crate::entry::{Entry, Outcome, TYPES};

const MAGIC: &[u8] = b"\x93NUMPY";

/// Takes as much of the file as any header needs.
pub fn read(start: &[u8], file_bytes: u64) -> Outcome<Entry> {
    refuse_what_would_harm_the_parser(start, file_bytes)?;
    let parse = || {
        let mut rest = start;
        NpyHeader::from_reader(&mut rest).map(|header| (header, start.len() - rest.len()))
    };
    // The parser multiplies the sizes, which panics in a debug build if they overflow.
    let parsed = catch_unwind(parse).map_err(|_| "no tensor can have its shape")?;
    let (header, offset) = parsed.map_err(|error| match error.kind() {
        ErrorKind::UnexpectedEof => "it is cut short within its header".into(),
        _ => error.to_string(),
    })?;
    let unsupported = || format!("a tensor cannot hold its type {}", header.dtype().descr());
    let DType::Plain(plain) = header.dtype() else { return Err(unsupported()) };
    let wanted = (plain.type_char().to_str().chars().next(), plain.size_field());
    Ok(Entry {
        name: String::new(),
        kind: TYPES.iter().position(|it| (it.1, it.2) == wanted).ok_or_else(unsupported)?,
        shape: header.shape().into(),
        offset: offset as u64,
        is_fortran: header.order() == Order::Fortran,
        is_big_endian: plain.endianness() == Endianness::Big,
    })
}

/// It allocates the length that a header claims, and recurses for each bracket.
fn refuse_what_would_harm_the_parser(start: &[u8], file_bytes: u64) -> Outcome<()> {
    let (length, text) = match start.strip_prefix(MAGIC) {
        Some([1, _, a, b, text @ ..]) => (u32::from_le_bytes([*a, *b, 0, 0]), text),
        Some([2 | 3, _, a, b, c, d, text @ ..]) => (u32::from_le_bytes([*a, *b, *c, *d]), text),
        None if start.starts_with(b"PK") => return Err("it is an archive; unzip it first".into()),
        _ => return Ok(()),
    };
    let Some(text) = text.get(..length as usize) else {
        return Err(format!("its header claims {length} bytes, in a file of {file_bytes}"));
    };
    match text.iter().filter(|letter| b"([{".contains(letter)).count() {
        ..=2 => Ok(()),
        _ => Err("its elements are records, which a tensor cannot hold".into()),
    }
}

pub fn header(entry: Entry) -> Outcome<Vec<u8>> {
    let (name, letter, size) = TYPES[entry.kind];
    let letter = letter.ok_or(format!("NumPy has no {name}; cast it, or write safetensors"))?;
    let text = format!("{}{letter}{size}", if size == 1 { '|' } else { '<' });
    let dtype = DType::new_scalar(text.parse().map_err(|_| text)?);
    let options = WriteOptions::new_header_only().dtype(dtype).shape(&entry.shape);
    options.writer(Vec::new()).write_header_only().map_err(|error| error.to_string())
}
