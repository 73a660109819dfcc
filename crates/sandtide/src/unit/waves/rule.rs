use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// One word of cells, or a vector of them.
pub(in crate::unit) trait Bits:
    Copy
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
}

impl Bits for u64 {}
impl<S: fearless_simd::Simd> Bits for fearless_simd::u64x8<S> {}

/// The cells that a front holds in a row, and in the rows on either side.
#[derive(Clone, Copy)]
pub(in crate::unit) struct Rows<B> {
    pub above: B,
    pub here: B,
    pub below: B,
}

impl<B: Bits> Rows<B> {
    /// The cells of this row that have a neighbor in the front.
    #[inline(always)]
    pub fn touching(self, diagonal: bool) -> B {
        let vertical = self.above | self.below;
        let sideways = if diagonal { vertical | self.here } else { self.here };
        vertical | (sideways << 1) | (sideways >> 1)
    }
}

/// One wave, for `F` fronts on `G` layers of ground.
///
/// A front only grows, only into cells of the first layer that no front holds, and after the first
/// wave only next to a cell that was taken in the wave before.
pub(in crate::unit) trait Rule<const F: usize, const G: usize>: Sync {
    /// Whether cells that share only a corner are neighbors.
    const DIAGONAL: bool;

    /// What each front holds in this row after the wave.
    fn advance<B: Bits>(ground: [B; G], fronts: [Rows<B>; F]) -> [B; F];
}
