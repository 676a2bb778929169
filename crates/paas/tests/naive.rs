//! The classroom against a transcription of the equations: dense matrices, everything recomputed each time.

use std::collections::BTreeMap;

use paas::{Grader, PaasSettings};
use proptest::prelude::*;
use rand::Rng;

/// The teacher and eight students.
const AGENTS: usize = 9;
const TEACHER: usize = 0;
/// The grace period that the test sets.
const GRACE: i64 = 10;
// The default settings, written out so that the transcription shares nothing with the classroom.
const LEARNING_RATE: f64 = 0.35;
const DECAY_RATE: f64 = 0.98;
const ROUNDS: usize = 5;

/// The probability of each difference of marks.
type Distribution = BTreeMap<i64, f64>;

fn flat(top_mark: i64) -> Distribution {
    (-top_mark..=top_mark).map(|x| (x, 1.0 / (2 * top_mark + 1) as f64)).collect()
}

/// Eq. 3: r = p ⊗ q.
fn combine(p: &Distribution, q: &Distribution, top_mark: i64) -> Distribution {
    let mut r = Distribution::new();
    for (x1, p1) in p {
        for (x2, q2) in q {
            *r.entry((x1 + x2).clamp(-top_mark, top_mark)).or_default() += p1 * q2;
        }
    }
    r
}

fn earth_movers_distance(p: &Distribution, q: &Distribution, top_mark: i64) -> f64 {
    let cumulative = |distribution: &Distribution, x: i64| distribution.range(..=x).map(|(_, p)| p).sum::<f64>();
    (-top_mark..=top_mark).map(|x| (cumulative(p, x) - cumulative(q, x)).abs()).sum()
}

#[derive(Clone, Copy)]
struct Assessment {
    agent: usize,
    mark: i64,
}

struct StoredTrust {
    distribution: Distribution,
    updated_at: i64,
}

struct NaiveClassroom {
    top_mark: i64,
    /// The keys are (who trusts, who is trusted).
    direct: BTreeMap<(usize, usize), StoredTrust>,
    by_submission: BTreeMap<usize, Vec<Assessment>>,
}

impl NaiveClassroom {
    /// The direct trust of one agent in another, decayed up to `now`.
    fn direct_trust(&self, from: usize, to: usize, now: i64) -> Option<Distribution> {
        let stored = self.direct.get(&(from, to))?;
        let elapsed = now - stored.updated_at;
        let delta = if elapsed <= GRACE { 0.0 } else { 1.0 + elapsed as f64 / GRACE as f64 };
        let limit = flat(self.top_mark)[&0];
        Some(stored.distribution.iter().map(|(&x, p)| (x, limit + (p - limit) * DECAY_RATE.powf(delta))).collect())
    }

    fn direct_trust_or_flat(&self, from: usize, to: usize, now: i64) -> Distribution {
        self.direct_trust(from, to, now).unwrap_or(flat(self.top_mark))
    }

    fn add(&mut self, submission: usize, assessment: Assessment, now: i64) {
        for earlier in self.by_submission.get(&submission).cloned().unwrap_or_default() {
            self.learn(assessment, earlier, now);
            self.learn(earlier, assessment, now);
        }
        self.by_submission.entry(submission).or_default().push(assessment);
    }

    fn learn(&mut self, from: Assessment, to: Assessment, now: i64) {
        let difference = from.mark - to.mark;
        let mut distribution = self.direct_trust_or_flat(from.agent, to.agent, now);
        let old = distribution[&difference];
        let new = old + LEARNING_RATE * (1.0 - old); // Eq. 5
        for (&x, p) in &mut distribution {
            *p = if x == difference { new } else { *p * (1.0 - new) / (1.0 - old) }; // Eq. 6
        }
        self.direct.insert((from.agent, to.agent), StoredTrust { distribution, updated_at: now });
    }

    /// Eq. 7 with Eq. 4, over all pairs: those with nothing in common have the flat trust.
    fn teacher_trusts(&self, now: i64) -> Vec<Distribution> {
        let agreement = Distribution::from([(0, 1.0)]);
        let distance = |trust: &Distribution| earth_movers_distance(trust, &agreement, self.top_mark);
        let mut trusts: Vec<_> = (0..AGENTS).map(|agent| self.direct_trust_or_flat(TEACHER, agent, now)).collect();
        for _ in 0..ROUNDS {
            let previous = trusts.clone();
            for student in (1..AGENTS).filter(|&student| !self.direct.contains_key(&(TEACHER, student))) {
                for via in (1..AGENTS).filter(|&via| via != student) {
                    let last_step = self.direct_trust_or_flat(via, student, now);
                    let candidate = combine(&last_step, &previous[via], self.top_mark);
                    if distance(&candidate) < distance(&trusts[student]) - 1e-9 {
                        trusts[student] = candidate;
                    }
                }
            }
        }
        trusts
    }

    /// The direct trusts along a route of agents, combined.
    fn trust_along(&self, route: &[usize], now: i64) -> Distribution {
        let steps = route.windows(2).map(|step| self.direct_trust(step[0], step[1], now).unwrap());
        steps.reduce(|so_far, step| combine(&so_far, &step, self.top_mark)).unwrap()
    }

    /// The probability of each mark of the teacher's: P(x) ∝ 1 − Π(1 − I·P(x | z)).
    fn predict(&self, submission: usize, trusts: &[Distribution]) -> Vec<f64> {
        let top_mark = self.top_mark;
        let assessments = &self.by_submission[&submission];
        if let Some(by_teacher) = assessments.iter().find(|assessment| assessment.agent == TEACHER) {
            return (0..=top_mark).map(|x| f64::from(x == by_teacher.mark)).collect();
        }
        let factor = |x: i64, assessment: &Assessment| {
            let trust = &trusts[assessment.agent];
            let leads_to_x = |difference: i64| (assessment.mark + difference).clamp(0, top_mark) == x;
            let probability: f64 =
                trust.iter().filter(|&(&difference, _)| leads_to_x(difference)).map(|(_, p)| p).sum();
            let information = earth_movers_distance(trust, &flat(top_mark), top_mark) / top_mark as f64;
            1.0 - information * probability
        };
        let support_for = |x: i64| 1.0 - assessments.iter().map(|assessment| factor(x, assessment)).product::<f64>();
        let supports: Vec<f64> = (0..=top_mark).map(support_for).collect();
        let total: f64 = supports.iter().sum();
        let normalise = |support: &f64| if total > 1e-12 { support / total } else { 1.0 / (top_mark + 1) as f64 };
        supports.iter().map(normalise).collect()
    }
}

fn are_close<'a>(got: &[f64], want: impl IntoIterator<Item = &'a f64>) -> bool {
    got.iter().zip(want).all(|(got, want)| (got - want).abs() < 1e-9)
}

/// Neighbours in a row meet often and agree mostly, which makes for long paths.
fn random_assessment(submission: usize, top_mark: i64, rng: &mut impl Rng) -> Assessment {
    let usual_agent = submission / 4 + rng.random_range(0..2);
    let usual_mark = submission as i64 % (top_mark + 1);
    let mark = if rng.random_bool(0.8) { usual_mark } else { rng.random_range(0..=top_mark) };
    let agent = if rng.random_bool(0.2) { rng.random_range(1..AGENTS) } else { usual_agent };
    Assessment { agent, mark }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn every_update_agrees_with_the_equations(seed: u64, top_mark in 1_i64..5, clock_runs: bool) {
        let mut rng = gradus_core::stream(seed, 0);
        let mut settings = PaasSettings::default();
        settings.decay.grace = GRACE;
        let mut classroom = settings.check().unwrap().classroom(top_mark as usize).unwrap();
        let mut naive = NaiveClassroom { top_mark, direct: BTreeMap::new(), by_submission: BTreeMap::new() };
        let names: Vec<String> = (0..AGENTS).map(|agent| format!("s{agent}")).collect();
        let agent_named = |name: &String| names.iter().position(|candidate| candidate == name).unwrap();
        let mut now = 0;
        for _ in 0..70 {
            let submission: usize = rng.random_range(0..32);
            let assessment = random_assessment(submission, top_mark, &mut rng);
            let grader = match assessment.agent {
                TEACHER => Grader::Teacher,
                student => Grader::Student(&names[student]),
            };
            if clock_runs {
                now += rng.random_range(0..3);
            }
            if classroom.add(&submission.to_string(), grader, assessment.mark as usize, Some(now)).is_err() {
                continue;
            }
            naive.add(submission, assessment, now);
            if clock_runs {
                classroom.advance_to(now);
            }

            let trusts = naive.teacher_trusts(now);
            for student in 1..AGENTS {
                let Some(path) = classroom.trust_in(&names[student]) else {
                    prop_assert_eq!(&trusts[student], &flat(top_mark));
                    continue;
                };
                prop_assert!(are_close(path.trust.probabilities(), trusts[student].values()));
                let mut route = vec![TEACHER];
                route.extend(path.via.iter().map(agent_named));
                route.push(student);
                let walked = naive.trust_along(&route, now);
                prop_assert!(are_close(path.trust.probabilities(), walked.values()), "the path does not give the trust");
            }
            for &submission in naive.by_submission.keys() {
                let prediction = classroom.predict(&submission.to_string()).unwrap();
                prop_assert!(are_close(&prediction.probabilities, &naive.predict(submission, &trusts)));
                let at_mode = prediction.probabilities[prediction.mark];
                prop_assert!(prediction.probabilities.iter().all(|&probability| probability <= at_mode + 1e-9));
            }
        }
    }
}
