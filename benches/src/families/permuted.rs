//! Copies of a dense row-major tensor with its axes permuted.

use std::array;

use rankwise::prelude::*;
use strided_view::{StridedView, StridedViewMut};

use crate::harness::{Case, Element, OURS, PLAIN, Suite, gathered, row_major_strides, samples};

/// Output axis `k` is axis `axes[k]` of a source with these extents.
pub struct Permutation {
    pub extents: Vec<usize>,
    pub axes: Vec<usize>,
}

impl Permutation {
    fn output_extents(&self) -> Vec<usize> {
        self.axes.iter().map(|&axis| self.extents[axis]).collect()
    }

    fn source_strides(&self) -> Vec<isize> {
        let strides = row_major_strides(&self.extents);
        self.axes.iter().map(|&axis| strides[axis]).collect()
    }

    /// A case with no contender yet but memcpy.
    pub fn case<'a, T: Element>(&self, source: &'a [T]) -> Case<'a, T> {
        Case::new(gathered(
            source,
            &self.output_extents(),
            &self.source_strides(),
        ))
        .memcpy(source)
    }

    pub fn with_strided_perm<'a, T: Element>(
        &self,
        case: Case<'a, T>,
        source: &'a [T],
    ) -> Case<'a, T> {
        let extents = self.output_extents();
        let strides = row_major_strides(&extents);
        let from = StridedView::new(source, &extents, &self.source_strides(), 0).unwrap();
        case.with("strided-perm", move |output| {
            let mut to = StridedViewMut::new(output, &extents, &strides, 0).unwrap();
            strided_perm::copy_into(&mut to, &from, threadteam::Exec::serial()).unwrap();
        })
    }

    /// Adds the `transpose` crate if the permutation is a batch of matrix transpositions.
    fn with_transpose<'a, T: Element>(&self, case: Case<'a, T>, source: &'a [T]) -> Case<'a, T> {
        let rank = self.axes.len();
        let fixed = (0..rank)
            .take_while(|&axis| self.axes[axis] == axis)
            .count();
        let split = self.axes[fixed];
        if !self.axes[fixed..]
            .iter()
            .copied()
            .eq((split..rank).chain(fixed..split))
        {
            return case;
        }
        let [height, width]: [usize; 2] =
            [fixed..split, split..rank].map(|axes| self.extents[axes].iter().product());
        case.with("transpose", move |output| {
            for (from, to) in source
                .chunks(width * height)
                .zip(output.chunks_mut(width * height))
            {
                transpose::transpose(from, to, width, height);
            }
        })
    }

    /// Adds every peer library, each with a static rank where it has one.
    fn with_peers<'a, T: Element, const RANK: usize>(
        &self,
        case: Case<'a, T>,
        source: &'a [T],
    ) -> Case<'a, T>
    where
        [usize; RANK]: ndarray::IntoDimension + mdarray::IntoShape,
    {
        let extents: [usize; RANK] = array::from_fn(|axis| self.extents[axis]);
        let axes: [usize; RANK] = array::from_fn(|axis| self.axes[axis]);
        let output_extents = axes.map(|axis| extents[axis]);
        let from = ndarray::ArrayView::from_shape(extents, source)
            .unwrap()
            .permuted_axes(axes);
        let mapping = mdarray::StridedMapping::new(
            mdarray::IntoShape::into_shape(output_extents),
            &self.source_strides(),
        );
        // SAFETY: the mapping is a permutation of the source's own.
        let strided = unsafe {
            mdarray::View::<T, _, mdarray::Strided>::new_unchecked(source.as_ptr(), mapping)
        };
        let case = case
            .with("ndarray", move |output| {
                ndarray::ArrayViewMut::from_shape(output_extents, output)
                    .unwrap()
                    .assign(&from)
            })
            .with("mdarray", move |output| {
                mdarray::ViewMut::from(output)
                    .into_shape(output_extents)
                    .assign(&strided)
            });
        self.with_transpose(self.with_strided_perm(case, source), source)
    }
}

/// Adds rankwise with a rank that is known only at run time.
pub fn with_dyn_rank<'a, T: Element>(
    case: Case<'a, T>,
    name: &'static str,
    permutation: &Permutation,
    source: &'a [T],
) -> Case<'a, T> {
    let extents = permutation.output_extents();
    let from = View::<T, DynRank>::from_shape_slice(&permutation.extents[..], source)
        .unwrap()
        .permute(&permutation.axes[..]);
    case.with(name, move |output| {
        ViewMut::<T, DynRank>::from_shape_slice(&extents[..], output)
            .unwrap()
            .assign(from.view())
    })
}

/// Nested loops over the output, with constant bounds and source strides.
macro_rules! plain_loops {
    ($output:ident, $source:ident, $to:expr, $from:expr, $strides:ident;) => {
        $output[$to] = $source[$from]
    };
    ($output:ident, $source:ident, $to:expr, $from:expr, $strides:ident; $axis:literal $extent:literal $($rest:literal)*) => {
        for index in 0..$extent {
            plain_loops!($output, $source, $to * $extent + index, $from + index * $strides[$axis], $strides; $($rest)*);
        }
    };
}

const fn constant_strides<const RANK: usize>(extents: [usize; RANK]) -> [usize; RANK] {
    let mut strides = [1; RANK];
    let mut axis = RANK - 1;
    while axis > 0 {
        strides[axis - 1] = strides[axis] * extents[axis];
        axis -= 1;
    }
    strides
}

/// A function from a source to its case. The shapes are types, so this has to be a macro.
macro_rules! permuted {
    ($element:ty, [$($extent:tt),+] by [$($axis:tt),+] to [$($output:tt),+]) => {{
        fn case(source: &[$element]) -> Case<'_, $element> {
            const RANK: usize = [$($axis),+].len();
            const STRIDES: [usize; RANK] = constant_strides([$($extent),+]);
            const COUNT: usize = 1 $(* $extent)+;
            type Runtime = ($(permuted!(@dyn $extent),)+);
            let permutation = Permutation { extents: vec![$($extent),+], axes: vec![$($axis),+] };
            let fixed = View::<$element, shape![$($extent),+]>::from_slice(source).unwrap();
            let runtime = View::<$element, Runtime>::from_shape_slice([$($extent),+], source).unwrap();
            let case = permutation
                .case(source)
                .with(OURS, move |output| {
                    ViewMut::<$element, shape![$($output),+]>::from_slice(output).unwrap().assign(fixed.permute(axes![$($axis),+]));
                })
                .with("rankwise, Dyn", move |output| {
                    ViewMut::<$element, Runtime>::from_shape_slice([$($output),+], output).unwrap().assign(runtime.permute(axes![$($axis),+]));
                });
            let case = with_dyn_rank(case, "rankwise, DynRank", &permutation, source);
            permutation.with_peers::<$element, RANK>(case, source).with(PLAIN, move |output| {
                let (output, source) = (&mut output[..COUNT], &source[..COUNT]);
                plain_loops!(output, source, 0, 0, STRIDES; $($axis $output)+);
            })
        }
        Workload { count: 1 $(* $extent)+, case }
    }};
    (@dyn $extent:tt) => { Dyn };
}

/// A permuted copy with all its contenders.
pub struct Workload<T> {
    count: usize,
    pub case: fn(&[T]) -> Case<'_, T>,
}

impl<T: Element> Workload<T> {
    pub fn source(&self) -> Vec<T> {
        samples(self.count, 1)
    }

    fn add(self, suite: &mut Suite<'_>, name: &str) {
        suite.case(name, |budget| (self.case)(&self.source()).run(budget));
    }
}

pub const TRANSPOSE_1024: Workload<f32> = permuted!(f32, [1024, 1024] by [1, 0] to [1024, 1024]);
pub const PLANAR_1080P: Workload<u8> =
    permuted!(u8, [1080, 1920, 3] by [2, 0, 1] to [3, 1080, 1920]);

#[rustfmt::skip]
pub fn standard(suite: &mut Suite<'_>) {
    permuted!(f32, [64, 64] by [1, 0] to [64, 64]).add(suite, "transpose 64²");
    permuted!(f32, [256, 256] by [1, 0] to [256, 256]).add(suite, "transpose 256²");
    permuted!(f32, [1000, 1000] by [1, 0] to [1000, 1000]).add(suite, "transpose 1000²");
    TRANSPOSE_1024.add(suite, "transpose 1024²");
    permuted!(f32, [4096, 4096] by [1, 0] to [4096, 4096]).add(suite, "transpose 4096²");
    permuted!(u8, [2048, 2048] by [1, 0] to [2048, 2048]).add(suite, "transpose 2048² u8");
    permuted!(u16, [2048, 2048] by [1, 0] to [2048, 2048]).add(suite, "transpose 2048² u16");
    permuted!(f64, [2048, 2048] by [1, 0] to [2048, 2048]).add(suite, "transpose 2048² f64");
    PLANAR_1080P.add(suite, "HWC to CHW, 1080p u8");
    permuted!(u8, [3, 1080, 1920] by [1, 2, 0] to [1080, 1920, 3]).add(suite, "CHW to HWC, 1080p u8");
    permuted!(f32, [224, 224, 3] by [2, 0, 1] to [3, 224, 224]).add(suite, "HWC to CHW, 224²");
    permuted!(f32, [3, 224, 224] by [1, 2, 0] to [224, 224, 3]).add(suite, "CHW to HWC, 224²");
    permuted!(f32, [8, 64, 56, 56] by [0, 2, 3, 1] to [8, 56, 56, 64]).add(suite, "NCHW to NHWC, 8×64×56×56");
    permuted!(f32, [8, 512, 12, 64] by [0, 2, 1, 3] to [8, 12, 512, 64]).add(suite, "`[8,512,12,64]` by (0,2,1,3)");
    permuted!(f32, [16, 16, 16, 16, 16, 16] by [5, 4, 3, 2, 1, 0] to [16, 16, 16, 16, 16, 16]).add(suite, "16⁶, axes reversed");
    permuted!(f32, [8, 4, 6, 10, 12, 14] by [3, 1, 5, 0, 4, 2] to [10, 4, 14, 8, 12, 6]).add(suite, "`[8,4,6,10,12,14]` by (3,1,5,0,4,2)");
    permuted!(f32, [128, 128, 128] by [2, 1, 0] to [128, 128, 128]).add(suite, "128³ in column-major order");
}

#[rustfmt::skip]
pub fn further(suite: &mut Suite<'_>) {
    permuted!(i16, [480000, 2] by [1, 0] to [2, 480000]).add(suite, "stereo i16 to planes");
    permuted!(i16, [6, 480000] by [1, 0] to [480000, 6]).add(suite, "six i16 planes to frames");
    permuted!(f32, [96000, 8] by [1, 0] to [8, 96000]).add(suite, "eight channels to planes");
    permuted!(f32, [6, 96000] by [1, 0] to [96000, 6]).add(suite, "six planes to frames");
    permuted!(u8, [720, 1280, 4] by [2, 0, 1] to [4, 720, 1280]).add(suite, "RGBA to planes, 720p u8");
    permuted!(u8, [720, 1280, 4] by [1, 0, 2] to [1280, 720, 4]).add(suite, "transpose RGBA, 720p u8");
    permuted!(u8, [720, 1280, 3] by [1, 0, 2] to [1280, 720, 3]).add(suite, "transpose RGB, 720p u8");
    permuted!(f32, [256, 256, 3, 3] by [2, 3, 1, 0] to [3, 3, 256, 256]).add(suite, "weights OIHW to HWIO, 256×256×3×3");
    permuted!(f32, [256, 256, 3, 3] by [0, 2, 3, 1] to [256, 3, 3, 256]).add(suite, "weights OIHW to OHWI, the same");
    permuted!(f32, [3, 14, 16, 14, 16] by [1, 3, 0, 2, 4] to [14, 14, 3, 16, 16]).add(suite, "16² patches of 3×224², planar");
    permuted!(f32, [3, 14, 16, 14, 16] by [1, 3, 2, 4, 0] to [14, 14, 16, 16, 3]).add(suite, "16² patches of 3×224², packed");
    permuted!(f32, [20000, 3, 3] by [0, 2, 1] to [20000, 3, 3]).add(suite, "transpose 20000 of 3²");
    permuted!(f32, [20000, 4, 4] by [0, 2, 1] to [20000, 4, 4]).add(suite, "transpose 20000 of 4²");
    permuted!(f32, [37, 41, 43] by [2, 0, 1] to [43, 37, 41]).add(suite, "`[37,41,43]` by (2,0,1)");
    permuted!(f32, [1001, 777] by [1, 0] to [777, 1001]).add(suite, "transpose 1001×777");
    permuted!(f32, [3001, 2777] by [1, 0] to [2777, 3001]).add(suite, "transpose 3001×2777");
}

/// A row with rankwise alone, at a runtime rank.
fn alone<T: Element>(suite: &mut Suite<'_>, name: &str, extents: &[usize], axes: &[usize]) {
    let permutation = Permutation {
        extents: extents.to_vec(),
        axes: axes.to_vec(),
    };
    suite.case(name, |budget| {
        let source: Vec<T> = samples(extents.iter().product(), 1);
        with_dyn_rank(permutation.case(&source), OURS, &permutation, &source).run(budget / 2)
    });
}

/// Rows a multiple of 4 KiB apart, on one side or on both, compete for the same places in the caches.
pub fn page_strides(suite: &mut Suite<'_>) {
    fn transpose<T: Element>(suite: &mut Suite<'_>, rows: usize, columns: usize) {
        let name = format!("transpose {rows}×{columns} {}", std::any::type_name::<T>());
        alone::<T>(suite, &name, &[rows, columns], &[1, 0]);
    }
    transpose::<f32>(suite, 1024, 1024);
    transpose::<f32>(suite, 1024, 2048);
    transpose::<f32>(suite, 1000, 1024);
    transpose::<f32>(suite, 1024, 1000);
    transpose::<f32>(suite, 100, 1024);
    transpose::<f32>(suite, 1024, 100);
    transpose::<f64>(suite, 512, 512);
    transpose::<u16>(suite, 2048, 2048);
    transpose::<u8>(suite, 1024, 4096);
    alone::<f32>(suite, "`[64,32,512]` reversed", &[64, 32, 512], &[2, 1, 0]);
}

/// Each size has ten times the bytes of the one before.
pub fn growth(suite: &mut Suite<'_>) {
    for side in [70, 221, 700, 2214, 7000] {
        alone::<f32>(suite, &format!("transpose {side}²"), &[side, side], &[1, 0]);
    }
    for side in [120, 379, 1200, 3795] {
        let name = format!("HWC to CHW, {side}²");
        alone::<f32>(suite, &name, &[side, side, 3], &[2, 0, 1]);
    }
}
