//! `Display` and `Debug`.

use rankwise::prelude::*;

#[test]
fn rows_align_in_logical_order() {
    let a = tensor![[1, -20], [300, 4]];
    assert_eq!(a.transpose().to_string(), "[[  1, 300],\n [-20,   4]]");
    assert_eq!(
        tensor![[[1, 2]], [[3, 4]]].to_string(),
        "[[[1, 2]],\n\n [[3, 4]]]"
    );
    assert_eq!(format!("{:?}", tensor!["é", "ab"]), r#"[ "é", "ab"]"#);
    assert_eq!(Tensor0::new(7).to_string(), "7");
}

#[test]
fn options_apply_to_each_element() {
    let a = tensor![1.0, -2.26];
    assert_eq!(format!("{a:.1} {a:?}"), "[ 1.0, -2.3] [  1.0, -2.26]");
    assert_eq!(format!("{a:+6.1?}"), "[  +1.0,   -2.3]");
    assert_eq!(format!("{a:_<6}"), "[1_____, -2.26_]");
}

#[test]
fn long_axes_are_elided() {
    let a = Tensor2::<usize, 2, 501>::from_fn(|[i, j]| i * 1000 + j);
    let expected =
        "[[   0,    1,    2, ...,  498,  499,  500],\n [1000, 1001, 1002, ..., 1498, 1499, 1500]]";
    assert_eq!(a.to_string(), expected);
    assert_eq!(format!("{a:?}"), format!("{expected}, shape=[2, 501]"));
    assert_eq!(a.transpose().to_string().lines().nth(3), Some(" ...,"));
    assert_eq!(format!("{a:#}").matches(',').count(), 1001);
}

#[test]
fn debug_names_the_shape_of_an_empty_tensor() {
    assert_eq!(
        format!("{0} {0:?}", Tensor2::<u8, 3, 0>::zeros()),
        "[] [], shape=[3, 0]"
    );
    assert_eq!(format!("{:?}", DynTensor::<u8>::default()), "[], shape=[0]");
}

#[test]
fn each_element_prints_as_it_would_alone() {
    macro_rules! check {
        ($values:expr => $($spec:literal)+) => {$(
            let alone = $values.map(|value| format!($spec, value));
            let width = alone[0].len().max(alone[1].len());
            let expected = format!("[{:>width$}, {:>width$}]", alone[0], alone[1]);
            assert_eq!(format!($spec, Tensor1::new($values)), expected);
        )+};
    }
    check!([1500.0, -0.25] => "{:e}" "{:E}" "{:+.2e}" "{:010.1e}" "{:08.2}" "{:+08?}");
    check!([10i16, -300] => "{:x}" "{:X}" "{:o}" "{:b}" "{:#x}" "{:#06x}" "{:#020b}" "{:05}" "{:02}" "{:e}");
    check!([10u8, 255] => "{:x?}" "{:02X?}" "{:#04x?}" "{:#?}");
}
