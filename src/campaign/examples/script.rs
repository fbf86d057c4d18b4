//! Writes the program of a worked example, with marks in its story where dice are given and numbers expected.

use itertools::Itertools;

use crate::army::{GameWorld, SideId, Unit, View};
use crate::campaign::file::{Example, Script};
use crate::campaign::play::Play;
use crate::campaign::state::Director;
use crate::formula::{Formula, Value};
use crate::program::{Int, NoteKind, Who, check, guarded, repeat_while, report, unforeseen, when, write_note};
use crate::source::{self, Diagnostic, Node, OneOrMany, Problems, Read, Span, Spanned};

/// What a mark in a rehearsal's story means. The mark's `who.key` is its place in the list of cues.
#[derive(Clone, Debug)]
pub enum Cue {
    /// A turn begins, with these faces for each purpose.
    Dice { faces: Vec<(String, Spanned<Vec<i64>>)>, span: Span },
    /// An expectation has failed. The mark's text is what was found.
    Miss { what: String, expected: String, span: Span },
}

impl Cue {
    /// The `who.name` of a mark that is a cue.
    pub const WHO: &str = "";
}

fn cue(cues: &mut Vec<Cue>, cue: Cue, text: impl FnOnce() -> String) {
    write_note(NoteKind::Mark, &Who { key: cues.len() as u64, name: Cue::WHO.into(), owner: 0 }, text);
    cues.push(cue);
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
struct Scripted<'a> {
    script: &'a Script,
    foresight: Foresight,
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

fn side_named(world: &GameWorld, name: &str, span: Span) -> Option<SideId> {
    let side = world.sides.iter().find(|side| side.start.name == name).map(|side| side.id);
    if side.is_none() {
        report(Diagnostic::unknown("side", name, world.sides.iter().map(|side| &side.start.name)).at(span));
    }
    side
}

/// Calls `visit` with the view, the name and the formula of each entry of a `start` or an `expect`.
fn each_entry(world: &GameWorld, tree: &Node, mut visit: impl FnMut(View, Formula, &Formula)) {
    for (path, node) in entries(tree, Vec::new()) {
        let [side, name @ .., last] = &path[..] else {
            let mend = "write `SIDE.side.NAME = 3`, or `SIDE.unit.NAME = [1, 2, 3]`";
            report(Diagnostic::error("this needs a side and a name").at(node.span).mend(mend));
            continue;
        };
        let name = name.iter().chain([last]).join(".");
        if world.means_the_campaign(side) {
            let is_bare = name.chars().all(|letter| letter.is_alphanumeric() || letter == '_') && name != "turn";
            let name = Formula::parse(&if is_bare { format!("campaign.{name}") } else { name }, last.span);
            if let Some((name, formula)) = name.map_err(report).ok().zip(read::<Formula>(node, last)) {
                visit(world.campaign_view(), name, &formula);
            }
            continue;
        }
        let name = Formula::parse(&name, last.span).map_err(report).ok();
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

pub fn write(example: &Example, play: Play, foresight: Foresight) -> Vec<Cue> {
    let setup = play.campaign.setup;
    if foresight == Foresight::AsInCampaign {
        // These turns are never played, but whatever they could change is no longer known.
        let never = !unforeseen();
        repeat_while("turn", setup.turn_count() as u32, None, |_| never, |played| play.take_turn(played));
    }
    let (mut cues, mut turn) = (Vec::new(), setup.turns.start() - 1);
    for (script, number) in example.scripts.iter().zip(0..) {
        turn = script.turn.unwrap_or(turn + 1);
        if !setup.turns.contains(&turn) || number >= setup.turn_count() {
            let error = Diagnostic::error(format!("the campaign has no turn {turn}"));
            report(error.at(script.span).mend("set `given.turns`"));
            break;
        }
        Scripted { script, foresight }.write(play, turn, &mut cues);
    }
    cues
}

impl Director for Scripted<'_> {
    fn plays(&self, step: &str) -> bool {
        self.script.play.as_ref().is_none_or(|steps| steps.iter().any(|listed| listed.value == step))
    }

    /// Where play decides the pairs, two results are enough to say who meets.
    fn pairs(&self, world: &GameWorld) -> Option<Vec<[SideId; 2]>> {
        let Script { pairs, result, span, .. } = self.script;
        let of_results = Spanned { value: result.iter().map(|(name, _)| name.clone()).collect_vec(), span: *span };
        let pairs =
            pairs.clone().or_else(|| (world.is_paired_by_play && result.len() == 2).then(|| vec![of_results]))?;
        let mut named = Vec::new();
        let find = |pair: &Spanned<Vec<Spanned<String>>>| {
            let sides: Vec<_> = pair.iter().map(|name| side_named(world, name, name.span)).collect::<Option<_>>()?;
            let problem = match sides[..] {
                [a, b] if a == b || named.contains(&a) || named.contains(&b) => "a side fights once a turn",
                [a, b] if !world.sides[a.0].start.opponents.contains(&b) => "these two never meet in this campaign",
                [a, b] => return (named.extend([a, b]), Some([a, b])).1,
                _ => "a battle is between two sides",
            };
            report(Diagnostic::error(problem).at(pair.span).mend(r#"write as in `pairs = [["a", "b"], ["c", "d"]]`"#));
            None
        };
        Some(pairs.iter().filter_map(find).collect())
    }

    fn dictate_battle(&self, world: &GameWorld) -> bool {
        let has_result = !self.script.result.is_empty();
        if has_result {
            self.foresight.dictate(|| self.settle_battle(world));
        }
        has_result
    }
}

impl Scripted<'_> {
    fn settle_battle(&self, world: &GameWorld) {
        world.sides.iter().for_each(|side| side.fights.set(false));
        for (name, result) in self.script.result.iter() {
            let Some(side) = side_named(world, name, name.span).map(|side| &world.sides[side.0]) else { continue };
            side.fights.set(true);
            side.result.set(result.number());
        }
        for (name, losses) in self.script.losses.iter() {
            let Some(view) = side_named(world, name, name.span).map(|side| world.view(side)) else { continue };
            if !(view.side.start.units.len()..=view.side.units.len()).contains(&losses.len()) {
                report(miscounted(view, losses.len(), losses.span));
            }
            for (unit, &hits) in view.side.units.iter().zip(losses.iter()) {
                unit.lose_in_battle(hits.clamp(0, i32::MAX.into()).into());
            }
        }
    }

    fn write(&self, play: Play, turn: i64, cues: &mut Vec<Cue>) {
        let (campaign, foresight) = (play.campaign, self.foresight);
        let (world, steps) = (campaign.world, &campaign.setup.survey.steps);
        for step in self.script.play.iter().flatten().filter(|step| !steps.contains_key(&step.value)) {
            report(Diagnostic::unknown("step", step, steps.keys()).at(step.span));
        }
        let is_side = |name: &str| world.sides.iter().any(|side| side.start.name == name);
        let lacks_result =
            |name: &str| self.script.result.get(name).is_none() && self.script.result.names().all(is_side);
        let is_reported = |name: &str| !is_side(name) && !self.script.result.is_empty();
        if let Some((name, _)) = self.script.losses.iter().find(|(name, _)| lacks_result(name) && !is_reported(name)) {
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
        let faces = self.script.dice.iter().flat_map(|dice| entries(dice, Vec::new())).filter_map(faces).collect();
        cue(cues, Cue::Dice { faces, span: self.script.span }, String::new);
        foresight.dictate(|| world.turn.set(turn));
        play.open_turn(world.turn.get());
        if let Some(start) = &self.script.start {
            foresight.dictate(|| each_entry(world, start, |view, name, value| set(view, &name, value)));
        }
        play.finish_turn(Some(self));
        each_entry(world, &self.script.expect, |view, name, expected| {
            let found = name.value(&view);
            let wanted = match &found {
                Value::Word(_, words) => expected.option(&view, words).into(),
                _ => expected.number(&view),
            };
            let (found_number, wanted) = found.number().comparable(wanted);
            let miss = Cue::Miss {
                what: if view.is_campaign() { format!("`{name}`") } else { format!("`{name}` of {}", view.who()) },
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
        (text, _) if text.split_once('.').is_some_and(|(owner, _)| view.world.means_the_campaign(owner)) => {
            view.world.campaign_view().assign(name, value, false).unwrap_or_else(report)
        }
        _ => view.assign(name, value, false).unwrap_or_else(report),
    }
}

fn set_hits(unit: &Unit, hits: Int, span: Span) {
    check(hits.at_least(0) & hits.at_most(unit.full()), |_| {
        let error = Diagnostic::error(format!("{unit} cannot have these hits")).at(span);
        error.mend("give it from 0 up to its full strength")
    });
    unit.hits.set(hits.clamp(0, unit.full()));
    unit.alive.set(unit.hits.get().above(0) | (unit.is_alive() & unit.is_spared.is_some().into()));
}
