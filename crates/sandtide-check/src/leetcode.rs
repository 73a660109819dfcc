//! A solution as LeetCode takes it: a function of a grid, with imports that the judge supplies.
//!
//! A driver from `drivers/` makes a program of it. The solution's lines keep their numbers.

use crate::Language;
use crate::source::{Source, regex};

/// The driver prints this before the answer. As on LeetCode, whatever else is printed does not count.
const ANSWER_MARK: &str = "sandtide-answer:";
/// The class of Java's driver.
pub(crate) const JAVA_DRIVER: &str = "SandtideDriver";
/// What C and C++ include ahead of the solution.
pub(crate) const PRELUDE: &str = include_str!("../drivers/prelude.h");

const JAVA_IMPORTS: &str = "import java.io.*; import java.math.*; import java.util.*; \
    import java.util.concurrent.atomic.*; import java.util.function.*; import java.util.stream.*; ";
const GO_DRIVER_IMPORTS: &str =
    r#"import (driver_fmt "fmt"; driver_json "encoding/json"; driver_os "os"); "#;
const GO_PACKAGES: [&str; 9] = [
    "cmp",
    "container/heap",
    "container/list",
    "fmt",
    "math",
    "math/bits",
    "slices",
    "sort",
    "strings",
];

/// The text of a whole program, if the source defines `function` and reads no input of its own.
/// Python's is a script that is given the solution's path.
pub(crate) fn program(source: &Source, function: &str) -> Option<String> {
    let language = source.language;
    let function = if language == Language::Rust { snake_case(function) } else { function.into() };
    let has_class = source.has(r"\b(class|struct|impl)\s+Solution\b");
    if source.reads_standard_input() || !has_class && !source.has(&format!(r"\b{function}\b")) {
        return None;
    }
    let (driver, instance) = match language {
        Language::C => (include_str!("../drivers/driver.c"), ""),
        Language::Cpp => (include_str!("../drivers/driver.cpp"), "(new Solution())->"),
        Language::Rust => (include_str!("../drivers/driver.rs"), "Solution::"),
        Language::Go => (include_str!("../drivers/driver.go"), ""),
        Language::Java => (include_str!("../drivers/driver.java"), "new Solution()."),
        Language::Kotlin => (include_str!("../drivers/driver.kt"), "Solution()."),
        Language::JavaScript => (include_str!("../drivers/driver.js"), "new Solution()."),
        Language::Python => (include_str!("../drivers/driver.py"), "Solution()."),
    };
    let callee = if has_class { format!("{instance}{function}") } else { function };
    let driver = driver.replace("CALLEE", &callee).replace("ANSWER_MARK", ANSWER_MARK);
    Some(format!("{}\n{driver}", with_imports(source)))
}

/// The answer in what such a program prints.
pub(crate) fn answer(output: &str) -> String {
    let after = output.rsplit_once(ANSWER_MARK).map_or("", |(_, after)| after);
    after.split_inclusive('\n').take(1).collect()
}

/// The solution, with what the judge supplies, and with any `main` of its own out of the way.
fn with_imports(source: &Source) -> String {
    let without = |pattern: &str, text: &str| regex(pattern).replace_all(text, "").into_owned();
    let text = regex(r"\b(int|int32_t|signed|auto|void|fn|func|fun)(\s+)main\b")
        .replace_all(&source.text, "$1${2}own_main");
    let unpackaged = || without(r"(?m)^[ \t]*package[ \t]+[\w.]+;?", &text);
    match source.language {
        Language::C | Language::Cpp | Language::JavaScript => text.into(),
        Language::Python => String::new(),
        Language::Rust if source.has(r"\bstruct\s+Solution\b") => text.into(),
        Language::Rust => {
            without(r"use (crate|super)::Solution;", &text) + "\npub struct Solution;"
        }
        Language::Kotlin => format!("import java.util.*; {}", unpackaged()),
        Language::Java => {
            let has_own_pair = source.has(r"\b(class|record)\s+Pair\b");
            let pair = if has_own_pair { "" } else { include_str!("../drivers/pair.java") };
            format!(
                "{JAVA_IMPORTS}{}\n{pair}",
                without(r"import javafx\.util\.\w+;", &unpackaged())
            )
        }
        // Go refuses an import that is unused, or made twice.
        Language::Go => {
            let is_missing = |path: &&str| {
                let name = path.rsplit('/').next().unwrap_or(path);
                source.has(&format!(r"[^.\w]{name}\.[A-Z]"))
                    && !source.has(&format!(r#""{path}"|\b{name}\s*:=|\bvar\s+{name}\b"#))
            };
            let imports: String = GO_PACKAGES
                .into_iter()
                .filter(is_missing)
                .map(|path| format!("import {path:?}; "))
                .collect();
            format!("package main; {GO_DRIVER_IMPORTS}{imports}{}", unpackaged())
        }
    }
}

fn snake_case(name: &str) -> String {
    regex("[A-Z]").replace_all(name, "_$0").to_lowercase()
}
