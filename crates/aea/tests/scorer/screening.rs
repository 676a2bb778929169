//! Pasted, repeated, off-topic and shared text.

use aea::{Concern, Essay, Method};

use crate::corpus::{Corpus, OFF_TOPIC_TEXT, RatedEssay, concerns, fit};

/// Every word of a text twice, in a mixed order.
fn doubled_and_shuffled(text: &str) -> String {
    // A prime stride visits every word once.
    const STRIDE: usize = 7919;
    let doubled: Vec<&str> = text.split(' ').chain(text.split(' ')).collect();
    let shuffled: Vec<&str> = (0..doubled.len()).map(|index| doubled[index * STRIDE % doubled.len()]).collect();
    shuffled.join(" ")
}

#[test]
fn pasting_and_padding_are_flagged_and_earn_nothing() {
    let Corpus { material, essays, .. } = Corpus::new(200, 3);
    let (scored, unscored) = essays.split_at(60);
    let scorer = fit(Method::Auto, &material, scored).unwrap();
    let first_paragraph = material.lines().next().unwrap();
    let weak_essays = unscored.iter().filter(|essay| essay.grade <= 1.0 && essay.text.len() > 150);
    for RatedEssay { text, .. } in weak_essays.take(10) {
        let honest = scorer.grade(text);
        assert_eq!(honest.flags, []);
        for (padded_text, concern) in [
            (format!("{text} {material}"), Concern::Copied),
            (format!("{first_paragraph} {text}"), Concern::Copied),
            (format!("{text} {text} {text}"), Concern::Repeated),
            (doubled_and_shuffled(text), Concern::Repeated),
            (format!("{text} {OFF_TOPIC_TEXT}"), Concern::OffTopic),
            (format!("{text} {OFF_TOPIC_TEXT} I think that they were all in the island with him."), Concern::OffTopic),
        ] {
            let padded = scorer.grade(&padded_text);
            assert!(concerns(&padded).contains(&concern), "{concern:?}: {padded_text}");
            assert!(padded.score < honest.score + 0.35, "{padded:?} {honest:?}");
            assert!(padded.words <= honest.words + 4, "{padded:?} {honest:?}");
            assert!(padded.discounted.iter().all(|bytes| padded_text.get(bytes.clone()).is_some()));
        }
    }
    let (lowest_grade, _highest_grade) = scorer.scale();
    assert_eq!(scorer.grade(&material).grade, Some(lowest_grade));

    let good_text = &unscored.iter().find(|essay| essay.grade == 5.0).unwrap().text;
    let other_padding = OFF_TOPIC_TEXT.replace('e', "a");
    let padded_on_both_sides = scorer.grade(&format!("{OFF_TOPIC_TEXT} {good_text} {other_padding}"));
    assert_eq!(padded_on_both_sides.grade, scorer.grade(good_text).grade);
    assert_eq!(padded_on_both_sides.discounted.len(), 2);
}

#[test]
fn pasting_is_usual_only_if_the_teacher_rewards_it() {
    let Corpus { material, essays, .. } = Corpus::new(61, 3);
    let with_material = |text: &str| format!("{text} {material}");
    let is_flagged_where_pasting_earns = |grade: f64| {
        let mut scored = essays[..60].to_vec();
        for essay in &mut scored[..20] {
            essay.text = with_material(&essay.text);
            essay.grade = grade;
        }
        let scorer = fit(Method::Auto, &material, &scored).unwrap();
        concerns(&scorer.grade(&with_material(&essays[60].text))).contains(&Concern::Copied)
    };
    assert!(is_flagged_where_pasting_earns(0.0));
    assert!(!is_flagged_where_pasting_earns(5.0));
}

fn longest(essays: &[RatedEssay]) -> &RatedEssay {
    essays.iter().max_by_key(|essay| essay.text.len()).unwrap()
}

#[test]
fn a_grade_depends_neither_on_other_essays_nor_on_order_and_both_sides_of_a_copy_are_flagged() {
    let Corpus { material, mut essays, .. } = Corpus::new(80, 5);
    let (scored, unscored) = essays.split_at_mut(40);
    let scorer = fit(Method::Auto, &material, scored).unwrap();
    scored.reverse();
    let from_reversed = fit(Method::Auto, &material, scored).unwrap();
    assert_eq!(serde_json::to_string(&from_reversed).unwrap(), serde_json::to_string(&scorer).unwrap());

    let scored_original = longest(scored);
    let unscored_original = longest(unscored);
    let mut class: Vec<Essay<'_>> = unscored.iter().map(RatedEssay::as_essay).collect();
    class.push(Essay::new("copy of a scored one", &scored_original.text));
    class.push(Essay::new("copy of a new one", &unscored_original.text));

    let mut flagged_ids = Vec::new();
    let mut evidence = Vec::new();
    for (essay, together) in class.iter().zip(scorer.grade_all(&class)) {
        let alone = scorer.grade(essay.text);
        assert_eq!(together.grade, alone.grade);
        assert_eq!(together.interval, alone.interval);
        assert_eq!(together.score, alone.score);
        for flag in together.flags {
            flagged_ids.push(essay.id);
            evidence.push(flag.evidence);
        }
    }
    assert_eq!(flagged_ids, [unscored_original.id.as_str(), "copy of a scored one", "copy of a new one"]);
    for (evidence, counterpart) in
        evidence.iter().zip(["copy of a new one", &scored_original.id, &unscored_original.id])
    {
        assert!(evidence.contains(counterpart), "{evidence}");
    }
}
