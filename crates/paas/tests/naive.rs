//! The classroom against a transcription of the equations: dense matrices, everything recomputed each time.

use std::collections::BTreeMap;

use paas::{Grader, PaasSettings};
use proptest::prelude::*;
use rand::Rng;

type Distribution = BTreeMap<i64, f64>;

fn flat(top: i64) -> Distribution {
    (-top..=top).map(|x| (x, 1.0 / (2 * top + 1) as f64)).collect()
}

/// Eq. 3
fn combine(p: &Distribution, q: &Distribution, top: i64) -> Distribution {
    let mut r = Distribution::new();
    for (x1, p1) in p {
        for (x2, q2) in q {
            *r.entry((x1 + x2).clamp(-top, top)).or_default() += p1 * q2;
        }
    }
    r
}

fn emd(p: &Distribution, q: &Distribution, top: i64) -> f64 {
    let below = |d: &Distribution, x: i64| d.range(..=x).map(|(_, p)| p).sum::<f64>();
    (-top..=top).map(|x| (below(p, x) - below(q, x)).abs()).sum()
}

struct Naive {
    top: i64,
    agents: usize,
    direct: BTreeMap<(usize, usize), (Distribution, i64)>,
    marks: BTreeMap<usize, Vec<(usize, i64)>>,
}

impl Naive {
    fn decayed(&self, i: usize, j: usize, now: i64) -> Option<Distribution> {
        let (p, then) = self.direct.get(&(i, j))?;
        let delta = if now - then <= 10 { 0.0 } else { 1.0 + (now - then) as f64 / 10.0 };
        let f = flat(self.top)[&0];
        Some(p.iter().map(|(&x, p)| (x, f + (p - f) * 0.98_f64.powf(delta))).collect())
    }

    fn add(&mut self, submission: usize, agent: usize, mark: i64, now: i64) {
        for (other, theirs) in self.marks.get(&submission).cloned().unwrap_or_default() {
            for (i, j, diff) in [(agent, other, mark - theirs), (other, agent, theirs - mark)] {
                let mut p = self.decayed(i, j, now).unwrap_or(flat(self.top));
                let (old, new) = (p[&diff], p[&diff] + 0.35 * (1.0 - p[&diff])); // Eq. 5
                p.iter_mut().for_each(|(&x, p)| *p = if x == diff { new } else { *p * (1.0 - new) / (1.0 - old) }); // Eq. 6
                self.direct.insert((i, j), (p, now));
            }
        }
        self.marks.entry(submission).or_default().push((agent, mark));
    }

    /// Eq. 7 with Eq. 4, over all pairs: those with nothing in common have the flat trust.
    fn trusts(&self, now: i64) -> Vec<Distribution> {
        let (top, agreement) = (self.top, Distribution::from([(0, 1.0)]));
        let mut t: Vec<_> = (0..self.agents).map(|j| self.decayed(0, j, now).unwrap_or(flat(top))).collect();
        for _ in 0..5 {
            let before = t.clone();
            for j in (1..self.agents).filter(|&j| !self.direct.contains_key(&(0, j))) {
                for i in (1..self.agents).filter(|&i| i != j) {
                    let path = combine(&self.decayed(i, j, now).unwrap_or(flat(top)), &before[i], top);
                    if emd(&path, &agreement, top) < emd(&t[j], &agreement, top) - 1e-9 {
                        t[j] = path;
                    }
                }
            }
        }
        t
    }

    fn predict(&self, submission: usize, trusts: &[Distribution]) -> Vec<f64> {
        let (top, marks) = (self.top, &self.marks[&submission]);
        if let Some(&(_, mark)) = marks.iter().find(|(agent, _)| *agent == 0) {
            return (0..=top).map(|x| f64::from(x == mark)).collect();
        }
        let doubt = |x: i64, &(agent, z): &(usize, i64)| {
            let given: f64 = trusts[agent].iter().filter(|(d, _)| (z + **d).clamp(0, top) == x).map(|(_, p)| p).sum();
            1.0 - emd(&trusts[agent], &flat(top), top) / top as f64 * given
        };
        let belief: Vec<f64> = (0..=top).map(|x| 1.0 - marks.iter().map(|m| doubt(x, m)).product::<f64>()).collect();
        let total: f64 = belief.iter().sum();
        belief.iter().map(|b| if total > 1e-12 { b / total } else { 1.0 / (top + 1) as f64 }).collect()
    }
}

fn close<'a>(a: &[f64], b: impl IntoIterator<Item = &'a f64>) -> bool {
    a.iter().zip(b).all(|(a, b)| (a - b).abs() < 1e-9)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn every_update_agrees_with_the_equations(seed: u64, top in 1_i64..5, clock_runs: bool) {
        let mut rng = gradus_core::stream(seed, 0);
        let mut settings = PaasSettings::default();
        settings.decay.grace = 10;
        let mut classroom = settings.check().unwrap().classroom(top as usize).unwrap();
        let mut naive = Naive { top, agents: 9, direct: BTreeMap::new(), marks: BTreeMap::new() };
        let names: Vec<String> = (0..9).map(|agent| format!("s{agent}")).collect();
        let mut now = 0;
        for _ in 0..70 {
            // Neighbours in a row meet often and agree mostly, which makes for long paths.
            let submission: usize = rng.random_range(0..32);
            let agent = submission / 4 + rng.random_range(0..2);
            let mark = if rng.random_bool(0.8) { submission as i64 % (top + 1) } else { rng.random_range(0..=top) };
            let agent = if rng.random_bool(0.2) { rng.random_range(1..9) } else { agent };
            let grader = if agent == 0 { Grader::Teacher } else { Grader::Student(&names[agent]) };
            now += if clock_runs { rng.random_range(0..3) } else { 0 };
            if classroom.add(&submission.to_string(), grader, mark as usize, Some(now)).is_err() {
                continue;
            }
            naive.add(submission, agent, mark, now);
            if clock_runs {
                classroom.advance_to(now);
            }

            let trusts = naive.trusts(now);
            for agent in 1..9 {
                let Some(path) = classroom.trust_in(&names[agent]) else {
                    prop_assert_eq!(&trusts[agent], &flat(top));
                    continue;
                };
                prop_assert!(close(path.trust.probabilities(), trusts[agent].values()));
                let via = path.via.iter().map(|name| names.iter().position(|other| other == name).unwrap());
                let stops: Vec<usize> = [0].into_iter().chain(via).chain([agent]).collect();
                let steps = stops.windows(2).map(|step| naive.decayed(step[0], step[1], now).unwrap());
                let walked = steps.reduce(|so_far, step| combine(&so_far, &step, top)).unwrap();
                prop_assert!(close(path.trust.probabilities(), walked.values()), "the path does not give the trust");
            }
            for &submission in naive.marks.keys() {
                let got = classroom.predict(&submission.to_string()).unwrap();
                prop_assert!(close(&got.probabilities, &naive.predict(submission, &trusts)));
                prop_assert!(got.probabilities.iter().all(|&p| p <= got.probabilities[got.mark] + 1e-9));
            }
        }
    }
}
