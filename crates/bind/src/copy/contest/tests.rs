//! Which entrant gets each copy, given made-up times.

use super::{RETRIAL, Standings};

/// The entrant of each of the next copies, when the entrants have these costs.
fn turns(standings: &mut Standings, costs: &[f64], copies: u64) -> Vec<usize> {
    let copy = |_| {
        let entrant = standings.next_turn();
        standings.record(entrant, costs[entrant]);
        entrant
    };
    (0..copies).map(copy).collect()
}

/// The standings after the first copies.
fn after(costs: &[f64], copies: u64) -> Standings {
    let mut standings = Standings::new(costs.len());
    turns(&mut standings, costs, copies);
    standings
}

#[test]
fn the_favourite_starts_then_each_other_has_a_try_then_the_fastest_stays() {
    let first_turns = |costs: &[f64]| turns(&mut after(costs, 0), costs, 7);
    assert_eq!(first_turns(&[1.0, 2.0]), [0, 0, 1, 0, 0, 0, 0]);
    assert_eq!(first_turns(&[2.0, 1.0]), [0, 0, 1, 1, 1, 1, 1]);
    assert_eq!(first_turns(&[2.0, 1.0, 3.0]), [0, 0, 1, 2, 1, 1, 1]);
    assert_eq!(first_turns(&[2.0, 3.0, 1.0]), [0, 0, 1, 2, 2, 2, 2]);
}

#[test]
fn in_the_long_run_the_losers_share_one_copy_in_a_retrial() {
    let costs = [2.0, 1.0, 3.0];
    let turns = turns(&mut after(&costs, RETRIAL), &costs, 10 * RETRIAL);
    let count = |loser| turns.iter().filter(|&&entrant| entrant == loser).count();
    assert_eq!([count(0), count(2)], [5, 5]);
}

#[test]
fn one_stalled_copy_does_not_unseat_a_clear_leader() {
    let mut standings = after(&[1.0, 1.5], 4);
    standings.record(0, 1000.0);
    assert_eq!(standings.next_turn(), 0);
}

#[test]
fn an_entrant_that_started_cold_wins_at_its_next_try() {
    assert_eq!(turns(&mut after(&[2.0, 9.0], 6), &[2.0, 1.0], 4), [0, 1, 1, 1]);
}

#[test]
fn a_leader_that_stays_slow_is_replaced() {
    assert_eq!(turns(&mut after(&[1.0, 1.5], RETRIAL), &[3.0, 1.5], 10)[5..], [1; 5]);
}

#[test]
fn copies_that_fail_leave_the_favourite_in_the_lead() {
    let mut standings = Standings::new(3);
    assert_eq!([(); 7].map(|()| standings.next_turn()), [0, 0, 1, 2, 0, 0, 0]);
}
