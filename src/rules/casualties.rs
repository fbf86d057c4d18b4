//! Casualties counted in men: whole figures' worth remove figures, and the remainder is the chance of one more.

use crate::army::{Side, Toll, View};
use crate::formula::Formula;
use crate::program::{Bool, Int, die, note};
use crate::rulebook::{Outset, Rule};
use crate::source::settings;

settings! {
    /// With this section, attacks and losses are in men, and each hit is a figure.
    pub struct Casualties {
        /// The men that one figure stands for.
        men_per_figure: Formula,
    }
}

impl Rule for Casualties {
    type State<'a> = &'a Casualties;

    fn declare<'a>(&'a self, _: &mut Side, _: Outset<Self>) -> &'a Casualties {
        self
    }

    fn recounts_losses(&self) -> bool {
        true
    }
}

impl Casualties {
    pub fn toll(&self, view: View, men: Int) -> Toll {
        let out_of = Int::from(view.world.values.fixed(&self.men_per_figure, "men_per_figure", 1..=10_000));
        note!(view, "{} suffers {}", view.who(), men.of("casualty/casualties"));
        Toll { sure: men.div_floor(out_of), remainder: men.remainder(out_of), out_of }
    }
}

/// Whether the remainder costs one more figure.
pub fn roll_remainder(view: View, toll: Toll) -> Bool {
    toll.remainder.above(0).and_then(|| view.rolling("casualties", || die(toll.out_of)).at_most(toll.remainder))
}
