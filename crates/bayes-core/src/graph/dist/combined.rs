//! Mixtures and truncation.

use std::rc::Rc;
use std::sync::Arc;

use super::categorical::broadcast;
use super::summand::Split;
use super::{Dist, Fixed, Summand, argument};
use crate::distributions::{Mixture, Truncated};
use crate::graph::checks::Domain;
use crate::graph::kernels::Kernel;
use crate::graph::layout::{Dependence, Slot};
use crate::graph::ln_sum_exp::Component;
use crate::graph::node::Op;
use crate::graph::rows::Rows;
use crate::graph::var::{Operand, Var};
use crate::special::Tails;

impl<'g> Dist<'g> {
    /// A value of one of the components, which are chosen with these weights: one row for all cases, or one for each.
    ///
    /// The choice is summed out. The components are all continuous or all discrete, and each must be defined at x.
    pub fn mixture(weights: impl Into<Rows<'g>>, components: impl IntoIterator<Item = Self>) -> Self {
        let weights = weights.into();
        let builder = weights.entries.builder;
        let components: Rc<[Self]> = components.into_iter().filter(|component| component.is_of(builder)).collect();
        let discrete = components.iter().filter(|component| component.support.is_discrete()).count();
        if components.len() != weights.width {
            builder.fail(format!("a mixture has {} weights and {} components", weights.width, components.len()));
        } else if discrete != 0 && discrete != components.len() {
            builder.fail("a mixture has both discrete and continuous components".to_owned());
        }

        let mut arguments = vec![
            argument("a weight", weights.entries, Domain::Probability),
            argument("the sum of the weights", weights.distinct_sums(), Domain::One),
        ];
        arguments.extend(components.iter().flat_map(|component| &component.arguments));
        let ln_table = weights.with_entries(weights.entries.ln());
        let ln_weights: Rc<[Var<'g>]> = (0..weights.width).map(|k| ln_table.column(k)).collect();
        let shape = |len: usize| Slot { len, ..weights.entries.slot };
        let lens = components.iter().map(|component| component.len).chain([weights.order.len()]);

        let density = {
            let (components, ln_weights) = (Rc::clone(&components), Rc::clone(&ln_weights));
            move |x: Var<'g>| {
                let split = |component: &Self| {
                    builder.check(argument("the value", x, component.support));
                    Split::of(builder, &component.summands(x))
                };
                vec![Summand::plus(ln_weighted_sum(&ln_weights, components.iter().map(split)))]
            }
        };
        let mixture = Self {
            builder,
            name: "mixture",
            support: if discrete > 0 { Domain::Count } else { Domain::Real },
            arguments,
            len: builder.broadcast_len(&lens.map(shape).collect::<Vec<Slot>>()),
            density: Rc::new(density),
            tails: None,
            fixed: fixed_mixture(&weights, &components),
        };
        mixture.with_tails(move |x| {
            let tails: Vec<Tails<Var<'g>>> = components.iter().map(|component| component.tails_at(x)).collect();
            let split = |vectors: Var<'g>| Split { vectors, scalars: builder.constant(&[0.0]) };
            Tails {
                lower: ln_weighted_sum(&ln_weights, tails.iter().map(|tails| split(tails.lower))),
                upper: ln_weighted_sum(&ln_weights, tails.iter().map(|tails| split(tails.upper))),
            }
        })
    }

    /// This distribution cut to a range, with both ends included, and scaled up to a total of 1.
    ///
    /// Give an infinite bound to leave a side open. A count's bounds must be data. Categories cannot be truncated, and
    /// neither can what is truncated already.
    pub fn truncated(&self, low: impl Operand<'g>, high: impl Operand<'g>) -> Self {
        let builder = self.builder;
        let low = low.into_var(builder);
        let high = high.into_var(builder);
        let mut arguments = self.arguments.clone();
        arguments.push(argument("the lower bound", low, Domain::Bound));
        arguments.push(argument("the upper bound", high, Domain::Bound));

        let whole = self.clone();
        let density = move |x: Var<'g>| {
            let mut summands = whole.summands(x);
            summands.push(Kernel::LnStep { margin: (x - low).slot }.into());
            summands.push(Kernel::LnStep { margin: (high - x).slot }.into());
            summands.push(Summand::minus(whole.ln_mass(low, high)));
            summands
        };
        let whole_fixed = Arc::clone(&self.fixed);
        let (low, high) = (low.slot, high.slot);
        Self {
            arguments,
            len: builder.broadcast_len(&[low, high, Slot { len: self.len, ..low }]),
            density: Rc::new(density),
            tails: None,
            fixed: Arc::new(move |values, index| {
                let whole = whole_fixed(values, index)?;
                Ok(Box::new(Truncated::new(whole, low.at(values, index), high.at(values, index))?))
            }),
            ..self.clone()
        }
    }

    /// ln P(low ≤ X ≤ high)
    fn ln_mass(&self, low: Var<'g>, high: Var<'g>) -> Var<'g> {
        let builder = self.builder;
        let is_all = |bound: Var<'g>, value: f64| builder.data(bound.slot).is_some_and(|data| data == [value]);
        let below_range = match builder.data(low.slot).filter(|_| self.support.is_discrete()) {
            Some(counts) => builder.constant(&counts.iter().map(|low| low.ceil() - 1.0).collect::<Vec<f64>>()),
            None => low,
        };
        if is_all(high, f64::INFINITY) {
            return self.tails_at(below_range).upper;
        }
        if is_all(low, f64::NEG_INFINITY) {
            return self.tails_at(high).lower;
        }
        let Tails { lower: below_low, upper: above_low } = self.tails_at(below_range);
        let Tails { lower: below_high, upper: above_high } = self.tails_at(high);
        let kernel = Kernel::LnMass {
            below_low: below_low.slot,
            above_low: above_low.slot,
            below_high: below_high.slot,
            above_high: above_high.slot,
        };
        Var::new(builder, builder.record_kernel(kernel))
    }
}

fn fixed_mixture(weights: &Rows<'_>, components: &[Dist<'_>]) -> Arc<Fixed> {
    let Rows { entries: Var { slot, .. }, width, .. } = *weights;
    let order = weights.order.to_vec();
    let components: Vec<Arc<Fixed>> = components.iter().map(|component| Arc::clone(&component.fixed)).collect();
    Arc::new(move |values, index| {
        let row = &slot.elements(values)[broadcast(&order, index) * width..][..width];
        let fixed = components.iter().map(|component| component(values, index)).collect::<Result<_, _>>()?;
        Ok(Box::new(Mixture::new(row, fixed)?))
    })
}

/// ln Σₖ weightₖ·exp(xₖ), element by element. There is at least one weight.
fn ln_weighted_sum<'g>(ln_weights: &[Var<'g>], exponents: impl Iterator<Item = Split<'g>>) -> Var<'g> {
    let builder = ln_weights[0].builder;
    let pairs = exponents.zip(ln_weights).map(|(x, &ln_weight)| [x.vectors.slot, (x.scalars + ln_weight).slot]);
    let pairs: Vec<[Slot; 2]> = pairs.collect();
    let inputs = pairs.as_flattened();
    let len = builder.broadcast_len(inputs);
    let component = |&[exponent, offset]: &[Slot; 2]| Component {
        exponent,
        offset,
        share: builder.allocate(len, Dependence::of(inputs)),
    };
    let components = pairs.iter().map(component).collect();
    Var::new(builder, builder.record_node(len, inputs, |_| Op::LnSumExp(components)))
}
