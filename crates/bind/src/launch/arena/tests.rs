use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Arena, Borrowed, CELL_BYTES, CELLS_PER_BLOCK, KEPT_BLOCKS};

/// The sizes of a launch's parameters. Some lists need more blocks than an idle arena keeps.
fn launches() -> impl Strategy<Value = Vec<usize>> {
    let size = prop_oneof![20 => 0..=16_usize, 1 => 0..=CELL_BYTES, 1 => Just(CELL_BYTES)];
    vec(size, 0..(KEPT_BLOCKS + 2) * CELLS_PER_BLOCK)
}

/// Never zero, so that it differs from an untouched byte.
fn mark(cell: usize) -> u8 {
    (cell % 255 + 1) as u8
}

fn fill(arena: &mut Arena, sizes: &[usize]) {
    for &size in sizes {
        let number = arena.take_cell(size).unwrap();
        arena.cell(number).fill(mark(number));
        let address = arena.cell(number).as_ptr() as usize;
        arena.push_slot(address);
    }
}

/// All that the driver could read through a slot.
fn behind(arena: &Arena, slot: usize) -> Option<&[u8]> {
    arena.blocks.iter().find_map(|block| {
        block.get(arena.slots[slot].checked_sub(block.address())?..)?.get(..CELL_BYTES)
    })
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(1), ..Config::default() })]

    #[test]
    fn slots_show_values_and_zeroes_whatever_came_before(history in vec(launches(), 1..5)) {
        for sizes in history {
            let mut borrowed = Borrowed::take().unwrap();
            let arena = borrowed.arena();
            fill(arena, &sizes);
            for (slot, &size) in sizes.iter().enumerate() {
                let mut expected = vec![0; CELL_BYTES];
                expected[..size].fill(mark(slot));
                prop_assert!(behind(arena, slot) == Some(&expected), "slot {slot}");
                let address = arena.slots[slot];
                prop_assert_eq!(address % 16, 0);
                prop_assert_eq!(&arena.word_at(address).to_ne_bytes()[..], &expected[..8]);
            }
            let unused = &arena.slots[sizes.len()..];
            prop_assert!(unused.iter().all(|&slot| slot == 0));
        }
    }

    #[test]
    fn a_thread_reuses_its_arena_and_keeps_few_blocks(sizes in launches()) {
        let mut first = Borrowed::take().unwrap();
        fill(first.arena(), &sizes);
        let table = first.arena().table();
        drop(first);
        let mut second = Borrowed::take().unwrap();
        prop_assert_eq!(second.arena().table(), table);
        prop_assert_eq!(second.arena().cells_in_use(), 0);
        prop_assert!(second.arena().blocks.len() <= KEPT_BLOCKS);
    }
}

#[test]
fn two_arenas_in_use_at_once_share_nothing() {
    let [mut outer, mut inner] = [(); 2].map(|()| Borrowed::take().unwrap());
    fill(outer.arena(), &[8]);
    let value = outer.arena().slots[0];
    assert_ne!(outer.arena().table(), inner.arena().table());
    assert_eq!(inner.arena().word_at(value), 0);
    drop(inner);
    assert_eq!(outer.arena().word_at(value).to_ne_bytes(), [mark(0); 8]);
}
