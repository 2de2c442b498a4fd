use super::{BAND, LINE, fill_bypassing};

#[test]
fn a_fill_changes_its_range_alone() {
    let source: Vec<u8> = (0..4 * BAND).map(|at| (at % 251 + 1) as u8).collect();
    for len in [0, 1, LINE - 1, LINE + 17, BAND - 1, BAND, BAND + 1, 3 * BAND + 100] {
        for skipped in [0, 1, 16, 63] {
            let mut memory = vec![0; 4 * BAND];
            let mut expected = memory.clone();
            expected[skipped..][..len].copy_from_slice(&source[..len]);
            let read = |at: usize, part: &mut [u8]| {
                part.copy_from_slice(&source[at..][..part.len()]);
                Ok(())
            };
            fill_bypassing(&mut memory[skipped..][..len], read).unwrap();
            assert!(memory == expected, "{len} bytes after {skipped}");
        }
    }
}
