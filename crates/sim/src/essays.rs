//! An invented chapter about an island, and essays on it. Its numbers were chosen by hand, and fit no real class.

use std::ops::{Range, RangeInclusive};

use gradus_core::stream;
use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::phrases::{FILLER, OPENINGS, TOPICS, Template};

/// The sentences in each paragraph of the chapter.
const SENTENCES_PER_PARAGRAPH: usize = 5;
/// The range of a student's ability: the probability of taking up each topic after the first, and of adding no filler.
const ABILITY: Range<f64> = 0.1..0.95;
/// The sentences that an essay spends on each of its topics.
const SENTENCES_PER_TOPIC: RangeInclusive<i32> = 1..=3;
/// The range of the rater's uniform error, in grades, before rounding.
const RATER_ERROR: Range<f64> = -0.9..0.9;
/// The grade of an essay that takes up every topic.
const TOP_GRADE: f64 = (TOPICS.len() - 1) as f64;

/// Invented essays. An abler student takes up more of the chapter's six topics, and wastes fewer words.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Essays {
    /// The chapter: six paragraphs of five sentences, one on each topic.
    pub material: String,
    /// The chapter with two more paragraphs on each topic, so that paragraphs share words too.
    pub long_material: String,
    /// Each essay's id, text and grade from 0 to 5. The grade is the number of its topics less one, with a rater's
    /// noise.
    pub essays: Vec<(String, String, f64)>,
}

impl Essays {
    /// Invents `count` essays. The material is the same for every seed.
    pub fn new(count: usize, seed: u64) -> Self {
        let mut material_rng = stream(0, 0);
        let material = write_chapter(&mut material_rng);
        let second_chapter = write_chapter(&mut material_rng);
        let third_chapter = write_chapter(&mut material_rng);
        let long_material = format!("{material}\n\n{second_chapter}\n\n{third_chapter}");

        let mut essays = Vec::with_capacity(count);
        for number in 1..=count {
            let Essay { text, grade } = write_essay(&mut stream(seed, number as u64));
            essays.push((format!("e{number:05}"), text, grade));
        }
        Self { material, long_material, essays }
    }
}

/// One paragraph on each topic.
fn write_chapter(rng: &mut impl Rng) -> String {
    let write_paragraph = |topic: &Template| {
        let sentences: Vec<String> = (0..SENTENCES_PER_PARAGRAPH).map(|_| topic.sentence("", rng)).collect();
        sentences.join(" ")
    };
    let paragraphs: Vec<String> = TOPICS.iter().map(write_paragraph).collect();
    paragraphs.join("\n\n")
}

struct Essay {
    text: String,
    grade: f64,
}

fn write_essay(rng: &mut impl Rng) -> Essay {
    let ability = rng.random_range(ABILITY);
    let mut topics = TOPICS;
    topics.shuffle(rng);
    let extra_topics = (1..TOPICS.len()).filter(|_| rng.random_bool(ability)).count();

    let mut sentences = Vec::new();
    for topic in &topics[..1 + extra_topics] {
        for _ in 0..rng.random_range(SENTENCES_PER_TOPIC) {
            let opening = OPENINGS.choose(rng).unwrap_or(&"");
            sentences.push(topic.sentence(opening, rng));
        }
        if !rng.random_bool(ability) {
            sentences.push(FILLER.sentence("", rng));
        }
    }

    let rating = extra_topics as f64 + rng.random_range(RATER_ERROR);
    // Adding 0 turns −0, which would be printed with its sign, into 0.
    let grade = rating.round().clamp(0.0, TOP_GRADE) + 0.0;
    Essay { text: sentences.join(" "), grade }
}
