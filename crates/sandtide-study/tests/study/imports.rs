//! No files of this crate import each other in a circle.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

/// Each file's module path, and its text.
fn add_modules(folder: &Path, prefix: &str, modules: &mut BTreeMap<String, String>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = format!("{prefix}::{}", path.file_stem().unwrap().display());
        if path.is_dir() {
            add_modules(&path, &name, modules);
        } else {
            modules.insert(name, fs::read_to_string(path).unwrap());
        }
    }
}

/// It is imported by its path, or by its name in braces after its folder's.
fn imports(text: &str, module: &str) -> bool {
    let (folder, name) = module.rsplit_once("::").unwrap();
    let by_path = [';', ':'].iter().any(|next| text.contains(&format!("{module}{next}")));
    let opening = format!("use {folder}::{{");
    let lists = text.split(&opening).skip(1).filter_map(|rest| rest.split('}').next());
    by_path || lists.flat_map(|list| list.split(',')).any(|own| own.trim() == name)
}

#[test]
fn the_files_can_be_read_in_an_order_in_which_none_needs_a_later_one() {
    let mut left = BTreeMap::new();
    add_modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), "crate", &mut left);
    assert!(
        imports(&left["crate::scene"], "crate::town")
            && !imports(&left["crate::town"], "crate::scene")
    );
    while !left.is_empty() {
        let is_free = |name: &&String| !left.keys().any(|other| imports(&left[*name], other));
        let free = Vec::from_iter(left.keys().filter(is_free).cloned());
        assert!(!free.is_empty(), "there is a circle among {:?}", left.keys());
        left.retain(|name, _| !free.contains(name));
    }
}
