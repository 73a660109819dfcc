//! The queues against a plain twin, which looks at every car to find the next that moves.

use fastrand::Rng;

use super::channel::{Channel, Journey, Parcel, Passage, Watch};
use super::queues::run;
use super::sweep::sweep;
use super::tally::{Tallies, Tally};

/// Random routes over a few channels. They never go round in a ring, and for odd seeds they only merge.
struct Case {
    channels: Vec<Channel>,
    passages: Vec<Passage>,
    parcels: Vec<Parcel>,
}

impl Case {
    fn new(seed: u64, amount: fn(&mut Rng) -> f64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let channels = Vec::from_iter((0..rng.usize(2..9)).map(|_| channel(rng)));
        let count = channels.len();
        let onward = Vec::from_iter((0..count).map(|own| rng.usize(..=own).checked_sub(1)));
        let mut case = Self { channels, passages: Vec::new(), parcels: Vec::new() };
        let mut starts = Vec::new();
        for _ in 0..rng.usize(1..7) {
            let mut route = match seed % 2 {
                0 => Vec::from_iter((0..count).filter(|_| rng.bool())),
                _ => std::iter::successors(Some(rng.usize(..count)), |&own| onward[own]).collect(),
            };
            route.sort_unstable();
            starts.push(case.add_route(route, rng));
        }
        for _ in 0..rng.usize(1..120) {
            case.parcels.push(Parcel {
                passage: *rng.choice(&starts).unwrap(),
                amount: amount(rng),
                ready: 3.0 * rng.f64(),
                leave_by: 2.0 + 20.0 * rng.f64(),
                is_traced: false,
            });
        }
        case
    }

    /// Its last channel comes first.
    fn add_route(&mut self, mut route: Vec<usize>, rng: &mut Rng) -> u32 {
        route.extend(route.is_empty().then_some(0));
        let mut next = None;
        for (number, &channel) in route.iter().enumerate() {
            let own = &self.channels[channel];
            let share = if number + 1 == route.len() && rng.bool() { rng.f64() } else { 1.0 };
            let meters = share * own.meters;
            let minutes = share * own.minutes;
            let latest = own.gates.iter().filter(|gate| gate.0 < meters);
            let latest = latest.map(|gate| gate.1 - minutes * (1.0 - gate.0 / meters));
            let latest = latest.fold(f64::INFINITY, f64::min);
            let channel = channel as u32;
            let end_by = f64::INFINITY;
            self.passages.push(Passage { channel, next, meters, minutes, latest, end_by });
            next = Some(self.passages.len() as u32 - 1);
        }
        next.unwrap()
    }

    fn run(&self, watch: &mut impl Watch) -> Vec<Journey> {
        run(&self.channels, &self.passages, self.parcels.clone(), watch)
    }
}

fn channel(rng: &mut Rng) -> Channel {
    let meters = if rng.u8(..4) == 0 { 5.0 * rng.f64() } else { 20.0 + 100.0 * rng.f64() };
    let last = 4.0 + 20.0 * rng.f64();
    let first = 0.5 + 0.5 * rng.f64();
    let gates = [(0.0, last), (meters * rng.f64(), last * first)];
    Channel {
        capacity: 3.0 + 12.0 * rng.f64(),
        meters,
        minutes: meters / (400.0 + 600.0 * rng.f64()),
        density: 1.0 / 7.5,
        gap_speed: 250.0,
        gates: gates.into_iter().filter(|_| rng.bool()).collect(),
    }
}

#[derive(Clone, Copy)]
struct Car {
    passage: u32,
    is_on_road: bool,
    /// When it could move on, if it were alone.
    ready: f64,
}

/// The times at which cars entered a channel and left it, and at which the last left it alive.
#[derive(Clone, Default)]
struct History {
    entries: Vec<f64>,
    exits: Vec<f64>,
    last_out: Option<f64>,
}

/// For each car, when it left its last channel, or +∞.
fn plainly(case: &Case) -> Vec<f64> {
    let at_home =
        |parcel: &Parcel| Car { passage: parcel.passage, is_on_road: false, ready: parcel.ready };
    let mut cars = Vec::from_iter(
        case.parcels.iter().map(|own| (own.ready < own.leave_by).then(|| at_home(own))),
    );
    let mut histories = vec![History::default(); case.channels.len()];
    let mut ends = vec![f64::INFINITY; cars.len()];
    let channel_of = |passage: u32| case.passages[passage as usize].channel as usize;
    let onward = |car: Car| match car.is_on_road {
        true => case.passages[car.passage as usize].next,
        false => Some(car.passage),
    };
    let mut now = 0f64;
    loop {
        let time_of = |car: Car| {
            let mut time = car.ready.max(now);
            if car.is_on_road {
                let own = channel_of(car.passage);
                let mut beside = cars
                    .iter()
                    .flatten()
                    .filter(|other| other.is_on_road && channel_of(other.passage) == own);
                if beside.any(|other| other.ready < car.ready) {
                    return None;
                }
                time = time.max(
                    histories[own]
                        .last_out
                        .map_or(0.0, |last| last + 1.0 / case.channels[own].capacity),
                );
            }
            let Some(next) = onward(car).map(channel_of) else { return Some(time) };
            let channel = &case.channels[next];
            let history = &histories[next];
            time =
                time.max(history.entries.last().map_or(0.0, |last| last + 1.0 / channel.capacity));
            let to_leave = (history.entries.len() as f64 + 1.0 - channel.storage(1.0)).ceil();
            if to_leave >= 1.0 {
                time = time.max(
                    history.exits.get(to_leave as usize - 1)? + channel.meters / channel.gap_speed,
                );
            }
            Some(time)
        };
        let moves = cars
            .iter()
            .enumerate()
            .filter_map(|(number, car)| Some((time_of((*car)?)?, (*car)?.ready, number)));
        let Some((time, _, number)) = moves.min_by(|a, b| a.partial_cmp(b).unwrap()) else {
            return ends;
        };
        now = time;
        let car = cars[number].take().unwrap();
        let mut is_caught = !car.is_on_road && now >= case.parcels[number].leave_by;
        if car.is_on_road {
            let own = channel_of(car.passage);
            histories[own].exits.push(now);
            is_caught = is_caught_on(
                &case.channels[own],
                &case.passages[car.passage as usize],
                car,
                &histories[own].exits,
            );
            histories[own].last_out = (!is_caught).then_some(now).or(histories[own].last_out);
        }
        match onward(car) {
            _ if is_caught => {}
            Some(passage) => {
                histories[channel_of(passage)].entries.push(now);
                let ready = now + case.passages[passage as usize].minutes;
                cars[number] = Some(Car { passage, is_on_road: true, ready });
            }
            None => ends[number] = now,
        }
    }
}

/// It is the last of the `exits`.
fn is_caught_on(channel: &Channel, passage: &Passage, car: Car, exits: &[f64]) -> bool {
    let flowing = channel.capacity * (channel.minutes / channel.meters + 1.0 / channel.gap_speed);
    channel.gates.iter().filter(|gate| gate.0 < passage.meters).any(|&(meters, gate)| {
        let to_end = passage.minutes * meters / passage.meters;
        let ahead = (exits.len() as f64 - channel.density.max(flowing) * meters).ceil();
        let by_gap =
            if ahead >= 1.0 { exits[ahead as usize - 1] + meters / channel.gap_speed } else { 0.0 };
        by_gap.clamp(car.ready - to_end, (exits[exits.len() - 1] - to_end).max(car.ready - to_end))
            >= gate
    })
}

#[test]
fn each_car_ends_as_it_does_in_the_plain_twin() {
    let mut caught = 0;
    let mut waited = 0;
    for seed in 0..300 {
        let case = Case::new(seed, |_| 1.0);
        for (number, (journey, end)) in case.run(&mut ()).iter().zip(plainly(&case)).enumerate() {
            assert!(
                journey.end == end || (journey.end - end).abs() < 1e-6,
                "seed {seed}, car {number}: {journey:?}, {end}"
            );
            caught += usize::from(end.is_infinite());
            waited += usize::from(journey.has_waited && end.is_finite());
        }
    }
    assert!(caught > 1000 && waited > 1000);
}

#[test]
fn a_sweep_gives_what_the_events_give_or_nothing() {
    let is_near = |a: f64, b: f64| a == b || (a - b).abs() < 1e-6;
    let mut waited = 0;
    let mut caught = 0;
    let mut backed_up = 0;
    for seed in (1..4000).step_by(2) {
        let case = Case::new(seed, Rng::f64);
        let blank =
            || Tallies { items: vec![Tally::default(); case.channels.len()], steps_a_minute: 1.0 };
        let (mut ours, mut theirs) = (blank(), blank());
        let Some(swept) = sweep(&case.channels, &case.passages, &case.parcels, &mut ours) else {
            backed_up += 1;
            continue;
        };
        for (a, b) in swept.iter().zip(case.run(&mut theirs)) {
            assert!(
                is_near(a.end, b.end) && is_near(a.spare, b.spare),
                "seed {seed}: {a:?}, {b:?}"
            );
            assert_eq!((a.has_waited, a.is_stuck), (b.has_waited, b.is_stuck), "seed {seed}");
            waited += usize::from(a.has_waited);
            caught += usize::from(a.end.is_infinite());
        }
        for (a, b) in ours.items.iter().zip(&theirs.items) {
            assert!(is_near(a.passed, b.passed) && a.entering == b.entering, "seed {seed}");
            assert!(is_near(a.longest_queue, b.longest_queue), "seed {seed}: {a:?}, {b:?}");
        }
    }
    assert!(waited > 10_000 && caught > 1000 && backed_up > 100);
}

/// Holds each channel to its capacity and its storage.
struct Warden<'a> {
    channels: &'a [Channel],
    holding: Vec<f64>,
    /// When its entrance and its end are free again.
    free: Vec<[f64; 2]>,
}

impl Warden<'_> {
    fn pass(&mut self, channel: usize, end: usize, time: f64, amount: f64) {
        assert!(time >= self.free[channel][end] - 1e-8);
        self.free[channel][end] = time + amount / self.channels[channel].capacity;
    }
}

impl Watch for Warden<'_> {
    fn entered(&mut self, channel: usize, time: f64, amount: f64) {
        self.pass(channel, 0, time, amount);
        self.holding[channel] += amount;
        assert!(self.holding[channel] <= self.channels[channel].storage(1.0) + 1e-8);
    }

    fn left(&mut self, channel: usize, time: f64, amount: f64, caught: bool) {
        if !caught {
            self.pass(channel, 1, time, amount);
        }
        self.holding[channel] -= amount;
    }
}

#[test]
fn fractions_keep_to_capacity_and_storage_and_no_one_is_lost_or_made() {
    for seed in 0..300 {
        let case = Case::new(seed, Rng::f64);
        let count = case.channels.len();
        let mut warden = Warden {
            channels: &case.channels,
            holding: vec![0.0; count],
            free: vec![[0.0; 2]; count],
        };
        for journey in case.run(&mut warden) {
            assert!(
                !journey.is_stuck && journey.end.is_finite() == (journey.spare > 0.0),
                "seed {seed}"
            );
        }
        assert!(warden.holding.iter().all(|amount| amount.abs() < 1e-8), "seed {seed}");
    }
}

#[test]
fn a_ring_of_full_links_is_told_apart() {
    let short = Channel {
        capacity: 10.0,
        meters: 1.0,
        minutes: 0.5,
        density: 0.1,
        gap_speed: 250.0,
        gates: Vec::new(),
    };
    let passage = |channel, next| Passage {
        channel,
        next,
        meters: 1.0,
        minutes: 0.5,
        latest: 1e9,
        end_by: 1e9,
    };
    let passages = [passage(1, None), passage(0, Some(0)), passage(0, None), passage(1, Some(2))];
    let parcel = |number: u32| Parcel {
        passage: 1 + 2 * (number % 2),
        amount: 1.0,
        ready: 0.0,
        leave_by: 1e9,
        is_traced: false,
    };
    let journeys = run(&[short.clone(), short], &passages, (0..60).map(parcel).collect(), &mut ());
    assert!(journeys.iter().all(|journey| journey.is_stuck));
}
