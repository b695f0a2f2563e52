//! In another macro, an operand is spelled like the destination but is a different variable.
//! Fix: rename one of them.
#![allow(non_snake_case)]
use rankwise::prelude::*;

macro_rules! set_to_twos {
    ($out:ident) => {
        let X = tensor![1, 1];
        fuse!($out = X + 1); //~ DestinationMarker
    };
}

fn main() {
    let mut X = tensor![10, 20];
    set_to_twos!(X);
}
