//! A shape rule is implemented with a type of your own for its parameter.
//! Fix: use the library's shapes and axes; the rules are closed.
use rankwise::{Dyn, bounds::AssignFrom};

struct Mine;

impl AssignFrom<Mine> for (Dyn,) {} //~ only its own shapes

fn main() {}
