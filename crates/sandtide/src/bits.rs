//! A word as a set of positions.

/// Whether the bit at `position` is set.
#[inline(always)]
pub(crate) fn has_bit(bits: u64, position: usize) -> bool {
    (bits >> position) & 1 == 1
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        position
    })
}
