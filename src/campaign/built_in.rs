//! The scenarios that are compiled into the program.

macro_rules! built_in {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../../scenarios/", $name, ".toml")))),*]
    };
}

/// Each name and its text. A name with a slash is a part of another scenario, or a recipe of the cookbook.
pub const BUILT_IN: &[(&str, &str)] = &built_in!["starter", "rank-and-file",];
