use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::Span;

fn spans(number: impl Strategy<Value = usize> + Clone) -> impl Strategy<Value = Span> {
    let triple = [number.clone(), number.clone(), number.clone()];
    (triple.clone(), triple, number.clone(), number)
        .prop_map(|(origin, size, pitch, rows)| Span::pitched(origin, size, pitch, rows))
}

fn small() -> impl Strategy<Value = usize> + Clone {
    prop_oneof![2 => 0..3_usize, 1 => 0..12_usize]
}

/// Java's negative sizes arrive as huge ones, and products overflow from 2^32 on.
fn extreme() -> impl Strategy<Value = usize> + Clone {
    let near_a_power = (0..64_u32, -2..3_isize)
        .prop_map(|(power, step)| (1_usize << power).wrapping_add_signed(step));
    prop_oneof![3 => small(), 1 => near_a_power, 1 => any::<usize>()]
}

/// Where one byte of the region lies, in numbers that are wide enough not to wrap.
fn position(span: &Span, byte: [usize; 3]) -> u128 {
    let [x, y, z] = [0, 1, 2].map(|axis| span.origin[axis] as u128 + byte[axis] as u128);
    let or_packed = |given: usize, axis: usize| match given {
        0 => span.origin[axis] as u128 + span.size[axis] as u128,
        given => given as u128,
    };
    let row = z.saturating_mul(or_packed(span.rows_per_slice, 1)).saturating_add(y);
    row.saturating_mul(or_packed(span.pitch, 0)).saturating_add(x)
}

fn touched(span: &Span) -> BTreeSet<usize> {
    let [width, height, depth] = span.size;
    (0..width * height * depth)
        .map(|n| position(span, [n % width, n / width % height, n / width / height]) as usize)
        .collect()
}

proptest! {
    #![proptest_config(Config { cases: 4096, rng_seed: RngSeed::Fixed(1), ..Config::default() })]

    #[test]
    fn end_follows_the_last_touched_byte(span in spans(small())) {
        prop_assert_eq!(span.end(), touched(&span).last().map_or(0, |last| last + 1));
    }

    #[test]
    fn end_saturates_instead_of_wrapping(span in spans(extreme())) {
        let end = match span.size.contains(&0) {
            true => 0,
            false => position(&span, span.size.map(|size| size - 1)).saturating_add(1),
        };
        prop_assert_eq!(span.end(), usize::try_from(end).unwrap_or(usize::MAX));
    }

    #[test]
    fn runs_are_the_touched_bytes_or_else_all_up_to_the_end(span in spans(small())) {
        let expected = match span.is_exact() {
            true => Vec::from_iter(touched(&span)),
            false => Vec::from_iter(0..span.end()),
        };
        prop_assert_eq!(Vec::from_iter(span.runs().flatten()), expected);
    }

    #[test]
    fn runs_stay_within_an_end_that_java_memory_could_have(span in spans(extreme())) {
        if span.end() <= i64::MAX as usize {
            prop_assert!(span.runs().take(64).all(|run| !run.is_empty() && run.end <= span.end()));
        }
    }

    #[test]
    fn any_range_of_the_packed_bytes_maps_to_its_own(span in spans(small()), cut in any::<[usize; 2]>()) {
        if span.can_be_packed() {
            let [start, end] = cut.map(|at| at % (span.bytes() + 1));
            let range = start.min(end)..end;
            let parts = Vec::from_iter(span.runs_of(range.clone()));
            let offsets = parts.iter().flat_map(|(offset, part)| *offset..offset + part.len());
            prop_assert_eq!(Vec::from_iter(offsets), &Vec::from_iter(touched(&span))[range.clone()]);
            prop_assert!(parts.into_iter().flat_map(|(_, part)| part).eq(range));
        }
    }

    #[test]
    fn a_linear_span_is_one_exact_run(bytes in 1..=i64::MAX as usize) {
        let span = Span::from(bytes);
        prop_assert!(span.is_exact());
        prop_assert!(span.runs().eq(std::iter::once(0..bytes)));
    }
}
