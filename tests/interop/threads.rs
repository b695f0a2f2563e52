use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use rankwise::prelude::*;
use rankwise::{PARALLEL_MIN_BYTES, PARALLEL_MIN_ELEMENTS};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::support::{Scattered, indices, panic_message};

/// A pool of its own makes the loops split on any machine.
static POOL: LazyLock<ThreadPool> = LazyLock::new(|| {
    let builder = ThreadPoolBuilder::new().num_threads(3);
    builder.thread_name(|_| "ours".into()).build().unwrap()
});

/// Extents with a few more than `len` elements, of which any axis may be the long one.
fn large_dims(rng: &mut fastrand::Rng, len: usize) -> Vec<usize> {
    let mut dims: Vec<usize> = (0..rng.usize(..4)).map(|_| rng.usize(1..20)).collect();
    let long = len / dims.iter().product::<usize>() + 1;
    dims.insert(rng.usize(..=dims.len()), long);
    dims
}

#[test]
fn zip_and_map_agree_with_plain_loops() {
    let mut rng = fastrand::Rng::with_seed(5);
    for _ in 0..8 {
        let dims = large_dims(&mut rng, PARALLEL_MIN_ELEMENTS);
        let a = Scattered::new(&mut rng, &dims, |at| at as u32);
        let row = Scattered::new(&mut rng, &dims[dims.len() - 1..], |at| 7 * at as u64);
        let mut out = Scattered::new(&mut rng, &dims, |at| at as u64);
        let sums = std::iter::zip(a.values(), row.values().into_iter().cycle());
        let sums: Vec<u64> = sums.map(|(a, b)| u64::from(a) + b).collect();
        let mut expected = out.clone();
        let pairs = expected.view_mut().into_iter().zip(&sums);
        pairs.for_each(|(out, sum)| *out = 2 * (*out + sum));

        POOL.install(|| {
            zip((out.view_mut(), a.view(), row.view()))
                .par_for_each(|out, &a, b| *out += u64::from(a) + b);
            out.view_mut().par_map_inplace(|x| *x *= 2);
            assert!(out == expected, "{dims:?}");
            let mapped = zip((a.view(), row.view())).par_map(|&a, b| u64::from(a) + b);
            assert!(mapped.as_slice() == sums, "{dims:?}");
            let boxed = mapped.to_order(ColMajor).par_map(|&sum| Box::new(sum));
            assert!(boxed.into_iter().map(|sum| *sum).eq(sums), "{dims:?}");
        });
    }
}

#[test]
fn assign_agrees_with_a_plain_loop_and_refuses_before_writing() {
    let mut rng = fastrand::Rng::with_seed(6);
    for _ in 0..6 {
        let dims = large_dims(&mut rng, PARALLEL_MIN_BYTES / 16);
        let source = Scattered::new(&mut rng, &dims, |at| at as u128);
        let mut out = Scattered::new(&mut rng, &dims, |_| 0);
        let mut expected = out.clone();
        let too_deep = source
            .view()
            .broadcast_with::<DynRank>([&[2], &dims[..]].concat());
        assert!(
            POOL.install(|| out.view_mut().try_par_assign(too_deep))
                .is_err()
        );
        assert!(out == expected);
        let pairs = expected.view_mut().into_iter().zip(source.values());
        pairs.for_each(|(out, value)| *out = value);
        POOL.install(|| out.view_mut().par_assign(source.view()));
        assert!(out == expected, "{dims:?}");
    }
}

#[test]
fn small_loops_stay_on_the_calling_thread() {
    let caller = std::thread::current().id();
    let small = DynTensor::from_shape_elem([PARALLEL_MIN_ELEMENTS - 1], 0u8).unwrap();
    let threads = small.par_map(|_| std::thread::current().id());
    assert!(threads.iter().all(|&thread| thread == caller));
    assert!(
        DynTensor::<u8>::default()
            .par_map(|_| -> u8 { unreachable!() })
            .is_empty()
    );
}

#[test]
fn large_loops_spread_over_the_callers_pool() {
    let large = DynTensor::from_shape_elem([PARALLEL_MIN_ELEMENTS], ()).unwrap();
    let (arrived, start) = (AtomicUsize::new(0), Instant::now());
    let body = |(): &()| {
        assert_eq!(std::thread::current().name(), Some("ours"));
        arrived.fetch_or(1 << rayon::current_thread_index().unwrap(), SeqCst);
        while arrived.load(SeqCst).count_ones() < 2 {
            assert!(
                start.elapsed() < Duration::from_secs(60),
                "no second thread came"
            );
            std::thread::yield_now();
        }
    };
    POOL.install(|| zip((&large,)).par_for_each(body));
}

#[test]
fn a_panic_leaks_nothing_and_drops_nothing_twice() {
    let side = 256;
    let positions = DynTensor::from_shape_fn([side, side], |at| at[0] * side + at[1]).unwrap();
    let token = Arc::new(());
    // Spare references turn a double drop into a wrong count.
    let spares = vec![token.clone(); side * side];
    for failing in [
        vec![0],
        vec![side * side / 2],
        vec![side * side - 1],
        vec![9, 40_000, 60_000],
    ] {
        let element = |position: &usize| {
            assert!(!failing.contains(position), "planned failure");
            token.clone()
        };
        let message = panic_message(|| POOL.install(|| positions.transpose().par_map(element)));
        assert_eq!(message, "planned failure");
        assert_eq!(Arc::strong_count(&token), spares.len() + 1);
    }
}

#[test]
fn axis_iterators_keep_their_order() {
    let mut a = Tensor3::<usize, 5, 7, 3>::zeros();
    POOL.install(|| {
        let planes = a.axis_iter_mut(Axis::<1>).into_par_iter();
        planes
            .enumerate()
            .for_each(|(at, mut plane)| plane.fill(at));
        assert_eq!(a, Tensor3::<_, 5, 7, 3>::from_fn(|[_, at, _]| at));
        let lanes = a.lanes(Axis::<2>).into_par_iter();
        let firsts: Vec<usize> = lanes.rev().map(|lane| lane[0]).collect();
        assert!(firsts.into_iter().eq((0..35).rev().map(|at| at % 7)));
        assert_eq!(
            Tensor2::<u8, 4, 0>::zeros()
                .axis_iter(Axis::<0>)
                .into_par_iter()
                .count(),
            4
        );
    });
}

#[test]
fn concat_split_and_flatten_agree_with_plain_loops() {
    let mut rng = fastrand::Rng::with_seed(7);
    for round in 0..12 {
        let dims = large_dims(
            &mut rng,
            (1 + round % 2) * PARALLEL_MIN_BYTES / size_of::<[f64; 4]>(),
        );
        let axis = rng.usize(..dims.len());
        let whole = Scattered::new(&mut rng, &dims, |at| [at as f64; 4]);
        let mut cuts: Vec<usize> = (0..rng.usize(..6))
            .map(|_| rng.usize(..=dims[axis]))
            .collect();
        cuts.extend([0, dims[axis]]);
        cuts.sort();
        let (mut parts, mut expected) = (vec![], vec![]);
        for cut in cuts.windows(2) {
            let mut part_dims = dims.clone();
            part_dims[axis] = cut[1] - cut[0];
            let mut part = Scattered::new(&mut rng, &part_dims, |_| [-1.0; 4]);
            parts.push(part.clone());
            for index in indices(&part_dims) {
                let mut outer = index.clone();
                outer[axis] += cut[0];
                *part.at_mut(&index) = *whole.at(&outer);
            }
            expected.push(part);
        }
        let mut joined = whole.clone();
        joined.view_mut().fill([-2.0; 4]);

        POOL.install(|| {
            let outputs: Vec<_> = parts.iter_mut().map(Scattered::view_mut).collect();
            whole.view().par_split_into(axis, outputs);
            assert!(parts == expected, "{dims:?} on axis {axis} at {cuts:?}");
            let mut views: Vec<_> = parts.iter().map(Scattered::view).collect();
            assert!(par_concat(axis, &views) == whole.view());
            par_concat_into(joined.view_mut(), axis, &views);
            assert!(joined == whole);

            let flat: Vec<_> = expected.iter().flat_map(Scattered::values).collect();
            let mut vector = par_flatten(RowMajor, &views);
            assert!(vector.as_slice() == flat);
            par_flatten_into(&mut vector, ColMajor, &views);
            assert!(
                vector
                    .iter()
                    .eq(views.iter().flat_map(|view| view.transpose()))
            );

            views.push(whole.view());
            assert!(try_par_concat_into(joined.view_mut(), axis, &views).is_err());
            assert!(joined == whole);
        });
    }
}

#[test]
fn channels_and_many_tiny_parts_are_shared_out_exactly() {
    let rows = PARALLEL_MIN_BYTES / 8 + 5;
    let column = |channel| DynTensor::from_shape_fn([rows, 1], |at| (3 * at[0] + channel) as u32);
    let planes = [0, 1, 2].map(|channel| column(channel).unwrap());
    let pixels = POOL.install(|| par_concat(1, &planes));
    assert!(pixels.iter().copied().eq(0..3 * rows as u32));
    let mut outputs = planes.clone().map(|plane| plane + 1);
    POOL.install(|| pixels.par_split_into(1, &mut outputs));
    assert!(outputs == planes);

    let scalars: Vec<_> = (0..PARALLEL_MIN_BYTES / 128 + 1)
        .map(|at| Tensor0::new([at as u64; 16]))
        .collect();
    let flat = POOL.install(|| par_flatten(RowMajor, &scalars));
    assert!(flat.iter().eq(scalars.iter().flatten()));
}

#[test]
fn a_panicking_clone_leaks_nothing() {
    struct Fragile(Arc<()>, bool);
    impl Clone for Fragile {
        fn clone(&self) -> Self {
            assert!(!self.1, "planned failure");
            Self(self.0.clone(), false)
        }
    }
    let token = Arc::new(());
    let dims = [200, 100];
    let part = || DynTensor::from_shape_elem(dims, Fragile(token.clone(), false)).unwrap();
    let mut parts = [part(), part(), part()];
    let before = Arc::strong_count(&token);
    for axis in [0, 1] {
        for (at, index) in [(0, [0, 0]), (1, [100, 50]), (2, [199, 99])] {
            parts[at][index].1 = true;
            let message = panic_message(|| POOL.install(|| par_concat(axis, &parts)));
            assert_eq!(
                (&*message, Arc::strong_count(&token)),
                ("planned failure", before)
            );
            parts[at][index].1 = false;
        }
        let mut whole = POOL.install(|| par_concat(axis, &parts));
        POOL.install(|| par_concat_into(&mut whole, axis, &parts));
        assert_eq!(Arc::strong_count(&token), before + whole.len());
    }
}

#[test]
fn products_are_cut_along_any_axis() {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(3)
        .build()
        .unwrap();
    let filled = |dims: &[usize]| {
        let values = (0..dims.iter().product()).map(|index: usize| (index * 7 % 11) as f32);
        DynTensor::from_shape_vec(dims, values.collect()).unwrap()
    };
    let cases: [(&[usize], &[usize]); 5] = [
        (&[301, 150], &[150, 141]),
        (&[41, 300], &[2, 300, 261]),
        (&[3, 1, 50, 200], &[2, 200, 110]),
        (&[2100], &[2100, 2000]),
        (&[2, 1050, 2000], &[2000]),
    ];
    for (left, right) in cases {
        let (left, right) = (filled(left), filled(right));
        assert!(pool.install(|| left.par_matmul(&right)) == left.matmul(&right));
    }
    assert!(filled(&[2, 3]).try_par_matmul(&filled(&[2, 3])).is_err());
}
