//! Keeps a child to certain files, by Linux's Landlock.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};

use super::Rights;

/// An older kernel enforces the part of this that it knows.
const NEWEST: ABI = ABI::V10;

#[derive(Debug)]
pub struct Fence(RulesetCreated);

impl Fence {
    pub fn is_supported() -> bool {
        let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
        strict.handle_access(AccessFs::from_all(ABI::V1)).and_then(Ruleset::create).is_ok()
    }

    pub fn new(rights: &Rights<'_>) -> io::Result<Self> {
        rules(rights).map(Self).map_err(io::Error::other)
    }

    pub fn surround(&self, command: &mut Command) -> io::Result<()> {
        let mut rules = Some(self.0.try_clone()?);
        let enter = move || match rules.take().map(RulesetCreated::restrict_self) {
            Some(Ok(_)) => Ok(()),
            _ => Err(io::Error::last_os_error()),
        };
        // SAFETY: `enter` makes only system calls: it allocates nothing and takes no lock.
        unsafe { command.pre_exec(enter) };
        Ok(())
    }
}

fn rules(rights: &Rights<'_>) -> Result<RulesetCreated, RulesetError> {
    let overwrite = AccessFs::WriteFile | AccessFs::Truncate;
    Ruleset::default()
        .handle_access(AccessFs::from_all(NEWEST))?
        .handle_access(AccessNet::from_all(NEWEST))?
        .scope(Scope::from_all(NEWEST))?
        .create()?
        // Runtimes list the folders above their own.
        .add_rules(path_beneath_rules(["/"], AccessFs::ReadDir))?
        .add_rules(path_beneath_rules(&rights.read, AccessFs::from_read(NEWEST)))?
        .add_rules(path_beneath_rules(&rights.overwrite, overwrite))?
        .add_rules(path_beneath_rules(["/dev/null"], overwrite))?
        .add_rules(path_beneath_rules([rights.write], AccessFs::from_write(NEWEST)))
}
