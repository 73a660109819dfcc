//! Who can reach which refuges in time.

use rayon::prelude::*;

use crate::error::Result;
use crate::evacuation::outcome::Outcome;
use crate::exposure::exposed::Walk;
use crate::pace::Pace;
use crate::scene::{Cohort, Scene};
use crate::search::answers::Search;
use crate::support::ids::RefugeId;
use crate::units::Minutes;

/// One evacuation, before refuges are shared out.
#[derive(Clone, Copy)]
pub(crate) struct Demand<'a> {
    pub scene: &'a Scene,
    pub search: &'a dyn Search,
    pub cohorts: &'a [Cohort],
    pub outcomes: &'a [Outcome],
}

impl Demand<'_> {
    /// The people of a group who leave in time for some refuge.
    pub fn in_time(self, group: usize) -> f64 {
        self.scene.groups()[group].count * (1.0 - self.outcomes[group].chance_trapped)
    }

    /// For each group, that of its cohort.
    pub fn paces(self) -> Vec<Pace> {
        let mut paces = vec![self.scene.usual_pace(); self.outcomes.len()];
        for cohort in self.cohorts {
            for &group in &cohort.members {
                paces[group] = cohort.pace;
            }
        }
        paces
    }

    /// The delay that a group is planned for. Under a curve, it is the median of those who are in time.
    pub fn delay_of(self, group: usize) -> Minutes {
        self.scene.delay_of(group).quantile((1.0 - self.outcomes[group].chance_trapped) / 2.0)
    }

    /// The groups of which any get out, and could also reach one of the `open` refuges in time, each with its time to spare.
    pub fn reaching(self, open: &[bool]) -> Result<Vec<(usize, Minutes)>> {
        let Self { scene, outcomes, .. } = self;
        let gets_out = |&group: &usize| outcomes[group].chance_trapped < 1.0;
        let mut found = Vec::new();
        for cohort in self.cohorts.iter().filter(|cohort| cohort.members.iter().any(gets_out)) {
            let walk = Walk { pace: cohort.pace, open: Some(open) };
            let deadlines = self.search.deadlines(walk)?;
            let with_spare = |group: usize| {
                let deadline = scene.persons[group].deadline(&deadlines, walk, &scene.exposure);
                let spare = deadline - self.delay_of(group);
                (spare > Minutes::ZERO).then_some((group, spare))
            };
            found.par_extend(
                cohort.members.par_iter().copied().filter(gets_out).filter_map(with_spare),
            );
        }
        Ok(found)
    }

    /// For each group, the one refuge that it can reach in time, if there is no other. Any two refuges differ in
    /// some bit of their numbers, so two searches for each bit tell who has another.
    pub fn only_refuges(self) -> Result<Vec<Option<RefugeId>>> {
        let refuges = self.scene.refuges().len();
        let own = |outcome: &Outcome| outcome.refuge.filter(|_| outcome.chance_trapped < 1.0);
        let mut needs: Vec<Option<RefugeId>> = self.outcomes.iter().map(own).collect();
        for bit in 0..refuges.next_power_of_two().ilog2() {
            for value in [0, 1] {
                let open: Vec<bool> =
                    (0..refuges).map(|refuge| (refuge >> bit) & 1 == value).collect();
                if needs.iter().flatten().all(|&refuge| open[refuge]) {
                    continue;
                }
                for (group, _) in self.reaching(&open)? {
                    needs[group].take_if(|refuge| !open[*refuge]);
                }
            }
        }
        Ok(needs)
    }
}
