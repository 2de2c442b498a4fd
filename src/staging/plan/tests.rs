//! What the pipeline relies on, whatever figures the plan is tuned to.

use std::ops::Range;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{MIB, Plan, SLOT_BYTES, SMALLEST};

const MOST_STAGING_MEMORY: usize = 64 * MIB;

/// Sizes at, around and between the powers of two, up to the longest `long[]`.
fn sizes() -> impl Strategy<Value = usize> {
    (2..34_u32).prop_flat_map(|power| {
        let size = 1_usize << power;
        prop_oneof![size - 2..size + 3, size..2 * size]
    })
}

/// Each plan comes with the number of workers that it was made for.
fn plans() -> impl Strategy<Value = (Plan, usize)> {
    (sizes(), 0..256_usize, any::<[bool; 2]>()).prop_filter_map(
        "not staged",
        |(size, workers, [is_direct, may_overlap])| {
            Some((Plan::new(size, workers, is_direct, may_overlap)?, workers))
        },
    )
}

fn tile(mut parts: impl Iterator<Item = Range<usize>>, whole: Range<usize>) -> bool {
    let follow =
        |end, part: Range<usize>| (part.start == end && part.end > end).then_some(part.end);
    parts.try_fold(whole.start, follow) == Some(whole.end)
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), ..Config::default() })]

    #[test]
    fn chunks_tile_the_copy_and_pieces_tile_each_chunk((plan, _) in plans()) {
        prop_assert!(tile((0..plan.chunks()).map(|chunk| plan.chunk_bytes(chunk)), 0..plan.size));
        for chunk in 0..plan.chunks() {
            let pieces = plan.pieces_in(chunk)..plan.pieces_in(chunk + 1);
            let pieces = pieces.map(|piece| plan.piece_bytes(piece));
            prop_assert!(tile(pieces, plan.chunk_bytes(chunk)));
        }
        prop_assert_eq!(plan.pieces_in(plan.chunks() + 1), plan.pieces_in(plan.chunks()));
    }

    #[test]
    fn no_chunk_straddles_two_slots((plan, _) in plans()) {
        prop_assert_eq!(SLOT_BYTES % plan.chunk, 0);
    }

    #[test]
    fn a_plan_keeps_to_its_workers_and_to_the_memory_limit((plan, workers) in plans()) {
        prop_assert!(plan.helpers <= workers);
        prop_assert!((1..=MOST_STAGING_MEMORY / SLOT_BYTES).contains(&plan.slots()));
    }

    #[test]
    fn a_small_copy_is_not_staged(size in 0..SMALLEST, workers in 0..256_usize, flags: [bool; 2]) {
        prop_assert!(Plan::new(size, workers, flags[0], flags[1]).is_none());
    }
}
