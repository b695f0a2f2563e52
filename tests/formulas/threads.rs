//! Threads change nothing in a formula's result.

use rankwise::prelude::*;

use crate::{assert_same, make_matrix};

#[test]
fn threads_return_the_same_bits() {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(3)
        .build()
        .unwrap();
    pool.install(|| {
        let (x, mut out) = (make_matrix([190, 180], 1), make_matrix([180, 190], 2));
        let expected = fuse!(out + x.transpose().sin());
        assert_same(par_fuse!(out + x.transpose().sin()), expected.clone());
        par_fuse!(out += x.transpose().sin());
        assert_same(out, expected);
        assert_same(par_fuse!(x.map(|&x| vec![x])), x.map(|&x| vec![x]));
        let twice = &x * 2.0;
        assert_same(
            par_fuse!((x + x).sum_axis(Axis::<0>)),
            twice.sum_axis(Axis::<0>),
        );
        assert_same(
            par_fuse!((x + x).argmax_axis(Last)),
            twice.argmax_axis(Last),
        );
        assert_same(
            par_fuse!((x + x).nanmax_axis(Last)),
            twice.nanmax_axis(Last),
        );
        assert_same(par_fuse!((x + x).sum()), twice.sum());
        assert!(try_par_fuse!(x + x.transpose()).is_err());
    });
}
