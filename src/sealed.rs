//! The supertraits that seal the library's traits, because unsafe code relies on their impls.

use core::fmt::Debug;
use core::hash::Hash;
use core::panic::{RefUnwindSafe, UnwindSafe};

/// Implemented only in this crate. `Role` gives a trait a distinct seal. A trait with an element type
/// parameter passes it as `Role`, so that another crate cannot implement the trait for its own element types.
pub trait Sealed<Role: ?Sized = ()> {
    /// Makes every subtrait dyn-incompatible. A trait object type would be both sealed and local to another
    /// crate.
    fn forbid_trait_objects() {}
}

/// Seals a trait whose parameter `X` is a shape, an axis or a size. With [`Sealed`] alone, another
/// crate could write `impl Broadcast<Local> for (Dyn,)`.
#[diagnostic::on_unimplemented(
    message = "the library's rules take only its own shapes, axes and sizes, and not `{X}`"
)]
pub trait SealedOver<X: ?Sized> {}

#[diagnostic::do_not_recommend]
impl<S: ?Sized, X: Sealed + ?Sized> SealedOver<X> for S {}

/// The standard traits of plain data, combined so that generic code needs no further bounds.
pub trait Plain:
    Copy + Debug + Eq + Hash + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static
{
}

impl<X> Plain for X where
    X: Copy + Debug + Eq + Hash + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static
{
}
