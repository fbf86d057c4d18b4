//! The campaign as a whole: what it can read, and how it plays a house rule with `each = "campaign"`.

use itertools::Itertools;

use super::{GameWorld, Holder, Side, SideId, View};
use crate::formula::Value;
use crate::program::{Bool, Int, when};
use crate::source::Diagnostic;

/// Names whose owner is whichever side is acting.
const OF_A_SIDE: [&str; 4] = ["side", "enemy", "battle", "team"];

impl<'a> GameWorld<'a> {
    /// Whether names with this owner are the campaign's tracks. A side may be called `campaign`, if there are none.
    pub fn means_the_campaign(&self, owner: &str) -> bool {
        owner == "campaign" && self.sides.iter().all(|side| side.start.name != owner)
    }

    pub fn campaign_view(&'a self) -> View<'a> {
        View { for_campaign: Some(&[]), ..self.view(SideId(0)) }
    }

    /// Plays a step once, for the campaign as a whole, if `takes_part` holds for any side.
    pub fn once_for_all(&'a self, takes_part: impl Fn(&Side) -> Bool, play: impl FnOnce(View)) {
        let present = self.sides.iter().map(takes_part).collect_vec();
        let view = View { for_campaign: Some(&present), ..self.campaign_view() };
        self.as_one_rule(|| when(Bool::any(present.iter().copied()), || play(view)));
    }
}

impl<'a> View<'a> {
    /// Whether the campaign as a whole is acting, so that `side` means nothing.
    pub fn is_campaign(self) -> bool {
        self.for_campaign.is_some()
    }

    pub(super) fn acting_side(self, what: &str) -> Result<&'a Side<'a>, Diagnostic> {
        if !self.is_campaign() {
            return Ok(self.side);
        }
        let error = Diagnostic::error(format!("`{what}` needs a side, but the whole campaign is acting here"));
        Err(error.mend("put it in a block for the sides, as `{ each = \"side\", do = [...] }`"))
    }

    /// Has each side that takes part in the campaign's rule play a part of it, knowing the rolls made so far.
    pub(super) fn hand_to_the_sides(self, play: impl Fn(View)) {
        let present = self.for_campaign.unwrap_or_default();
        self.world
            .each_side(|side| present[side.id.0], |own| play(View { side: own.side, for_campaign: None, ..self }));
    }

    pub(super) fn campaign_value(self, name: &str) -> Option<Value> {
        self.reads(Holder::Campaign, name);
        Some(self.read(self.world.campaign.field(name)?))
    }

    /// Whether a name's owner is an acting side, where there is none.
    pub(super) fn lacks_a_side_for(self, owner: &str) -> bool {
        let world = self.world;
        let is_named = || {
            world.sides.iter().any(|side| side.start.name == owner)
                || world.teams.iter().any(|team| team.name.as_deref() == Some(owner))
        };
        self.is_campaign() && OF_A_SIDE.contains(&owner) && !is_named()
    }

    /// What can be said of this turn's battles without naming a side.
    pub(super) fn value_of_all_battles(self, name: &str) -> Option<Value> {
        let sides = &self.world.sides;
        let has_one_battle = sides.len() < 4;
        if !(matches!(name, "fought" | "playoff") || has_one_battle && matches!(name, "round" | "kind")) {
            return None;
        }
        // Each is 0 for a side with no battle.
        let values: Vec<_> = sides.iter().map(|side| Some(side.battle.field(name)?.value())).collect::<Option<_>>()?;
        let most = values.iter().map(|value| value.number().top).reduce(Int::max)?;
        Some(match &values[0] {
            Value::Number(_) => most.into(),
            Value::Truth(_) => most.above(0).into(),
            Value::Word(_, words) => Value::Word(most, words.clone()),
        })
    }

    pub(super) fn excuse_for_no_side(self) -> String {
        let name = &self.world.sides[0].start.name;
        format!(
            "the whole campaign is acting here; name a side, as in `{name}.hits` or `{name}.sum(...)`, \
             or use a block with `each = \"side\"`"
        )
    }
}
