//! The choice of instruction set, made at run time.

use std::sync::LazyLock;

use fearless_simd::Level;

/// An instruction set that this processor has. All of them give the same results.
#[derive(Clone, Copy, Debug)]
pub struct Processor {
    pub name: &'static str,
    pub(super) level: Level,
}

impl Processor {
    /// Those that this processor has, fastest first.
    pub fn available() -> Vec<Processor> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = [
            ("avx512", best.as_avx512().map(Level::Avx512)),
            ("avx2", best.as_avx2().map(Level::Avx2)),
            ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
            ("baseline", Some(Level::baseline())),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let levels = [("baseline", Some(best))];
        levels.into_iter().filter_map(|(name, level)| Some(Processor { name, level: level? })).collect()
    }

    /// The one that the environment variable `MUSTERROLL_SIMD` names, or else the fastest.
    pub fn chosen() -> Result<Processor, String> {
        static CHOSEN: LazyLock<Result<Processor, String>> = LazyLock::new(|| {
            let available = Processor::available();
            let Ok(name) = std::env::var("MUSTERROLL_SIMD") else { return Ok(available[0]) };
            available.iter().find(|processor| processor.name == name).copied().ok_or_else(|| {
                let names: Vec<_> = available.iter().map(|processor| processor.name).collect();
                format!("MUSTERROLL_SIMD is `{name}`; unset it, or choose one of {}", names.join(", "))
            })
        });
        CHOSEN.clone()
    }
}
