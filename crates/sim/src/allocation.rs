//! Who reviews whom.

use rand::Rng;
use rand::seq::SliceRandom;

use crate::error::Error;

/// The most reviews in a class. Chosen by hand, to bound the memory.
const MAX_REVIEWS: usize = 20_000_000;
/// The most reviews that a student gives. Chosen by hand: each swap of graders takes time in this number.
const MAX_REVIEWS_EACH: usize = 1000;
/// How often each review is offered a swap of graders. Chosen by hand; a test checks that graders then seldom meet
/// twice.
const SWAP_PASSES: usize = 4;

/// The size of a class in which everyone hands in one submission, and gives and receives equally many reviews.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Design {
    pub(crate) students: usize,
    /// The reviews that each student gives, and each submission receives.
    pub(crate) reviews: usize,
}

impl Design {
    /// A class of `students`, who each give this many `reviews`.
    ///
    /// # Errors
    /// There must be 1 to 1,000 reviews each, more students than that, and at most 20 million reviews in all.
    pub fn new(students: usize, reviews: usize) -> Result<Self, Error> {
        if reviews == 0 || reviews >= students {
            return Err(Error::Design(format!(
                "{students} students cannot each review {reviews} others: give at least 1 review, and fewer than students"
            )));
        }
        if reviews > MAX_REVIEWS_EACH || students.saturating_mul(reviews) > MAX_REVIEWS {
            return Err(Error::Design(format!(
                "the limits are {MAX_REVIEWS_EACH} reviews each and {MAX_REVIEWS} in all"
            )));
        }
        Ok(Self { students, reviews })
    }

    /// A random balanced allocation, as (author, grader). Nobody reviews their own work, or anyone's twice.
    pub fn allocate(self, rng: &mut impl Rng) -> Vec<(usize, usize)> {
        let mut graders = self.allocate_on_ring(rng);
        // On a ring the same people always meet. Swapping two reviews' graders keeps the balance and undoes that.
        for _ in 0..SWAP_PASSES {
            for slot in 0..graders.len() {
                let other_slot = rng.random_range(0..graders.len());
                if self.may_fill(&graders, slot, graders[other_slot])
                    && self.may_fill(&graders, other_slot, graders[slot])
                {
                    graders.swap(slot, other_slot);
                }
            }
        }
        graders.into_iter().enumerate().map(|(slot, grader)| (self.author_of(slot), grader)).collect()
    }

    /// The grader in each *slot*: the first author's reviews, then the second's, and so on. The students sit in a
    /// random ring, and each is reviewed by those who sit next.
    fn allocate_on_ring(self, rng: &mut impl Rng) -> Vec<usize> {
        let mut ring: Vec<usize> = (0..self.students).collect();
        ring.shuffle(rng);
        let mut graders = vec![0; self.students * self.reviews];
        for (seat, &author) in ring.iter().enumerate() {
            for review in 0..self.reviews {
                graders[author * self.reviews + review] = ring[(seat + 1 + review) % self.students];
            }
        }
        graders
    }

    fn author_of(self, slot: usize) -> usize {
        slot / self.reviews
    }

    /// Whether a grader is neither the slot's author nor one of that author's graders already.
    fn may_fill(self, graders: &[usize], slot: usize, grader: usize) -> bool {
        let author = self.author_of(slot);
        let graders_of_author = &graders[author * self.reviews..][..self.reviews];
        grader != author && !graders_of_author.contains(&grader)
    }
}
