//! Every small change to a source, one at a time.

use std::ops::Range;

use regex_lite::Regex;

/// Each token, and what may stand in its place.
const SWAPS: [(&str, &[&str]); 25] = [
    (" < ", &[" <= ", " > "]),
    (" <= ", &[" < "]),
    (" > ", &[" >= ", " < "]),
    (" >= ", &[" > "]),
    (" == ", &[" != "]),
    (" != ", &[" == "]),
    (" && ", &[" || "]),
    (" || ", &[" && "]),
    (" + ", &[" - "]),
    (" - ", &[" + "]),
    (" * ", &[" + "]),
    (" / ", &[" * "]),
    (" += ", &[" = "]),
    ("!", &[""]),
    ("continue", &["break"]),
    ("min", &["max"]),
    ("max", &["min"]),
    ("rows", &["cols"]),
    ("cols", &["rows"]),
    ("r", &["c"]),
    ("c", &["r"]),
    ("y", &["r"]),
    ("x", &["c"]),
    ("NEVER", &["-1", "1000"]),
    ("true", &["false"]),
];
const TOKEN: &str = r#""[^"]*"|'.'|\w+| [-+*/<>=!&|]{1,2} |!"#;
/// Where a variable is declared, another name would not compile.
const DECLARATION: &str =
    r"for \(int [rc] = \w+; [rc]|int \w+|auto \[r, c\]|, \w+ =|[rc]\+\+\)|grid\.\w+";
const DELETABLE: &str = r"^\s*(if|print|swap|\w+[(.]|\w+ [-+]?=|\w+\+\+).*;$";

pub struct Mutant {
    /// The line's number, and the line with the change as `{old -> new}`.
    pub label: String,
    pub source: String,
}

pub fn of(source: &str) -> Vec<Mutant> {
    let [token, declaration, deletable] = [TOKEN, DECLARATION, DELETABLE]
        .map(|pattern| Regex::new(pattern).expect("the pattern is valid"));
    let (mut mutants, mut offset) = (Vec::new(), 0);
    for (number, line) in (1..).zip(source.lines()) {
        let mut changes: Vec<(Range<usize>, String)> = Vec::new();
        for found in token.find_iter(line) {
            let is_declared = found.as_str().starts_with(char::is_alphabetic)
                && declaration.find_iter(line).any(|it| it.range().contains(&found.start()));
            let swaps = SWAPS.iter().filter(|(old, _)| *old == found.as_str() && !is_declared);
            let words = swaps.flat_map(|(_, new)| new.iter().map(|new| new.to_string()));
            let numbers =
                found.as_str().parse::<i64>().into_iter().flat_map(|value| [value - 1, value + 1]);
            changes.extend(
                words.chain(numbers.map(|value| value.to_string())).map(|new| (found.range(), new)),
            );
        }
        if deletable.is_match(line) {
            changes.push((line.len() - line.trim_start().len()..line.len(), ";".into()));
        }
        for (Range { start, end }, new) in changes {
            let (before, old, after) =
                (line[..start].trim_start(), line[start..end].trim(), &line[end..]);
            mutants.push(Mutant {
                label: format!("{number}: {before}{{{old} -> {}}}{after}", new.trim()),
                source: format!("{} {new}{}", &source[..offset + start], &source[offset + end..]),
            });
        }
        offset += line.len() + 1;
    }
    mutants
}
