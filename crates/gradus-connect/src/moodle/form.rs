//! A workshop's assessment form, as one reviewer has filled it in. Its fields have numbers in their names.

use std::collections::HashMap;

use gradus_core::Scale;
use gradus_core::records::{Criterion, Points};
use gradus_io::editor_text;
use serde::Deserialize;

use crate::api::{add_criterion, points_on};
use crate::json::{Number, Text};

#[derive(Deserialize)]
pub(super) struct Form {
    fields: Vec<Field>,
    current: Vec<Field>,
    /// In another order than the fields.
    #[serde(default)]
    dimensionsinfo: Vec<Dimension>,
}

#[derive(Deserialize)]
struct Field {
    name: String,
    #[serde(default)]
    value: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Dimension {
    id: Text,
    min: Number,
    max: Number,
    weight: Number,
}

fn by_name(fields: &[Field]) -> HashMap<&str, &str> {
    fields.iter().map(|field| (field.name.as_str(), field.value.0.as_str())).collect()
}

impl Form {
    pub fn criteria(&self) -> Vec<Criterion> {
        let fields = by_name(&self.fields);
        let field = |name: &str, index: usize| fields.get(format!("{name}__idx_{index}").as_str()).copied();
        let mut criteria = Vec::new();
        while let Some(id) = field("dimensionid", criteria.len()) {
            let description = editor_text(field("description", criteria.len()).unwrap_or_default());
            let criterion = add_criterion(&mut criteria, &description);
            if let Some(dimension) = self.dimensionsinfo.iter().find(|dimension| dimension.id.0 == id) {
                criterion.scale = dimension.min.0.zip(dimension.max.0).and_then(|(min, max)| Scale::new(min, max).ok());
                criterion.weight = dimension.weight.0;
            }
        }
        criteria
    }

    /// `criteria` are this form's, or those of another reviewer's in the same workshop.
    pub fn points(&self, criteria: &[Criterion], strategy: &str) -> Vec<Points> {
        let fields = by_name(&self.fields);
        let current = by_name(&self.current);
        let points = |(index, criterion): (usize, &Criterion)| {
            let answer = |name: &str| current.get(format!("{name}__idx_{index}").as_str()).copied();
            let text = answer("chosenlevelid").map_or(answer("grade"), |level| points_of_level(&fields, index, level));
            let number = text.and_then(|text| text.parse::<f64>().ok()).filter(|number| number.is_finite());
            // That strategy's form says -1 for a failed assertion, which is worth nothing.
            let number = number.map(|number| if strategy == "numerrors" { number.max(0.0) } else { number });
            points_on(criterion, number, answer("peercomment").unwrap_or_default())
        };
        criteria.iter().enumerate().map(points).collect()
    }
}

fn points_of_level<'a>(fields: &HashMap<&str, &'a str>, criterion: usize, chosen: &str) -> Option<&'a str> {
    let field =
        |name: &str, level: usize| fields.get(format!("{name}__idx_{criterion}__idy_{level}").as_str()).copied();
    let level = (0..).map_while(|level| field("levelid", level)).position(|id| id == chosen)?;
    field("grade", level)
}
