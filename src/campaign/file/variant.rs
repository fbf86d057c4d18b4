//! Which of a scenario's rule sets is meant.

/// The rules as written, or those with something laid over them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Variant {
    AsWritten,
    /// By the name of a `[variants.NAME]` section or of a file.
    Named(String),
}

impl Variant {
    /// What results, CSV files and `run.json` call it.
    pub fn name(&self) -> &str {
        match self {
            Variant::AsWritten => "base",
            Variant::Named(name) => name,
        }
    }
}

impl<T: AsRef<str> + ?Sized> From<&T> for Variant {
    fn from(name: &T) -> Variant {
        let name = name.as_ref();
        if name == Variant::AsWritten.name() { Variant::AsWritten } else { Variant::Named(name.to_owned()) }
    }
}
