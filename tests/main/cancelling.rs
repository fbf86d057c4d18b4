//! Any analysis can be stopped at any news of it, and then gives nothing but an error that says so.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use musterroll::{Dial, Error, Inquiry, Options, Pick, Progress, Runs, Scenario};
use tempfile::NamedTempFile;

type Analysis = fn(&Scenario, &Options) -> Result<(), Error>;

fn dial() -> Dial {
    "turns=2..7".parse().unwrap()
}

fn fit(scenario: &Scenario, options: &Options) -> Result<(), Error> {
    let game = |game: usize| {
        let [blue, red] = if game.is_multiple_of(3) { ["loss", "win"] } else { ["win", "loss"] };
        format!("{game},blue,{blue},{},{}\n{game},red,{red},50,{}\n", 52 + game % 7, 9 + game % 11, 14 + game % 13)
    };
    let file = NamedTempFile::with_suffix(".csv").unwrap();
    std::fs::write(&file, "game,side,result,strength,lost\n".to_owned() + &(0..30).map(game).collect::<String>())
        .unwrap();
    musterroll::fit(scenario, file.path(), options).map(drop)
}

const ANALYSES: [(&str, Analysis); 10] = [
    ("run", |rules, options| musterroll::run(rules, options).map(drop)),
    ("compare", |rules, options| {
        let variants = (1..7).map(|turns| rules.with_settings(&[("turns", turns.to_string())]).unwrap());
        musterroll::compare(rules, &variants.collect::<Vec<_>>(), options).map(drop)
    }),
    ("sweep", |rules, options| musterroll::sweep(rules, &[dial()], &[], options).map(drop)),
    ("tune", |rules, options| musterroll::tune(rules, &dial(), &"blue.win_share=50%".parse()?, options).map(drop)),
    ("sensitivity", |rules, options| musterroll::sensitivity(rules, &Inquiry::default(), options).map(drop)),
    ("policies", |rules, options| musterroll::policies(rules, "win_share", options).map(drop)),
    ("trace", |rules, options| musterroll::trace(rules, &Pick::Typical, None, options).map(drop)),
    ("check", |rules, options| musterroll::check(rules, options).map(drop)),
    ("fit", fit),
    ("report", |rules, options| musterroll::report(rules, options).map(drop)),
];

fn on_one_thread(work: impl FnOnce() + Send) {
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(work)
}

#[test]
fn one_word_to_stop_ends_any_analysis_with_no_more_compiling() {
    for (name, analyse) in ANALYSES {
        on_one_thread(|| {
            let (scenario, heard) = (Scenario::open("starter").unwrap(), AtomicUsize::new(0));
            let count = |_| _ = heard.fetch_add(1, Relaxed);
            analyse(&scenario, &Options { progress: &count, ..Options::with_runs(600) }).unwrap();
            let all = heard.load(Relaxed);
            for stop_at in (0..8).map(|part| part * (all - 1) / 7) {
                let (heard, compiled) = (AtomicUsize::new(0), AtomicUsize::new(0));
                let progress = |news: Progress| {
                    if heard.fetch_add(1, Relaxed) == stop_at {
                        compiled.store(scenario.compilations(), Relaxed);
                        news.cancel();
                    }
                };
                let outcome = analyse(&scenario, &Options { progress: &progress, ..Options::with_runs(600) });
                assert!(outcome.is_err_and(|error| error.is_cancelled()), "{name}, at news {stop_at} of {all}");
                assert_eq!(scenario.compilations(), compiled.load(Relaxed), "{name}, at news {stop_at} of {all}");
            }
        });
    }
}

/// Were any of these to play on, it would take hours.
#[test]
fn every_thread_stops_between_batches() {
    let progress = |news: Progress| {
        if matches!(news, Progress::Played(1..)) {
            news.cancel();
        }
    };
    for (name, analyse) in ANALYSES {
        let options = Options { progress: &progress, ..Options::with_runs(1_000_000_000) };
        assert!(analyse(&Scenario::open("starter").unwrap(), &options).is_err_and(|why| why.is_cancelled()), "{name}");
    }
}

#[test]
fn a_listener_that_never_cancels_hears_of_as_many_runs_played_as_planned() {
    for (name, analyse) in ANALYSES {
        let totals = Mutex::new((0, 0));
        let progress = |news| {
            let (planned, played) = &mut *totals.lock().unwrap();
            match news {
                Progress::Planned(runs) => *planned += runs,
                Progress::Played(runs) => *played += runs,
            }
            assert!(*planned > 0 && played <= planned, "{name}");
        };
        let options = Options { runs: Runs::Exactly(600), seed: 1, margin: 0.01, progress: &progress };
        analyse(&Scenario::open("starter").unwrap(), &options).unwrap();
        let (planned, played) = totals.into_inner().unwrap();
        // A report passes over a mend that turns out to earn a warning.
        assert!(planned == played || name == "report", "{name}");
    }
}

#[test]
fn other_errors_are_not_cancellations_and_a_stray_cancel_stops_nothing() {
    let scenario = Scenario::open("starter").unwrap();
    assert!(musterroll::run(&scenario, &Options::with_runs(0)).is_err_and(|error| !error.is_cancelled()));
    Progress::Played(1).cancel();
    assert!(musterroll::run(&scenario, &Options::with_runs(10)).is_ok());
}
