//! Small battles, and what can be seen of them.

use musterroll::analysis::{Depth, run_to_depth};
use musterroll::{Options, Results, Scenario};

/// One unit of ten hits a side, which do each other no harm for three rounds.
pub const STANDOFF: &str = r#"
turns = 1
troops.line = { arm = "infantry", stands = 10 }
sides.blue = { units = [{ troops = "line" }], policy = "plan" }
sides.red = { units = [{ troops = "line" }] }
policies.plan = {}
battle = { model = "rounds", rounds = 3, attack = 0 }
"#;

const RUNS: u64 = 20_000;

/// A scenario's text, and settings to lay over it.
#[derive(Clone)]
pub struct Battlefield {
    text: String,
    variant: Option<&'static str>,
    settings: Vec<(String, String)>,
}

impl Battlefield {
    pub fn new(text: &str) -> Battlefield {
        Battlefield { text: text.into(), variant: None, settings: Vec::new() }
    }

    pub fn with(&self, settings: &[(&str, &str)]) -> Battlefield {
        let added = settings.iter().map(|&(key, value)| (key.into(), value.into()));
        Battlefield { settings: self.settings.iter().cloned().chain(added).collect(), ..self.clone() }
    }

    pub fn under(&self, variant: &'static str) -> Battlefield {
        Battlefield { variant: Some(variant), ..self.clone() }
    }

    pub fn scenario(&self) -> Scenario {
        let written = Scenario::from_text("battle.toml", &self.text).unwrap();
        let varied = self.variant.map(|name| written.with_variant(name).unwrap());
        varied.unwrap_or(written).with_settings(&self.settings).unwrap()
    }

    pub fn play(&self, runs: u64) -> Results {
        run_to_depth(&self.scenario(), Depth::Outcome, &Options::with_runs(runs)).unwrap()
    }

    /// Over many campaigns, the mean of a measure.
    pub fn measure(&self, full_name: &str) -> f64 {
        self.play(RUNS).get(full_name).unwrap().value
    }

    /// Over many campaigns, the mean of a formula as the first side sees it after each battle, added up.
    pub fn mean(&self, formula: &str) -> f64 {
        self.means([formula], RUNS)[0]
    }

    /// The same for several formulas, where luck plays no part.
    pub fn sees<const N: usize>(&self, formulas: [&str; N]) -> [f64; N] {
        self.means(formulas, 16)
    }

    fn means<const N: usize>(&self, formulas: [&str; N], runs: u64) -> [f64; N] {
        let mut watched = self.clone();
        for (place, formula) in formulas.iter().enumerate() {
            let measure = format!("{{ value = \"{formula}\", at = \"after_battle\" }}");
            watched.settings.push((format!("measures.seen{place}"), measure));
        }
        let results = watched.play(runs);
        let first = &results.scenario.sides()[0].name;
        std::array::from_fn(|place| results.value(Some(first), &format!("seen{place}")).unwrap())
    }
}

/// Allows four standard errors of an even chance over the runs of [`Battlefield::mean`].
#[track_caller]
pub fn assert_odds(seen: f64, exact: f64) {
    assert!((seen - exact).abs() < 2.0 / (RUNS as f64).sqrt(), "{seen} should be near {exact}");
}
