//! What the pipeline relies on, whatever figures the plan is tuned to.

use std::ops::Range;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Direction, MIB, Plan, SLOT_BYTES, SMALLEST};

const MOST_STAGING_MEMORY: usize = 64 * MIB;

/// Sizes at, around and between the powers of two, up to the longest `long[]`.
fn sizes() -> impl Strategy<Value = usize> {
    (2..34_u32).prop_flat_map(|power| {
        let size = 1_usize << power;
        prop_oneof![size - 2..size + 3, size..2 * size]
    })
}

/// What is planned for a copy of any kind, and the number of workers that it may use.
fn decisions(sizes: impl Strategy<Value = usize>) -> impl Strategy<Value = (Option<Plan>, usize)> {
    let directions = prop_oneof![Just(Direction::Upload), Just(Direction::Download)];
    (sizes, directions, any::<[bool; 2]>(), 0..256_usize).prop_map(
        |(size, direction, [is_direct, is_async], workers)| {
            (Plan::new(size, direction, is_direct, is_async, workers), workers)
        },
    )
}

fn plans() -> impl Strategy<Value = (Plan, usize)> {
    decisions(sizes()).prop_filter_map("not staged", |(plan, workers)| Some((plan?, workers)))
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
    fn a_manner_may_shrink_the_crew_but_keeps_the_cuts((plan, _) in plans()) {
        for &manner in plan.manners() {
            let staffed = plan.staffed_for(manner);
            prop_assert!((plan.helpers.min(1)..=plan.helpers).contains(&staffed.helpers));
            prop_assert_eq!((staffed.chunk, staffed.piece), (plan.chunk, plan.piece));
        }
    }

    #[test]
    fn a_small_copy_is_not_staged((plan, _) in decisions(0..SMALLEST)) {
        prop_assert!(plan.is_none());
    }
}
