//! An axis name is changed to its supertype, which could name another axis.
//! Fix: keep one name throughout.
use rankwise::NamedAxis;

fn widen<'a>(axis: NamedAxis<&'static ()>) -> NamedAxis<&'a ()> {
    axis //~ lifetime | invariant
}

fn main() {}
