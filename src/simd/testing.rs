//! Test support for running the kernels on each instruction set.

use core::cell::Cell;
use core::panic::Location;

use super::instruction_set::{InstructionSet, Routine};
use super::sets::Best;

std::thread_local! {
    /// The name of a supported instruction set that overrides dispatch on this thread, regardless of
    /// `MAX_BYTES`.
    pub(super) static FORCED_SET: Cell<Option<&'static str>> = const { Cell::new(None) };
}

pub(super) unsafe fn enter_named<I: InstructionSet, R: Routine<Input>, Input>(
    name: &str,
    routine: R,
    input: Input,
) -> R::Output {
    // SAFETY: the caller guarantees that the set `name` is supported and that the preconditions of `routine`
    // hold.
    unsafe {
        if I::NAME == name {
            I::enter(routine, input)
        } else {
            enter_named::<I::Fallback, R, Input>(name, routine, input)
        }
    }
}

/// Calls `check` with the name of each supported instruction set, and forces every kernel to use that set
/// during the call.
#[track_caller]
pub(crate) fn on_each_instruction_set(mut check: impl FnMut(&'static str)) {
    fn check_with_fallbacks<I: InstructionSet>(
        check: &mut dyn FnMut(&'static str),
        test: &Location<'_>,
    ) {
        if I::is_supported() {
            FORCED_SET.set(Some(I::NAME));
            check(I::NAME);
            report(&std::format!("{test} passed on {}", I::NAME));
        }
        if I::HAS_VECTORS {
            check_with_fallbacks::<I::Fallback>(check, test);
        }
    }
    #[cfg(target_family = "wasm")]
    std::panic::set_hook(std::boxed::Box::new(|panic| {
        report(&std::format!("{panic}"))
    }));
    check_with_fallbacks::<Best>(&mut check, Location::caller());
    FORCED_SET.set(None);
}

#[cfg(not(target_family = "wasm"))]
fn report(text: &str) {
    std::println!("{text}");
}

/// WebAssembly has no stdout, so `.ci/wasm.mjs` provides an output function.
#[cfg(target_family = "wasm")]
fn report(text: &str) {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        safe fn report(text: *const u8, length: usize);
    }
    report(text.as_ptr(), text.len());
}
