//! The families of categories, which count from 0.

use std::rc::Rc;
use std::sync::Arc;

use super::{Dist, FAR, Summand, argument};
use crate::distributions::Categorical;
use crate::graph::builder::Builder;
use crate::graph::checks::Domain;
use crate::graph::elementwise::Unary;
use crate::graph::kernels::Kernel;
use crate::graph::rows::Rows;
use crate::graph::var::{Operand, Var};

/// Categories that have been checked, as indices.
fn indices(categories: Var<'_>) -> Vec<usize> {
    categories.builder.data(categories.slot).unwrap_or_default().into_iter().map(|x| x as usize).collect()
}

/// The item at an index, where a single item stands for all.
pub(super) fn broadcast<T: Copy>(items: &[T], index: usize) -> T {
    items[index.min(items.len() - 1)]
}

impl<'g> Dist<'g> {
    /// Category k, from 0, has the probability in column k. There is one row for all cases, or one for each.
    pub fn categorical(m: &'g Builder, probabilities: impl Into<Rows<'g>>) -> Self {
        let rows = probabilities.into().owned_by(m);
        let Rows { entries, width, .. } = rows;
        let slot = entries.slot;
        let order = rows.order.to_vec();
        Self {
            builder: m,
            name: "categorical",
            support: Domain::Category(width),
            arguments: vec![
                argument("a probability", entries, Domain::Probability),
                argument("the sum of a row's probabilities", rows.distinct_sums(), Domain::One),
            ],
            len: order.len(),
            density: Rc::new(move |x| {
                let categories = indices(x);
                let len = if categories.len() == 1 { rows.order.len() } else { categories.len() };
                let cell = |case: usize| broadcast(&rows.order, case) * width + broadcast(&categories, case);
                vec![Summand::Picked { table: entries.ln(), indices: (0..len).map(cell).collect() }]
            }),
            tails: None,
            fixed: Arc::new(move |values, case| {
                let row = &slot.elements(values)[broadcast(&order, case) * width..][..width];
                Ok(Box::new(Categorical::new(row)?))
            }),
        }
    }

    /// [Categorical](Self::categorical), with probabilities in proportion to exp(logit): multinomial regression.
    pub fn categorical_logit(m: &'g Builder, logits: impl Into<Rows<'g>>) -> Self {
        let logits = logits.into().owned_by(m);
        let mut distribution = Self::categorical(m, logits.softmax());
        distribution.name = "categorical_logit";
        distribution.arguments.insert(0, argument("a logit", logits.entries, Domain::Real));
        distribution
    }

    /// Ordered categories from 0, with P(X ≤ k) = logistic(cutₖ − location). K categories have K − 1 rising cuts.
    pub fn ordered_logit(m: &'g Builder, location: impl Operand<'g>, cuts: impl Operand<'g>) -> Self {
        let location = location.into_var(m);
        let cuts = cuts.into_var(m);
        let categories = cuts.len() + 1;
        let edges = m.concat(&[m.constant(&[-FAR]), cuts, m.constant(&[FAR])]);
        // For each category, its lower edge less its upper one.
        let minus_widths = edges.linear(categories, (0..categories).flat_map(|k| [(k, k, 1.0), (k, k + 1, -1.0)]));
        let steps = -minus_widths.slice(1.min(cuts.len())..cuts.len());
        let (location_slot, cut_slot) = (location.slot, cuts.slot);
        Self {
            builder: m,
            name: "ordered_logit",
            support: Domain::Category(categories),
            arguments: vec![
                argument("the location", location, Domain::Real),
                argument("a cut", cuts, Domain::Real),
                argument("the step from a cut to the next", steps, Domain::Positive),
            ],
            len: location.len(),
            // σ(a) − σ(b) = σ(a)·σ(−b)·(1 − exp(b − a)), whose factors are each exact in the tails.
            density: Rc::new(move |x| {
                let indices = indices(x);
                let lower = edges.gather(&indices).slot;
                let upper = edges.gather(&indices.iter().map(|k| k + 1).collect::<Vec<usize>>()).slot;
                vec![
                    Kernel::OrderedLogit { location: location.slot, lower, upper }.into(),
                    Summand::Picked { table: minus_widths.unary(Unary::Ln1mExp), indices },
                ]
            }),
            tails: None,
            fixed: Arc::new(move |values, case| {
                Ok(Box::new(Categorical::ordered_logit(location_slot.at(values, case), cut_slot.elements(values))?))
            }),
        }
    }
}
