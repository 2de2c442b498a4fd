//! Counts a kernel's parameters without a failing call, which tools would blame on the program.
//!
//! The driver tells the count only by refusing the index past the last. But to add a node to a graph
//! it must read every parameter, and the system tells which pages have been read.

use super::arena::{CELL_BYTES, MAX_PARAMETERS};
use crate::base::pages::Pages;
use crate::cuda::driver::output;
use crate::cuda::{DRIVER, Opaque};
use crate::error::Result;
use crate::memory::{Plain, Scratch};
use crate::{constants, functions};

/// C's `CUDA_KERNEL_NODE_PARAMS`.
#[repr(C)]
struct Node {
    function: Opaque,
    grid: [u32; 3],
    block: [u32; 3],
    shared_bytes: u32,
    parameters: usize,
    unused: [usize; 3],
}

functions! { DRIVER;
    fn cuFuncGetAttribute(value: &mut i32, attribute: i32, function: Opaque);
    fn cuGraphCreate(graph: &mut Opaque, flags: u32);
    fn cuGraphDestroy(graph: Opaque);
    unsafe fn cuGraphAddKernelNode = cuGraphAddKernelNode_v2(node: *mut Opaque, graph: Opaque,
        dependencies: Opaque, count: usize, params: Opaque);
}

constants! { i32: CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH = 11 }

/// A shape that suits a kernel with a block size or a cluster size of its own too. CUDA 13 takes a
/// block of one thread to mean the kernel's own.
fn node_of(function: Opaque, block: Option<[u32; 3]>, table: &Scratch<usize>) -> Result<Node> {
    let attribute =
        |which| output(|it| cuFuncGetAttribute(it, which, function)).map(|it| it.max(1) as u32);
    let cluster = |axis: i32| attribute(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH + axis);
    Ok(Node {
        function,
        grid: [cluster(0)?, cluster(1)?, cluster(2)?],
        block: block.unwrap_or([1; 3]),
        shared_bytes: 0,
        parameters: table.address(),
        unused: Plain::zeroed(),
    })
}

/// Nothing where the system does not tell.
#[allow(unsafe_code)]
pub fn count_parameters(function: Opaque, block: Option<[u32; 3]>) -> Option<usize> {
    let page = page_size()?;
    // Later parameters lie lower, so a long one runs only into pages that have been read anyway.
    let pages = Pages::zeroed((1 + MAX_PARAMETERS) * page + CELL_BYTES).ok()?;
    let mut table = Scratch::zeroed(MAX_PARAMETERS).ok()?;
    for (index, slot) in table.iter_mut().enumerate() {
        *slot = pages.address() + (MAX_PARAMETERS - index) * page;
    }
    let node = node_of(function, block, &table).ok()?;
    let graph = output(|graph| cuGraphCreate(graph, 0)).ok()?;
    let params = Opaque(&raw const node as usize);
    // SAFETY: the node has C's layout, and each slot leads to as many bytes as a kernel can take.
    let added = unsafe { cuGraphAddKernelNode(&mut Opaque(0), graph, Opaque(0), 0, params) };
    cuGraphDestroy(graph).and(added).ok()?;
    let read = pages_read(&pages[..(1 + MAX_PARAMETERS) * page], page)?;
    // No parameter has the first page. A sandbox may call every page read, as may locked memory.
    match read.iter().position(|&flags| flags & 1 != 0) {
        Some(0) => None,
        lowest => Some(lowest.map_or(0, |lowest| 1 + MAX_PARAMETERS - lowest)),
    }
}

#[allow(unsafe_code)]
fn page_size() -> Option<usize> {
    #[cfg(target_os = "linux")]
    // SAFETY: it takes and gives a number.
    return usize::try_from(unsafe { libc::sysconf(libc::_SC_PAGESIZE) }).ok();
    #[cfg(not(target_os = "linux"))]
    None
}

#[allow(unsafe_code, unused_variables, unused_mut)]
fn pages_read(memory: &[u8], page: usize) -> Option<Vec<u8>> {
    let mut flags = vec![0; memory.len() / page];
    #[cfg(target_os = "linux")]
    // SAFETY: the memory is mapped and starts on a page, and there is a byte for each page.
    if unsafe { libc::mincore(memory.as_ptr() as _, memory.len(), flags.as_mut_ptr()) } == 0 {
        return Some(flags);
    }
    None
}
