//! The settings of a worked example: a starting state, the dice, the steps to play and the numbers to expect.

use crate::army::BattleResult;
use crate::source::{self, Named, Node, Problems, Read, Spanned, settings};

settings! {
    /// One turn of a worked example.
    pub struct Script {
        /// The number of the turn, if not the next.
        turn: Option<i64>,
        /// Values to set as the turn opens, as `SIDE.side.NAME = 3`, or `SIDE.unit.NAME = [...]` with one for each
        /// unit, or `campaign.NAME = 3`.
        start: Option<Node>,
        /// The steps to play, by the names that `check` lists. Left out, it is the whole turn.
        play: Option<Vec<Spanned<String>>>,
        /// Who meets whom, as in `[["a", "b"], ["c", "d"]]`, in place of the schedule. The first of each pair attacks.
        pairs: Option<Vec<Spanned<Vec<Spanned<String>>>>>,
        /// The result of the battle for each side that is in it, in place of fighting it.
        result: Named<BattleResult> = "{}",
        /// With `result`: for each side, the hits that each of its units loses.
        losses: Named<Spanned<Vec<i64>>> = "{}",
        /// The faces rolled, in order, under the key of the setting that rolls them. Each die that `trace` would show
        /// must be given, and each that is given must be used.
        dice: Option<Node>,
        /// What must hold when the turn is over, written like `start`. `SIDE."any formula" = 3` works too.
        expect: Node,
    }

    /// A worked example.
    struct ExampleHeading {
        /// What it shows.
        about: String = r#""""#,
        /// Changes to the scenario for this example alone, such as its own units.
        given: Option<Node>,
        /// Further turns, each carrying on from the last.
        then: Vec<Script> = "[]",
        /// In a `run.json`, the rules that it is played on, or the name of another example that has them.
        rules: Option<Node>,
        /// In a `run.json`, the file that those rules are from.
        from: Option<String>,
    }
}

#[derive(Clone, Debug)]
pub struct Example {
    pub about: String,
    pub given: Option<Node>,
    pub rules: Option<Node>,
    pub from: Option<String>,
    pub scripts: Vec<Script>,
}

impl Read for Example {
    fn read(node: &Node, path: &str, problems: &mut Problems) -> Option<Example> {
        let (frame, first) = node.split(ExampleHeading::FIELDS);
        let (frame, first) = (ExampleHeading::read(&frame, path, problems), Script::read(&first, path, problems));
        let ExampleHeading { about, given, then, rules, from, .. } = frame?;
        Some(Example { about, given, rules, from, scripts: [first?].into_iter().chain(then).collect() })
    }

    fn schema() -> serde_json::Value {
        source::join_schemas(ExampleHeading::schema(), Script::schema())
    }
}
