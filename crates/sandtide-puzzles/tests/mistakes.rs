//! The catalog of mistakes: its simulator is right without one, each is defeated, and each is named.

use sandtide::Engine;
use sandtide::unit::NEVER;
use sandtide_puzzles::Puzzle;
use sandtide_puzzles::judge::{Judge, Kind, Mistake, Sample, Variant};

fn judge(name: &str) -> Judge {
    Judge::named(name, Engine::default()).unwrap()
}

fn judges() -> impl Iterator<Item = Judge> {
    Puzzle::all().iter().map(Puzzle::name).chain(["uva-11624"]).map(judge)
}

/// What a program with this variant of the rule prints.
fn output(judge: &Judge, variant: Variant, sample: &Sample) -> Option<String> {
    let traces = judge.simulate(variant, sample).unwrap()?;
    Some(traces.into_iter().map(|trace| trace.answer + "\n").collect())
}

/// Diagnoses a program on the first input of a check that it gets wrong.
fn diagnose(judge: &Judge, program: impl Fn(&Sample) -> Option<String>) -> Option<Vec<Mistake>> {
    let first_word = |text: &str| text.split_whitespace().next().map(String::from);
    let is_wrong = |sample: &Sample, printed: &str| match judge.name() {
        "monsters" => first_word(printed) != first_word(&judge.answer(sample).unwrap()),
        _ => printed != judge.answer(sample).unwrap(),
    };
    let (sample, printed) = (judge.plan(120, 0).unwrap())
        .map(|recipe| judge.generate(recipe).unwrap())
        .filter_map(|sample| program(&sample).map(|printed| (sample, printed)))
        .find(|(sample, printed)| is_wrong(sample, printed))?;
    judge.diagnose(&sample, &printed, program).unwrap().map(|diagnosis| diagnosis.mistakes)
}

#[test]
fn without_a_mistake_the_simulator_agrees_with_the_engine() {
    for judge in judges() {
        for (kind, seed) in judge.kinds().flat_map(|kind| (0..40).map(move |seed| (kind, seed))) {
            let sample =
                judge.generate(judge.recipe_within(4 + seed as usize / 3, kind, seed)).unwrap();
            let (right, plain) =
                (judge.answer(&sample).unwrap(), output(&judge, Variant::RIGHT, &sample).unwrap());
            let agrees =
                if judge.name() == "monsters" { right.starts_with(&plain) } else { right == plain };
            assert!(agrees, "{}: {plain} for {right}\n{}", judge.name(), judge.text(&sample));
        }
    }
}

#[test]
fn every_form_of_every_mistake_is_defeated_by_the_first_inputs_of_any_check() {
    let mut undefeated = Vec::new();
    for judge in judges() {
        let examples = judge.counterexamples().unwrap();
        assert!(examples.len() <= 40, "{}: {}", judge.name(), examples.len());
        for seed in [0, 19] {
            let mut plan = judge.plan(120, seed).unwrap();
            assert!(examples.iter().all(|example| plan.next() == Some(example.recipe)));
        }
        for variant in judge.every_variant().filter(|it| !it.has(Mistake::NeverIsSmall)) {
            if !examples.iter().any(|example| judge.defeats(&example.sample, &[variant]).unwrap()) {
                undefeated.push(format!("{}: {variant:?}", judge.name()));
            }
        }
    }
    assert!(undefeated.is_empty(), "{undefeated:#?}");
}

#[test]
fn each_mistake_is_named_as_itself() {
    let mut misnamed = Vec::new();
    for judge in judges() {
        for mistake in judge.mistakes() {
            assert!(!mistake.clause(judge.puzzle()).contains(['{', '}']));
            assert!(!mistake.clause(judge.puzzle()).contains("  "), "{mistake:?}");
            // The others take a grid of a million cells.
            if mistake == Mistake::NeverIsSmall && judge.name() != "hedgehog" {
                continue;
            }
            let variant = judge.variants(mistake)[0];
            let named = diagnose(&judge, |sample| output(&judge, variant, sample));
            if named != Some(vec![mistake]) {
                misnamed.push(format!("{}: {mistake:?} as {named:?}", judge.name()));
            }
        }
    }
    assert!(misnamed.is_empty(), "{misnamed:#?}");
}

#[test]
fn two_mistakes_together_are_mostly_named_and_never_as_others() {
    let (mut tried, mut found, mut misnamed) = (0, 0, Vec::new());
    for judge in judges() {
        let pairs = judge.every_pair();
        for &pair in pairs.iter().step_by(pairs.len() / 6) {
            let named = diagnose(&judge, |sample| output(&judge, pair, sample));
            tried += 1;
            found += usize::from(named.is_some());
            if named.iter().flatten().any(|&mistake| !pair.has(mistake)) {
                misnamed.push(format!("{}: {pair:?} as {named:?}", judge.name()));
            }
        }
    }
    assert!(misnamed.is_empty(), "{misnamed:#?}");
    assert!(2 * found > tried, "{found} of {tried}");
}

#[test]
fn answers_that_match_no_one_mistake_get_no_name() {
    for judge in judges() {
        for constant in ["", "0", "1", "-1", "KAKTUS", "IMPOSSIBLE", "NO", "YES"] {
            let named = diagnose(&judge, |_| Some(format!("{constant}\n")));
            assert_eq!(named, None, "{} printing {constant}", judge.name());
        }
    }
    let judge = judge("hedgehog");
    let [tie, first] = [Mistake::TieWins, Mistake::FirstSourceOnly].map(|it| judge.variants(it)[0]);
    let both = |sample: &Sample| {
        output(&judge, if judge.defeats(sample, &[tie]).unwrap() { tie } else { first }, sample)
    };
    assert_eq!(diagnose(&judge, both), None);
}

#[test]
fn a_trace_shows_where_a_mistake_parts_from_the_rule() {
    let judge = judge("hedgehog");
    let sample = judge.read(b"3 4\n*...\n...D\n.S.*\n").unwrap();
    let trace = |variant| judge.simulate(variant, &sample).unwrap().unwrap().remove(0);
    let right = trace(Variant::RIGHT);
    // The other sources are either floor from the start, or water that does not spread.
    let forms = judge.variants(Mistake::FirstSourceOnly);
    assert_eq!(right.parts_from(&trace(forms[0])), Some(0));
    let wrong = trace(forms[1]);
    assert_eq!((&*right.answer, &*wrong.answer), ("KAKTUS", "3"));
    assert_eq!((right.parts_from(&wrong), right.parts_from(&right)), (Some(1), None));
    assert_eq!(wrong.walker.unwrap()[(1, 3)], 3);
}

#[test]
fn most_further_inputs_are_close_calls_and_a_seed_fixes_their_order() {
    for judge in judges() {
        let calls = |seed| (0..120).map(|index| judge.close_call(index, seed).unwrap()).collect();
        let [calls, again, others]: [Vec<_>; 3] = [0, 0, 1].map(calls);
        assert!(calls == again && calls != others);
        let timing = [Mistake::TieWins, Mistake::NearMissLoses, Mistake::InPlace];
        let timing = timing.into_iter().filter(|mistake| judge.mistakes().contains(mistake));
        let variants = Vec::from_iter(timing.flat_map(|mistake| judge.variants(mistake)));
        let samples = calls.iter().map(|&recipe| judge.generate(recipe).unwrap());
        let close = samples.filter(|sample| judge.defeats(sample, &variants).unwrap()).count();
        assert!(close >= 30, "{}: {close}", judge.name());
    }
}

#[test]
fn each_way_to_misjudge_the_exit_fails_often_among_the_further_inputs() {
    let judge = judge("spreading-fire");
    let sample = |index| judge.generate(judge.close_call(index, 0).unwrap()).unwrap();
    let samples = Vec::from_iter((0..300).map(sample));
    for variant in judge.variants(Mistake::WaysIntoExit) {
        let failed = samples.iter().filter(|it| judge.defeats(it, &[variant]).unwrap()).count();
        assert!(failed >= 3, "{variant:?}: {failed}");
    }
}

#[test]
fn no_walker_goes_on_through_the_den() {
    let judge = judge("hedgehog");
    let sample = judge.read(b"1 4\nSD..\n").unwrap();
    for variant in judge.every_variant().chain([Variant::RIGHT]) {
        let walker = judge.simulate(variant, &sample).unwrap().unwrap().remove(0).walker.unwrap();
        assert_eq!(walker.values()[2], NEVER, "{variant:?}");
    }
}

#[test]
fn the_effort_of_a_queue_and_of_a_rescan_are_those_of_running_them() {
    let judge = judge("tomatoes");
    for seed in 0..50 {
        let text = judge.text(&judge.generate(judge.recipe_within(9, Kind::Random, seed)).unwrap());
        let mut rows = text.lines().skip(1).map(|row| row.split(' ').map(|it| it.parse().unwrap()));
        let mut cells: Vec<Vec<i32>> = rows.by_ref().map(Iterator::collect).collect();
        let places = Vec::from_iter(
            (0..cells.len()).flat_map(|row| (0..cells[0].len()).map(move |col| (row, col))),
        );
        let mut queue = Vec::from_iter(places.iter().copied().filter(|&(r, c)| cells[r][c] == 1));
        let replay = judge.puzzle().replay(text.as_bytes(), 1, &Engine::default()).unwrap();
        let (mut taken, mut scanned) = (0, 0);
        for day in 1.. {
            if queue.is_empty() {
                break;
            }
            (taken, scanned) = (taken + queue.len(), scanned + places.len());
            let is_beside = |(r, c): (usize, usize)| {
                queue.iter().any(|&(y, x): &(usize, usize)| r.abs_diff(y) + c.abs_diff(x) == 1)
            };
            let ripens = |&(r, c): &(usize, usize)| cells[r][c] == 0 && is_beside((r, c));
            queue = places.iter().copied().filter(ripens).collect();
            queue.iter().for_each(|&(r, c)| cells[r][c] = 1);
            let sums =
                replay.effort(day).unwrap().map(|it| it.values().iter().sum::<u32>() as usize);
            assert_eq!(sums, [taken, scanned], "day {day} of\n{text}");
        }
    }
}
