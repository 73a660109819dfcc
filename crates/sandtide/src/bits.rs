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

/// Mirrors a square of bits in its diagonal, by swapping ever smaller blocks.
#[inline(always)]
pub(crate) fn transposed(mut rows: [u64; 64]) -> [u64; 64] {
    for side in [32, 16, 8, 4, 2, 1] {
        let low_halves = u64::MAX / ((1 << side) + 1);
        for block in rows.chunks_exact_mut(2 * side) {
            let (upper, lower) = block.split_at_mut(side);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differing = ((*upper >> side) ^ *lower) & low_halves;
                (*upper, *lower) = (*upper ^ differing << side, *lower ^ differing);
            }
        }
    }
    rows
}
