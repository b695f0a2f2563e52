//! The panic handler of a firmware that must not link if it can panic.

#[panic_handler]
fn never_linked(_: &core::panic::PanicInfo<'_>) -> ! {
    unsafe extern "C" {
        /// Defined nowhere, in case the panic machinery is inlined out of its own sections.
        safe fn a_panic_path_remains() -> !;
    }
    a_panic_path_remains()
}
