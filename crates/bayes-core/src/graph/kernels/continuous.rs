//! The kernels of sums, squares and continuous densities. [`Kernel`](super::Kernel) has their formulas.

use super::Evaluated;
use crate::block::{Elementary, Lanes};

#[inline(always)]
pub(super) fn identity<V: Lanes>(x: V) -> Evaluated<V, 1> {
    Evaluated { value: x, partials: [V::ONE] }
}

#[inline(always)]
pub(super) fn product<V: Lanes>(x: V, y: V) -> Evaluated<V, 2> {
    Evaluated { value: x * y, partials: [y, x] }
}

#[inline(always)]
pub(super) fn weighted_square<V: Lanes>(x: V, centre: V, weight: V, factor: V) -> Evaluated<V, 4> {
    let deviation = x - centre;
    let square = deviation * deviation;
    let d_x = (deviation + deviation) * (weight * factor);
    Evaluated { value: square * weight * factor, partials: [d_x, -d_x, square * factor, square * weight] }
}

#[inline(always)]
pub(super) fn normal<V: Lanes>(x: V, location: V, inverse_scale: V) -> Evaluated<V, 3> {
    let deviation = x - location;
    let z = deviation * inverse_scale;
    let d_location = z * inverse_scale;
    Evaluated { value: z * z * -0.5, partials: [-d_location, d_location, -(z * deviation)] }
}

#[inline(always)]
pub(super) fn student_t<V: Lanes>(x: V, location: V, inverse_width: V, power: V) -> Evaluated<V, 4> {
    let deviation = x - location;
    let z = deviation * inverse_width;
    let ln_base = (z * z).ln_1p();
    let minus_d_z = (z + z) * power / (z * z + 1.0);
    let d_location = minus_d_z * inverse_width;
    Evaluated { value: -(power * ln_base), partials: [-d_location, d_location, -(minus_d_z * deviation), -ln_base] }
}

#[inline(always)]
pub(super) fn bivariate_normal<V: Lanes>(a: V, b: V, rho: V) -> Evaluated<V, 3> {
    let determinant = (V::ONE - rho) * (rho + 1.0);
    let inverse_determinant = V::ONE / determinant;
    // The inverse of the correlation matrix, times (a, b).
    let minus_d_a = (a - rho * b) * inverse_determinant;
    let minus_d_b = (b - rho * a) * inverse_determinant;
    let value = (a * minus_d_a + b * minus_d_b + determinant.ln()) * -0.5;
    let d_rho = minus_d_a * minus_d_b + rho * inverse_determinant;
    Evaluated { value, partials: [-minus_d_a, -minus_d_b, d_rho] }
}
