//! Scratch space that is made once for each thread that needs it.

use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) struct Pool<T, Make> {
    spare: Mutex<Vec<T>>,
    make: Make,
}

impl<T, Make: Fn() -> T> Pool<T, Make> {
    pub fn new(make: Make) -> Self {
        Self { spare: Mutex::default(), make }
    }

    /// Lends one to some `work`.
    pub fn with<Found>(&self, work: impl FnOnce(&mut T) -> Found) -> Found {
        let spare = self.spare().pop();
        let mut own = spare.unwrap_or_else(&self.make);
        let found = work(&mut own);
        self.spare().push(own);
        found
    }

    fn spare(&self) -> MutexGuard<'_, Vec<T>> {
        self.spare.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
