//! `AsViewMut` is implemented for a tensor of your own elements.
//! Fix: pass `&mut tensor`.
use rankwise::prelude::*;

struct Mine;

#[rustfmt::skip]
impl AsViewMut<Mine, ()> for Tensor0<Mine> { //~ SealedAsViewMut
    fn view_mut(&mut self) -> ViewMut<'_, Mine, ()> {
        unimplemented!()
    }
}

fn main() {}
