//! Descriptors that no well-behaved library makes. `dlpack.py` tests the exchange with NumPy.

use dlpark::ffi::{DLDataType, DLDeviceType, DLTensor};
use dlpark::{DlpackFlags, legacy, versioned::Dlpack};
use rankwise::{DType, Element, Error, ErrorKind, prelude::*};

type Matrix = shape![Dyn, Dyn];

#[test]
fn a_heap_tensor_keeps_its_allocation() {
    let expected = tensor![[1u16, 2, 3], [4, 5, 6]];
    let ours = expected.to_order(ColMajor).into_shape::<Matrix>();
    let address = ours.as_ptr();
    let mut shared = Dlpack::from(ours);
    let described = shared.validate().unwrap();
    assert_eq!(
        (described.shape(), described.strides()),
        (&[2, 3][..], Some(&[1, 2][..]))
    );
    assert_eq!(
        (described.data_ptr().cast(), described.dtype()),
        (address, DLDataType::U16)
    );
    // SAFETY: `shared` owns the elements.
    let mut view =
        unsafe { StridedViewMut::<u16, shape![2, 3]>::from_dlpack(&mut shared) }.unwrap();
    view += 1;
    assert_eq!((view.as_ptr(), view.to_tensor()), (address, expected + 1));
}

#[test]
fn the_consumer_frees_what_it_is_given() {
    let memory = allocation_counter::measure(|| {
        drop(Dlpack::from(HeapTensor::<f32, shape![9, 9]>::ones()));
        let shared = legacy::Dlpack::from(Tensor0::<f32>::full(2.5));
        // SAFETY: `shared` owns the element.
        let view = unsafe { StridedView::<f32, ()>::from_dlpack(&shared) };
        assert_eq!(view.unwrap()[[]], 2.5);
    });
    assert!(memory.count_total > 0 && memory.count_current == 0);
}

#[test]
fn views_are_lent() {
    let mut ours = tensor![[1, 2, 3], [4, 5, 6]];
    // SAFETY: each loan is used only while `ours` is not.
    unsafe {
        let mut loan = ours.flip(Axis::<1>).lend_dlpack();
        assert_eq!(loan.flags(), DlpackFlags::READ_ONLY);
        assert_eq!(
            StridedView::<i32, Matrix>::from_dlpack(&loan).unwrap(),
            tensor![[3, 2, 1], [6, 5, 4]]
        );
        let refusal = StridedViewMut::<i32, Matrix>::from_dlpack(&mut loan).unwrap_err();
        assert!(refusal.to_string().contains("read-only"));

        let mut loan = ours.slice_mut(s![.., 1]).lend_dlpack();
        StridedViewMut::<i32, shape![2]>::from_dlpack(&mut loan)
            .unwrap()
            .fill(0);
    }
    assert_eq!(ours, tensor![[1, 0, 3], [4, 0, 6]]);
}

/// Imports six `i32`s for writing, once `change` has edited the descriptor, its extents and its strides.
fn tampered<T: Element>(
    change: impl FnOnce(&mut DLTensor, &mut [i64; 2], &mut [i64; 2]),
) -> Result<Vec<T>, Error> {
    let (mut dims, mut strides) = ([2, 3], [3, 1]);
    let mut shared = legacy::Dlpack::from(tensor![[0, 1, 2], [3, 4, 5]]);
    // SAFETY: the extents and strides outlive `shared`. Each change stays within the elements, or is refused.
    unsafe {
        let tensor = &mut (*shared.as_ptr()).dl_tensor;
        let given = (tensor.shape, tensor.strides);
        change(tensor, &mut dims, &mut strides);
        if tensor.shape == given.0 {
            tensor.shape = dims.as_mut_ptr();
        }
        if tensor.strides == given.1 {
            tensor.strides = strides.as_mut_ptr();
        }
        let view = StridedViewMut::<T, Matrix>::from_dlpack(&mut shared)?;
        Ok(view.iter().copied().collect())
    }
}

#[test]
fn offsets_and_missing_strides_are_followed() {
    let compact = tampered::<i32>(|tensor, _, _| tensor.strides = core::ptr::null_mut());
    assert_eq!(compact.unwrap(), [0, 1, 2, 3, 4, 5]);
    let backwards =
        tampered::<i32>(|tensor, _, strides| (tensor.byte_offset, *strides) = (20, [-3, -1]));
    assert_eq!(backwards.unwrap(), [5, 4, 3, 2, 1, 0]);
    let empty = tampered::<i32>(|tensor, dims, strides| {
        (tensor.data, *dims, *strides) = (core::ptr::null_mut(), [0, 3], [i64::from(i32::MIN); 2]);
    });
    assert!(empty.unwrap().is_empty());
}

#[test]
fn a_descriptor_that_cannot_be_true_is_refused() {
    use ErrorKind::*;

    type Change = fn(&mut DLTensor, &mut [i64; 2], &mut [i64; 2]);
    let cases: [(Change, ErrorKind, &str); 17] = [
        (
            |tensor, _, _| tensor.ndim = -1,
            InvalidData,
            "negative rank",
        ),
        (
            |tensor, _, _| tensor.ndim = i32::MAX,
            RankTooHigh,
            "limit of 32",
        ),
        (|tensor, _, _| tensor.ndim = 1, ShapeMismatch, "found [2]"),
        (
            |tensor, _, _| tensor.shape = core::ptr::null_mut(),
            InvalidData,
            "no extents",
        ),
        (
            |tensor, _, _| tensor.data = core::ptr::null_mut(),
            InvalidArgument,
            "null",
        ),
        (
            |tensor, _, _| tensor.byte_offset = 1,
            InvalidArgument,
            "aligned to 4",
        ),
        (
            |tensor, _, _| tensor.byte_offset = u64::MAX - 3,
            Overflow,
            "address space",
        ),
        (
            |tensor, _, _| tensor.dtype = DLDataType::F32,
            TypeMismatch,
            "i32, found f32",
        ),
        (
            |tensor, _, _| tensor.dtype.lanes = 2,
            Unsupported,
            "2 lanes",
        ),
        (
            |tensor, _, _| tensor.device.device_type = DLDeviceType::CUDA,
            Unsupported,
            "device",
        ),
        (|_, dims, _| dims[1] = -3, InvalidData, "negative extent"),
        (|_, dims, _| *dims = [1 << 40; 2], Overflow, "too large"),
        (
            |_, _, strides| strides[0] = 1 << 61,
            Overflow,
            "address space",
        ),
        (
            |_, _, strides| strides[0] = -1 << 60,
            Overflow,
            "address space",
        ),
        (
            |_, _, strides| strides[0] = i64::MIN,
            Overflow,
            "address space",
        ),
        (|_, _, strides| strides[0] = 0, InvalidLayout, "[0, 1]"),
        (|_, _, strides| strides[0] = 2, InvalidLayout, "[2, 1]"),
    ];
    for (change, kind, phrase) in cases {
        let error = tampered::<i32>(change).unwrap_err();
        assert!(
            error.kind() == kind && error.to_string().contains(phrase),
            "{phrase}: {error}"
        );
    }
}

#[test]
fn bools_are_checked() {
    let low_bytes = |count| {
        tampered::<bool>(move |tensor, dims, strides| {
            tensor.byte_offset = if cfg!(target_endian = "big") { 3 } else { 0 };
            (tensor.dtype, *dims, *strides) = (DLDataType::BOOL, [1, count], [1, 4]);
        })
    };
    assert_eq!(low_bytes(2).unwrap(), [false, true]);
    assert_eq!(low_bytes(3).unwrap_err().kind(), ErrorKind::InvalidData);
}

#[test]
fn every_element_type_has_a_code_of_its_own() {
    for &dtype in DType::ALL {
        let foreign = DLDataType::from(dtype);
        assert_eq!(
            (DType::try_from(foreign).unwrap(), foreign.element_size()),
            (dtype, dtype.size())
        );
    }
}
