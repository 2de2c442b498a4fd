//! What we need to know of the formats of code: where a binary ends, and how PTX gets saved.

const ELF_64: &[u8] = b"\x7fELF\x02";
const FAT_BINARY: &[u8] = &0xba55_ed50_u32.to_le_bytes();
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A little-endian number. Past the end it is 0, as it is for CUDA, since zeroes follow our copies.
fn number(bytes: &[u8], offset: usize, width: usize) -> usize {
    let digits = bytes.iter().skip(offset).take(width);
    digits.rev().fold(0, |number, &byte| number << 8 | usize::from(byte))
}

/// How many bytes a binary's headers say that it has, which is how many CUDA will read.
pub fn declared_size(bytes: &[u8]) -> Option<usize> {
    let field = |offset, width| number(bytes, offset, width);
    if bytes.starts_with(FAT_BINARY) {
        return Some(field(6, 2).saturating_add(field(8, 8)).max(16));
    }
    bytes.starts_with(ELF_64).then(|| {
        const HEADER: usize = 64;
        let segments = field(32, 8).saturating_add(field(54, 2) * field(56, 2));
        let sections = field(40, 8).saturating_add(field(58, 2) * field(60, 2));
        segments.max(sections).max(HEADER)
    })
}

/// Makes PTX as editors save it acceptable to CUDA, and gives the offset at which it now starts.
///
/// CUDA rejects a byte-order mark, and bytes outside ASCII even in comments and file names.
pub fn tidy_ptx(bytes: &mut [u8]) -> usize {
    // In an ASCII locale, the jar's String overloads have already turned the mark into '?'.
    let mark = [BYTE_ORDER_MARK, b"?"].into_iter().find(|mark| bytes.starts_with(mark));
    let start = mark.map_or(0, <[u8]>::len);
    let end = bytes.iter().position(|&byte| byte == 0).unwrap_or(bytes.len());
    let text = &mut bytes[start..end];
    if !looks_like_ptx(text) {
        return 0;
    }
    mend_line_ends(text);
    if !text.is_ascii() {
        blank_foreign_bytes(text);
    }
    start
}

/// The position of a NUL that is followed by more text.
pub fn inner_nul(text: &[u8]) -> Option<usize> {
    let nul = text.iter().position(|&byte| byte == 0)?;
    text[nul..].iter().any(|&byte| byte != 0).then_some(nul)
}

/// CUDA does not take a carriage return alone as a line's end, so one comment would hide all code.
pub fn mend_line_ends(text: &mut [u8]) {
    if !text.contains(&b'\n') {
        text.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
    }
}

/// PTX opens with a comment or a directive. No binary format does.
pub fn looks_like_ptx(text: &[u8]) -> bool {
    [b"//", b"/*", b".v"].iter().any(|opening| text.trim_ascii_start().starts_with(*opening))
}

fn blank_foreign_bytes(text: &mut [u8]) {
    let mut index = 0;
    while index < text.len() {
        let (opening, closing): (usize, &[u8]) = match text[index..] {
            [b'/', b'/', ..] => (2, b"\n"),
            [b'/', b'*', ..] => (2, b"*/"),
            [b'"', ..] => (1, b"\""),
            _ => (1, b""),
        };
        index += opening;
        while index < text.len() && !text[index..].starts_with(closing) {
            if !text[index].is_ascii() {
                text[index] = b'?';
            }
            index += 1;
        }
        index += closing.len();
    }
}

#[cfg(test)]
mod tests;
