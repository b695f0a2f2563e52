//! A trait object inherits the library's seal, so as to implement a closed trait.
//! Fix: take the trait as a bound, as in `impl AsView<T, S>`; the closed traits have no `dyn` form.
use rankwise::bounds::AssignFrom;

trait Mine: AssignFrom<()> {}

fn forged(_: &dyn Mine) {} //~ Mine

fn main() {}
