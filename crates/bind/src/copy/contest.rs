//! Finds the fastest manner by timing the program's own copies.
//!
//! Which one wins a large upload depends on the host and on how busy its memory is. On one Xeon a
//! manner was twice as fast as another, and on the next a fifth slower.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::Instant;

use super::manner::Manner;
use super::plan::Plan;
use crate::error::Result;
use crate::sync::lock;

/// In the long run, one copy in this many gives a loser another try.
const RETRIAL: u64 = 64;
/// Noise only ever slows a copy, so one bad time may raise a cost by no more than this.
const STEEPEST_RISE: f64 = 1.1;

/// Copies whose times can be compared.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Division {
    manners: &'static [Manner],
    element_size: Option<usize>,
    size_log2: u32,
}

#[derive(Clone, Copy)]
struct Record {
    /// In seconds for each byte.
    cost: f64,
    /// The number of the copy that it was last given, or 0.
    last_turn: u64,
}

/// Each entrant's record. The first entrant is the favourite.
struct Standings {
    copies: u64,
    records: Vec<Record>,
}

static STANDINGS: Mutex<BTreeMap<Division, Standings>> = Mutex::new(BTreeMap::new());

impl Standings {
    fn new(entrants: usize) -> Self {
        Self { copies: 0, records: vec![Record { cost: f64::INFINITY, last_turn: 0 }; entrants] }
    }

    fn next_turn(&mut self) -> usize {
        self.copies += 1;
        let (records, entrants) = (&self.records, 0..self.records.len());
        let by_cost = |&a: &usize, &b: &usize| records[a].cost.total_cmp(&records[b].cost);
        let leader = entrants.clone().min_by(by_cost).unwrap_or(0);
        // The first copy also starts the workers, so the favourite gets the second too. The JIT
        // spoils other early times, so the early trials are close together.
        let is_trial = match self.copies {
            3..8 => records.iter().any(|record| record.last_turn == 0),
            8..RETRIAL => self.copies.is_power_of_two(),
            copies => copies % RETRIAL == 0,
        };
        let losers = entrants.filter(|&entrant| is_trial && entrant != leader);
        let entrant = losers.min_by_key(|&entrant| records[entrant].last_turn).unwrap_or(leader);
        self.records[entrant].last_turn = self.copies;
        entrant
    }

    fn record(&mut self, entrant: usize, cost: f64) {
        let known = &mut self.records[entrant].cost;
        *known = cost.min(*known * STEEPEST_RISE);
    }
}

/// Runs the copy in one of the plan's manners.
pub fn run(
    plan: &Plan,
    element_size: Option<usize>,
    copy: impl FnOnce(Manner) -> Result,
) -> Result {
    let manners = plan.manners();
    if let [only] = manners {
        return copy(*only);
    }
    let division = Division { manners, element_size, size_log2: plan.size.ilog2() };
    let fresh = || Standings::new(manners.len());
    let entrant = lock(&STANDINGS).entry(division).or_insert_with(fresh).next_turn();
    let start = Instant::now();
    copy(manners[entrant])?;
    let cost = start.elapsed().as_secs_f64() / plan.size as f64;
    lock(&STANDINGS).entry(division).and_modify(|standings| standings.record(entrant, cost));
    Ok(())
}

#[cfg(test)]
mod tests;
