//! No input makes the loader panic, and whatever it accepts survives being stored.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{Folder, document, seeded};

/// Text made of the pieces that `pieces` lists with `~` between them, and of any characters at all.
fn soup(pieces: &'static str) -> impl Strategy<Value = String> {
    let long = prop_oneof![Just("é界".repeat(90)), Just(" ".repeat(200))];
    let piece = prop_oneof![30 => select(pieces.split('~').collect::<Vec<_>>()).prop_map(String::from), 2 => any::<char>().prop_map(String::from), 1 => long];
    prop::collection::vec(piece, 0..14).prop_map(|pieces| pieces.concat())
}

const TOML: &str = "a~b = ~c = 1\n~\n~\n~ ~\t~=~.~,~[~]~[[~]]~{~}~\"~'~\"\"\"~\\~#~1~0.5~1e9~-~_~0x~70%~true~“~é~\u{a0}~[t]\n~'x'~extends = ~sides.a.roster = ";
const CSV: &str = "troops~troops,hits\n~troops;count;reserve\n~line~\n~\n~\r~,~;~\t~\"~1~000~.~−~ ~é~\u{feff}~#";

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_text_is_refused_or_reads_back_from_its_own_toml(text in soup(TOML)) {
        if let Ok(loaded) = document(&text) {
            let again = document(&format!("all = {}", loaded.root.to_toml())).unwrap();
            prop_assert_eq!(again.get("all"), Some(&loaded.root));
        }
    }

    #[test]
    fn any_setting_is_refused_or_can_be_found_again(key in soup("a~b~1~.~.~\"~'~ ~é"), value in soup(TOML)) {
        if let Ok(set) = document("a = [{ b = 1 }]").unwrap().with_setting(&key, &value) {
            prop_assert!(set.get(&key).is_some());
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_sheet_is_refused_or_survives_being_stored(text in soup(CSV)) {
        let folder = Folder::with(&[("my.toml", "troops.line = {}\nsides.a.roster = 'a.csv'"), ("a.csv", &text)]);
        if let Ok(loaded) = folder.open("my.toml") {
            folder.write("run.json", loaded.to_run_json(1, 1, "base"));
            prop_assert_eq!(folder.open("run.json").unwrap().root, loaded.root);
        }
    }

    #[test]
    fn a_damaged_file_is_read_or_refused_by_name(file in 0..3_usize, at: Index, byte: u8) {
        let run = document("a = [1.5, { 'é' = \"x\\n\" }, true]").unwrap().to_run_json(1, 1, "base");
        let (name, bytes) = [
            ("run.json", run.as_bytes()),
            ("a.xlsx", include_bytes!("fixtures/austria.xlsx")),
            ("a.ods", include_bytes!("fixtures/austria.ods")),
        ][file];
        let mut bytes = bytes.to_vec();
        *at.get_mut(&mut bytes) = byte;
        let folder = Folder::with(&[("my.toml", &format!("troops = {{ line = {{}}, light_infantry = {{}} }}\nsides.a.roster = '{name}'"))]);
        folder.write(name, bytes);
        if let Err(error) = folder.open(if file == 0 { name } else { "my.toml" }) {
            prop_assert!(error.to_string().contains(name), "{error}");
        }
    }
}
