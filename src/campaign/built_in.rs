//! The scenarios that are compiled into the program.

macro_rules! built_in {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../../scenarios/", $name, ".toml")))),*]
    };
}

/// Each name and its text. A name with a slash is a part of another scenario, or a recipe of the cookbook.
pub const BUILT_IN: &[(&str, &str)] = &built_in![
    "starter",
    "rank-and-file",
    "tricorne-wars",
    "sudan",
    "italy-1809",
    "italy-1809/division",
    "italy-1809/supply",
    "italy-1809/shortages",
    "italy-1809/scouting",
    "italy-1809/promotion",
    "italy-1809/enemy",
    "italy-1809/ground",
    "italy-1809/help",
    "italy-1809/battle",
    "italy-1809/policies",
    "italy-1809/examples/supply",
    "italy-1809/examples/stage",
    "italy-1809/examples/promotion",
    "italy-1809/examples/battle",
    "germany-1813",
    "germany-1813/battle",
    "germany-1813/policies",
    "germany-1813/examples",
    "cookbook/ladder",
    "cookbook/thirds",
    "cookbook/three-columns",
    "cookbook/finite-reserve",
    "cookbook/rookies-and-veterans",
    "cookbook/warband",
    "cookbook/disease-and-drafts",
    "cookbook/gang-league",
    "cookbook/sports-league",
    "cookbook/two-teams",
    "cookbook/escalation",
];

/// What the name of every recipe begins with.
pub const COOKBOOK: &str = "cookbook/";

/// The built-in names, less those that are only parts of another scenario.
pub fn whole_scenarios() -> impl Iterator<Item = &'static str> {
    BUILT_IN.iter().map(|(name, _)| *name).filter(|name| !name.trim_start_matches(COOKBOOK).contains('/'))
}
