//! A shapefile's table. Its fields are text of fixed width, and stay text here. The `dbase` crate would
//! refuse a file for a bad field that is not used, and does not tell which records are deleted.

use std::borrow::Cow;
use std::ops::Range;

use encoding_rs::Encoding;
use oem_cp::code_table::DECODING_TABLE_CP_MAP;

use crate::Result;
use crate::error::damaged;

/// The bytes of the file's header, and of each field's.
const HEADER: usize = 32;

pub(super) struct Dbf {
    bytes: Vec<u8>,
    /// Where the records start.
    start: usize,
    record_length: usize,
    pub count: usize,
    pub fields: Vec<Field>,
    page: CodePage,
}

pub(super) struct Field {
    pub name: String,
    kind: u8,
    /// Within a record.
    bytes: Range<usize>,
}

#[derive(Clone, Copy)]
pub(super) enum CodePage {
    Web(&'static Encoding),
    /// One of DOS's, by its number.
    Dos(u16),
}

impl Dbf {
    /// `page` is the one that the `.cpg` names.
    pub fn new(bytes: Vec<u8>, page: Option<CodePage>) -> Result<Self> {
        let broken = damaged("attribute table");
        let header: &[u8; HEADER] =
            bytes.first_chunk().ok_or_else(|| broken("it has no header"))?;
        let number = |range: Range<usize>| {
            header[range].iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte))
        };
        let count = number(4..8);
        let start = number(8..10);
        let record_length = number(10..12);
        if start < HEADER
            || record_length == 0
            || count.saturating_mul(record_length) > bytes.len().saturating_sub(start)
            || start > bytes.len()
        {
            return Err(broken("it is shorter than its header says"));
        }
        let page = page.or(CodePage::of_driver(header[29]));
        let page =
            page.unwrap_or_else(|| CodePage::Web(sandtide_text::encoding_of(&bytes[start..])));

        // A record starts with the mark that says whether it is deleted.
        let mut fields = Vec::new();
        let mut end = 1;
        for field in bytes[HEADER..start]
            .as_chunks::<HEADER>()
            .0
            .iter()
            .take_while(|field| field[0] != b'\r')
        {
            let bytes = end..end + usize::from(field[16]);
            end = bytes.end;
            fields.push(Field {
                name: page.decode(&field[..11]).trim().into(),
                kind: field[11],
                bytes,
            });
        }
        if end > record_length {
            return Err(broken("its fields are longer than its records"));
        }
        Ok(Self { bytes, start, record_length, count, fields, page })
    }

    fn record(&self, row: usize) -> &[u8] {
        &self.bytes[self.start + row * self.record_length..][..self.record_length]
    }

    pub fn is_deleted(&self, row: usize) -> bool {
        self.record(row)[0] == b'*'
    }

    pub fn value(&self, row: usize, field: &Field) -> String {
        let bytes = &self.record(row)[field.bytes.clone()];
        let text = self.page.decode(bytes);
        match (field.kind, text.trim()) {
            (b'N' | b'F', text) if text.starts_with('*') => String::new(),
            (b'N' | b'F', text) if text.contains('.') => {
                text.parse::<f64>().map_or(text.into(), |number| number.to_string())
            }
            (b'D', "00000000") | (b'L', "?") => String::new(),
            (b'C' | b'N' | b'F' | b'D' | b'L', text) => text.into(),
            (b'I', _) => bytes
                .try_into()
                .map_or(String::new(), |bytes| i32::from_le_bytes(bytes).to_string()),
            (b'B' | b'O', _) => bytes
                .try_into()
                .map_or(String::new(), |bytes| f64::from_le_bytes(bytes).to_string()),
            _ => String::new(),
        }
    }
}

impl CodePage {
    /// From a `.cpg`, such as `UTF-8`, `CP949`, `ANSI 1252` or `88591`.
    pub fn named(name: &str) -> Option<Self> {
        let digits = name.trim().trim_start_matches(|character: char| !character.is_ascii_digit());
        let label = digits.strip_prefix("8859").map_or(name.into(), |part| {
            format!("iso-8859-{}", part.trim_start_matches(['-', '_']))
        });
        Encoding::for_label_no_replacement(label.as_bytes())
            .map(Self::Web)
            .or_else(|| Self::numbered(digits.parse().ok()?))
    }

    fn numbered(number: u16) -> Option<Self> {
        let dos = DECODING_TABLE_CP_MAP.contains_key(&number).then_some(Self::Dos(number));
        codepage::to_encoding_no_replacement(number).map(Self::Web).or(dos)
    }

    /// From the header's language driver. 87 means whatever the writer's system used.
    fn of_driver(id: u8) -> Option<Self> {
        Self::numbered(match id {
            1 | 11 | 13 | 15 | 17 | 21 | 24 | 25 | 27 => 437,
            2 | 10 | 14 | 16 | 18 | 20 | 22 | 26 | 29 | 37 | 55 => 850,
            3 | 88 | 89 => 1252,
            4 => 10000,
            8 | 23 | 102 => 865,
            19 | 123 => 932,
            28 | 108 => 863,
            31 | 34 | 35 | 64 | 100 | 135 => 852,
            36 => 860,
            38 | 101 => 866,
            77 | 122 => 936,
            78 | 121 => 949,
            79 | 120 => 950,
            80 | 124 => 874,
            103 => 861,
            106 | 134 => 737,
            107 | 136 => 857,
            125 => 1255,
            126 => 1256,
            150 => 10007,
            200 => 1250,
            201 => 1251,
            202 => 1254,
            203 => 1253,
            204 => 1257,
            _ => return None,
        })
    }

    /// The text before the first zero.
    fn decode(self, bytes: &[u8]) -> Cow<'_, str> {
        let bytes = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
        match self {
            Self::Web(encoding) => encoding.decode_without_bom_handling(bytes).0,
            Self::Dos(number) => DECODING_TABLE_CP_MAP[&number].decode_string_lossy(bytes).into(),
        }
    }
}
