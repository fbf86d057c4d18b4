//! Telling the caller how long work is going, and letting the caller stop it.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::source::Error;

/// News of long work, counted in runs. Between compilations there is news of 0 runs, as a chance to
/// [`cancel`](Self::cancel).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// This many more runs will be played.
    Planned(u64),
    /// This many more have been played.
    Played(u64),
}

thread_local! {
    /// The answer of the listener that is being told something on this thread.
    static IS_CANCELLED: Cell<bool> = const { Cell::new(false) };
}

impl Progress {
    /// Stops the work that this is news of. Call it inside [`Options::progress`](crate::Options::progress), on the
    /// thread that was given the news; anywhere else it does nothing.
    ///
    /// Each thread finishes the one compilation or the few batches that it has in hand. The function then gives no
    /// result, and an error that [`is_cancelled`](Error::is_cancelled).
    ///
    /// ```
    /// use musterroll::{Options, Progress, Scenario};
    /// use std::sync::atomic::{AtomicBool, Ordering};
    ///
    /// let stop_was_pressed = AtomicBool::new(true);
    /// let progress = |news: Progress| {
    ///     if stop_was_pressed.load(Ordering::Relaxed) {
    ///         news.cancel();
    ///     }
    /// };
    /// let options = Options { progress: &progress, ..Options::with_runs(1_000_000_000) };
    /// let outcome = musterroll::run(&Scenario::open("starter")?, &options);
    /// assert!(outcome.is_err_and(|error| error.is_cancelled()));
    /// # Ok::<(), musterroll::Error>(())
    /// ```
    pub fn cancel(self) {
        IS_CANCELLED.set(true);
    }
}

pub type Listener<'a> = &'a (dyn Fn(Progress) + Sync);

/// Gives some news, and fails if the answer is to stop.
pub(super) fn tell(listener: Listener, news: Progress) -> Result<(), Error> {
    IS_CANCELLED.set(false);
    listener(news);
    if IS_CANCELLED.take() { Err(Error::cancelled()) } else { Ok(()) }
}

/// Fails if the work is to stop.
pub fn proceed(listener: Listener) -> Result<(), Error> {
    tell(listener, Progress::Planned(0))
}

/// A listener for runs that were never planned. It counts none of them, but can still stop them.
pub fn uncounted(listener: Listener) -> impl Fn(Progress) + Sync {
    move |_| listener(Progress::Planned(0))
}

/// Has one answer to stop hold for every thread of `work`, and for its result, even if it passes over the error.
pub fn cancellable<T>(listener: Listener, work: impl FnOnce(Listener) -> Result<T, Error>) -> Result<T, Error> {
    // One run is planned ahead of the rest, so that a listener who works out the share done never divides by 0.
    tell(listener, Progress::Planned(1))?;
    let (is_ahead, is_stopped) = (AtomicBool::new(true), AtomicBool::new(false));
    let result = work(&|news| {
        let news = match news {
            Progress::Planned(runs @ 1..) if is_ahead.swap(false, Relaxed) => Progress::Planned(runs - 1),
            news => news,
        };
        if is_stopped.load(Relaxed) || tell(listener, news).is_err() {
            is_stopped.store(true, Relaxed);
            news.cancel();
        }
    });
    if is_stopped.into_inner() {
        return Err(Error::cancelled());
    }
    if is_ahead.into_inner() && result.is_ok() {
        tell(listener, Progress::Played(1))?;
    }
    result
}
