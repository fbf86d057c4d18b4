//! The optimised program of every built-in against the narrated one, which makes no tables and checks every range.

use musterroll::Scenario;
use musterroll::campaign::{Plan, Playable, whole_scenarios};
use musterroll::machine::{LANES, Luck, Machine, Processor};
use musterroll::program::Mode;

/// Each measure of each run of one batch. Playing another first leaves different rubbish in the registers.
fn figures(playable: &Playable, processor: Processor, earlier_seed: u64) -> Vec<(String, Vec<f64>)> {
    let mut machine = Machine::new(&playable.program.code, processor);
    for seed in [earlier_seed, 1] {
        machine.play(&Luck::new(seed, 0), LANES, None).unwrap();
    }
    let measures = playable.outputs.measures.iter().flat_map(|measure| {
        let name = format!("{:?} {}", measure.label.side, measure.label.id);
        [(measure.top, measure.divisor.at(0))]
            .into_iter()
            .chain(measure.bottom.map(|bottom| (bottom, 1)))
            .map(move |part| (name.clone(), part))
    });
    let lanes = |(column, divisor): (musterroll::program::ColumnId, i64)| {
        (0..LANES).map(|lane| machine.columns()[column.0].get(lane) as f64 / divisor as f64).collect()
    };
    measures.map(|(name, part)| (name, lanes(part))).collect()
}

pub fn assert_optimising_changes_nothing(name: &str, scenario: &Scenario) {
    let [fast, narrated] =
        [Mode::Fast, Mode::Narrated].map(|mode| scenario.compile(Plan { mode, ..Plan::default() }).unwrap());
    let expected = figures(&narrated, Processor::available()[0], 2);
    for (processor, earlier_seed) in Processor::available().into_iter().zip(3..) {
        for (figure, lanes) in figures(&fast, processor, earlier_seed) {
            let is_same = expected.iter().any(|(name, expected)| *name == figure && *expected == lanes);
            assert!(is_same, "{name}: {figure} differs on {}", processor.name);
        }
    }
}

#[test]
fn optimising_changes_no_figure_of_any_run_on_any_processor() {
    for name in whole_scenarios() {
        assert_optimising_changes_nothing(name, &Scenario::open(name).unwrap());
    }
}
