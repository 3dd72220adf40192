//! Ctrl-C, as a request that long jobs look for so that they end in good order.

use std::sync::atomic::{AtomicBool, Ordering};

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// The conventional exit code after SIGINT.
pub(crate) const EXIT_CODE: u8 = 130;

/// From now on the first Ctrl-C or SIGTERM is only noted. A second one ends the process.
pub(crate) fn listen() {
    // This only fails if the embedding program has a handler of its own, which then stays in charge.
    _ = ctrlc::set_handler(|| {
        if REQUESTED.swap(true, Ordering::Relaxed) {
            // Lets the threads that wait for a tool see the request, and end its process group.
            std::thread::sleep(std::time::Duration::from_millis(200));
            std::process::exit(EXIT_CODE.into());
        }
    });
}

pub(crate) fn is_requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}
