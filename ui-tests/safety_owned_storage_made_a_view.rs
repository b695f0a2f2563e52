//! An owned tensor's storage is declared a view's, for an element type of one's own.
//! Fix: take a view with `view()`; unsafe code trusts the storage traits, so they are closed.
use rankwise::bounds::ViewStorage;
use rankwise::{Borrowed, Owned, Placement};

struct Mine;

impl ViewStorage<Mine> for Owned<Mine, ()> { //~ E0277
    type Item = &'static Mine;
    type Shared = Borrowed<'static, Mine>;
    type WithPlacement<Q: Placement> = Borrowed<'static, Mine, Q>;

    unsafe fn from_origin(_: *const Mine) -> Self {
        panic!()
    }
    unsafe fn item(&self, _: isize) -> &'static Mine {
        &Mine
    }
}

fn main() {}
