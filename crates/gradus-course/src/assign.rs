//! Who reviews whose work, before there are any reviews.

use std::collections::{BTreeMap, HashMap};

use gradus_core::{SettingError, Stream, stream};
use gradus_io::{Cell, Student, Table};
use rand::Rng;
use rand::seq::SliceRandom;

const MAX_EACH: usize = 100;
const MAX_REVIEWS: usize = 5_000_000;
const ATTEMPTS: u64 = 20;
/// Swaps that one attempt may try, for each review and beyond that.
const PATIENCE: (usize, usize) = (20, 100_000);

/// A random, balanced allocation of reviews.
///
/// Nobody reviews their own or their group's work, or any work twice. No two review each other, and neither do two
/// groups. The numbers of reviews that submissions get differ by at most one. All are connected.
#[derive(Clone, Debug)]
pub struct Allocation {
    /// Each submission's name and the code that hides it.
    works: Vec<(String, String)>,
    /// Each grader with the work to review.
    reviews: Vec<(String, usize)>,
}

/// Review r is by student r / `each`.
struct Draft<'a> {
    each: usize,
    /// Of each student, and of each work.
    own_work: &'a [usize],
    team: &'a [usize],
    targets: Vec<usize>,
    /// How many reviews the authors of one work give to another.
    given: HashMap<(usize, usize), usize>,
}

impl Draft<'_> {
    fn faults(&self, review: usize) -> usize {
        let (own, target) = (self.own_work[review / self.each], self.targets[review]);
        let same = self.targets[review / self.each * self.each..][..self.each]
            .iter()
            .filter(|&&other| other == target)
            .count();
        usize::from(self.team[own] == self.team[target]) + (same - 1) + self.given.get(&(target, own)).unwrap_or(&0)
    }

    fn set(&mut self, review: usize, target: usize) {
        let own = self.own_work[review / self.each];
        let old = (own, std::mem::replace(&mut self.targets[review], target));
        if let Some(count) = self.given.remove(&old).filter(|&count| count > 1) {
            self.given.insert(old, count - 1);
        }
        *self.given.entry((own, target)).or_default() += 1;
    }

    /// Swapping two reviews' targets keeps the balance. It stands unless it makes things worse.
    fn try_swap(&mut self, a: usize, rng: &mut Stream) {
        let b = rng.random_range(0..self.targets.len());
        let (before, first, second) = (self.faults(a) + self.faults(b), self.targets[a], self.targets[b]);
        self.set(a, second);
        self.set(b, first);
        if self.faults(a) + self.faults(b) > before {
            self.set(a, first);
            self.set(b, second);
        }
    }

    fn settle(&mut self, rng: &mut Stream) -> bool {
        let count = self.targets.len();
        // With one or two reviews each, mixing would break the ring that connects everyone.
        (0..if self.each > 2 { 3 * count } else { 0 }).for_each(|review| self.try_swap(review % count, rng));
        let mut left = PATIENCE.0 * count + PATIENCE.1;
        loop {
            let faulty: Vec<usize> = (0..count).filter(|&review| self.faults(review) > 0).collect();
            if faulty.is_empty() || left == 0 {
                return faulty.is_empty() && self.is_connected();
            }
            left = left.saturating_sub(count.max(8 * faulty.len()) / 4 + 1);
            for review in faulty {
                (0..8).for_each(|_| {
                    if self.faults(review) > 0 {
                        self.try_swap(review, rng)
                    }
                });
            }
        }
    }

    /// Through graders in common or, with one review each, through the graders' own work.
    fn is_connected(&self) -> bool {
        let mut parent: Vec<usize> = (0..self.team.len()).collect();
        let mut parts = parent.len();
        for (own, targets) in self.own_work.iter().zip(self.targets.chunks(self.each)) {
            for &target in targets {
                let [a, b] = [if self.each == 1 { *own } else { targets[0] }, target].map(|mut work| {
                    while parent[work] != work {
                        (parent[work], work) = (parent[parent[work]], parent[work]);
                    }
                    work
                });
                parts -= usize::from(a != b);
                parent[a] = b;
            }
        }
        parts == 1
    }
}

impl Allocation {
    /// Each student gives `each` reviews. A group hands in one work, unless the work is `individual`.
    pub fn new(students: &[Student], each: usize, individual: bool, seed: u64) -> Result<Self, SettingError> {
        let mut by_work: BTreeMap<(&str, bool), Vec<&Student>> = BTreeMap::new();
        for student in students {
            let is_alone = individual || student.group.is_empty();
            by_work.entry((if is_alone { &student.id } else { &student.group }, is_alone)).or_default().push(student);
        }
        let (mut works, count) = (by_work.into_iter().collect::<Vec<_>>(), students.len().saturating_mul(each));
        SettingError::require(
            works.windows(2).all(|pair| pair[0].0.0 != pair[1].0.0),
            "a group's name",
            "no student's id",
        )?;
        SettingError::require(
            (1..=MAX_EACH).contains(&each) && count <= MAX_REVIEWS,
            "the reviews",
            "1 to 100 each, and at most 5 million in all",
        )?;
        if works.len() <= 2 * each {
            let (works, needed) = (works.len(), 2 * each + 1);
            return Err(SettingError::new(format!(
                "{each} reviews each with no mutual pair need {needed} submissions, and there are {works}: ask for fewer"
            )));
        }
        for attempt in 0..ATTEMPTS {
            let rng = &mut stream(seed, attempt);
            works.shuffle(rng);
            let mut teams = HashMap::new();
            let team_of = |(index, (_, members)): (usize, &(_, Vec<&Student>))| {
                if members[0].group.is_empty() {
                    index
                } else {
                    *teams.entry(members[0].group.clone()).or_insert(index)
                }
            };
            let team: Vec<usize> = works.iter().enumerate().map(team_of).collect();
            let graders = || {
                works
                    .iter()
                    .enumerate()
                    .flat_map(|(index, (_, members))| members.iter().map(move |member| (index, *member)))
            };
            let own_work: Vec<usize> = graders().map(|(index, _)| index).collect();
            // Everyone starts with the next few works on a ring.
            let ahead =
                |review: usize| (review / each * works.len() / students.len() + 1 + review % each) % works.len();
            let mut draft = Draft {
                each,
                own_work: &own_work,
                team: &team,
                targets: (0..count).map(ahead).collect(),
                given: HashMap::new(),
            };
            (0..count)
                .for_each(|review| *draft.given.entry((own_work[review / each], ahead(review))).or_default() += 1);
            if draft.settle(rng) {
                let pairs = graders()
                    .zip(draft.targets.chunks(each))
                    .flat_map(|((_, s), own)| own.iter().map(|&work| (s.id.clone(), work)));
                let (mut reviews, mut codes): (Vec<_>, Vec<usize>) = (pairs.collect(), (1..=works.len()).collect());
                codes.shuffle(rng);
                reviews.sort_by(|a, b| (&a.0, codes[a.1]).cmp(&(&b.0, codes[b.1])));
                let width = works.len().to_string().len();
                let works = works
                    .iter()
                    .zip(codes)
                    .map(|(((name, _), _), code)| ((*name).to_owned(), format!("W{code:0width$}")))
                    .collect();
                return Ok(Self { works, reviews });
            }
        }
        Err(SettingError::new(
            "no allocation was found that keeps groups apart and has no mutual pair: ask for fewer reviews",
        ))
    }

    /// `submission,grader,code,grade`. Show a grader the code alone. With the grades filled in, it is a table of reviews.
    pub fn table(&self) -> Table<'_> {
        let rows = self.reviews.iter().map(|(grader, work)| {
            let (name, code) = &self.works[*work];
            [name.as_str().into(), grader.as_str().into(), code.as_str().into(), Cell::Empty]
        });
        Table::new(["submission", "grader", "code", "grade"], rows)
    }
}
