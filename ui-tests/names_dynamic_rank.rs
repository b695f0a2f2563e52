//! An axis of a dynamic rank is given a name.
//! Fix: convert to a static rank first, with `into_shape`.
use rankwise::prelude::*;

axis_names!(Time);

fn main() {
    let x = tensor![1, 2].into_dyn();
    let _ = x.name_axis(Last, Time); //~ a dynamic rank has no names
}
