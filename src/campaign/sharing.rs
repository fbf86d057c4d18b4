//! One program for several points of a range, whose settings differ only in the numbers of their formulas.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::file::Setup;
use super::play::{Playable, survey};
use super::scenario::Scenario;
use super::state::Plan;
use super::{room, slips};
use crate::formula::{Formula, standing_in};
use crate::program::{ByPoint, across};
use crate::source::{Diagnostic, Document, Error, Problems, Span};

/// Keys and their values, each as for `--set`.
pub type Settings = Vec<(String, String)>;

/// Ranges are followed at every point while a program is written, so this bounds the memory that takes.
const MOST_POINTS: usize = 512;

/// A program whose parameters can be set for any of its points.
pub struct SharedProgram {
    /// The rules at the first point, checked in full.
    first: Scenario,
    /// What [`read_again`] finds at that point. `None` if its warnings quote its settings, and so suit no other.
    slips: Option<Vec<Diagnostic>>,
    playable: Playable,
}

/// Points can share a program only if this is the same for them.
pub fn pattern(settings: &Settings) -> Settings {
    let pattern = |value: &str| parse(value).map_or_else(|| value.to_owned(), |formula| formula.pattern());
    settings.iter().map(|(key, value)| (key.clone(), pattern(value))).collect()
}

fn parse(value: &str) -> Option<Formula> {
    Formula::parse(value.trim(), Span::default()).ok()
}

fn formula_at(document: &Document, key: &str) -> Option<Formula> {
    let node = document.get(key.trim())?;
    Formula::parse(node.as_text()?, node.span).ok()
}

impl SharedProgram {
    /// `points` all have one [`pattern`]. If they cannot all share a program, it gives the places of the groups that
    /// still might. Whatever is wrong with a point is left to be found when it is compiled alone.
    pub fn compile(base: &Scenario, points: &[&Settings], plan: Plan) -> Result<SharedProgram, Vec<Vec<usize>>> {
        let document = base.laid_with(points[0]).map_err(|_| Vec::new())?;
        let values = |place: usize| points.iter().map(|point| point[place].1.as_str()).collect::<ByPoint<_>>();
        let varied = (0..points[0].len()).filter(|&place| matches!(values(place), ByPoint::Each(_))).collect_vec();
        let stand_in = |&place: &usize| {
            let each: Vec<_> = values(place).values().map(parse).collect::<Option<_>>()?;
            let written = formula_at(&document, &points[0][place].0)?;
            (written.pattern() == each[0].pattern()).then(|| written.across(&each))
        };
        let stand_ins: Vec<_> = varied.iter().map(stand_in).collect::<Option<_>>().ok_or(Vec::new())?;
        let read = || {
            let (setup, were_read) = standing_in(&stand_ins, || read(&document, &mut Problems::default()));
            for (&place, _) in varied.iter().zip(were_read).filter(|(_, was_read)| !was_read) {
                values(place).agreed();
            }
            setup
        };
        let mut setup = across(points.len(), read)?.ok_or(Vec::new())?;
        if points.len() > MOST_POINTS {
            return Err((0..points.len()).collect_vec().chunks(MOST_POINTS).map(<[_]>::to_vec).collect());
        }
        let (surveyed, found) = across(points.len(), || survey(&setup, |_| {}))?;
        setup.survey = surveyed;
        if room::needs_trial(&setup) {
            return Err(Vec::new());
        }
        let first = base.with_settings(points[0]).ok().filter(|_| !found.iter().any(|problem| problem.is_error));
        let first = first.ok_or(Vec::new())?;
        let playable = across(points.len(), || first.compile_setup(&setup, plan))?.map_err(|_| Vec::new())?;
        let mut places = first.diagnostics().iter().filter_map(|warning| warning.location.as_ref());
        let suits_all = places.all(|place| place.file.is_some());
        let slips = read_again(&first, first.document(), points[0]).filter(|_| suits_all).map(|(_, slips)| slips);
        Ok(SharedProgram { first, slips, playable })
    }

    /// The program set for the point at this place among those that it was compiled for.
    pub fn playable(&self, place: usize) -> Playable {
        Playable { program: self.playable.program.at(place), outputs: self.playable.outputs.at(place) }
    }

    /// The rules at one of its points. They are checked in full only if their numbers bring out something new.
    pub fn scenario(&self, base: &Scenario, settings: &Settings) -> Result<Scenario, Error> {
        let document = base.laid_with(settings)?;
        let again = self
            .slips
            .as_ref()
            .and_then(|known| read_again(&self.first, &document, settings).filter(|(_, slips)| slips == known));
        again.map_or_else(|| base.with_settings(settings), |(setup, _)| Ok(self.first.read_as(document, setup)))
    }
}

fn read(document: &Document, problems: &mut Problems) -> Option<Setup> {
    let setup = Setup::read(&document.root, problems).filter(|_| !problems.has_errors())?;
    Some(Setup { is_stored: document.stored().is_some(), ..setup })
}

/// Reads another point of a program, and makes those checks that look at numbers. Its names are those of `first`, and
/// inspecting it would find the same, or the two would have parted.
fn read_again(first: &Scenario, document: &Document, settings: &Settings) -> Option<(Setup, Vec<Diagnostic>)> {
    let mut own_formulas = FxHashMap::default();
    for (old, new) in
        settings.iter().filter_map(|(key, _)| formula_at(first.document(), key).zip(formula_at(document, key)))
    {
        own_formulas.extend(old.parts().into_iter().zip(new.parts()).rev().map(|(was, is)| (was.span, new.part(is))));
        own_formulas.insert(old.span, new);
    }
    let mut problems = Problems::default();
    let mut setup = read(document, &mut problems)?;
    setup.survey = first.setup().survey.clone();
    let own = |((span, role), (key, formula)): ((Span, _), (_, Formula))| {
        let formula = own_formulas.get(&span).cloned().unwrap_or(formula);
        ((formula.span, role), (key, formula))
    };
    setup.survey.formulas = setup.survey.formulas.into_iter().map(own).collect();
    slips::find(document, &setup, first.is_swept(), Vec::new(), &mut problems);
    Some((setup, problems.into_iter().collect()))
}
