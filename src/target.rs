//! The library's assumptions about the compilation target.

#[cfg(target_pointer_width = "16")]
compile_error!("rankwise needs a target whose pointers have at least 32 bits");

/// True if code size and stack usage matter more than cache efficiency. Every loop is then naive, with no
/// buffers.
///
/// The shared kernels use up to 128 KiB of stack, so they are enabled only on systems whose thread stacks are
/// known to be much larger. An RTOS may set `cfg(unix)` and give a task only a few KiB.
pub(crate) const BARE_METAL: bool = !cfg!(any(
    unix,
    windows,
    target_family = "wasm",
    target_os = "hermit"
)) || cfg!(any(
    target_os = "none",
    target_os = "espidf",
    target_os = "nuttx",
    target_os = "rtems",
    target_os = "vxworks",
    target_os = "horizon",
    target_os = "vita",
    target_os = "emscripten"
));
