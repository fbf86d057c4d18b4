//! A worked example as a program.

use itertools::Itertools;

use super::home::{self, Placed};
use super::script::{self, Cue, Foresight};
use crate::campaign::file::Example;
use crate::campaign::play::{self, Play};
use crate::campaign::scenario::Scenario;
use crate::campaign::state::Plan;
use crate::program::{Mode, Program, compile};
use crate::source::{Error, Node};

/// A worked example, ready to be played.
#[derive(Clone)]
pub struct Rehearsal {
    pub name: String,
    pub about: String,
    /// The file whose rules it is played on, if they are not the scenario's.
    pub from: Option<String>,
    /// Those rules with the example's own changes.
    pub scenario: Scenario,
    pub program: Program,
    pub cues: Vec<Cue>,
    /// The purposes of the dice that it need not give: those of `turns`, and of any `[values]` that it does not read.
    pub unread_values: Vec<String>,
    example: Example,
}

/// Builds every worked example, unless `proceed` fails. Once it has failed, it must go on failing.
pub fn rehearsals(scenario: &Scenario, proceed: impl Fn() -> Result<(), Error>) -> Result<Vec<Rehearsal>, Error> {
    let (rehearsals, errors): (Vec<_>, Vec<_>) = home::place_all(scenario)?
        .into_iter()
        .take_while(|_| proceed().is_ok())
        .filter_map(rehearse)
        .partition_result();
    proceed()?;
    Error::join(errors.into_iter()).map(|()| rehearsals)
}

/// Compiles the program that `write` makes of a narrated campaign.
fn narrate<T>(scenario: &Scenario, write: impl Fn(Play) -> T) -> Result<(Program, T), Error> {
    let plan = Plan { mode: Mode::Narrated, ..Plan::default() };
    compile(Mode::Narrated, || play::declare(scenario.setup(), plan, &write)).map_err(|errors| scenario.refuse(errors))
}

fn rehearse(Placed { name, holder, rules, from }: Placed) -> Option<Result<Rehearsal, Error>> {
    let example = home::example(&holder, &name)?.clone();
    let mut document = holder.document().clone();
    let whole = rules.under(&document.root.split(&["variants"]).0);
    document.root = whole.under(example.given.as_ref().unwrap_or(&Node::empty())).split(&["examples", "assumptions"]).1;
    Some(Scenario::for_example(document, holder.variant()).and_then(|scenario| {
        let (program, (cues, unread_values)) = narrate(&scenario, |play| {
            (
                script::write(&example, play, Foresight::Whole),
                [play.campaign.world.values.unread(), vec!["turns".into()]].concat(),
            )
        })?;
        Ok(Rehearsal { name, about: example.about.clone(), from, scenario, program, cues, unread_values, example })
    }))
}

impl Rehearsal {
    /// The same example with the dice that a trace shows. It takes as long to build as the whole campaign.
    pub fn as_traced(&self) -> Option<Rehearsal> {
        let (program, cues) =
            narrate(&self.scenario, |play| script::write(&self.example, play, Foresight::AsInCampaign)).ok()?;
        Some(Rehearsal { program, cues, ..self.clone() })
    }
}
