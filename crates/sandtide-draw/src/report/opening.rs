//! The five sentences that a report opens with: how many are trapped, why, and what would save the most.

use sandtide_study::{Evacuation, Rank};

use crate::advice::{Advice, Adviser};
use crate::finding;
use crate::words::whole;

const MOST_SENTENCES: usize = 5;

pub(super) fn sentences(
    evacuation: &Evacuation,
    adviser: &Adviser,
    advice: &[Advice],
) -> Vec<String> {
    let summary = &evacuation.summary;
    let mut remedies = Vec::from_iter(advice.iter().filter(|own| own.saves > 0.0));
    remedies.most_first(|remedy| remedy.saves);
    let mut remedies = remedies.into_iter().map(|own| own.lead.clone());
    let needs_signs =
        summary.trapped_unguided.is_some_and(|own| whole(own) > whole(summary.trapped()));
    let closure = adviser.worst_closure().and_then(|_| adviser.what_to_keep_open());
    let all = [
        Some(finding::headline(evacuation)),
        finding::why(evacuation),
        finding::unguided(summary).filter(|_| needs_signs),
        remedies.next(),
        closure.map(|own| own.lead),
        remedies.next(),
        adviser.second_way_out().map(|own| own.lead),
        summary.people.is_none().then(|| "The study was given no people to count.".into()),
    ];
    all.into_iter().flatten().take(MOST_SENTENCES).collect()
}
