//! The headers of tensor files, for `jcuda.rs.maths`, which moves the elements itself.
//!
//! A tensor's entry is a line of text, and a header is a string with one character for each byte.

use jcuda_bind::error::Exception;
use jcuda_bind::prelude::*;

use entry::{Entry, Outcome};

mod entry;
mod npy;
mod safe;

jcuda_bind::library!(jcuda_bind::string_for!("jcuda/driver/CUresult"));

natives! {
    readNpy(start: Numbers<u8>[length], length: i32, fileBytes: u64) -> String
        => instead(|(start, _, size)| lines(npy::read(&start.0, *size).map(|it| vec![it]), *size));
    readSafetensors(start: Numbers<u8>[length], length: i32, fileBytes: u64) -> String
        => instead(|(start, _, size)| lines(safe::read(&start.0, *size), *size));
    npyHeader(line: Text) -> String
        => instead(|(line,)| header(line.as_str().trim_end_matches('\n').parse().and_then(npy::header)));
    safetensorsHeader(lines: Text) -> String
        => instead(|(lines,)| header(entries(&lines.as_str()).and_then(safe::header)));
}

fn entries(lines: &str) -> Outcome<Vec<Entry>> {
    lines.lines().map(str::parse).collect()
}

fn lines(entries: Outcome<Vec<Entry>>, file_bytes: u64) -> Result<String> {
    let line = |entry: &Entry| entry.require_within(file_bytes).map(|()| format!("{entry}\n"));
    refusing(entries.and_then(|all| all.iter().map(line).collect()))
}

fn header(bytes: Outcome<Vec<u8>>) -> Result<String> {
    refusing(bytes.map(|all| all.into_iter().map(char::from).collect()))
}

fn refusing<T>(outcome: Outcome<T>) -> Result<T> {
    outcome.map_err(|complaint| Exception::IllegalArgument.with(complaint))
}
