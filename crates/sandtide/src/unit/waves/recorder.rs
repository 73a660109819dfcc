//! What is kept of a run: nothing, the size of each wave, or each cell's wave.

use crate::bits::{has_bit, set_bits};
use crate::unit::layout::{HALO, Layout, OWN};
use crate::unit::{Mask, NEVER};
use crate::{Grid, Result, memory};

/// For each cell of a word, the three bits of its wave's place in the round, lowest first.
pub(in crate::unit) type PlaceDigits = [u64; 3];

/// Those of `cells` that were taken in the given wave of their round.
#[inline(always)]
fn taken_at(place: usize, cells: u64, places: PlaceDigits) -> u64 {
    debug_assert!(place < HALO);
    let matching =
        |digit: usize| if has_bit(place as u64, digit) { places[digit] } else { !places[digit] };
    cells & matching(0) & matching(1) & matching(2)
}

pub(in crate::unit) trait Recorder {
    /// Whether `record` does anything. If not, the cost of preparing for it is saved.
    const LISTENS: bool = true;

    /// Notes the `cells` of a word that were taken in the round that began with `first_wave`.
    fn record(
        &mut self,
        first_wave: u32,
        word: usize,
        cells: u64,
        places: PlaceDigits,
    ) -> Result<()>;

    /// Notes the `cells` of a word that were all taken in one wave.
    #[inline(always)]
    fn record_wave(&mut self, wave: u32, word: usize, cells: u64) -> Result<()> {
        self.record(wave, word, cells, [0; 3])
    }
}

pub(in crate::unit) struct Unrecorded;

impl Recorder for Unrecorded {
    const LISTENS: bool = false;

    #[inline(always)]
    fn record(&mut self, _: u32, _: usize, _: u64, _: PlaceDigits) -> Result<()> {
        Ok(())
    }
}

/// The number of cells in each wave, from wave 1.
#[derive(Default)]
pub(in crate::unit) struct Sizes(pub Vec<u32>);

impl Recorder for Sizes {
    #[inline(always)]
    fn record(&mut self, first_wave: u32, _: usize, cells: u64, places: PlaceDigits) -> Result<()> {
        for place in 0..HALO {
            let count = taken_at(place, cells, places).count_ones();
            let index = first_wave as usize - 1 + place;
            if let Some(size) = self.0.get_mut(index) {
                *size += count;
            } else if count > 0 {
                memory::reserve(&mut self.0, HALO)?;
                self.0.resize(index, 0);
                self.0.push(count);
            }
        }
        Ok(())
    }
}

/// The wave of each cell.
pub(in crate::unit) struct Times {
    layout: Layout,
    times: Grid<u32>,
}

impl Times {
    pub fn starting_from(origin: &Mask) -> Result<Self> {
        let mut times = Self { layout: origin.layout, times: Grid::filled(origin.shape(), NEVER)? };
        for (word, &cells) in origin.words().iter().enumerate() {
            if cells & OWN != 0 {
                times.record_wave(0, word, cells & OWN)?;
            }
        }
        Ok(times)
    }

    pub fn finish(self) -> Grid<u32> {
        self.times
    }
}

impl Recorder for Times {
    #[inline(always)]
    fn record(
        &mut self,
        first_wave: u32,
        word: usize,
        cells: u64,
        places: PlaceDigits,
    ) -> Result<()> {
        debug_assert_eq!(cells & !OWN, 0, "copies are not recorded");
        let first = self.layout.shape.index_of(self.layout.first_cell(word));
        let row = &mut self.times.values_mut()[first..];
        for bit in set_bits(cells) {
            let [one, two, four] = places.map(|digit| (digit >> bit) as u32 & 1);
            row[bit - HALO] = first_wave + one + 2 * two + 4 * four;
        }
        Ok(())
    }
}
