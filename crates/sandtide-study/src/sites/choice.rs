//! Choosing some sites so that the regions which hold any of them weigh the most: maximum coverage.
//!
//! That is NP-hard. A greedy choice is improved by swaps, a Lagrangian relaxation bounds the best and suggests
//! other starts, and a search of every choice settles it if the allowed work is enough.

use std::ops::Range;

use sandtide::Engine;

use crate::error::Result;
use crate::support::rank::Rank;

/// Some of the candidates, by their numbers in order.
pub(crate) type Region = Vec<Range<u32>>;

/// The ranges and sites that may be summed, for the relaxation and again for the search.
const WORK: usize = 100_000_000;
const ROUNDS: std::ops::RangeInclusive<usize> = 20..=200;
/// Sums that differ by less are equal.
const ROUNDING: f64 = 1e-7;

#[derive(Clone, Copy)]
pub(super) struct Coverage<'a> {
    pub regions: &'a [Region],
    pub weights: &'a [f64],
    /// For each site.
    pub allowed: &'a [bool],
}

#[derive(Clone)]
struct Choice {
    sites: Vec<u32>,
    saved: f64,
}

fn holds(region: &Region, site: u32) -> bool {
    region.get(region.partition_point(|run| run.end <= site)).is_some_and(|run| run.start <= site)
}

impl Coverage<'_> {
    /// Up to `count` sites, each with the weight that it adds, and a bound on what any such choice covers.
    pub fn choose(self, count: usize, engine: &Engine) -> Result<(Vec<(u32, f64)>, f64)> {
        let mut best = self.completed(Vec::new(), count);
        let work_of_a_pass =
            self.allowed.len() + self.regions.iter().map(|region| region.len() + 8).sum::<usize>();
        let mut passes = WORK / work_of_a_pass;
        let mut bound = best.saved;
        if count > 1 {
            bound = self.relax(count, &mut best, passes, engine)?;
        }
        if bound > best.saved + ROUNDING {
            let mut open = self.allowed.to_vec();
            let finished = self.search(&mut Vec::new(), count, &mut open, &mut best, &mut passes);
            if finished.is_some() {
                bound = best.saved;
            }
        }
        Ok((self.in_order_of_gain(best.sites), bound.max(best.saved)))
    }

    /// The sites that add anything, the best first, each with what it adds to those before it.
    fn in_order_of_gain(self, mut rest: Vec<u32>) -> Vec<(u32, f64)> {
        let mut built = Vec::new();
        let mut ordered = Vec::new();
        loop {
            let gains = self.gains(&self.left_by(&built));
            rest.least_first(|&site| gains[site as usize]);
            let Some(site) = rest.pop() else { return ordered };
            built.push(site);
            if gains[site as usize] > ROUNDING {
                ordered.push((site, gains[site as usize]));
            }
        }
    }

    /// For each site, the sum of the `weights` of the regions that hold it.
    pub fn gains(self, weights: &[f64]) -> Vec<f64> {
        let mut changes = vec![0.0; self.allowed.len() + 1];
        for (region, &weight) in
            self.regions.iter().zip(weights).filter(|&(_, &weight)| weight > 0.0)
        {
            for run in region {
                changes[run.start as usize] += weight;
                changes[run.end as usize] -= weight;
            }
        }
        changes.pop();
        for site in 1..changes.len() {
            changes[site] += changes[site - 1];
        }
        changes
    }

    /// The weights, with 0 for the regions that hold any of the sites.
    fn left_by(self, sites: &[u32]) -> Vec<f64> {
        let left = |(region, &weight)| {
            if sites.iter().any(|&site| holds(region, site)) { 0.0 } else { weight }
        };
        self.regions.iter().zip(self.weights).map(left).collect()
    }

    fn saved_by(self, sites: &[u32]) -> f64 {
        self.weights
            .iter()
            .zip(self.left_by(sites))
            .fold(0.0, |sum, (all, left)| sum + (all - left))
    }

    /// The allowed site with the most gain, and that gain. Of equal ones it takes the middle one, which is the
    /// least likely to be only just within reach.
    fn best_site(self, weights: &[f64]) -> (u32, f64) {
        let gains = self.gains(weights);
        let allowed = || (0..).zip(&gains).filter(|&(site, _)| self.allowed[site as usize]);
        let most = allowed().fold(0f64, |most, (_, &gain)| most.max(gain));
        let equals: Vec<u32> =
            allowed().filter(|&(_, &gain)| gain >= most - ROUNDING).map(|(site, _)| site).collect();
        (equals[equals.len() / 2], most)
    }

    /// Adds the best site until there are `count`, and then swaps each for a better one while there is any.
    fn completed(self, mut sites: Vec<u32>, count: usize) -> Choice {
        while sites.len() < count {
            let (site, gain) = self.best_site(&self.left_by(&sites));
            if gain <= ROUNDING {
                break;
            }
            sites.push(site);
        }
        let mut saved = self.saved_by(&sites);
        let mut unchanged = 1;
        while unchanged < sites.len() {
            let oldest = sites.remove(0);
            let (site, gain) = self.best_site(&self.left_by(&sites));
            let swapped = self.saved_by(&sites) + gain;
            if swapped > saved + ROUNDING {
                sites.push(site);
                saved = swapped;
                unchanged = 1;
            } else {
                sites.push(oldest);
                unchanged += 1;
            }
        }
        Choice { sites, saved }
    }

    /// The weights, with 0 for the regions that hold no allowed site.
    fn weights_within_reach(self) -> Vec<f64> {
        let mut allowed_before = vec![0];
        let mut sum = 0;
        for &allowed in self.allowed {
            sum += u32::from(allowed);
            allowed_before.push(sum);
        }
        let holds_any = |run: &Range<u32>| {
            allowed_before[run.end as usize] > allowed_before[run.start as usize]
        };
        let within_reach = |(region, &weight): (&Region, _)| {
            if region.iter().any(holds_any) { weight } else { 0.0 }
        };
        self.regions.iter().zip(self.weights).map(within_reach).collect()
    }

    /// Gives a bound. For any prices between 0 and the weights, no choice covers more than the weights less the
    /// prices, plus `count` times the most that one site gains at those prices.
    fn relax(self, count: usize, best: &mut Choice, passes: usize, engine: &Engine) -> Result<f64> {
        let weights = self.weights_within_reach();
        let is_whole = weights.iter().all(|weight| weight.fract() == 0.0);
        let mut bound: f64 = weights.iter().sum();
        let mut prices = self.left_by(&best.sites);
        let rounds = (passes / 2).clamp(*ROUNDS.start(), *ROUNDS.end());
        for round in 0..rounds {
            if bound <= best.saved + ROUNDING {
                break;
            }
            engine.report(round as f64 / rounds as f64)?;
            for (price, &weight) in prices.iter_mut().zip(&weights) {
                *price = price.clamp(0.0, weight);
            }
            let (site, gain) = self.best_site(&prices);
            let relaxed =
                weights.iter().zip(&prices).map(|(weight, price)| weight - price).sum::<f64>()
                    + count as f64 * gain;
            bound = bound.min(if is_whole { (relaxed + ROUNDING).floor() } else { relaxed });
            if round % (3 * count) == 0 {
                let start = self.completed(vec![site], count);
                if start.saved > best.saved {
                    *best = start;
                }
            }
            // A step against the subgradient, ever shorter.
            let step = 1.0 / count as f64 / (2.0 + round as f64 / 2.0);
            for ((price, weight), region) in prices.iter_mut().zip(&weights).zip(self.regions) {
                *price +=
                    step * weight * (1.0 - if holds(region, site) { count as f64 } else { 0.0 });
            }
        }
        Ok(bound)
    }

    /// Tries every way to add `count` of the `open` sites that could beat the best. `None` if the `passes` run out.
    fn search(
        self,
        sites: &mut Vec<u32>,
        count: usize,
        open: &mut [bool],
        best: &mut Choice,
        passes: &mut usize,
    ) -> Option<()> {
        *passes = passes.checked_sub(2)?;
        let saved = self.saved_by(sites);
        let gains = self.gains(&self.left_by(sites));
        if saved > best.saved + ROUNDING {
            *best = Choice { sites: sites.clone(), saved };
        }
        let mut order: Vec<u32> = (0..open.len() as u32)
            .filter(|&site| count > 0 && open[site as usize] && gains[site as usize] > ROUNDING)
            .collect();
        order.most_first(|&site| gains[site as usize]);
        for (position, &site) in order.iter().enumerate() {
            let most: f64 =
                order[position..].iter().take(count).map(|&site| gains[site as usize]).sum();
            if saved + most <= best.saved + ROUNDING {
                break;
            }
            open[site as usize] = false;
            sites.push(site);
            self.search(sites, count - 1, open, best, passes)?;
            sites.pop();
        }
        for site in order {
            open[site as usize] = true;
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_choices_are_the_best_and_the_relaxation_bounds_them() {
        const SITES: u32 = 24;
        for seed in 0..200 {
            let rng = &mut fastrand::Rng::with_seed(seed);
            let regions: Vec<Region> = (0..40)
                .map(|_| {
                    (0..SITES).filter(|_| rng.u8(..6) == 0).map(|site| site..site + 1).collect()
                })
                .collect();
            let weights: Vec<f64> = (0..40)
                .map(|_| f64::from(rng.u8(1..9)) / if seed % 2 == 0 { 1.0 } else { 3.0 })
                .collect();
            let allowed: Vec<bool> = (0..SITES).map(|site| site == 0 || rng.u8(..5) > 0).collect();
            let coverage = Coverage { regions: &regions, weights: &weights, allowed: &allowed };
            let triples = (0..SITES.pow(3))
                .map(|all| [all % SITES, all / SITES % SITES, all / SITES / SITES]);
            let open = triples.filter(|sites| {
                sites.is_sorted() && sites.iter().all(|&site| allowed[site as usize])
            });
            let most = open.map(|sites| coverage.saved_by(&sites)).fold(0.0, f64::max);

            let (chosen, bound) = coverage.choose(3, &Engine::default()).unwrap();
            assert!(chosen.iter().all(|&(site, _)| allowed[site as usize]));
            assert!(
                (chosen.iter().map(|&(_, gain)| gain).sum::<f64>() - most)
                    .abs()
                    .max((bound - most).abs())
                    < 1e-6,
                "seed {seed}"
            );
            let relaxed = coverage
                .relax(3, &mut coverage.completed(Vec::new(), 3), 400, &Engine::default())
                .unwrap();
            assert!(relaxed > most - 1e-6 && relaxed < 1.25 * most, "{relaxed} for {most}");
        }
    }
}
