//! The search for an allocation: it starts balanced, and swaps reviews until no rule is broken.

use std::collections::HashMap;

use gradus_core::Stream;
use rand::Rng;

// The effort of one attempt, chosen by hand so that a hopeless class fails in seconds.
const BUDGET_PER_REVIEW: usize = 20;
const BASE_BUDGET: usize = 100_000;
const SWAPS_PER_FAULT: usize = 8;
/// How many times each review is offered a swap at the start, to hide the ring. Chosen by hand.
const MIXING_ROUNDS: usize = 3;

/// An allocation that is balanced, and may still break other rules. Review r is by grader r / `reviews_each`.
pub(super) struct Candidate {
    reviews_each: usize,
    work_of_grader: Vec<usize>,
    group_of_work: Vec<usize>,
    /// The work that each review is of.
    targets: Vec<usize>,
    /// How many reviews the authors of one work give to another work.
    reviews_between: HashMap<(usize, usize), usize>,
}

impl Candidate {
    /// Everyone starts with the next few works on a ring.
    pub fn on_ring(reviews_each: usize, work_of_grader: Vec<usize>, group_of_work: Vec<usize>) -> Self {
        let works = group_of_work.len();
        let graders = work_of_grader.len();
        let mut targets = Vec::with_capacity(graders * reviews_each);
        let mut reviews_between = HashMap::new();
        for (grader, &own_work) in work_of_grader.iter().enumerate() {
            let place_on_ring = grader * works / graders;
            for ahead in 1..=reviews_each {
                let target = (place_on_ring + ahead) % works;
                targets.push(target);
                *reviews_between.entry((own_work, target)).or_default() += 1;
            }
        }
        Self { reviews_each, work_of_grader, group_of_work, targets, reviews_between }
    }

    /// For each grader, the works that they review.
    pub fn targets_by_grader(&self) -> impl Iterator<Item = &[usize]> {
        self.targets.chunks(self.reviews_each)
    }

    /// Swaps reviews until none breaks a rule, and says whether that worked.
    pub fn repair(&mut self, rng: &mut Stream) -> bool {
        let reviews = self.targets.len();
        // With one or two reviews each, mixing would break the ring that connects everyone.
        if self.reviews_each > 2 {
            for turn in 0..MIXING_ROUNDS * reviews {
                self.try_swap(turn % reviews, rng);
            }
        }
        let mut budget = BUDGET_PER_REVIEW * reviews + BASE_BUDGET;
        loop {
            let faulty: Vec<usize> = (0..reviews).filter(|&review| self.faults(review) > 0).collect();
            if faulty.is_empty() {
                return self.is_connected();
            }
            if budget == 0 {
                return false;
            }
            // A round costs the scan or its swaps, whichever is more.
            let cost = reviews.max(SWAPS_PER_FAULT * faulty.len()) / 4 + 1;
            budget = budget.saturating_sub(cost);
            for review in faulty {
                for _ in 0..SWAPS_PER_FAULT {
                    if self.faults(review) > 0 {
                        self.try_swap(review, rng);
                    }
                }
            }
        }
    }

    /// How many rules a review breaks.
    fn faults(&self, review: usize) -> usize {
        let grader = review / self.reviews_each;
        let own_work = self.work_of_grader[grader];
        let target = self.targets[review];
        let graders_targets = &self.targets[grader * self.reviews_each..][..self.reviews_each];

        let within_group = usize::from(self.group_of_work[own_work] == self.group_of_work[target]);
        let repeats = graders_targets.iter().filter(|&&other| other == target).count() - 1;
        let returned = self.reviews_between.get(&(target, own_work)).unwrap_or(&0);
        within_group + repeats + returned
    }

    fn set_target(&mut self, review: usize, target: usize) {
        let own_work = self.work_of_grader[review / self.reviews_each];
        let old_pair = (own_work, self.targets[review]);
        if let Some(count) = self.reviews_between.remove(&old_pair).filter(|&count| count > 1) {
            self.reviews_between.insert(old_pair, count - 1);
        }
        self.targets[review] = target;
        *self.reviews_between.entry((own_work, target)).or_default() += 1;
    }

    /// Swaps a review's target with a random other's, which keeps the balance. The swap stands unless it adds faults.
    fn try_swap(&mut self, review: usize, rng: &mut Stream) {
        let other = rng.random_range(0..self.targets.len());
        let faults_before = self.faults(review) + self.faults(other);
        let target = self.targets[review];
        let others_target = self.targets[other];
        self.set_target(review, others_target);
        self.set_target(other, target);
        if self.faults(review) + self.faults(other) > faults_before {
            self.set_target(review, target);
            self.set_target(other, others_target);
        }
    }

    /// Whether all works are linked through graders in common or, with one review each, through the graders' own work.
    fn is_connected(&self) -> bool {
        let mut parents: Vec<usize> = (0..self.group_of_work.len()).collect();
        let mut parts = parents.len();
        for (&own_work, targets) in self.work_of_grader.iter().zip(self.targets_by_grader()) {
            let first = if self.reviews_each == 1 { own_work } else { targets[0] };
            for &target in targets {
                let first_root = root(&mut parents, first);
                let target_root = root(&mut parents, target);
                if first_root != target_root {
                    parents[first_root] = target_root;
                    parts -= 1;
                }
            }
        }
        parts == 1
    }
}

/// The find of union-find, with path splitting.
fn root(parents: &mut [usize], mut work: usize) -> usize {
    while parents[work] != work {
        let parent = parents[work];
        parents[work] = parents[parent];
        work = parent;
    }
    work
}
