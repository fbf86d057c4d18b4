//! The shape of a scenario file.

use serde_json::{Value as Json, json};

use super::aims::AimSettings;
use super::example::Example;
use super::report::ReportChoices;
use super::schedule::Schedule;
use super::side_rules::{SideRules, decisions};
use crate::army::{Decision, Library, UnitEntry};
use crate::formula::Formula;
use crate::rules::measures::OwnMeasure;
use crate::rules::victory::Ending;
use crate::source::{
    Diagnostic, Named, Node, Problems, Read, RosterSettings, Spanned, Steps, Switch, closest, join_schemas, settings,
};

settings! {
    /// A campaign for musterroll to play.
    pub struct Outline {
        /// What results call it.
        name: Option<String>,
        /// What it is, in a sentence or two.
        about: String = r#""""#,
        /// The number of its last turn, before any play-offs. Dice are rolled once a campaign.
        turns: Formula,
        /// The number of its first turn, for a campaign that starts part-way.
        first_turn: Formula = "1",
        /// What a turn is called, such as "day" or "stage".
        turn_name: String = r#""turn""#,
        /// The 2 to 32 sides. Any rule can be overridden inside one.
        sides: Spanned<Named<SideFile>>,
        /// Who fights whom: "round_robin", "random", "swiss", "challenge", or a list with the pairs of each turn,
        /// which repeats.
        schedule: Spanned<Schedule> = r#""round_robin""#,
        /// How many of the top sides fight a knock-out after the last turn: 2, 4, 8, 16 or 32, or 0 for none.
        playoffs: Option<Formula>,
        /// Battles that differ: a `when`, and any keys of `[battle]`. The first that holds is the one fought.
        battles: Named<Node> = "{}",
        /// Named ways for the campaign to end.
        endings: Named<Switch<Ending>> = "{}",
        /// Figures of your own, measured for each side.
        measures: Named<OwnMeasure> = "{}",
        /// The measures that matter most, each under its name. Results lead with them.
        aims: Named<Switch<AimSettings>> = "{}",
        /// Named changes to this file, each with an optional `about`, for `--variant` and `compare`.
        variants: Named<Node> = "{}",
        /// The settings that were made up, each under its dotted key in quotes.
        assumptions: Named<Switch<QuotedGuess>> = "{}",
        /// Worked examples, which `check` plays.
        examples: Named<Switch<Example>> = "{}",
        /// What `report` studies.
        report: ReportChoices = "{}",
    }

    /// One player's army.
    pub struct Army {
        /// What results call it, if not its key.
        title: Option<String>,
        /// How many such sides there are. Those of `gang` are `gang_1`, `gang_2` and so on.
        players: Option<Formula>,
        /// The name of its team. Allies pool their points, and win or draw together.
        team: Option<Spanned<String>>,
        /// The units that it starts with.
        units: Vec<UnitEntry>,
        /// The name of the `[policies.NAME]` that plays it.
        policy: Option<Spanned<String>>,
        /// Whether it is raised afresh each turn, as the enemy is in solo play. It is then never eliminated.
        afresh: bool = "false",
        /// For each of the troops that it may raise, the most such units that it can have at a time.
        room: Named<Formula> = "{}",
        /// Battles that it has already won.
        wins: Formula = "0",
        /// Battles that it has already drawn.
        draws: Formula = "0",
        /// Battles that it has already lost.
        defeats: Formula = "0",
    }

    /// A setting that no source gives.
    pub struct Guess {
        /// Why it was set as it is.
        why: String,
        /// Its plausible values, written as for `sweep`.
        range: Steps,
    }
}

/// A [`Guess`] whose dotted key is in quotes. Without them, TOML makes a table of each part of the key.
#[derive(Clone, Debug)]
pub struct QuotedGuess(pub Guess);

impl Read for QuotedGuess {
    fn read(node: &Node, path: &str, problems: &mut Problems) -> Option<Self> {
        let Some((inner, _)) = node.leaves().into_iter().find(|(key, _)| key.ends_with(".why")) else {
            return Guess::read(node, path, problems).map(QuotedGuess);
        };
        let key = format!("{}.{}", path.trim_start_matches("assumptions."), inner.trim_end_matches(".why"));
        let error = Diagnostic::error("the key of an assumption goes in quotes").at(node.span);
        problems.push(error.mend(format!("write `\"{key}\" = {{ why = ..., range = ... }}`")));
        None
    }

    fn schema() -> Json {
        Guess::schema()
    }
}

/// A side's table. The rules in it are read with the general ones.
#[derive(Clone, Debug)]
pub struct SideFile {
    pub army: Army,
}

/// Splits a table into parts by their keys. A key that belongs to none is reported, and read as the one that was meant.
fn deal<const N: usize>(
    node: &Node,
    parts: [&[&str]; N],
    also: &str,
    place: &str,
    problems: &mut Problems,
) -> [Node; N] {
    let known = || parts.iter().flat_map(|part| part.iter().copied()).chain([also]);
    let mut mended = node.clone();
    let entries = node.as_table().into_iter().flat_map(|table| table.iter());
    for (key, value) in entries.filter(|(key, _)| !known().any(|known| known == key.value)) {
        if problems.has_enough() {
            break;
        }
        let message = format!("unknown key `{key}` in {place}");
        let error = Diagnostic { message, ..Diagnostic::unknown("key", &key, known()).at(key.span) };
        if ["players", "team"].contains(&key.value) {
            problems.push(error.mend(format!("`{key}` goes under a side, such as [sides.blue]")));
            continue;
        }
        problems.push(error);
        let meant = closest(&key, known()).filter(|meant| node.get(meant).is_none());
        if let Some((meant, table)) = meant.zip(mended.as_table_mut()) {
            table.insert(meant, key.span, value.clone());
        }
    }
    parts.map(|keys| mended.split(keys).0)
}

impl Read for SideFile {
    fn read(node: &Node, path: &str, problems: &mut Problems) -> Option<SideFile> {
        let [army, _] = deal(node, [Army::FIELDS, &SideRules::keys()], "roster", &format!("[{path}]"), problems);
        Some(SideFile { army: Army::read(if node.as_table().is_some() { &army } else { node }, path, problems)? })
    }

    fn schema() -> Json {
        let mut schema = join_schemas(Army::schema(), SideRules::whole_schema());
        schema["properties"]["roster"] = RosterSettings::schema_of_key();
        schema
    }
}

/// Whether a key is one that a scenario has outside any section.
pub fn is_top_level(key: &str) -> bool {
    [Outline::FIELDS, Library::FIELDS, &SideRules::keys(), &["extends"]].iter().any(|keys| keys.contains(&key))
}

/// The outline, the library, and the general rules, which are read once a side has had its say.
pub fn read(root: &Node, problems: &mut Problems) -> (Option<Outline>, Option<Library>, Node) {
    let [outline, library, rules] =
        deal(root, [Outline::FIELDS, Library::FIELDS, &SideRules::keys()], "extends", "the scenario", problems);
    (Outline::read(&outline, "", problems), Library::read(&library, "", problems), rules)
}

/// The JSON Schema of a scenario file.
pub fn schema() -> Json {
    /// Any key may come from a file that this one extends.
    fn require_nothing(schema: &mut Json) {
        if let Some(keys) = schema.as_object_mut().filter(|keys| keys.get("required").is_some_and(Json::is_array)) {
            keys.remove("required");
        }
        match schema {
            Json::Object(keys) => keys.values_mut().for_each(require_nothing),
            Json::Array(items) => items.iter_mut().for_each(require_nothing),
            _ => {}
        }
    }
    let mut schema = join_schemas(join_schemas(Outline::schema(), Library::schema()), SideRules::whole_schema());
    let about =
        "A built-in scenario or a file to start from, or a list of them. This file's keys are laid over theirs.";
    schema["properties"]["extends"] =
        json!({ "type": ["string", "array"], "items": { "type": "string" }, "description": about });
    schema["properties"]["variants"]["additionalProperties"] = json!({ "$ref": "#" });
    for Decision { name, about, default } in decisions() {
        let answer = json!({ "type": ["string", "number", "boolean"], "description": about, "default": default });
        schema["properties"]["policies"]["additionalProperties"]["properties"][name] = answer;
    }
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    require_nothing(&mut schema);
    schema
}
