//! The command line: arguments, progress and exit codes.

mod check;
mod compare;
mod fit;
mod invocation;
mod list;
mod new;
mod opened;
mod policies;
mod progress;
mod report;
mod run;
mod schema;
mod sensitivity;
mod shared;
mod sweep;
mod terminal;
mod trace;
mod tune;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::source::Error;

/// Plays a wargame campaign's rules a great many times, and says how it goes.
///
/// Start with `musterroll run rank-and-file`, or with `musterroll new my-campaign.toml`.
#[derive(Parser)]
#[command(name = "musterroll", version)]
enum Command {
    /// How does my campaign go?
    Run(run::RunArguments),
    /// What does this house rule change?
    Compare(compare::CompareArguments),
    /// What happens as I turn this number?
    Sweep(sweep::SweepArguments),
    /// Which value gives what I want?
    Tune(tune::TuneArguments),
    /// Which numbers matter, and does my answer rest on a guess?
    Sensitivity(sensitivity::SensitivityArguments),
    /// Is there one best way to play it?
    Policies(policies::PoliciesArguments),
    /// All of that as one page to send to my club
    Report(report::ReportArguments),
    /// Show me one campaign, roll by roll
    Trace(trace::TraceArguments),
    /// Is my file right, and do my worked examples hold?
    Check(check::CheckArguments),
    /// Make the battles look like the games that we really played
    Fit(fit::FitArguments),
    /// Start a scenario file of my own
    New(new::NewArguments),
    /// Which scenarios are built in?
    List,
    /// Print the JSON Schema of a scenario file, for editors
    Schema,
    /// Print a script that lets a shell complete commands and flags
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
}

/// How a command that was given good input ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Finish {
    Done = 0,
    /// A worked example failed, or nothing reaches a target.
    FellShort = 1,
}

const BAD_INPUT: u8 = 2;

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    let finish = match Command::parse() {
        Command::Run(arguments) => arguments.execute(),
        Command::Compare(arguments) => arguments.execute(),
        Command::Sweep(arguments) => arguments.execute(),
        Command::Tune(arguments) => arguments.execute(),
        Command::Sensitivity(arguments) => arguments.execute(),
        Command::Policies(arguments) => arguments.execute(),
        Command::Report(arguments) => arguments.execute(),
        Command::Trace(arguments) => arguments.execute(),
        Command::Check(arguments) => arguments.execute(),
        Command::Fit(arguments) => arguments.execute(),
        Command::New(arguments) => arguments.execute(),
        Command::List => list::execute(),
        Command::Schema => schema::execute(),
        Command::Completions { shell } => completions(shell),
    };
    ExitCode::from(finish.map(|finish| finish as u8).inspect_err(terminal::remark).unwrap_or(BAD_INPUT))
}

fn completions(shell: clap_complete::Shell) -> Result<Finish, Error> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "musterroll", &mut script);
    terminal::print(String::from_utf8_lossy(&script))
}
