//! Every kernel and instruction set, against scalar loops.

use core::fmt::Debug;
use std::vec;
use std::vec::Vec;

use fastrand::Rng;

use super::entry::reduce_at_run_time;
use super::inline::reduce_compactly;
use super::job::Job;
use super::plan::{ReducePlan, Request};
use super::{
    ArgExtreme, Deviations, HasMean, Logical, Max, Min, Numeric, Product, Reducer, Squares, Sum,
};
use crate::element::{Primitive, is_nan};
use crate::shape::reduce::AxisSet;
use crate::simd::on_each_instruction_set;

/// Strides for a buffer, with the offset of index zero.
#[derive(Debug)]
struct BufferLayout {
    strides: Vec<isize>,
    origin: usize,
    len: usize,
}

impl BufferLayout {
    /// Half of all layouts are dense, and half are in row-major order.
    fn random(rng: &mut Rng, extents: &[usize]) -> Self {
        let mut order: Vec<usize> = (0..extents.len()).rev().collect();
        if rng.bool() {
            rng.shuffle(&mut order);
        }
        let irregular = rng.bool();
        let mut random_flag = || usize::from(irregular && rng.u8(..4) == 0);
        let (mut strides, mut origin, mut len) = (vec![0; extents.len()], 0, 1);
        for axis in order {
            let stride = len * (1 + random_flag());
            strides[axis] = stride as isize;
            if random_flag() == 1 {
                strides[axis] *= -1;
                origin += stride * extents[axis].saturating_sub(1);
            }
            len = stride * extents[axis].max(1) + random_flag();
        }
        Self {
            strides,
            origin,
            len,
        }
    }
}

#[derive(Debug)]
struct Problem {
    extents: Vec<usize>,
    reduced: u32,
    source: BufferLayout,
    output: BufferLayout,
}

impl Problem {
    fn new(rng: &mut Rng, extents: Vec<usize>, reduced: u32) -> Self {
        let mut output_extents = extents.clone();
        AxisSet(reduced).write_output_dims(&extents, true, &mut output_extents);
        let mut output = BufferLayout::random(rng, &output_extents);
        for (axis, stride) in output.strides.iter_mut().enumerate() {
            *stride *= isize::from(!AxisSet(reduced).contains(axis));
        }
        Self {
            source: BufferLayout::random(rng, &extents),
            extents,
            reduced,
            output,
        }
    }

    /// Extents are near the register widths, the chain lengths and the blocks.
    fn random(rng: &mut Rng) -> Self {
        let mut max_len = if cfg!(miri) { 200 } else { 3000 };
        let mut extents: Vec<usize> = (0..rng.usize(1..=4))
            .map(|_| {
                let max_extent = [2, 4, 4, 10, 40, 150, 6000][rng.usize(..7)];
                let extent = rng.usize(1..=max_extent.min(max_len));
                max_len /= extent;
                if rng.u8(..60) == 0 { 0 } else { extent }
            })
            .collect();
        rng.shuffle(&mut extents);
        let reduced = rng.u32(..1 << extents.len());
        Self::new(rng, extents, reduced)
    }

    /// For each offset in the output buffer that is an output, its elements in row-major order.
    fn collect_groups<T: Copy>(&self, buffer: &[T]) -> Vec<Option<Vec<T>>> {
        let mut groups = vec![None; self.output.len];
        let at_least_one = |(axis, &extent): (usize, &usize)| {
            extent.max(usize::from(AxisSet(self.reduced).contains(axis)))
        };
        let extents: Vec<usize> = self.extents.iter().enumerate().map(at_least_one).collect();
        for mut flat in 0..extents.iter().product() {
            let (mut from, mut to) = (self.source.origin as isize, self.output.origin as isize);
            for axis in (0..extents.len()).rev() {
                let index = (flat % extents[axis]) as isize;
                flat /= extents[axis];
                from += index * self.source.strides[axis];
                to += index * self.output.strides[axis];
            }
            let group: &mut Vec<T> = groups[to as usize].get_or_insert_default();
            if extents == self.extents {
                group.push(buffer[from as usize]);
            }
        }
        groups
    }

    /// Runs the shared kernels, or the loops for bare metal.
    fn run<R: Reducer + Default>(&self, path: &str, source: &[R::Input], output: &mut [R::Output]) {
        let request = Request {
            extents: &self.extents,
            strides: [&self.output.strides, &self.source.strides, &[]],
            reduced: AxisSet(self.reduced),
        };
        let source = source.as_ptr().wrapping_add(self.source.origin);
        let output = output.as_mut_ptr().wrapping_add(self.output.origin);
        let mut space = [core::mem::MaybeUninit::uninit(); 8];
        // SAFETY: each buffer is as long as its layout needs.
        unsafe {
            if path != BARE_METAL_PATH {
                reduce_at_run_time(&request, R::default(), source, output);
            } else if let Some(nests) = ReducePlan::new(&request, R::ORDERED, &mut space) {
                reduce_compactly(&Job::from_plan(R::default(), (source, output), &nests));
            }
        }
    }
}

const BARE_METAL_PATH: &str = "bare metal";

fn on_each_path(mut check: impl FnMut(&'static str)) {
    on_each_instruction_set(&mut check);
    check(BARE_METAL_PATH);
}

/// Elements are chosen so that the arithmetic is exact in any order. `oracle` is given an output's
/// elements and what the output held before.
fn assert_matches_oracle<R: Reducer<Output: Debug + PartialOrd> + Default>(
    element: fn(&mut Rng) -> R::Input,
    initial_output: fn(usize) -> R::Output,
    oracle: fn(&[R::Input], R::Output) -> R::Output,
) {
    let mut rng = Rng::with_seed(4);
    let listed = [
        (vec![2, 5, 2, 9, 2], 0b10100),
        (vec![60, 7, 5], 0b010),
        (vec![40, 3, 2], 0b111),
        (vec![70, 3000], 0b01),
        (vec![9000, 3], 0b01),
        (vec![2, 33000], 0b10),
    ];
    let listed = listed.iter().cycle().take(if cfg!(miri) { 1 } else { 9 });
    let mut problems: Vec<Problem> = listed
        .map(|(extents, reduced)| Problem::new(&mut rng, extents.clone(), *reduced))
        .collect();
    problems.extend((0..if cfg!(miri) { 8 } else { 300 }).map(|_| Problem::random(&mut rng)));
    for problem in problems {
        let source: Vec<R::Input> = (0..problem.source.len).map(|_| element(&mut rng)).collect();
        let groups = problem.collect_groups(&source);
        if R::NEEDS_ELEMENTS && groups.iter().flatten().any(Vec::is_empty) {
            continue;
        }
        let expected: Vec<R::Output> = (groups.iter().enumerate())
            .map(|(index, group)| {
                group.as_ref().map_or(initial_output(index), |group| {
                    oracle(group, initial_output(index))
                })
            })
            .collect();
        on_each_path(|path| {
            let mut output: Vec<R::Output> = (0..groups.len()).map(initial_output).collect();
            problem.run::<R>(path, &source, &mut output);
            for (index, (&actual, &expected)) in output.iter().zip(&expected).enumerate() {
                let both_nan = is_nan(actual) && is_nan(expected);
                assert!(
                    actual == expected || both_nan,
                    "{actual:?} for {expected:?} at {index}, with {path:?} on {problem:?}"
                );
            }
        });
    }
}

fn random_small_value<T: From<i8>>(rng: &mut Rng) -> T {
    rng.i8(-9..=9).into()
}

/// Returns values with ties, and occasionally a NaN or an infinity.
fn random_edge_case_value<T: From<f32>>(rng: &mut Rng) -> T {
    T::from(match rng.u16(..900) {
        0 => f32::NAN,
        1 => f32::INFINITY,
        2..=30 => f32::NEG_INFINITY,
        _ => f32::from(rng.i16(-200..200)),
    })
}

/// The first NaN, or else the first element that is at least as extreme as all others.
fn find_first_extreme<T: Primitive>(elements: &[T], is_more_extreme: fn(&T, &T) -> bool) -> usize {
    let nan = elements.iter().position(|x| x.partial_cmp(x).is_none());
    nan.unwrap_or_else(|| {
        (0..elements.len()).fold(0, |best, at| {
            if is_more_extreme(&elements[at], &elements[best]) {
                at
            } else {
                best
            }
        })
    })
}

macro_rules! float_tests {
    ($($module:ident: $float:ty),+) => {$(
        mod $module {
            use super::*;

            const INITIAL_OUTPUT: fn(usize) -> $float = |index| (index % 5) as $float;

            #[test]
            fn sums() {
                assert_matches_oracle::<Numeric<$float, Sum>>(random_small_value, INITIAL_OUTPUT, |xs, _| xs.iter().sum());
                assert_matches_oracle::<Numeric<$float, Squares>>(random_small_value, INITIAL_OUTPUT, |xs, _| xs.iter().map(|x| x * x).sum());
            }

            #[test]
            fn sums_preserve_infinities() {
                let element = |rng: &mut Rng| Some(random_edge_case_value::<$float>(rng)).filter(|x| !x.is_nan()).unwrap_or(0.0).max(-9.0);
                assert_matches_oracle::<Numeric<$float, Sum>>(element, INITIAL_OUTPUT, |xs, _| xs.iter().sum());
            }

            #[test]
            fn deviations() {
                assert_matches_oracle::<Numeric<$float, Deviations>>(random_small_value, INITIAL_OUTPUT, |xs, center| {
                    xs.iter().map(|x| (x - center) * (x - center)).sum::<$float>() / xs.len() as $float
                });
            }

            #[test]
            fn products() {
                let element = |rng: &mut Rng| if rng.bool() { 1.0 } else { -1.0 };
                assert_matches_oracle::<Numeric<$float, Product>>(element, INITIAL_OUTPUT, |xs, _| xs.iter().product());
            }

            #[test]
            fn extremes() {
                assert_matches_oracle::<Numeric<$float, Max>>(random_edge_case_value, INITIAL_OUTPUT, |xs, _| xs[find_first_extreme(xs, <$float>::gt)]);
                assert_matches_oracle::<Numeric<$float, Min>>(random_edge_case_value, INITIAL_OUTPUT, |xs, _| xs[find_first_extreme(xs, <$float>::lt)]);
            }

            #[test]
            fn positions() {
                assert_matches_oracle::<ArgExtreme<$float, Max>>(random_edge_case_value, |_| 7, |xs, _| find_first_extreme(xs, <$float>::gt));
            }
        }
    )+};
}
float_tests!(single: f32, double: f64);

#[test]
fn integers() {
    assert_matches_oracle::<Numeric<i32, Sum>>(random_small_value, |_| 7, |xs, _| xs.iter().sum());
    assert_matches_oracle::<ArgExtreme<u8, Min>>(
        |rng| rng.u8(..).saturating_mul(40).max(1),
        |_| 7,
        |xs, _| find_first_extreme(xs, u8::lt),
    );
}

#[test]
fn integer_means_do_not_overflow() {
    assert_matches_oracle::<<u16 as HasMean>::MeanReducer>(
        |rng| rng.u16(65_530..),
        |_| 7,
        |xs, _| (xs.iter().map(|&x| u64::from(x)).sum::<u64>() / xs.len() as u64) as u16,
    );
}

#[test]
fn logic() {
    assert_matches_oracle::<Logical<false>>(
        |rng| rng.u8(..50) == 0,
        |_| true,
        |xs, _| xs.contains(&true),
    );
    assert_matches_oracle::<Logical<true>>(
        |rng| rng.u8(..50) > 0,
        |_| false,
        |xs, _| !xs.contains(&false),
    );
}

/// Equal terms are the hard case: every rounding error has the same sign.
#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn rounding_error_is_bounded() {
    let mut rng = Rng::with_seed(5);
    for extents in [[200_000, 1], [100_000, 3], [20_000, 9], [3000, 140]] {
        for _ in 0..3 {
            let (problem, term) = (Problem::new(&mut rng, extents.to_vec(), 0b01), rng.f32());
            let exact = f64::from(term) * extents[0] as f64;
            on_each_path(|path| {
                let mut output = vec![exact as f32; problem.output.len];
                problem.run::<Numeric<f32, Sum>>(
                    path,
                    &vec![term; problem.source.len],
                    &mut output,
                );
                let near = |&sum: &f32| (f64::from(sum) / exact - 1.0).abs() < 1e-6;
                assert!(output.iter().all(near), "{path:?} on {problem:?}");
            });
        }
    }
}

#[test]
fn contiguous_integer_sums_are_exact_or_the_marker() {
    fn check<T: Primitive + Debug + Into<i128> + TryFrom<i128>>(low: T, high: T) {
        let mut rng = Rng::with_seed(6);
        let (low, high) = (low.into(), high.into());
        for len in 1..if cfg!(miri) { 70 } else { 300 } {
            // Two large terms among small ones make a sum that is near a limit of `T`.
            let limit = if rng.bool() { low } else { high };
            let mut terms = vec![0; len];
            for term in [limit / 2, limit / 2, 1, rng.i128(low.max(-3)..=2)] {
                terms[rng.usize(..len)] = term;
            }
            let expected = T::try_from(terms.iter().sum()).ok();
            let actual =
                T::compute_marked_sum(len, |index| T::try_from(terms[index]).ok().unwrap());
            match expected {
                Some(expected) => assert_eq!(actual, expected, "{terms:?}"),
                None => assert!(T::is_overflow_marker(actual), "{terms:?}"),
            }
        }
    }
    check(u8::MIN, u8::MAX);
    check(u16::MIN, u16::MAX);
    check(i16::MIN, i16::MAX);
    check(i32::MIN, i32::MAX);
    check(i64::MIN, i64::MAX);
    check(u64::MIN, u64::MAX);
}
