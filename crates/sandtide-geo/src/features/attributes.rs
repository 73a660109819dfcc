//! The table that comes with features.

use std::str::FromStr;

use crate::{DecimalMarks, NumberError, excerpt};

/// What follows a count of people in Japanese and Korean.
const PEOPLE: [char; 3] = ['人', '名', '명'];

/// Columns of text, with a row for each feature.
#[derive(Clone, Debug, Default)]
pub struct Attributes {
    /// In the order of the source.
    pub columns: Vec<Column>,
    /// What the source's other numbers show.
    pub marks: DecimalMarks,
}

/// One attribute of every feature. All its values share one buffer.
#[derive(Clone, Debug, Default)]
pub struct Column {
    /// As the source spells it.
    pub name: String,
    text: String,
    /// The rows that have a value, in order, each with the end of that value in `text`.
    ends: Vec<(usize, usize)>,
}

/// A column's name in lower case, without spaces, punctuation or a unit in brackets.
pub fn column_key(name: &str) -> String {
    let name = name.split(['(', '[', '（']).next().unwrap_or(name);
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The [keys](column_key) of a column that names the features, the likeliest first.
const NAME_KEYS: &[&[&str]] = &[
    &["name", "sheltername", "facilityname", "sitename"],
    &["名称", "施設名", "施設名称", "施設場所名", "避難所名", "避難場所名"],
    &["대피소명", "대피장소명", "시설명", "명칭"],
    &["nombre", "refugio", "albergue", "nom", "nome"],
];

/// Whether a column may name the features.
pub fn is_name_column(name: &str) -> bool {
    NAME_KEYS.concat().contains(&&*column_key(name))
}

/// The unit in a column's name, as in `speed (km/h)`, `delay_s`, `hours_delay` or `kph`. It is an error, which holds
/// the name, if that ends in brackets and they hold no such unit.
pub fn unit_in_heading<Unit: FromStr>(heading: &str) -> Result<Option<Unit>, String> {
    let bare = heading.trim().trim_end_matches([')', ']', '）']);
    let tails =
        bare.match_indices([' ', '_', '(', '[', '（']).map(|(at, mark)| &bare[at + mark.len()..]);
    let is_joined = ["speed", "delay"].iter().any(|word| column_key(bare).starts_with(word));
    let after_word = bare.get(5..).filter(|rest| is_joined && rest.len() > 1);
    // Only a plural or the like leads as a unit: a `day_delay` is one by day.
    let first_word =
        bare.split([' ', '_']).next().filter(|word| word.len() > 1 && word.ends_with(['s', 'h']));
    let mut likely = [bare].into_iter().chain(tails).chain(after_word).chain(first_word);
    match likely.find_map(|text| text.parse().ok()) {
        None if bare != heading.trim() => Err(excerpt(heading)),
        unit => Ok(unit),
    }
}

impl Attributes {
    /// The column with exactly this name, or else the first that is spelled like it.
    pub fn named(&self, name: &str) -> Option<&Column> {
        let exact = self.columns.iter().find(|column| column.name == name);
        exact.or_else(|| self.find(&[&column_key(name)]))
    }

    /// The column that names the features.
    pub fn names(&self) -> Option<&Column> {
        NAME_KEYS.iter().find_map(|keys| self.find(keys))
    }

    /// The first column that has one of these [keys](column_key), which are tried in order.
    pub fn find(&self, keys: &[&str]) -> Option<&Column> {
        let with_key =
            |key: &&str| self.columns.iter().find(|column| column_key(&column.name) == *key);
        keys.iter().find_map(with_key)
    }

    /// Reads a column's rows as numbers, with the decimal mark that the table and the column show.
    pub fn numbers<'a>(
        &self,
        column: &'a Column,
    ) -> impl Fn(usize) -> Result<Option<f64>, NumberError> + use<'a> {
        let mut marks = self.marks;
        for index in 0..column.ends.len() {
            marks.observe(column.value(index));
        }
        move |row| marks.read(column.get(row).trim().trim_end_matches(PEOPLE))
    }
}

impl Column {
    /// With every row empty.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Gives a row its value. Rows must be set in order, and those that are skipped stay empty.
    pub fn set(&mut self, row: usize, value: &str) {
        debug_assert!(self.ends.last().is_none_or(|&(last, _)| last < row));
        if !value.is_empty() {
            self.text += value;
            self.ends.push((row, self.text.len()));
        }
    }

    /// A row's value, or nothing. O(1) where no earlier row is empty, and otherwise O(log n).
    pub fn get(&self, row: usize) -> &str {
        let index = match self.ends.get(row) {
            Some(&(own, _)) if own == row => Ok(row),
            _ => self.ends.binary_search_by_key(&row, |&(row, _)| row),
        };
        index.map_or("", |index| self.value(index))
    }

    fn value(&self, index: usize) -> &str {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before].1);
        &self.text[start..self.ends[index].1]
    }
}
