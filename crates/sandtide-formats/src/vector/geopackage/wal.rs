//! SQLite's write-ahead log. While QGIS has a GeoPackage open, saved edits may be only there, and SQLite
//! itself reads a log only from disk. See "The Write-Ahead Log" in <https://sqlite.org/fileformat.html>.

const HEADER: usize = 32;
const FRAME_HEADER: usize = 24;
/// With its last bit set, checksums are big-endian.
const MAGIC: u32 = 0x377F_0682;

/// Writes the log's committed pages into the database. As in SQLite, the log ends at the first frame that
/// is not valid.
pub(super) fn apply(log: &[u8], database: &mut Vec<u8>) {
    let Some((header, frames)) = log.split_at_checked(HEADER) else { return };
    let page_size = word(header, 2) as usize;
    let read = if word(header, 0) == MAGIC { u32::from_le_bytes } else { u32::from_be_bytes };
    let mut sums = checksum([0, 0], &header[..24], read);
    if word(header, 0) & !1 != MAGIC
        || sums != [word(header, 6), word(header, 7)]
        || !(512..=65_536).contains(&page_size)
    {
        return;
    }
    let most = database.len() + log.len();
    let mut pending = Vec::new();
    for frame in frames.chunks_exact(FRAME_HEADER + page_size) {
        let page = &frame[FRAME_HEADER..];
        sums = checksum(checksum(sums, &frame[..8], read), page, read);
        let has_salt = frame[8..16] == header[16..24];
        let size = (word(frame, 1) as usize).saturating_mul(page_size);
        if !has_salt
            || sums != [word(frame, 4), word(frame, 5)]
            || word(frame, 0) == 0
            || size > most
        {
            return;
        }
        pending.push((word(frame, 0) as usize - 1, page));
        // Only a frame that ends a transaction gives the database's size.
        if size > 0 {
            database.resize(size, 0);
            for (index, page) in pending.drain(..) {
                if let Some(slot) = database.chunks_exact_mut(page_size).nth(index) {
                    slot.copy_from_slice(page);
                }
            }
        }
    }
}

fn word(bytes: &[u8], index: usize) -> u32 {
    u32::from_be_bytes(bytes.as_chunks().0[index])
}

fn checksum(sums: [u32; 2], bytes: &[u8], read: fn([u8; 4]) -> u32) -> [u32; 2] {
    bytes.as_chunks::<4>().0.as_chunks::<2>().0.iter().fold(
        sums,
        |[first, second], &[even, odd]| {
            let first = first.wrapping_add(read(even)).wrapping_add(second);
            [first, second.wrapping_add(read(odd)).wrapping_add(first)]
        },
    )
}
