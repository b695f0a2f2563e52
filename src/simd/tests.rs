//! Compares each operation of each supported instruction set with scalar code.

use core::fmt::Debug;
use std::vec::Vec;

use super::{
    Addition, ByteVector, GROUP, InstructionSet, Merge, Routine, SEGMENT, Shuffle, Vector,
    ZERO_INDEX, dispatch, on_each_instruction_set,
};

/// Returns the lanes of `vector` as elements of type `T`.
fn to_lanes<T: Copy, V>(vector: V) -> Vec<T> {
    let len = size_of::<V>() / size_of::<T>();
    // SAFETY: a register is laid out as an array of its lanes.
    unsafe { core::slice::from_raw_parts((&raw const vector).cast(), len) }.to_vec()
}

enum Maximum {}

impl Merge for Maximum {
    fn merge<V: Vector>(a: V, b: V) -> V {
        a.max(b)
    }
}

/// # Safety
/// The CPU supports `V`.
unsafe fn check_vector<V: Vector<Element = T>, T: num_traits::Float + Debug + core::iter::Sum>() {
    let values: Vec<T> = (0..100)
        .map(|index| T::from(index * 37 % 101 - 50).unwrap())
        .collect();
    let rows: Vec<&[T]> = values.chunks(V::LANES).take(GROUP).collect();
    // SAFETY: the caller guarantees that the CPU supports `V`, and each row has `V::LANES` elements.
    let [a, b, c, d] = [0, 1, 2, 3].map(|row| unsafe { V::load(rows[row].as_ptr()) });
    let assert_lanes = |vector: V, lane: &dyn Fn(usize) -> T| {
        assert_eq!(
            to_lanes::<T, V>(vector),
            (0..V::LANES).map(lane).collect::<Vec<T>>()
        );
    };
    assert_lanes(a.add(b), &|index| rows[0][index] + rows[1][index]);
    assert_lanes(a.sub(b), &|index| rows[0][index] - rows[1][index]);
    assert_lanes(a.mul(b), &|index| rows[0][index] * rows[1][index]);
    assert_lanes(a.mul_add(b, c), &|index| {
        rows[0][index] * rows[1][index] + rows[2][index]
    });
    assert_lanes(a.max(b), &|index| rows[0][index].max(rows[1][index]));
    assert_lanes(a.min(b), &|index| rows[0][index].min(rows[1][index]));
    for count in 0..V::LANES {
        assert_lanes(a.keep_last(count, b), &|index| {
            rows[usize::from(index + count < V::LANES)][index]
        });
    }
    let sums = [0, 1, 2, 3].map(|row| rows[row].iter().copied().sum());
    assert_eq!(V::reduce_each::<Addition>([a, b, c, d]), sums);
    assert_eq!(a.reduce::<Addition>(), sums[0]);
    assert_eq!(
        Some(b.reduce::<Maximum>()),
        rows[1].iter().copied().reduce(T::max)
    );

    // SAFETY: the caller guarantees that the CPU supports `V`, and 16 rows at stride 5 fit in `values`.
    let (nan, columns) = unsafe { (V::splat(T::nan()), V::load_transposed(values.as_ptr(), 5)) };
    for extreme in [a.max(nan), nan.max(a), a.min(nan), nan.min(a)] {
        assert!(to_lanes::<T, V>(extreme).iter().all(|lane| lane.is_nan()));
    }
    for (column, &vector) in columns.iter().enumerate() {
        assert_lanes(vector, &|row| values[5 * row + column]);
    }
    if V::LANES > 1 {
        // SAFETY: a CPU that supports `V` also supports `V::Narrower`.
        unsafe { check_vector::<V::Narrower, T>() }
    }
}

/// # Safety
/// The CPU supports `V`.
unsafe fn check_floats<V: super::FloatVector<Element = T>, T: super::math::Real + Debug>() {
    let values: Vec<T> = (0..100)
        .map(|index| T::from_f64(f64::from(index * 37 % 101) - 50.5))
        .collect();
    // SAFETY: the caller guarantees that the CPU supports `V`, and 16 rows at stride 5 fit in `values`.
    let columns = unsafe { V::load_transposed(values.as_ptr(), 5) };
    let [a, b, c, d] = columns.map(super::Floats);
    let assert_lanes = |vector: super::Floats<V>, lane: fn(&[T]) -> T| {
        let expected: Vec<T> = values.chunks(5).take(V::LANES).map(lane).collect();
        assert_eq!(to_lanes::<T, V>(vector.0), expected);
    };
    assert_lanes(-a / b, |row| -row[0] / row[1]);
    assert_lanes(a.abs().sqrt(), |row| row[0].abs().sqrt());
    assert_lanes(a.binade(), |row| row[0].abs().log2().floor().exp2());
    assert_lanes(a.select_lt(b, c, d), |row| {
        row[if row[0] < row[1] { 2 } else { 3 }]
    });
    assert_lanes(a.select_lt(a.splat(T::nan()), c, d), |row| row[3]);
    let rows = values.chunks(5).take(V::LANES).enumerate();
    let bits: u32 = rows
        .map(|(lane, row)| u32::from(row[0] < row[1]) << lane)
        .sum();
    assert_eq!(a.0.lt_bitmask(b.0), bits);

    let mut stored = values.clone();
    stored
        .chunks_mut(5)
        .take(V::LANES)
        .for_each(|row| row[..GROUP].fill(T::zero()));
    // SAFETY: `stored` has the length of `values`, from which the same rows were loaded.
    unsafe { V::store_transposed(columns, stored.as_mut_ptr(), 5) };
    assert_eq!(stored, values);
}

/// # Safety
/// The CPU supports `V`.
unsafe fn check_bytes<V: ByteVector, const WIDTH: usize>() {
    let bytes: Vec<u8> = (0..=255).collect();
    // SAFETY: the caller guarantees that the CPU supports `V`, and the last of four segments ends at byte
    // 240.
    let [a, b] = [0, 128]
        .map(|start| unsafe { V::load_segments(|index| &raw const bytes[start..][32 * index]) });
    for (half, vector) in a.interleave::<WIDTH>(b).into_iter().enumerate() {
        for segment in 0..V::SEGMENTS {
            let source = |byte: usize| {
                let (element, byte_offset) = (byte / WIDTH, byte % WIDTH);
                bytes[element % 2 * 128
                    + 32 * segment
                    + half * 8
                    + element / 2 * WIDTH
                    + byte_offset]
            };
            let expected: Vec<u8> = (0..SEGMENT).map(source).collect();
            assert_eq!(to_lanes::<u8, _>(vector.segment(segment)), expected);
        }
    }
}

/// # Safety
/// The CPU supports `V`.
unsafe fn check_shuffle<V: Shuffle>() {
    let bytes: Vec<u8> = (1..=32).collect();
    let indices: Vec<u8> = (0..32)
        .map(|index| {
            if index % 5 == 0 {
                ZERO_INDEX
            } else {
                index * 7 % 16
            }
        })
        .collect();
    // SAFETY: the caller guarantees that the CPU supports `V`, which is at most two segments.
    let shuffled = unsafe { V::load(bytes.as_ptr()).shuffle(V::load(indices.as_ptr())) };
    for (index, byte) in to_lanes::<u8, V>(shuffled).into_iter().enumerate() {
        let segment = &bytes[index / SEGMENT * SEGMENT..][..SEGMENT];
        assert_eq!(
            byte,
            segment
                .get(usize::from(indices[index]))
                .copied()
                .unwrap_or(0)
        );
    }
}

struct CheckOperations;

impl Routine for CheckOperations {
    type Output = &'static str;

    unsafe fn run<I: InstructionSet>(self, (): ()) -> &'static str {
        // SAFETY: the CPU supports `I`, and therefore its vector types.
        unsafe {
            check_vector::<I::F32, f32>();
            check_vector::<I::F64, f64>();
            check_floats::<I::F32, f32>();
            check_floats::<I::F64, f64>();
            check_bytes::<I::Bytes, 1>();
            check_bytes::<I::Bytes, 2>();
            check_bytes::<I::Bytes, 4>();
            check_bytes::<I::Bytes, 8>();
            check_shuffle::<I::Shuffler>();
        }
        I::NAME
    }
}

#[test]
fn supported_instruction_sets_match_scalar_results() {
    let mut names = Vec::new();
    // SAFETY: `CheckOperations` has no preconditions.
    on_each_instruction_set(|_| names.push(unsafe { dispatch(CheckOperations, ()) }));
    #[cfg(target_arch = "x86_64")]
    let sets = {
        use std::is_x86_feature_detected as has_feature;
        let avx512 =
            has_feature!("avx512bw") && has_feature!("avx512dq") && has_feature!("avx512vl");
        [
            ("AVX-512", avx512),
            ("AVX2", has_feature!("avx2") && has_feature!("fma")),
            ("SSE2", true),
        ]
    };
    #[cfg(not(target_arch = "x86_64"))]
    let sets = [
        ("NEON", cfg!(target_arch = "aarch64")),
        (
            "simd128",
            cfg!(target_family = "wasm") && cfg!(target_feature = "simd128"),
        ),
    ];
    let expected = sets
        .iter()
        .filter(|(_, is_supported)| *is_supported)
        .map(|(name, _)| *name);
    assert_eq!(names, expected.chain(["portable"]).collect::<Vec<_>>());
}
