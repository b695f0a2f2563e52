//! A function table with the inner loops of one instruction set. A prepared layer stores the table that its
//! panels were packed for.

use core::marker::PhantomData;

use super::microkernel::{MicroKernel, MicroKernelArgs};
use super::pack::MatrixCopy;
use crate::element::Primitive;
use crate::simd::{self, InstructionSet, Routine, Vector};

type MicroKernelFn<T> = unsafe fn(&MicroKernelArgs<T>);

/// Only [`Kernels::detect`] returns a table, so the CPU supports its instruction set.
#[derive(Clone, Copy)]
pub(crate) struct Kernels<T> {
    /// The number of columns per vector.
    pub lanes: usize,
    /// The number of columns in every panel except the last.
    pub width: usize,
    /// The microkernel at index `i` is for panels of `i + 1` vectors.
    microkernels: [Option<MicroKernelFn<T>>; 4],
    copy_kernel: unsafe fn(&MatrixCopy<T>),
}

impl<T: Primitive> Kernels<T> {
    #[inline]
    pub fn detect() -> &'static Self {
        struct SelectKernels<T>(PhantomData<T>);
        impl<T: Primitive> Routine for SelectKernels<T> {
            type Output = &'static Kernels<T>;
            const MAX_BYTES: usize = 64;
            #[inline(always)]
            unsafe fn run<I: InstructionSet>(self, (): ()) -> Self::Output {
                const { &Kernels::new::<I>() }
            }
        }
        // SAFETY: `SelectKernels` has no preconditions.
        unsafe { simd::dispatch(SelectKernels(PhantomData), ()) }
    }

    const fn new<I: InstructionSet>() -> Self {
        unsafe fn run_microkernel<I: InstructionSet, T: Primitive, const VECTORS: usize>(
            args: &MicroKernelArgs<T>,
        ) {
            // SAFETY: `dispatch` selected `I`, and the caller guarantees that `args` is valid and `VECTORS`
            // vectors wide.
            unsafe { I::enter(MicroKernel::<VECTORS>, args) }
        }
        unsafe fn run_copy<I: InstructionSet, T: Primitive>(copy: &MatrixCopy<T>) {
            // SAFETY: `dispatch` selected `I`, and the caller guarantees that `copy` is valid.
            unsafe { I::enter(copy, ()) }
        }
        // The accumulators of a tile occupy three quarters of the registers.
        let has_32_registers = I::REGISTERS >= 32;
        let lanes = T::RegisterOf::<I>::LANES;
        Self {
            lanes,
            width: lanes * if has_32_registers { 4 } else { 2 },
            microkernels: [
                Some(run_microkernel::<I, T, 1>),
                Some(run_microkernel::<I, T, 2>),
                if has_32_registers {
                    Some(run_microkernel::<I, T, 3>)
                } else {
                    None
                },
                if has_32_registers {
                    Some(run_microkernel::<I, T, 4>)
                } else {
                    None
                },
            ],
            copy_kernel: run_copy::<I, T>,
        }
    }

    /// Returns `columns` rounded up to a multiple of `self.lanes`.
    #[inline(always)]
    pub fn pad_to_lanes(&self, columns: usize) -> usize {
        (columns + self.lanes - 1) & !(self.lanes - 1)
    }

    /// # Safety
    /// `args` is valid.
    #[inline(always)]
    pub unsafe fn multiply(&self, args: &MicroKernelArgs<T>) {
        let kernel = self.microkernels[(args.columns - 1) >> self.lanes.trailing_zeros()];
        // SAFETY: `args` is valid, and `kernel` is the microkernel for `args.columns`.
        unsafe { kernel.expect("expected `args.columns` <= the panel width")(args) }
    }

    /// # Safety
    /// The arguments make a valid [`MatrixCopy`].
    #[inline(always)]
    pub unsafe fn copy(
        &self,
        extents: [usize; 2],
        source: (*const T, [isize; 2]),
        destination: (*mut T, [isize; 2]),
    ) {
        if extents[0] > 0 && extents[1] > 0 {
            // SAFETY: the caller guarantees that the arguments form a valid copy.
            unsafe {
                (self.copy_kernel)(&MatrixCopy {
                    extents,
                    source,
                    destination,
                })
            }
        }
    }

    /// # Safety
    /// As for [`Self::copy`].
    #[inline(always)]
    pub unsafe fn clear(&self, extents: [usize; 2], destination: (*mut T, [isize; 2])) {
        // SAFETY: the source strides are 0, so every index reads `T::ZERO`.
        unsafe { self.copy(extents, (&T::ZERO, [0; 2]), destination) }
    }
}
