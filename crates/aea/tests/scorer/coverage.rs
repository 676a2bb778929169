//! Which passages of the material an essay covers.

use aea::Method;

use crate::corpus::{Corpus, fit};

#[test]
fn coverage_names_the_passages_that_an_essay_takes_up() {
    let Corpus { material, essays, .. } = Corpus::new(30, 6);
    let text = "Lost sailors and passing ships are warned by a lighthouse keeper, whose beacon and lantern guide them after dusk, in storms and fog.";
    let coverage = fit(Method::Lsa, &material, &essays).unwrap().coverage(text);
    let is_covered: Vec<bool> = coverage.iter().map(|passage| passage.is_covered).collect();
    assert_eq!(is_covered, [true, false, false, false, false, false]);
    // The material may inflect a word otherwise, so only its first letters are looked for.
    assert!(coverage[0].used.iter().all(|word| text.to_lowercase().contains(&word[..3])));
    assert!(!coverage[5].missed.is_empty());
}

#[test]
fn a_title_is_no_passage_and_a_long_sentence_is_covered_by_its_rare_words() {
    let Corpus { material, essays, .. } = Corpus::new(30, 6);
    let long_sentence = "Potters dig clay beside quiet lagoons, shape wide bowls, glaze tall jugs, fire brick kilns and pack straw baskets.";
    let titled_material = format!("Daily Life on a Northern Island\n\n{long_sentence}\n\n{material}");
    let scorer = fit(Method::Auto, &titled_material, &essays).unwrap();
    assert_eq!(scorer.passages().next(), Some(long_sentence));
    let covers_it = |text| scorer.coverage(text)[0].is_covered;
    assert!(covers_it("A potter needs clay and a kiln."));
    assert!(!covers_it("It is quiet and wide."));

    let slides = "Tides follow lunar gravity\n\nWaves follow strong winds";
    assert_eq!(fit(Method::Auto, slides, &essays).unwrap().passages().len(), 2);
}
