//! A transform of narrower values into doubles, between tensors that have no gaps.
//!
//! cuDNN then reads `alpha` and `beta` in the width of whichever kernel it chooses, and its manual
//! does not say so. In four dimensions cuDNN 9.19 keeps the rule here, which `TransformsTest`
//! compares with the installed library. In others it keeps none, so we make the call in four.

use crate::queries::Shape;
use crate::scalars::element_width;

const RANK: usize = 4;
// The innermost dimension first.
const NCHW: [usize; RANK] = [3, 2, 1, 0];
const NHWC: [usize; RANK] = [1, 3, 2, 0];

#[derive(Clone, Copy)]
struct Axis {
    size: i32,
    /// In the source and in the target.
    strides: [i32; 2],
}

/// Its shapes have four dimensions. They are those of a piece, if the whole needs more.
pub struct Widening {
    pub from: Shape,
    pub to: Shape,
    pub is_reshaped: bool,
    across_pieces: Vec<Axis>,
    element_bytes: usize,
}

impl Widening {
    pub fn of(from: &Shape, to: &Shape) -> Option<Self> {
        if from.sizes[..from.rank] != to.sizes[..to.rank] || !from.is_dense() || !to.is_dense() {
            return None;
        }
        let element_bytes = element_width(from.data_type)?.bytes;
        let (is_reshaped, mut shapes, mut across_pieces) =
            (from.rank != RANK, [*from, *to], vec![]);
        if is_reshaped {
            let mut axes = fewest_axes(from, to);
            while axes.len() > RANK {
                let shortest = (0..axes.len()).min_by_key(|&index| axes[index].size)?;
                across_pieces.push(axes.remove(shortest));
            }
            axes.resize(RANK, Axis { size: 1, strides: [1; 2] });
            for (side, shape) in shapes.iter_mut().enumerate() {
                shape.rank = RANK;
                for (index, axis) in axes.iter().rev().enumerate() {
                    (shape.sizes[index], shape.strides[index]) = (axis.size, axis.strides[side]);
                }
            }
        }
        let [from, to] = shapes;
        Some(Self { from, to, is_reshaped, across_pieces, element_bytes })
    }

    /// `blends` says whether `beta` is other than zero.
    pub fn reads_doubles(&self, blends: bool) -> bool {
        let Self { from, to, .. } = self;
        let turns = |one: &Shape, other: &Shape| one.is_packed(NCHW) && is_nhwc(other);
        let keeps_layout = from.strides[..RANK] == to.strides[..RANK]
            && (from.is_packed(NCHW) || from.is_packed(NHWC));
        !from.is_dense()
            || !to.is_dense()
            || turns(from, to)
            || turns(to, from)
            || (blends && !keeps_layout)
    }

    /// Where each piece starts in the source and in the target, in bytes.
    pub fn offsets(&self) -> impl Iterator<Item = [usize; 2]> {
        let pieces = self.across_pieces.iter().map(|axis| axis.size as usize).product();
        (0..pieces).map(|mut rest: usize| {
            let mut start = [0; 2];
            for Axis { size, strides } in &self.across_pieces {
                let index = rest % *size as usize;
                start = [0, 1].map(|side| start[side] + index * strides[side] as usize);
                rest /= *size as usize;
            }
            [start[0] * self.element_bytes, start[1] * size_of::<f64>()]
        })
    }
}

/// The source's innermost first, and those as one that follow each other in the target too.
fn fewest_axes(from: &Shape, to: &Shape) -> Vec<Axis> {
    let axis =
        |at: usize| Axis { size: from.sizes[at], strides: [from.strides[at], to.strides[at]] };
    let mut axes = Vec::from_iter((0..from.rank).map(axis).filter(|axis| axis.size > 1));
    axes.sort_by_key(|axis| axis.strides[0]);
    axes.dedup_by(|outer, inner| {
        let follows = inner.strides[1].checked_mul(inner.size) == Some(outer.strides[1]);
        let both = inner.size.checked_mul(outer.size).filter(|_| follows);
        both.map(|size| inner.size = size).is_some()
    });
    axes
}

/// Here the strides of dimensions with one element count too.
fn is_nhwc(tensor: &Shape) -> bool {
    let ([_, c, h, w, ..], [n_step, c_step, h_step, w_step, ..]) = (tensor.sizes, tensor.strides);
    tensor.is_packed(NHWC)
        && c_step == 1
        && n_step >= h_step.max(w_step)
        && (w_step == c || [h, w] == [1, 1])
}
