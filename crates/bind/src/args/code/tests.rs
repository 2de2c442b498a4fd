use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::{BYTE_ORDER_MARK, ELF_64, FAT_BINARY, declared_size, tidy_ptx};

/// A header with the given little-endian fields, each as its offset, width and value.
fn header(magic: &[u8], len: usize, fields: &[(usize, usize, u64)]) -> Vec<u8> {
    let mut bytes = magic.to_vec();
    bytes.resize(len, 0);
    for &(offset, width, value) in fields {
        bytes[offset..offset + width].copy_from_slice(&value.to_le_bytes()[..width]);
    }
    bytes
}

fn offsets() -> impl Strategy<Value = u64> + Clone {
    prop_oneof![0..100_u64, 0..1_u64 << 32, u64::MAX - 100..=u64::MAX]
}

fn saturated(size: u128) -> Option<usize> {
    Some(usize::try_from(size).unwrap_or(usize::MAX))
}

/// A piece of PTX, and what tidying makes of it.
fn pieces() -> impl Strategy<Value = (String, String)> {
    let blanked = |text: String| {
        let tidy = text.bytes().map(|byte| if byte.is_ascii() { char::from(byte) } else { '?' });
        (text.clone(), tidy.collect())
    };
    prop_oneof![
        "[a-z;% \né字]{0,6}".prop_map(|code| (code.clone(), code)),
        "//[a-z\"/*é字]{0,6}\n".prop_map(blanked),
        "/\\*[a-z\"/\né字]{0,6}\\*/".prop_map(blanked),
        "\"[a-z/*é字]{0,6}\"".prop_map(blanked),
    ]
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), ..Config::default() })]

    #[test]
    fn a_fat_binary_is_its_header_and_its_body(head: u16, body in offsets()) {
        let bytes = header(FAT_BINARY, 16, &[(6, 2, head.into()), (8, 8, body)]);
        let end = u128::from(head) + u128::from(body);
        prop_assert_eq!(declared_size(&bytes), saturated(end.max(16)));
    }

    #[test]
    fn an_elf_file_ends_with_its_later_table(
        starts in [offsets(), offsets()],
        shapes: [[u16; 2]; 2],
    ) {
        let [[segment, segments], [section, sections]] = shapes.map(|shape| shape.map(u64::from));
        let bytes = header(ELF_64, 64, &[
            (32, 8, starts[0]), (54, 2, segment), (56, 2, segments),
            (40, 8, starts[1]), (58, 2, section), (60, 2, sections),
        ]);
        let first = u128::from(starts[0]) + u128::from(segment * segments);
        let second = u128::from(starts[1]) + u128::from(section * sections);
        prop_assert_eq!(declared_size(&bytes), saturated(first.max(second).max(64)));
    }

    #[test]
    fn a_cut_header_reads_as_if_zeroes_followed(
        magic in select(&[ELF_64, FAT_BINARY][..]),
        rest in vec(any::<u8>(), 0..64),
    ) {
        let cut = [magic, &rest].concat();
        prop_assert_eq!(declared_size(&cut), declared_size(&[&cut[..], &[0; 64]].concat()));
    }

    #[test]
    fn a_binary_is_never_tidied(
        magic in select(&[ELF_64, FAT_BINARY][..]),
        pieces in vec(pieces(), 0..8),
    ) {
        let text = String::from_iter(pieces.into_iter().map(|(text, _)| text));
        let binary = [magic, text.as_bytes()].concat();
        let mut bytes = binary.clone();
        prop_assert_eq!(tidy_ptx(&mut bytes), 0);
        prop_assert_eq!(bytes, binary);
    }

    #[test]
    fn ptx_loses_its_mark_and_the_foreign_bytes_of_comments_and_strings_alone(
        mark in select(vec![&b""[..], b"?", BYTE_ORDER_MARK]),
        opening in select(&[".version 8.5\n", "\r\n// a\n", " /**/"][..]),
        pieces in vec(pieces(), 0..8),
        trailing in vec(any::<u8>(), 0..16),
    ) {
        let (text, tidy): (String, String) = pieces.into_iter().unzip();
        let file = |body: &str| [opening.as_bytes(), body.as_bytes(), b"\0", &trailing].concat();
        let mut bytes = [mark, &file(&text)].concat();
        prop_assert_eq!(declared_size(&bytes), None);
        let start = tidy_ptx(&mut bytes);
        prop_assert_eq!(&bytes[start..], file(&tidy));
    }

    #[test]
    fn unfinished_comments_and_strings_change_only_foreign_bytes(text in "//[/*\"\n\0é]{0,12}") {
        let mut bytes = text.clone().into_bytes();
        tidy_ptx(&mut bytes);
        for (old, new) in text.bytes().zip(bytes) {
            prop_assert!(new == old || (new == b'?' && !old.is_ascii()));
        }
    }
}
