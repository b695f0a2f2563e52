//! The traits that instruction sets and kernels implement.

use super::bytes::{ByteVector, Shuffle};
use super::float_vector::FloatVector;
use super::lane::Lane;
use super::vector::Vector;

/// The registers and instructions of one kind of processor.
///
/// # Safety
/// If `is_supported` returns true, the CPU can execute `enter` and supports every associated vector type.
pub unsafe trait InstructionSet: 'static {
    /// The instruction set to use if this one is unsupported or too wide. The chain ends at `Portable`.
    type Fallback: InstructionSet;
    /// The widest register.
    type Bytes: ByteVector;
    /// The register type for table-driven shuffles. It is slow unless `SHUFFLES` is true.
    type Shuffler: Shuffle;
    type F32: FloatVector<Element = f32>;
    type F64: FloatVector<Element = f64>;
    /// An array of integers that the compiler vectorizes for this set.
    type Integers<T: Lane>: Vector<Element = T>;

    /// The name that [`Kernel`](crate::Kernel) reports.
    const NAME: &'static str;
    /// Whether the instruction set has vector registers.
    const HAS_VECTORS: bool = true;
    /// The number of vector registers available to a kernel.
    const REGISTERS: usize = 16;
    /// Whether a table-driven shuffle is a single instruction.
    const SHUFFLES: bool;
    /// Whether [`ByteVector::stream`] is a non-temporal store.
    const STREAMS: bool;

    fn is_supported() -> bool;

    /// Calls `routine.run::<Self>(input)` in an out-of-line function that is compiled for this instruction
    /// set.
    ///
    /// # Safety
    /// The CPU supports this instruction set, and the preconditions of `routine` hold.
    unsafe fn enter<R: Routine<Input>, Input>(routine: R, input: Input) -> R::Output;

    /// Prefetches the cache line at `address`, which need not be valid.
    fn prefetch(address: *const u8);

    /// Orders the stores of [`ByteVector::stream`] before all subsequent accesses.
    fn fence();
}

/// A kernel that is written once for every instruction set.
///
/// Its arguments are split between `self` and `Input`, because two small arguments are passed in registers
/// and one large argument is not.
pub trait Routine<Input = ()> {
    type Output;

    /// The maximum register size in bytes for which the routine is compiled. Each instruction set adds build
    /// time, and the widest registers slow some CPUs down, so raise it only after measuring a speedup.
    const MAX_BYTES: usize = 32;

    /// Mark this method and all its callees `#[inline(always)]`. Only code that is inlined into
    /// [`InstructionSet::enter`] is compiled for `I`.
    ///
    /// # Safety
    /// The CPU supports `I`. Each implementation documents its other preconditions.
    unsafe fn run<I: InstructionSet>(self, input: Input) -> Self::Output;
}

/// Implements [`InstructionSet::enter`], with the attributes that select the set.
macro_rules! impl_enter {
    ($(#[$attribute:meta])*) => {
        #[inline(never)]
        $(#[$attribute])*
        unsafe fn enter<R: Routine<Input>, Input>(routine: R, input: Input) -> R::Output {
            // SAFETY: the caller guarantees CPU support for `Self` and the preconditions of `routine`.
            unsafe { routine.run::<Self>(input) }
        }
    };
}
pub(super) use impl_enter;
