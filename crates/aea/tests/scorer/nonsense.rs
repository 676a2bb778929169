//! Text that is not sentences.

use aea::{Concern, Method};
use rand::prelude::*;

use crate::corpus::{Corpus, concerns, fit};

#[test]
fn nonsense_is_flagged_and_left_out() {
    let Corpus { material, essays, .. } = Corpus::new(160, 3);
    let scorer = fit(Method::Auto, &material, &essays[..60]).unwrap();
    let words: Vec<&str> = material.split_whitespace().collect();
    let rng = &mut gradus_core::stream(1, 0);
    for essay in essays[60..].iter().filter(|essay| essay.grade <= 2.0 && essay.text.len() > 150).take(8) {
        let honest = scorer.grade(&essay.text);
        let salad: Vec<&str> = words.choose_multiple(rng, 80).copied().collect();
        let triples: Vec<&[&str]> = words.chunks(3).collect();
        let phrases: Vec<&str> = triples.choose_multiple(rng, 30).flat_map(|phrase| phrase.iter().copied()).collect();
        let keywords: Vec<&str> =
            salad.iter().map(|word| word.trim_matches([',', '.'])).filter(|word| word.len() > 4).collect();
        for padding in [salad.join(" "), phrases.join(" "), keywords.join(", ")] {
            let padded = scorer.grade(&format!("{} {padding}", essay.text));
            assert!(concerns(&padded).contains(&Concern::Nonsense), "{padding}: {padded:?}");
            assert!(padded.score < honest.score + 0.5, "{padding}: {padded:?} {honest:?}");
        }
    }
}

#[test]
fn poor_spelling_notes_and_a_short_list_are_no_nonsense() {
    let Corpus { material, essays, .. } = Corpus::new(100, 3);
    let scorer = fit(Method::Auto, &material, &essays[..60]).unwrap();
    for essay in &essays[60..] {
        let words = || essay.text.split(' ');
        let misspell =
            |(index, word): (usize, &str)| if index % 3 == 0 { word.replace('e', "i") } else { word.to_owned() };
        let misspelt = words().enumerate().map(misspell).collect::<Vec<_>>().join(" ");
        let notes = words().filter(|word| word.len() > 3).collect::<Vec<_>>().join(" ");
        let with_list = format!("{} They had storms, fog, ships, lanterns, sailors and a beacon.", essay.text);
        for text in [&essay.text, &misspelt, &notes, &with_list] {
            assert!(!concerns(&scorer.grade(text)).contains(&Concern::Nonsense), "{text}");
        }
    }
}
