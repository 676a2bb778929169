//! An invented chapter about an island, and essays on it.

use gradus_core::stream;
use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

/// For each paragraph: who acts, what they do, what to, and when.
const TOPICS: [[&str; 4]; 6] = [
    [
        "the keeper|the lighthouse|the lantern|the beacon",
        "warns|guides|signals|protects",
        "passing ships|lost sailors|the ferry|night traffic",
        "in thick fog|near the reef|during storms|after dusk",
    ],
    [
        "the fleet|each trawler|the harbour|the skipper",
        "lands|salts|hauls|auctions",
        "fresh herring|heavy nets|the catch|crates of cod",
        "at high tide|on the quay|before dawn|every winter",
    ],
    [
        "the farmer|the orchard|the terrace|the meadow",
        "grows|yields|ripens|supplies",
        "hardy barley|sour apples|sweet clover|the harvest",
        "in stony soil|behind windbreaks|despite drought|by autumn",
    ],
    [
        "the council|the mayor|the assembly|the clerk",
        "debates|approves|records|publishes",
        "new taxes|the budget|village laws|land disputes",
        "by open vote|at the hall|each spring|without delay",
    ],
    [
        "the turbine|the windmill|the generator|the cable",
        "powers|charges|heats|connects",
        "large batteries|remote cottages|the workshop|water pumps",
        "on the ridge|through gales|at low cost|without diesel",
    ],
    [
        "the puffin|the seal|the colony|the tern",
        "raises|defends|feeds|hides",
        "hungry chicks|young pups|speckled eggs|the nest",
        "on steep cliffs|among dunes|from gulls|all summer",
    ],
];
const OPENINGS: [&str; 8] =
    ["", "", "I think that ", "We learn that ", "Also, ", "The text says that ", "It matters that ", "For example, "];
const CHAT: [&str; 4] = [
    "The island|This chapter|Life there|The place",
    "is|seems|sounds|must be",
    "quite|very|rather|a bit",
    "nice|hard|interesting|small",
];
const SENTENCES: usize = 5;

/// Invented essays. An abler student takes up more of the chapter's six topics, and wastes fewer words.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Essays {
    /// Six paragraphs of five sentences.
    pub material: String,
    /// Those and two more on each topic, so that paragraphs share words too.
    pub long_material: String,
    /// Each essay's id, text and grade from 0 to 5. The grade is the number of its topics less one, with a rater's noise.
    pub essays: Vec<(String, String, f64)>,
}

fn sentence(opening: &str, slots: &[&str; 4], stream: &mut impl Rng) -> String {
    let parts = slots.map(|slot| slot.split('|').nth(stream.random_range(0..4_u32) as usize).unwrap_or_default());
    let mut sentence = format!("{opening}{}.", parts.join(" "));
    sentence[..1].make_ascii_uppercase();
    sentence
}

impl Essays {
    /// The material is the same for every seed.
    pub fn new(count: usize, seed: u64) -> Self {
        let mut fixed = stream(0, 0);
        let mut chapter =
            || TOPICS.map(|topic| [(); SENTENCES].map(|()| sentence("", &topic, &mut fixed)).join(" ")).join("\n\n");
        let material = chapter();
        let long_material = [material.clone(), chapter(), chapter()].join("\n\n");
        let one = |index: usize| {
            let mut stream = stream(seed, 1 + index as u64);
            let (ability, mut topics, mut sentences) = (stream.random_range(0.1..0.95), TOPICS, Vec::new());
            topics.shuffle(&mut stream);
            let covered = 1 + (1..TOPICS.len()).filter(|_| stream.random_bool(ability)).count();
            for topic in &topics[..covered] {
                for _ in 0..stream.random_range(1..=3) {
                    sentences.push(sentence(OPENINGS.choose(&mut stream).unwrap_or(&""), topic, &mut stream));
                }
                sentences.extend((!stream.random_bool(ability)).then(|| sentence("", &CHAT, &mut stream)));
            }
            let grade = (covered as f64 - 1.0 + stream.random_range(-0.9..0.9)).round().clamp(0.0, 5.0);
            (format!("e{:05}", index + 1), sentences.join(" "), grade + 0.0)
        };
        Self { material, long_material, essays: (0..count).map(one).collect() }
    }
}
