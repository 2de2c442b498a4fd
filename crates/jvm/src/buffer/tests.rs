use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::split;

/// The offset and length of a byte range within the longest array, and the size of its elements.
fn ranges() -> impl Strategy<Value = (usize, usize, usize)> {
    select(&[1_usize, 2, 4, 8][..]).prop_flat_map(|size| {
        let all = i32::MAX as usize * size;
        let place = prop_oneof![0..24_usize, 0..=all, all - 24..=all];
        (place.clone(), place).prop_map(move |(a, b)| (a.min(b), a.abs_diff(b), size))
    })
}

proptest! {
    #![proptest_config(Config { cases: 4096, rng_seed: RngSeed::Fixed(1), ..Config::default() })]

    #[test]
    fn parts_cover_the_range_once_and_in_order((offset, len, size) in ranges()) {
        let mut covered = 0;
        for part in split(offset, len, size) {
            prop_assert_eq!(part.bytes.start, covered);
            prop_assert_eq!(part.first as usize * size + part.skip.unwrap_or(0), offset + covered);
            covered = part.bytes.end;
        }
        prop_assert_eq!(covered, len);
    }

    /// The region calls move `count` elements, whatever the length of the Rust slice.
    #[test]
    fn a_part_is_whole_elements_or_less_than_one((offset, len, size) in ranges()) {
        for part in split(offset, len, size) {
            if let Some(skip) = part.skip {
                prop_assert_eq!(part.count, 1);
                prop_assert!(part.bytes.len() < size && skip + part.bytes.len() <= size);
            } else {
                prop_assert!(part.count > 0);
                prop_assert_eq!(part.count as usize * size, part.bytes.len());
            }
        }
    }
}
