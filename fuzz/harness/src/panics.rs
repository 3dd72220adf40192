//! Turning a panic in a pass into a value, and giving threads room to recurse.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::thread;

/// Enough for the parser's and the interpreter's limits on nesting. Untouched pages cost nothing.
const STACK_BYTES: usize = 64 << 20;

#[derive(Clone, Debug, Default)]
pub(crate) struct Panic {
    pub message: String,
    /// `file:line`.
    pub place: String,
}

thread_local! {
    /// `Some` while this thread is inside [`catch`].
    static CAUGHT: RefCell<Option<Panic>> = const { RefCell::new(None) };
}

/// Runs `work`. A panic in it prints nothing; all others reach the hook that was there before.
pub(crate) fn catch<T>(work: impl FnOnce() -> T) -> Result<T, Panic> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            CAUGHT.with_borrow_mut(|caught| match caught {
                Some(caught) => {
                    info.payload_as_str().unwrap_or("no message").clone_into(&mut caught.message);
                    caught.place = info
                        .location()
                        .map(|at| format!("{}:{}", at.file(), at.line()))
                        .unwrap_or_default();
                }
                None => previous(info),
            });
        }));
    });
    let outer = CAUGHT.replace(Some(Panic::default()));
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    let caught = CAUGHT.replace(outer);
    result.map_err(|_| caught.unwrap_or_default())
}

/// Starts a thread with a large stack.
pub(crate) fn spawn<'scope, T: Send + 'scope>(
    scope: &'scope thread::Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> crate::Result<thread::ScopedJoinHandle<'scope, T>> {
    let spawned = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
    spawned
        .map_err(|source| crate::Error::Io { action: "cannot start a thread".to_owned(), source })
}

/// Waits for a thread, and passes its panic on.
pub(crate) fn join<T>(thread: thread::ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
}
