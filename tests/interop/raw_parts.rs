use std::ptr;

use rankwise::ErrorKind;
use rankwise::prelude::*;

use crate::support::{Scattered, random_dims};

#[test]
fn a_view_survives_being_taken_apart() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..100 {
        let dims = random_dims(&mut rng, 4, 4);
        let mut data = Scattered::new(&mut rng, &dims, |at| at);
        let (expected, strides) = (data.values(), data.strides.clone());
        let origin = data.view_mut().as_mut_ptr();
        // SAFETY: the parts of a mutable view that is no longer used, one view at a time.
        unsafe {
            let view = View::<_, DynRank>::from_raw_parts(origin, &dims, &strides);
            assert_eq!(view.unwrap().to_vec(), expected);
            let view = ViewMut::<_, DynRank>::from_raw_parts(origin, &dims, &strides);
            view.unwrap().fill(0);
        }
        assert_eq!(data.values(), vec![0; expected.len()]);
    }
}

#[test]
fn what_can_be_checked_is_refused() {
    type Line<'a> = ViewMut<'a, u32, shape![Dyn]>;
    let mut values = [0u32; 4];
    let start = values.as_mut_ptr();
    // SAFETY: each call is refused, or has no elements.
    let construct = |origin, len, stride| unsafe { Line::from_raw_parts(origin, [len], [stride]) };
    let get_error_kind = |origin, len, stride| construct(origin, len, stride).unwrap_err().kind();
    assert_eq!(
        get_error_kind(ptr::null_mut(), 1, 1),
        ErrorKind::InvalidArgument
    );
    assert_eq!(
        get_error_kind(start.wrapping_byte_add(1), 1, 1),
        ErrorKind::InvalidArgument
    );
    assert_eq!(get_error_kind(start, 2, 0), ErrorKind::InvalidLayout);
    assert_eq!(get_error_kind(start, 3, isize::MAX), ErrorKind::Overflow);
    assert_eq!(
        construct(ptr::null_mut(), 0, 1).unwrap().as_slice(),
        [0u32; 0]
    );
}
