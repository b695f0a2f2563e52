//! The sizes do not multiply to the extent of the axis that is split.
//! Fix: correct the sizes.
use rankwise::prelude::*;

fn main() {
    let x = Tensor::<f32, shape![Dyn, 384]>::default();
    let _ = x.split_axis(Last, (Const::<12>, Const::<16>)); //~ [Dyn, 384] | multiply to 192
}
