//! The grammar that every dialect of well-known text shares: `KEYWORD[value, NODE[...], ...]`.

use super::CrsError;

/// The limit on nesting. Real systems stay below 10.
pub const DEEPEST: usize = 32;
/// The limit on length, in bytes. A GeoTIFF key holds little more.
pub const LONGEST: usize = 60_000;

/// A keyword with what its brackets hold.
pub struct Node<'a> {
    /// All of it, as it was written.
    pub text: &'a str,
    keyword: &'a str,
    /// Numbers, words and strings, the last without their outer quotes.
    values: Vec<&'a str>,
    pub children: Vec<Node<'a>>,
}

/// The nodes at the top of a text. ESRI writes a vertical system as a second one.
pub fn parse(text: &str) -> Result<Vec<Node<'_>>, CrsError> {
    if text.len() > LONGEST {
        return Err(CrsError::TooLong);
    }
    let is_padding = |c: char| c.is_whitespace() || c == '\0' || c == '\u{feff}';
    let mut parser = Parser { rest: text.trim_matches(is_padding) };
    let mut nodes = vec![parser.node(1)?];
    while !parser.rest.is_empty() {
        parser.take(&[',']);
        nodes.push(parser.node(1)?);
    }
    Ok(nodes)
}

/// A name without the case and punctuation in which dialects differ.
pub fn plain(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Node<'_> {
    pub fn is(&self, keywords: &[&str]) -> bool {
        keywords.iter().any(|keyword| keyword.eq_ignore_ascii_case(self.keyword))
    }

    pub fn all(&self, keywords: &[&str]) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(|child| child.is(keywords))
    }

    pub fn child(&self, keywords: &[&str]) -> Option<&Self> {
        self.children.iter().find(|child| child.is(keywords))
    }

    pub fn value(&self, index: usize) -> &str {
        self.values.get(index).copied().unwrap_or_default()
    }

    pub fn name(&self) -> String {
        self.value(0).replace("\"\"", "\"")
    }

    pub fn number(&self, index: usize) -> Option<f64> {
        self.value(index).parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// The EPSG code that it gives itself.
    pub fn code(&self) -> Option<u32> {
        let mut ids = self.all(&["AUTHORITY", "ID"]);
        ids.find(|id| id.value(0).eq_ignore_ascii_case("EPSG"))?.value(1).trim().parse().ok()
    }
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    const OPENERS: [char; 2] = ['[', '('];

    fn node(&mut self, depth: usize) -> Result<Node<'a>, CrsError> {
        if depth > DEEPEST {
            return Err(CrsError::TooDeep);
        }
        let start = self.rest;
        let keyword = self.word();
        if keyword.is_empty() || !self.take(&Self::OPENERS) {
            return Err(CrsError::NotWkt);
        }
        let mut values = Vec::new();
        let mut children = Vec::new();
        loop {
            let mut ahead = Self { rest: self.rest };
            let value = if self.rest.starts_with('"') { ahead.string()? } else { ahead.word() };
            if ahead.rest.starts_with(Self::OPENERS) {
                children.push(self.node(depth + 1)?);
            } else {
                values.push(value);
                self.rest = ahead.rest;
            }
            if self.take(&[']', ')']) {
                let text = start[..start.len() - self.rest.len()].trim_end();
                return Ok(Node { text, keyword, values, children });
            }
            if !self.take(&[',']) {
                let is_over = self.rest.is_empty();
                return Err(if is_over { CrsError::CutShort } else { CrsError::NotWkt });
            }
        }
    }

    fn word(&mut self) -> &'a str {
        let ends = |c: char| c.is_whitespace() || "[](),\"".contains(c);
        let (word, rest) = self.rest.split_at(self.rest.find(ends).unwrap_or(self.rest.len()));
        self.rest = rest.trim_start();
        word
    }

    /// A quote inside a string is doubled.
    fn string(&mut self) -> Result<&'a str, CrsError> {
        let mut end = 0;
        while self.rest[end..].starts_with('"') {
            end += 2 + self.rest[end + 1..].find('"').ok_or(CrsError::CutShort)?;
        }
        let string = &self.rest[1..end - 1];
        self.rest = self.rest[end..].trim_start();
        Ok(string)
    }

    fn take(&mut self, marks: &[char]) -> bool {
        self.rest.strip_prefix(marks).map(|rest| self.rest = rest.trim_start()).is_some()
    }
}
