//! The library with no disk: files from memory, and diagnostics as data.

use musterroll::{MemoryFiles, Options, Scenario, Severity};

use crate::binary::{Desk, EVEN_ARMIES, assert_says};

pub const GAMES: &str = "game,side,result,strength,lost\n1,blue,win,120,20\n1,red,loss,100,45\n\
                         2,blue,loss,90,40\n2,red,win,110,15\n3,blue,draw,100,30\n3,red,draw,100,25\n";

const CLUB: [(&str, &str); 5] = [
    ("base.toml", EVEN_ARMIES),
    ("my.toml", "extends = ['./base.toml', 'base.toml']\nsides.red.roster = 'red.csv'"),
    ("red.csv", "troops;count\r\nline;3\r\n"),
    ("short.toml", "turns = 2"),
    ("games.csv", GAMES),
];

#[test]
fn files_in_memory_play_as_they_do_from_a_disk() {
    let (desk, options) = (Desk::with(&CLUB), Options::with_runs(512));
    let figures = |scenario: Scenario, path: &dyn Fn(&str) -> String| {
        let scenario = scenario.with_file(&path("short.toml")).unwrap();
        let fit = musterroll::fit(&scenario, path("games.csv"), &options).unwrap();
        // Eight units of its own and three from the roster: 44 and 18 stands, of three hits each.
        assert_eq!(
            musterroll::run(&scenario, &options).unwrap().course(Some("red"), "hits").unwrap().ends().unwrap().0,
            186.0
        );
        assert_eq!((scenario.turns(), fit.games), (2, 3));
        serde_json::to_string(&fit).unwrap()
    };
    let (on_disk, in_memory) =
        (|name: &str| desk.path(name).display().to_string(), |name: &str| format!("club/{name}"));
    let files = MemoryFiles::from_iter(CLUB.map(|(name, text)| (in_memory(name), text)));
    assert_eq!(
        figures(Scenario::open_in(files, "club/parts/../my.toml").unwrap(), &in_memory),
        figures(Scenario::open(&on_disk("my.toml")).unwrap(), &on_disk)
    );
}

#[test]
fn a_scenario_in_memory_cannot_reach_the_disk() {
    let desk = Desk::with(&CLUB);
    let [base, roster, games] = ["base.toml", "red.csv", "games.csv"].map(|name| desk.path(name).display().to_string());
    let open = |text: String| Scenario::open_in(MemoryFiles::from_iter([("my.toml", text)]), "my.toml");
    let whole = open(EVEN_ARMIES.into()).unwrap();
    for refusal in [
        open(format!("extends = '{base}'")).err(),
        open(format!("extends = 'starter'\nsides.red.roster = '{roster}'")).err(),
        whole.with_file(&base).err(),
        musterroll::fit(&whole, &games, &Options::with_runs(512)).err(),
    ] {
        assert_says(refusal.unwrap().message(), "there is no file");
    }
}

#[test]
fn files_in_memory_meet_the_same_limits() {
    let files = MemoryFiles::from_iter([("a.toml", "extends = 'x/../a.toml'".into()), ("b.toml", " ".repeat(5 << 20))]);
    assert_says(Scenario::open_in(files.clone(), "a.toml").unwrap_err().message(), "goes round in a circle");
    assert_says(Scenario::open_in(files, "b.toml").unwrap_err().message(), "is too large");
}

#[test]
fn an_error_gives_the_file_line_column_and_bytes_of_each_fault() {
    let part = "# Été\r\nrecovery = { winner = 'é', looser = '50%' }";
    let files = MemoryFiles::from_iter([("my.toml", "extends = ['starter', 'parts/a.toml']"), ("parts/a.toml", part)]);
    let error = Scenario::open_in(files, "my.toml").unwrap_err();
    let slip = error.diagnostics().iter().find(|found| found.message.contains("looser")).unwrap();
    let place = slip.location.as_ref().unwrap();
    assert_eq!((slip.severity, slip.mend.as_deref()), (Severity::Error, Some("did you mean `loser`?")));
    assert_eq!((place.file.as_deref(), place.line, place.column), (Some("parts/a.toml"), 2, 28));
    assert_eq!((place.span.clone(), place.text()), (36..42, "looser"));
    assert_says(&error.to_string(), "--> parts/a.toml:2:28");
}
