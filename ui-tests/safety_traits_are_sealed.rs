//! One of the library's traits is implemented elsewhere.
//! Fix: wrap a view in your own type; unsafe code trusts these traits, so they are closed.
use rankwise::prelude::*;

struct Mine;

impl AsView<Mine, ()> for Mine {} //~ SealedAsView

fn main() {}
