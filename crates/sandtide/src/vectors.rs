//! The sets of vector instructions that kernels are compiled for.
//!
//! On x86-64 those are AVX-512, AVX2, and the SSE2 that every processor has. A fourth copy for SSE4.2 would add
//! a quarter to the engine's build, for the few that have it and lack AVX2.
//!
//! Whatever runs inside `dispatch!` must be `#[inline(always)]`, or it is compiled without them.

use fearless_simd::Level;

/// Runs some work with the best set that a level has.
#[cfg(target_arch = "x86_64")]
macro_rules! dispatch {
    ($level:expr, $simd:pat => $work:expr) => {{
        let level: fearless_simd::Level = $level;
        if let Some(token) = level.as_avx512() {
            $crate::vectors::dispatch!(@with token, $simd => $work)
        } else if let Some(token) = level.as_avx2() {
            $crate::vectors::dispatch!(@with token, $simd => $work)
        } else {
            let token = level.as_sse2().expect("every x86-64 processor has it");
            $crate::vectors::dispatch!(@with token, $simd => $work)
        }
    }};
    (@with $token:ident, $simd:pat => $work:expr) => {{
        let $simd = $token;
        fearless_simd::Simd::vectorize($token, #[inline(always)] || $work)
    }};
}

#[cfg(target_arch = "x86_64")]
pub(crate) use dispatch;
#[cfg(not(target_arch = "x86_64"))]
pub(crate) use fearless_simd::dispatch;

/// One level for each set that this processor has.
pub(crate) fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let levels = [
        best.as_avx512().map(Level::Avx512),
        best.as_avx2().map(Level::Avx2),
        best.as_sse2().map(Level::Sse2),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let levels = [Some(best)];
    levels.into_iter().flatten().collect()
}
