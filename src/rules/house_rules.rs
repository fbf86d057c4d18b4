//! House rules: the designer's own actions, at a named moment of the turn.

use serde_json::json;

use crate::army::{Block, Usage, View};
use crate::source::{Node, Problems, Read, keywords, settings};

keywords! {
    /// When a house rule is played. Those at one moment go in the order of the file.
    pub enum Moment {
        /// First thing in the turn.
        TurnStart = "turn_start",
        /// For a side that has a battle, before its units are fielded.
        BeforeBattle = "before_battle",
        /// At the start of each round of a battle.
        RoundStart = "round_start",
        /// After each round's morale tests, before armies test for breaking.
        RoundEnd = "round_end",
        /// For a side that has had a battle, before recovery.
        AfterBattle = "after_battle",
        /// For a side that has had a battle, after recovery.
        AfterRecovery = "after_recovery",
        /// Last thing in the turn, before sides are eliminated.
        TurnEnd = "turn_end",
    }
}

settings! {
    /// A rule of your own.
    struct HouseRuleHeading {
        /// When it is played.
        at: Moment,
        /// What it stands for, in a sentence.
        about: String = r#""""#,
    }
}

#[derive(Clone, Debug)]
pub struct HouseRule {
    pub at: Moment,
    pub about: String,
    pub block: Block,
}

impl Read for HouseRule {
    fn read(node: &Node, path: &str, problems: &mut Problems) -> Option<HouseRule> {
        let (heading, block) = node.split(HouseRuleHeading::FIELDS);
        let (heading, block) = (HouseRuleHeading::read(&heading, path, problems), Block::read(&block, path, problems));
        let HouseRuleHeading { at, about, .. } = heading?;
        Some(HouseRule { at, about, block: block? })
    }

    fn schema() -> serde_json::Value {
        let mut schema = crate::source::join_schemas(HouseRuleHeading::schema(), Block::schema());
        schema["required"] = json!(["at", "do"]);
        schema
    }
}

impl HouseRule {
    pub fn play(&self, name: &str, view: View) {
        let purpose = format!("house_rules.{name}");
        self.block.play(&purpose, view, &|| view.world.mark_used(Usage::HouseRule(name.into())));
    }
}
