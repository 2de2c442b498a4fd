//! How matrices are spread over devices. cuSOLVER has no call that tells, so we remember it.

use std::collections::BTreeMap;
use std::sync::Mutex;

use jcuda_bind::prelude::*;
use jcuda_bind::sync::lock;

/// The devices of each grid.
pub static GRIDS: Register<Vec<i32>> = Register::new();
pub static DESCRIPTORS: Register<Layout> = Register::new();

/// What is known of each handle of one kind.
pub struct Register<T>(Mutex<BTreeMap<usize, T>>);

impl<T: Clone + Default> Register<T> {
    const fn new() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    pub fn remember(&self, handle: impl Handle, known: T) {
        lock(&self.0).insert(handle.opaque().0, known);
    }

    /// This comes before the handle is destroyed, since another thread may get it at once.
    pub fn forget(&self, handle: impl Handle) {
        lock(&self.0).remove(&handle.opaque().0);
    }

    pub fn of(&self, handle: impl Handle) -> T {
        lock(&self.0).get(&handle.opaque().0).cloned().unwrap_or_default()
    }
}

/// Blocks of columns are dealt to the devices in turn.
#[derive(Clone, Default)]
pub struct Layout {
    pub devices: Vec<i32>,
    pub columns: i64,
    pub block: i64,
}

impl Layout {
    /// How many of the first `columns` columns the device at this position has.
    pub fn share(&self, position: usize, columns: i64) -> i64 {
        let (block, columns) = (self.block.max(1), columns.max(0));
        let round = block.saturating_mul(self.devices.len().max(1) as i64);
        let rest = (columns % round).saturating_sub(block.saturating_mul(position as i64));
        columns / round * block + rest.clamp(0, block)
    }

    /// The columns that programs allocate on each device: whole blocks, as many as the first has.
    pub fn allotment(&self) -> i64 {
        let block = self.block.max(1);
        self.share(0, self.columns).saturating_add(block - 1) / block * block
    }
}

#[cfg(test)]
mod tests {
    use super::Layout;

    #[test]
    fn shares_are_those_of_dealing_each_column() {
        for (devices, block, columns) in [(1, 4, 10), (2, 3, 7), (3, 2, 13), (4, 5, 3), (2, 1, 0)] {
            let layout = Layout { devices: vec![0; devices], columns, block };
            for position in 0..devices {
                let dealt = (0..columns).filter(|at| (at / block) as usize % devices == position);
                assert_eq!(layout.share(position, columns), dealt.count() as i64);
            }
        }
    }

    #[test]
    fn an_allotment_is_whole_blocks() {
        assert_eq!(Layout { devices: vec![0, 1], columns: 7, block: 3 }.allotment(), 6);
    }
}
