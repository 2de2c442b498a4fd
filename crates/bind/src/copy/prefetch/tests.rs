use super::{BAND, LINE, PAGE, offset_in_turn};

#[test]
fn every_line_of_a_band_has_one_turn_before_the_next_band_starts() {
    for band in [0, 1, 1000] {
        let turns = band * BAND / LINE..(band + 1) * BAND / LINE;
        let mut offsets: Vec<_> = turns.map(offset_in_turn).collect();
        offsets.sort_unstable();
        assert!(offsets.into_iter().eq((band * BAND..(band + 1) * BAND).step_by(LINE)));
    }
}

#[test]
fn turns_in_a_row_are_on_different_pages() {
    assert!((0..999).all(|turn| offset_in_turn(turn) / PAGE != offset_in_turn(turn + 1) / PAGE));
}
