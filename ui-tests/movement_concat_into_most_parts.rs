//! A join has an array of `usize::MAX` zero-sized parts.
//! Fix: pass fewer; an extent is at most `isize::MAX`.
use rankwise::prelude::*;

fn main() {
    let parts = [tensor![()]; usize::MAX];
    let mut whole = tensor![(), ()];
    concat_into(&mut whole, Axis::<0>, &parts); //~ usize::MAX parts is too long
}
