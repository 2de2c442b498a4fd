use proptest::prelude::*;

use super::{Block, Far, Location, Region, Storage};

/// The addresses of a box, in the order of its packed bytes.
fn addresses(start: usize, pitch: usize, rows: usize, size: [usize; 3]) -> Vec<usize> {
    let row = |y, z| (0..size[0]).map(move |x| start + x + pitch * (y + rows * z));
    (0..size[2]).flat_map(|z| (0..size[1]).flat_map(move |y| row(y, z))).collect()
}

proptest! {
    #[test]
    fn the_blocks_of_all_chunks_are_the_box_in_order(
        size in [1..9usize, 1..6usize, 1..5usize], gaps in [0..3usize, 0..3usize], chunk in 1..90usize,
    ) {
        let (pitch, rows) = (size[0] + gaps[0], size[1] + gaps[1]);
        let expected = addresses(1000, pitch, rows, size);
        let region = Region::linear(Storage::Device(1000), pitch, rows, size);
        let mut found = Vec::new();
        for first in (0..expected.len()).step_by(chunk) {
            for Block { start, side, size } in region.blocks(first..expected.len().min(first + chunk)) {
                let Storage::Device(address) = side.storage else { panic!("{side:?}") };
                prop_assert_eq!(start, found.len());
                prop_assert!(side.pitch >= size[0] && side.rows_per_slice >= size[1]);
                found.extend(addresses(address, side.pitch, side.rows_per_slice, size));
            }
        }
        prop_assert_eq!(found, expected);
    }
}

#[test]
fn a_layout_that_the_plain_call_refuses_is_left_to_it() {
    let location = Location::Device(0);
    let right = Far { location, origin: [1, 2, 3], pitch: Some(11), rows_per_slice: 7 };
    let layout = |far: Far| far.layout([10, 5, 2]);
    assert_eq!(layout(right), Some((11, 7, 254..385)));
    assert_eq!(layout(Far { pitch: Some(10), ..right }), None);
    assert_eq!(layout(Far { pitch: Some(1 << 31), ..right }), None);
    assert_eq!(layout(Far { rows_per_slice: 6, ..right }), None);
    assert_eq!(layout(Far { rows_per_slice: 0, ..right }), None);
    assert_eq!(layout(Far { origin: [1, 2, usize::MAX / 8], ..right }), None);
}
