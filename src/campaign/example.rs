//! Worked examples: a starting state, the dice, the steps to play and the numbers to expect.

use itertools::Itertools;

use super::build::Campaign;
use super::rehearsal::{Cue, cue};
use crate::army::{BattleResult, SideId, Unit, View, World};
use crate::formula::{Formula, Value};
use crate::program::{Int, check, guarded, repeat_while, report, unforeseen, when};
use crate::source::{self, Diagnostic, Named, Node, OneOrMany, Problems, Read, Span, Spanned, settings};

settings! {
    /// One turn of a worked example.
    pub struct Script {
        /// The number of the turn, if not the next.
        turn: Option<i64>,
        /// Values to set as the turn opens, as `SIDE.side.NAME = 3`, or `SIDE.unit.NAME = [...]` with one for each
        /// unit.
        start: Option<Node>,
        /// The steps to play, by the names that `check` lists. Left out, it is the whole turn.
        play: Option<Vec<Spanned<String>>>,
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
    struct Frame {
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
    scripts: Vec<Script>,
}

/// What is known of an example as its program is written. That settles the size of a die for a fraction, since known
/// numbers cancel: 49% of 8 hits leaves 23 chances in 25, but 49% of whatever was lost is diced for on a d100.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Foresight {
    Whole,
    /// Only what never varies in a campaign.
    AsInCampaign,
}

impl Foresight {
    /// Dictates a part of an example.
    fn dictate(self, steps: impl FnOnce()) {
        if self == Foresight::Whole { steps() } else { when(unforeseen(), steps) }
    }
}

/// A turn of an example, as it is being written.
#[derive(Clone, Copy)]
pub struct Scripted<'a> {
    script: &'a Script,
    foresight: Foresight,
}

impl Read for Example {
    fn read(node: &Node, path: &str, problems: &mut Problems) -> Option<Example> {
        let (frame, first) = node.split(Frame::FIELDS);
        let (frame, first) = (Frame::read(&frame, path, problems), Script::read(&first, path, problems));
        let Frame { about, given, then, rules, from, .. } = frame?;
        Some(Example { about, given, rules, from, scripts: [first?].into_iter().chain(then).collect() })
    }

    fn schema() -> serde_json::Value {
        source::join_schemas(Frame::schema(), Script::schema())
    }
}

/// Reads a part of an example as the program is written, where its mistakes are reported.
fn read<T: Read>(node: &Node, path: &str) -> Option<T> {
    let mut problems = Problems::default();
    let value = T::read(node, path, &mut problems);
    problems.into_iter().for_each(report);
    value
}

/// The values in a tree of tables, each with its keys.
fn entries<'a>(node: &'a Node, path: Vec<Spanned<&'a str>>) -> Vec<(Vec<Spanned<&'a str>>, &'a Node)> {
    let Some(table) = node.as_table() else { return vec![(path, node)] };
    table.iter().flat_map(|(key, node)| entries(node, path.iter().copied().chain([key]).collect())).collect()
}

fn side_named(world: &World, name: &str, span: Span) -> Option<SideId> {
    let side = world.sides.iter().find(|side| side.start.name == name).map(|side| side.id);
    if side.is_none() {
        report(Diagnostic::unknown("side", name, world.sides.iter().map(|side| &side.start.name)).at(span));
    }
    side
}

/// Calls `visit` with the view, the name and the formula of each entry of a `start` or an `expect`.
fn each_entry(world: &World, tree: &Node, mut visit: impl FnMut(View, Formula, &Formula)) {
    for (path, node) in entries(tree, Vec::new()) {
        let [side, name @ .., last] = &path[..] else {
            let mend = "write `SIDE.side.NAME = 3`, or `SIDE.unit.NAME = [1, 2, 3]`";
            report(Diagnostic::error("this needs a side and a name").at(node.span).mend(mend));
            continue;
        };
        let name = Formula::parse(&name.iter().chain([last]).join("."), last.span).map_err(report).ok();
        let (Some(side), Some(name), Some(OneOrMany(formulas))) =
            (side_named(world, side, side.span), name, read::<OneOrMany<Formula>>(node, last))
        else {
            continue;
        };
        let view = world.view(side);
        if !matches!(node.value, source::NodeValue::Array(_)) {
            visit(view, name, &formulas[0]);
        } else if (view.side.start.units.len()..=view.side.units.len()).contains(&formulas.len()) {
            view.units().zip(&formulas).for_each(|((_, view), formula)| visit(view, name.clone(), formula));
        } else {
            report(miscounted(view, formulas.len(), node.span));
        }
    }
}

fn miscounted(view: View, given: usize, span: Span) -> Diagnostic {
    let message = format!("this list has {given} entries, but {} has {} units", view.side, view.side.start.units.len());
    Diagnostic::error(message).at(span).mend("give one for each unit, in the order listed")
}

impl Example {
    pub fn write(&self, campaign: Campaign, foresight: Foresight) -> Vec<Cue> {
        if foresight == Foresight::AsInCampaign {
            // These turns are never played, but whatever they could change is no longer known.
            let never = !unforeseen();
            repeat_while(
                "turn",
                campaign.setup.turn_count() as u32,
                None,
                |_| never,
                |played| campaign.take_turn(played),
            );
        }
        let (mut cues, mut turn) = (Vec::new(), campaign.setup.turns.start() - 1);
        for (script, number) in self.scripts.iter().zip(0..) {
            turn = script.turn.unwrap_or(turn + 1);
            if !campaign.setup.turns.contains(&turn) || number >= campaign.setup.turn_count() {
                report(
                    Diagnostic::error(format!("the campaign has no turn {turn}"))
                        .at(script.span)
                        .mend("set `given.turns`"),
                );
                break;
            }
            script.write(
                Campaign { script: Some(Scripted { script, foresight }), ..campaign },
                turn,
                foresight,
                &mut cues,
            );
        }
        cues
    }
}

impl Scripted<'_> {
    pub fn plays(self, step: &str) -> bool {
        self.script.play.as_ref().is_none_or(|steps| steps.iter().any(|listed| listed.value == step))
    }

    pub fn dictates_battle(self) -> bool {
        !self.script.result.is_empty()
    }

    pub fn dictate_battle(self, world: &World) {
        self.foresight.dictate(|| self.script.settle_battle(world));
    }
}

impl Script {
    fn settle_battle(&self, world: &World) {
        world.sides.iter().for_each(|side| side.fights.set(false));
        for (name, result) in self.result.iter() {
            let Some(side) = side_named(world, name, name.span).map(|side| &world.sides[side.0]) else { continue };
            side.fights.set(true);
            side.result.set(result.number());
        }
        for (name, losses) in self.losses.iter() {
            let Some(view) = side_named(world, name, name.span).map(|side| world.view(side)) else { continue };
            if !(view.side.start.units.len()..=view.side.units.len()).contains(&losses.len()) {
                report(miscounted(view, losses.len(), losses.span));
            }
            for (unit, &hits) in view.side.units.iter().zip(losses.iter()) {
                unit.lose_in_battle(hits.clamp(0, i32::MAX.into()).into());
            }
        }
    }

    fn write(&self, campaign: Campaign, turn: i64, foresight: Foresight, cues: &mut Vec<Cue>) {
        let (world, steps) = (campaign.world, &campaign.setup.survey.steps);
        for step in self.play.iter().flatten().filter(|step| !steps.contains_key(&step.value)) {
            report(Diagnostic::unknown("step", step, steps.keys()).at(step.span));
        }
        let is_side = |name: &str| world.sides.iter().any(|side| side.start.name == name);
        let lacks_result = |name: &str| self.result.get(name).is_none() && self.result.names().all(is_side);
        let is_reported = |name: &str| !is_side(name) && !self.result.is_empty();
        if let Some((name, _)) = self.losses.iter().find(|(name, _)| lacks_result(name) && !is_reported(name)) {
            report(
                Diagnostic::error("losses need a result")
                    .at(name.span)
                    .mend(format!("add `result.{name} = \"loser\"`")),
            );
        }
        let faces = |(path, node): (Vec<Spanned<&str>>, &Node)| {
            let OneOrMany(value) = read(node, "dice")?;
            Some((path.iter().join("."), Spanned { value, span: node.span }))
        };
        let faces = self.dice.iter().flat_map(|dice| entries(dice, Vec::new())).filter_map(faces).collect();
        cue(cues, Cue::Dice { faces, span: self.span }, String::new);
        foresight.dictate(|| world.turn.set(turn));
        campaign.open_turn(world.turn.get());
        if let Some(start) = &self.start {
            foresight.dictate(|| each_entry(world, start, |view, name, value| set(view, &name, value)));
        }
        campaign.play_turn();
        campaign.judge.end_turn(world);
        each_entry(world, &self.expect, |view, name, expected| {
            let found = name.value(&view);
            let wanted = match &found {
                Value::Word(_, words) => expected.option(&view, words).into(),
                _ => expected.number(&view),
            };
            let (found_number, wanted) = found.number().comparable(wanted);
            let miss = Cue::Miss {
                what: format!("`{name}` of {}", view.who()),
                expected: expected.to_string(),
                span: expected.span,
            };
            guarded(found_number.differs_from(wanted), || cue(cues, miss, || found.to_string()));
        });
    }
}

/// An example may set hits, as well as whatever an action can.
fn set(view: View, name: &Formula, value: &Formula) {
    match (&*name.text, view.unit) {
        ("unit.hits", Some(unit)) => set_hits(unit, value.whole(&view), value.span),
        _ => view.assign(name, value, false).unwrap_or_else(report),
    }
}

fn set_hits(unit: &Unit, hits: Int, span: Span) {
    check(hits.at_least(0) & hits.at_most(unit.full()), |_| {
        let error = Diagnostic::error(format!("{unit} cannot have these hits")).at(span);
        error.mend("give it from 0 up to its full strength")
    });
    unit.hits.set(hits.clamp(0, unit.full()));
    unit.alive.set(unit.hits.get().above(0));
}
