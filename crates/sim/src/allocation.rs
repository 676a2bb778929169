//! Who reviews whom.

use rand::Rng;
use rand::seq::SliceRandom;

use crate::Error;

const MAX_REVIEWS: usize = 20_000_000;
const MAX_EACH: usize = 1000;

/// The size of a class in which everyone hands in one submission, and gives and receives equally many reviews.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Design {
    pub(crate) students: usize,
    pub(crate) reviews: usize,
}

impl Design {
    /// Fails unless there are 1 to 1,000 reviews each, more students than that, and at most 20 million reviews in all.
    pub fn new(students: usize, reviews: usize) -> Result<Self, Error> {
        if reviews == 0 || reviews >= students {
            return Err(Error::Design(format!(
                "{students} students cannot each review {reviews} others: give at least 1 review, and fewer than students"
            )));
        }
        if reviews > MAX_EACH || students.saturating_mul(reviews) > MAX_REVIEWS {
            return Err(Error::Design(format!("the limits are {MAX_EACH} reviews each and {MAX_REVIEWS} in all")));
        }
        Ok(Self { students, reviews })
    }

    /// A random balanced allocation, as (author, grader). Nobody reviews their own work, or anyone's twice.
    pub fn allocate(self, rng: &mut impl Rng) -> Vec<(usize, usize)> {
        let Self { students, reviews } = self;
        let mut ring: Vec<usize> = (0..students).collect();
        ring.shuffle(rng);
        let mut graders = vec![0; students * reviews];
        for (place, &author) in ring.iter().enumerate() {
            (0..reviews).for_each(|k| graders[author * reviews + k] = ring[(place + 1 + k) % students]);
        }
        // On a ring the same people always meet. Swapping two reviews' graders keeps the balance and undoes that.
        for a in (0..4).flat_map(|_| 0..students * reviews) {
            let b = rng.random_range(0..graders.len());
            let may_take = |slot: usize, grader: usize| {
                let author = slot / reviews;
                grader != author && !graders[author * reviews..][..reviews].contains(&grader)
            };
            if may_take(a, graders[b]) && may_take(b, graders[a]) {
                graders.swap(a, b);
            }
        }
        graders.into_iter().enumerate().map(|(slot, grader)| (slot / reviews, grader)).collect()
    }
}
