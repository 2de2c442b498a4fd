use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
pub static K: [AtomicUsize; 16] = [const { AtomicUsize::new(0) }; 16];
pub fn get(index: usize, usual: usize) -> usize {
    K[index].load(Relaxed).checked_sub(1).unwrap_or(usual)
}
