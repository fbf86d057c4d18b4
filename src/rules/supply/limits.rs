//! What becomes of supplies that do not fit. The designer is always told: by an error, a warning or the trace.

use crate::army::View;
use crate::formula::Formula;
use crate::program::{Bool, Cell, Int, Mode, check, mode, note, report};
use crate::source::{Diagnostic, Span};

/// The most that a store can hold, or that anyone can use of it in a turn.
pub const MOST_STOCK: i64 = 1_000_000_000;

/// Reports a problem before anything is played, if it is sure to arise whenever its rule is.
pub fn foresee(arises: Bool, problem: impl FnOnce() -> Diagnostic) {
    if mode() == Mode::Inspecting && Int::from(arises).is_always(1) {
        report(problem());
    }
}

fn refuse_too_much(amount: Int, span: Span) {
    let too_much = || {
        let mend = format!("the limit is {MOST_STOCK}; count supplies in larger measures");
        Diagnostic::slip("this comes to more than any store can hold").at(span).mend(mend)
    };
    foresee(amount.above(MOST_STOCK), too_much);
    check(amount.at_most(MOST_STOCK), |_| too_much());
}

/// An amount of supplies that arrives or is used.
pub fn amount(view: View, purpose: &str, formula: &Formula) -> Int {
    let amount = view.whole(purpose, formula);
    refuse_too_much(amount, formula.span);
    note!(if amount.below(0), view, "For {}, {purpose} comes to {amount}, which counts as 0", view.who());
    amount.clamp(0, MOST_STOCK)
}

/// Sets what a store holds to as near `wanted` as it can. `span` is the place of the setting that wants that.
pub fn put(view: View, name: &str, held: Cell, wanted: Int, span: Span) {
    let (most, side, words) = (held.most(), view.side, || name.replace('_', " "));
    if most == MOST_STOCK {
        refuse_too_much(wanted, span);
    } else {
        foresee(wanted.above(most), || {
            let warning =
                Diagnostic::warning(format!("some of this always goes to waste, as `{name}` holds only {most}"));
            warning.at(span).mend("lower it, or raise the store's `max`")
        });
    }
    foresee(wanted.below(0), || {
        Diagnostic::warning(format!("this always takes more `{name}` than there is"))
            .at(span)
            .mend(format!("a store stops at 0; to empty it, write `set(side.{name}, 0)`"))
    });
    note!(if wanted.above(most), view, "{side} can hold only {most} {}, and has no room for {}", words(), wanted - most);
    note!(if wanted.below(0), view, "{side} has too little {} to give up, by {}", words(), -wanted);
    held.set(wanted.clamp(0, most));
}
