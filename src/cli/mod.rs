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

use clap::{CommandFactory, Parser, Subcommand};
use serde_json::json;

use self::terminal::Terminal;
use crate::source::{Diagnostic, Error};

/// Plays a wargame campaign's rules a great many times, and says how it goes.
///
/// Start with `musterroll run rank-and-file`, or with `musterroll new my-campaign.toml`.
#[derive(Parser)]
#[command(name = "musterroll", version)]
struct CommandLine {
    #[command(subcommand)]
    command: Request,

    /// Print one JSON document, for a program to read, with any errors and warnings inside it
    #[arg(long, global = true, display_order = 101)]
    json: bool,
}

#[derive(Subcommand)]
enum Request {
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

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    // Arguments that cannot be parsed must be answered in JSON too, so the flag is looked for by itself.
    let words: Vec<_> = std::env::args_os().skip(1).take_while(|word| word != "--").collect();
    let is_json = words.iter().any(|word| word == "--json");
    let terminal = if is_json {
        let first = words.iter().find(|word| *word != "--json").and_then(|word| word.to_str());
        Terminal::for_programs(first.filter(|word| Request::has_subcommand(word)).map(str::to_owned))
    } else {
        Terminal::for_people()
    };
    let end = match CommandLine::try_parse() {
        Ok(CommandLine { command, .. }) => command.execute(&terminal),
        Err(refusal) if !is_json => refusal.exit(),
        Err(refusal) if refusal.use_stderr() => Err(bad_arguments(&refusal)),
        Err(help) => give_text(&help.to_string(), &terminal),
    };
    terminal.finish(end).into()
}

impl Request {
    fn execute(self, terminal: &Terminal) -> Result<Finish, Error> {
        match self {
            Request::Run(arguments) => arguments.execute(terminal),
            Request::Compare(arguments) => arguments.execute(terminal),
            Request::Sweep(arguments) => arguments.execute(terminal),
            Request::Tune(arguments) => arguments.execute(terminal),
            Request::Sensitivity(arguments) => arguments.execute(terminal),
            Request::Policies(arguments) => arguments.execute(terminal),
            Request::Report(arguments) => arguments.execute(terminal),
            Request::Trace(arguments) => arguments.execute(terminal),
            Request::Check(arguments) => arguments.execute(terminal),
            Request::Fit(arguments) => arguments.execute(terminal),
            Request::New(arguments) => arguments.execute(terminal),
            Request::List => list::execute(terminal),
            Request::Schema => schema::execute(terminal),
            Request::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut CommandLine::command(), "musterroll", &mut script);
                give_text(&String::from_utf8_lossy(&script), terminal)
            }
        }
    }
}

fn give_text(text: &str, terminal: &Terminal) -> Result<Finish, Error> {
    terminal.answer(&json!({ "text": text }), || text)
}

/// Clap gives its complaint only as text: a paragraph on what is wrong, and then its tips and the usage.
fn bad_arguments(refusal: &clap::Error) -> Error {
    let text = refusal.to_string();
    let (fault, advice) = text.split_once("\n\n").unwrap_or((&text, ""));
    let message = fault.trim_start_matches("error: ").lines().map(str::trim).collect::<Vec<_>>().join(" ");
    Diagnostic::error(message).mend(advice.trim()).into()
}
