//! The catalog of mistakes: its simulator is right without one, each is defeated, and each is named.

use sandtide::Engine;
use sandtide_puzzles::Puzzle;
use sandtide_puzzles::judge::{Judge, Mistake, Sample, Variant};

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
fn diagnose(judge: &Judge, program: impl Fn(&Sample) -> Option<String>) -> Option<Mistake> {
    let first_word = |text: &str| text.split_whitespace().next().map(String::from);
    let is_wrong = |sample: &Sample, printed: &str| match judge.name() {
        "monsters" => first_word(printed) != first_word(&judge.answer(sample).unwrap()),
        _ => printed != judge.answer(sample).unwrap(),
    };
    let (sample, printed) = (judge.plan(120, 0).unwrap())
        .map(|recipe| judge.generate(recipe).unwrap())
        .filter_map(|sample| program(&sample).map(|printed| (sample, printed)))
        .find(|(sample, printed)| is_wrong(sample, printed))?;
    judge.diagnose(&sample, &printed, program).unwrap().map(|diagnosis| diagnosis.mistake)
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
        for variant in
            judge.every_variant().filter(|it| it.mistake() != Some(Mistake::NeverIsSmall))
        {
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
            if named != Some(mistake) {
                misnamed.push(format!("{}: {mistake:?} as {named:?}", judge.name()));
            }
        }
    }
    assert!(misnamed.is_empty(), "{misnamed:#?}");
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
    let (right, wrong) =
        (trace(Variant::RIGHT), trace(judge.variants(Mistake::FirstSourceOnly)[0]));
    assert_eq!((&*right.answer, &*wrong.answer), ("KAKTUS", "3"));
    assert_eq!((right.parts_from(&wrong), right.parts_from(&right)), (Some(1), None));
    assert_eq!(wrong.walker.unwrap()[(1, 3)], 3);
}
