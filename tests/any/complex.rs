use num_complex::{Complex32, Complex64, c64};
use rankwise::prelude::*;
use rankwise::{AnyTensor, DType};

#[test]
fn casts_follow_numpy() {
    let z = tensor![c64(1.5, -2.0), c64(0.0, 3.0), c64(0.0, 0.0)];
    assert_eq!(
        z.cast::<Complex32>(),
        tensor![
            Complex32::new(1.5, -2.0),
            Complex32::new(0.0, 3.0),
            Complex32::new(0.0, 0.0)
        ]
    );
    assert_eq!(z.cast::<f32>(), tensor![1.5, 0.0, 0.0]);
    assert_eq!(z.cast::<bool>(), tensor![true, true, false]);
    assert_eq!(tensor![-7i8].cast::<Complex64>(), tensor![c64(-7.0, 0.0)]);
    let narrowed = AnyTensor::from(z).cast(DType::ComplexF32).unwrap();
    assert_eq!(
        narrowed.downcast::<Complex32>().unwrap(),
        z.cast::<Complex32>()
    );
}

#[test]
fn a_scalar_goes_on_either_side() {
    let (i, z) = (Complex32::new(0.0, 1.0), tensor![Complex32::new(1.0, 2.0)]);
    assert_eq!(i * z, tensor![Complex32::new(-2.0, 1.0)]);
    assert_eq!(i - z.view(), -(z - i));
}
