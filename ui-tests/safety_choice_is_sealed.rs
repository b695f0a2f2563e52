//! A scalar of your own is made a side of `select`.
//! Fix: wrap it in `Tensor0::new`.
struct Mine;

#[rustfmt::skip]
impl rankwise::bounds::Choice for Mine { //~ SealedChoice
    type Elem = Mine;
}

fn main() {}
