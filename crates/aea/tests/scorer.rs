//! The scorer on invented essays.

use aea::{Concern, Error, Essay, Match, Method, Scorer, Settings, Strength, Suggestion, score_next};
use sim::Essays;

const ELSEWHERE: &str = "My cousin repaired a purple telescope before the concert, while the drummer borrowed frozen pizza. \
    A tired dentist photographed two broken laptops during halftime, because tickets were cheap. Every astronaut \
    complained about the chess trophy, and our chemistry club finally sold an enormous aquarium last Tuesday.";

fn scored(essays: &[(String, String, f64)]) -> Vec<(Essay<'_>, f64)> {
    essays.iter().map(|(id, text, grade)| (Essay::new(id, text), *grade)).collect()
}

fn fit(method: Method, material: &str, essays: &[(String, String, f64)]) -> Result<Scorer, Error> {
    let mut settings = Settings::default();
    settings.method = method;
    Scorer::fit(&settings, material, &scored(essays))
}

fn concerns(suggestion: &Suggestion) -> Vec<Concern> {
    suggestion.flags.iter().map(|flag| flag.concern).collect()
}

/// Kappa and coverage on essays that were not scored.
fn tested(scorer: &Scorer, essays: &[(String, String, f64)]) -> (f64, f64) {
    let (truth, given): (Vec<f64>, Vec<Suggestion>) =
        essays.iter().map(|(_, text, grade)| (*grade, scorer.grade(text))).unzip();
    let held = given
        .iter()
        .zip(&truth)
        .filter(|(one, truth)| one.interval.is_some_and(|(low, high)| (low..=high).contains(truth)));
    let grades: Vec<f64> = given.iter().map(|one| one.grade.unwrap()).collect();
    (Match::of(&truth, &grades, 1.0).kappa, held.count() as f64 / truth.len() as f64)
}

#[test]
fn every_method_agrees_with_the_rater_and_knows_how_well() {
    let Essays { material, essays, .. } = Essays::new(360, 1);
    let cases = Method::ALL.iter().map(|&method| (method, material.as_str())).chain([(Method::Auto, "")]);
    for (method, material) in cases {
        let scorer = fit(method, material, &essays[..60]).unwrap();
        let ((kappa, coverage), claimed) = (tested(&scorer, &essays[60..]), scorer.agreement().scorer.kappa);
        assert!(kappa > if method == Method::Auto { 0.75 } else { 0.55 }, "{method}: {kappa}");
        assert!(
            (kappa - claimed).abs() < 0.15 && (0.84..0.98).contains(&coverage),
            "{method}: {kappa} {claimed} {coverage}"
        );
    }
}

#[test]
fn auto_keeps_up_with_lsa_where_the_rater_grades_by_the_material() {
    let gap = |seed| {
        let Essays { long_material, essays, .. } = Essays::new(270, seed);
        let kappa = |method| tested(&fit(method, &long_material, &essays[..70]).unwrap(), &essays[70..]).0;
        kappa(Method::Auto) - kappa(Method::Lsa)
    };
    let gaps = [1, 2, 3].map(gap);
    assert!(gaps.iter().sum::<f64>() / 3.0 > -0.01, "{gaps:?}");
}

#[test]
fn a_teacher_who_looks_for_a_word_is_followed_and_one_who_grades_by_lot_is_told() {
    let Essays { material, mut essays, .. } = Essays::new(260, 2);
    for (place, (_, text, grade)) in essays.iter_mut().enumerate() {
        *grade = (place % 2) as f64;
        *text += ["It is caused by the moon's magnetism.", "It is caused by gravity, pulling oceans."][place % 2];
    }
    let scorer = fit(Method::Auto, &material, &essays[..60]).unwrap();
    assert!(tested(&scorer, &essays[60..]).0 > 0.8 && scorer.agreement().word_count.kappa < 0.3);

    essays.iter_mut().enumerate().for_each(|(place, essay)| essay.2 = (place / 2 % 5) as f64);
    let agreement = fit(Method::Auto, &material, &essays[..60]).unwrap().agreement().clone();
    assert!(agreement.strength() == Strength::TooWeak && agreement.to_string().contains("too weak to use"));
}

#[test]
fn pasting_and_padding_are_flagged_and_earn_nothing() {
    let Essays { material, essays, .. } = Essays::new(200, 3);
    let scorer = fit(Method::Auto, &material, &essays[..60]).unwrap();
    for (_, text, _) in essays[60..].iter().filter(|essay| essay.2 <= 1.0 && essay.1.len() > 150).take(10) {
        let mut doubled: Vec<&str> = text.split(' ').chain(text.split(' ')).collect();
        doubled = (0..doubled.len()).map(|place| doubled[place * 7919 % doubled.len()]).collect();
        let honest = scorer.grade(text);
        assert_eq!(honest.flags, []);
        for (cheat, concern) in [
            (format!("{text} {material}"), Concern::Copied),
            (format!("{} {text}", material.lines().next().unwrap()), Concern::Copied),
            (format!("{text} {text} {text}"), Concern::Repeated),
            (doubled.join(" "), Concern::Repeated),
            (format!("{text} {ELSEWHERE}"), Concern::OffTopic),
            (format!("{text} {ELSEWHERE} I think that they were all in the island with him."), Concern::OffTopic),
        ] {
            let suggestion = scorer.grade(&cheat);
            assert!(concerns(&suggestion).contains(&concern), "{concern:?}: {cheat}");
            assert!(
                suggestion.score < honest.score + 0.35 && suggestion.words <= honest.words + 4,
                "{suggestion:?} {honest:?}"
            );
            assert!(suggestion.discounted.iter().all(|bytes| cheat.get(bytes.clone()).is_some()));
        }
    }
    assert_eq!(scorer.grade(&material).grade, Some(scorer.scale().0));

    let good = &essays[60..].iter().find(|essay| essay.2 == 5.0).unwrap().1;
    let between = scorer.grade(&format!("{ELSEWHERE} {good} {}", ELSEWHERE.replace('e', "a")));
    assert_eq!((between.grade, between.discounted.len()), (scorer.grade(good).grade, 2));
}

#[test]
fn pasting_is_usual_only_if_the_teacher_rewards_it() {
    let Essays { material, essays, .. } = Essays::new(61, 3);
    let pasted = |text: &str| format!("{text} {material}");
    for (grade, is_flagged) in [(0.0, true), (5.0, false)] {
        let mut scored = essays[..60].to_vec();
        scored[..20].iter_mut().for_each(|essay| (essay.1, essay.2) = (pasted(&essay.1), grade));
        let given = fit(Method::Auto, &material, &scored).unwrap().grade(&pasted(&essays[60].1));
        assert_eq!(concerns(&given).contains(&Concern::Copied), is_flagged);
    }
}

#[test]
fn what_cannot_be_read_gets_no_grade_and_comes_first() {
    let Essays { material, essays, .. } = Essays::new(41, 4);
    let scorer = fit(Method::Auto, &material, &essays[..40]).unwrap();
    let german = "Der Leuchtturm warnt die Schiffe vor dem Riff, und die Fischer bringen jeden Morgen ihren Fang zum Hafen zurück.";
    let given = [essays[40].1.as_str(), "Puffins.", " … ", german].map(|text| scorer.grade(text));
    let found = given.each_ref().map(|one| (one.grade.is_some(), concerns(one)));
    let (short, other) = (vec![Concern::TooShort], vec![Concern::OtherLanguage]);
    assert_eq!(found, [(true, vec![]), (true, short.clone()), (false, short), (false, other)]);
    let order = score_next(&["a", "b", "c", "d"].into_iter().zip(&given).collect::<Vec<_>>(), 1);
    assert_eq!(order.iter().map(|choice| choice.0).collect::<Vec<_>>(), [2, 3, 1, 0]);
}

#[test]
fn a_grade_depends_neither_on_other_essays_nor_on_order_and_twins_are_both_flagged() {
    let Essays { material, mut essays, .. } = Essays::new(80, 5);
    let scorer = fit(Method::Auto, &material, &essays[..40]).unwrap();
    essays[..40].reverse();
    assert_eq!(
        serde_json::to_string(&fit(Method::Auto, &material, &essays[..40]).unwrap()).unwrap(),
        serde_json::to_string(&scorer).unwrap()
    );

    let longest = |essays: &[(String, String, f64)]| essays.iter().max_by_key(|essay| essay.1.len()).unwrap().clone();
    let (old, new) = (longest(&essays[..40]), longest(&essays[40..]));
    let mut all: Vec<Essay<'_>> = scored(&essays[40..]).into_iter().map(|essay| essay.0).collect();
    all.extend([Essay::new("of a scored one", &old.1), Essay::new("twin", &new.1)]);
    let mut flagged = Vec::new();
    for (essay, together) in all.iter().zip(scorer.grade_all(&all)) {
        let alone = scorer.grade(essay.text);
        assert_eq!((together.grade, together.interval, together.score), (alone.grade, alone.interval, alone.score));
        flagged.extend(together.flags.into_iter().map(|flag| (essay.id, flag.evidence)));
    }
    assert_eq!(flagged.iter().map(|flag| flag.0).collect::<Vec<_>>(), [new.0.as_str(), "of a scored one", "twin"]);
    assert!(flagged.iter().zip(["twin", &old.0, &new.0]).all(|(flag, other)| flag.1.contains(other)), "{flagged:?}");
}

#[test]
fn coverage_names_the_passages_that_an_essay_takes_up() {
    let Essays { material, essays, .. } = Essays::new(30, 6);
    let text = "Lost sailors and passing ships are warned by a lighthouse keeper, whose beacon and lantern guide them after dusk, in storms and fog.";
    let coverage = fit(Method::Lsa, &material, &essays).unwrap().coverage(text);
    assert_eq!(
        coverage.iter().map(|passage| passage.is_covered).collect::<Vec<_>>(),
        [true, false, false, false, false, false]
    );
    assert!(
        coverage[0].used.iter().all(|word| text.to_lowercase().contains(&word[..3])) && !coverage[5].missed.is_empty()
    );
}

#[test]
fn a_title_is_no_passage_and_a_long_sentence_is_covered_by_its_rare_words() {
    let Essays { material, essays, .. } = Essays::new(30, 6);
    let long = "Potters dig clay beside quiet lagoons, shape wide bowls, glaze tall jugs, fire brick kilns and pack straw baskets.";
    let scorer =
        fit(Method::Auto, &format!("Daily Life on a Northern Island\n\n{long}\n\n{material}"), &essays).unwrap();
    assert_eq!(scorer.passages().next(), Some(long));
    let covers = |text| scorer.coverage(text)[0].is_covered;
    assert!(covers("A potter needs clay and a kiln.") && !covers("It is quiet and wide."));

    let slides = "Tides follow lunar gravity\n\nWaves follow strong winds";
    assert_eq!(fit(Method::Auto, slides, &essays).unwrap().passages().len(), 2);
}

#[test]
fn finnish_is_told_from_the_essays_and_meets_its_material_across_cases() {
    let material = "Mehiläinen kerää mettä kukasta. Kukka tarvitsee pölytystä. Mehiläinen asuu pesässä. Pesässä syntyy hunajaa. Hunaja on ruokaa talvella.";
    let parts = [
        "Minun mielestäni se on hyvin tärkeä asia.",
        "Mehiläiset lentävät kukkien luo joka päivä.",
        "Pesään ne tuovat mettä.",
        "Hunajasta ne elävät, kun on kylmä.",
    ];
    let essays: Vec<_> = (0..12).map(|n| (format!("o{n}"), parts[..=n % 4].join(" "), (n % 4) as f64)).collect();
    let scorer = fit(Method::Lsa, material, &essays).unwrap();
    assert_eq!(scorer.language().code(), "fi");
    assert!(scorer.grade("Mehiläisten pesästä saadaan hunajaa.").score > scorer.grade("Auto on tallissa.").score);
}

#[test]
fn too_little_to_learn_from_is_refused() {
    let Essays { material, mut essays, .. } = Essays::new(10, 7);
    assert_eq!(fit(Method::Auto, &material, &essays[..4]).unwrap_err(), Error::TooFewScored(4));
    assert_eq!(fit(Method::Plsa, "One sentence.", &essays).unwrap_err(), Error::TooLittleMaterial);
    essays[0].2 = f64::NAN;
    assert!(matches!(fit(Method::Auto, "", &essays), Err(Error::OffScale { .. })));
    essays.iter_mut().for_each(|essay| essay.2 = 3.0);
    assert_eq!(fit(Method::Auto, "", &essays).unwrap_err(), Error::TooFewScored(10));
}

#[test]
fn any_text_gets_a_grade_inside_its_interval_or_a_flag() {
    let Essays { material, essays, .. } = Essays::new(30, 8);
    let pieces = [
        "’",
        "a",
        "İ",
        "\u{301}",
        "字",
        " ",
        ". ",
        "\n\n",
        "\u{200b}",
        "the keeper ",
        ELSEWHERE,
        &material,
        &essays[0].1,
    ];
    for &method in &Method::ALL[..3] {
        let (scorer, mut state) = (fit(method, &material, &essays).unwrap(), 1_usize);
        for length in 0..150 {
            let mut piece = |_| {
                state = (state * 1_103_515_245 + 12_345) % (1 << 31);
                pieces[(state >> 8) % pieces.len()]
            };
            let text: String = (0..length % 12).map(&mut piece).collect();
            let given = scorer.grade(&text);
            let is_inside = |(grade, (low, high))| 0.0 <= low && low <= grade && grade <= high && high <= 5.0;
            assert!(given.grade.zip(given.interval).map_or(!given.flags.is_empty(), is_inside), "{text}: {given:?}");
        }
    }
}

/// Each scorer of the fixture comes with a late essay, and what it gave that when it was saved.
#[test]
fn scorers_of_format_1_grade_as_they_did_and_a_later_format_is_refused() {
    let json = include_str!("fixtures/scorers-v1.json");
    let saved: Vec<(Scorer, String, [f64; 4])> = serde_json::from_str(json).unwrap();
    assert_eq!(saved.iter().map(|case| case.0.method()).collect::<Vec<_>>(), Method::ALL[..3]);
    for (scorer, essay, [grade, low, high, score]) in saved {
        let given = scorer.grade(&essay);
        assert!(
            (given.grade, given.interval) == (Some(grade), Some((low, high))) && (given.score - score).abs() < 1e-6
        );
    }
    let later = serde_json::from_str::<Vec<(Scorer, String, [f64; 4])>>(&json.replace("\"format\":1", "\"format\":2"));
    assert!(later.unwrap_err().to_string().contains("format 2"));
}
