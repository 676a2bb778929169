//! The words that the invented chapter and essays are made of.

use rand::Rng;

/// The number of phrases that can fill each part of a sentence.
const CHOICES: usize = 4;

/// The four parts of a sentence, each with the phrases that can fill it.
pub(crate) struct Template {
    subjects: [&'static str; CHOICES],
    verbs: [&'static str; CHOICES],
    complements: [&'static str; CHOICES],
    endings: [&'static str; CHOICES],
}

impl Template {
    /// A sentence with a random phrase in each part, after `opening`.
    pub fn sentence(&self, opening: &str, rng: &mut impl Rng) -> String {
        let mut pick = |phrases: [&'static str; CHOICES]| phrases[rng.random_range(0..CHOICES as u32) as usize];
        let subject = pick(self.subjects);
        let verb = pick(self.verbs);
        let complement = pick(self.complements);
        let ending = pick(self.endings);
        let mut sentence = format!("{opening}{subject} {verb} {complement} {ending}.");
        sentence[..1].make_ascii_uppercase();
        sentence
    }
}

/// The chapter's topics, one for each paragraph.
pub(crate) const TOPICS: [Template; 6] = [
    Template {
        subjects: ["the keeper", "the lighthouse", "the lantern", "the beacon"],
        verbs: ["warns", "guides", "signals", "protects"],
        complements: ["passing ships", "lost sailors", "the ferry", "night traffic"],
        endings: ["in thick fog", "near the reef", "during storms", "after dusk"],
    },
    Template {
        subjects: ["the fleet", "each trawler", "the harbour", "the skipper"],
        verbs: ["lands", "salts", "hauls", "auctions"],
        complements: ["fresh herring", "heavy nets", "the catch", "crates of cod"],
        endings: ["at high tide", "on the quay", "before dawn", "every winter"],
    },
    Template {
        subjects: ["the farmer", "the orchard", "the terrace", "the meadow"],
        verbs: ["grows", "yields", "ripens", "supplies"],
        complements: ["hardy barley", "sour apples", "sweet clover", "the harvest"],
        endings: ["in stony soil", "behind windbreaks", "despite drought", "by autumn"],
    },
    Template {
        subjects: ["the council", "the mayor", "the assembly", "the clerk"],
        verbs: ["debates", "approves", "records", "publishes"],
        complements: ["new taxes", "the budget", "village laws", "land disputes"],
        endings: ["by open vote", "at the hall", "each spring", "without delay"],
    },
    Template {
        subjects: ["the turbine", "the windmill", "the generator", "the cable"],
        verbs: ["powers", "charges", "heats", "connects"],
        complements: ["large batteries", "remote cottages", "the workshop", "water pumps"],
        endings: ["on the ridge", "through gales", "at low cost", "without diesel"],
    },
    Template {
        subjects: ["the puffin", "the seal", "the colony", "the tern"],
        verbs: ["raises", "defends", "feeds", "hides"],
        complements: ["hungry chicks", "young pups", "speckled eggs", "the nest"],
        endings: ["on steep cliffs", "among dunes", "from gulls", "all summer"],
    },
];

/// Sentences that say nothing about any topic.
pub(crate) const FILLER: Template = Template {
    subjects: ["The island", "This chapter", "Life there", "The place"],
    verbs: ["is", "seems", "sounds", "must be"],
    complements: ["quite", "very", "rather", "a bit"],
    endings: ["nice", "hard", "interesting", "small"],
};

/// How a student begins a sentence on a topic. The empty opening stands twice, to be twice as likely.
pub(crate) const OPENINGS: [&str; 8] =
    ["", "", "I think that ", "We learn that ", "Also, ", "The text says that ", "It matters that ", "For example, "];
