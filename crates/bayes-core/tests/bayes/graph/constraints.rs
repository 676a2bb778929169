//! Each constraint's log-Jacobian against finite differences, and its inverse.

use bayes_core::{Error, LogDensity, Model};
use ndarray::Array2;

use super::support::{log_density, reported, shifted, uniforms};

/// The determinant, by Gaussian elimination without pivoting.
fn determinant(mut a: Array2<f64>) -> f64 {
    for i in 0..a.nrows() {
        for j in i + 1..a.nrows() {
            let scaled = &a.row(i) * (a[(j, i)] / a[(i, i)]);
            a.row_mut(j).scaled_add(-1.0, &scaled);
        }
    }
    a.diag().product()
}

#[test]
fn each_constraint_adds_the_log_determinant_of_its_map_and_can_be_inverted() {
    let model = Model::build(|m| {
        let low = m.positive("low");
        m.above(("above", 2), low);
        m.interval(("between", 3), low, low + &[1.0, 2.0, 3.0]);
        m.interval(("unit", 2), -1.0, 2.0);
        m.ordered(("ordered", 3));
        m.correlation_cholesky("L", 4);
    })
    .unwrap();
    let x = uniforms(model.dim(), 3);
    // Eleven values come before the factor, of which only the entries below the diagonal are free.
    let factor_start = 11;
    let is_free = |index: usize| index.checked_sub(factor_start).is_none_or(|entry| entry % 4 < entry / 4);
    let free_entries = |x: &[f64]| -> Vec<f64> {
        let all = reported(&model, x);
        (0..all.len()).filter(|&index| is_free(index)).map(|index| all[index]).collect()
    };
    let jacobian = Array2::from_shape_fn((x.len(), x.len()), |(i, j)| {
        let at = |shift: f64| free_entries(&shifted(&x, j, shift))[i];
        (at(1e-6) - at(-1e-6)) / 2e-6
    });
    assert!((log_density(&model, &x) - determinant(jacobian).ln()).abs() < 1e-7);

    let values = reported(&model, &x);
    let factor = Array2::from_shape_vec((4, 4), values[factor_start..].to_vec()).unwrap();
    assert!(factor.dot(&factor.t()).diag().iter().all(|variance| (variance - 1.0).abs() < 1e-12));
    let given = [("low", 0..1), ("above", 1..3), ("between", 3..6), ("unit", 6..8), ("ordered", 8..11), ("L", 11..27)];
    let back = model.position(&given.map(|(name, range)| (name, &values[range]))).unwrap();
    assert!(back.iter().zip(&x).all(|(a, b)| (a - b).abs() < 1e-10));
    assert!(matches!(model.position(&[("low", &[-1.0])]), Err(Error::Start(_))));
}

#[test]
fn a_simplex_adds_the_log_determinant_of_its_free_shares_and_can_be_inverted() {
    let model = Model::build(|m| _ = m.simplex(("shares", 2, 4))).unwrap();
    let x = uniforms(6, 3);
    // Coordinate k chiefly moves share k + 1, so leaving out each row's first needs no pivoting.
    let free = [1, 2, 3, 5, 6, 7];
    let jacobian = Array2::from_shape_fn((6, 6), |(i, j)| {
        let at = |shift: f64| reported(&model, &shifted(&x, j, shift))[free[i]];
        (at(1e-6) - at(-1e-6)) / 2e-6
    });
    assert!((log_density(&model, &x) - determinant(jacobian).abs().ln()).abs() < 1e-7);
    let shares = reported(&model, &x);
    assert!(shares.chunks(4).all(|row| (row.iter().sum::<f64>() - 1.0).abs() < 1e-14));
    let back = model.position(&[("shares", &shares)]).unwrap();
    assert!(back.iter().zip(&x).all(|(a, b)| (a - b).abs() < 1e-10));
    assert!(matches!(model.position(&[("shares", &[0.3; 8])]), Err(Error::Start(_))));
}

#[test]
fn a_sum_to_zero_keeps_lengths_and_can_be_inverted() {
    let model = Model::build(|m| _ = m.sum_to_zero(("effects", 3, 11))).unwrap();
    let x = uniforms(30, 4);
    let effects = reported(&model, &x);
    let squares = |values: &[f64]| values.iter().map(|value| value * value).sum::<f64>();
    for (row, coordinates) in effects.chunks(11).zip(x.chunks(10)) {
        assert!(row.iter().sum::<f64>().abs() < 1e-13 && (squares(row) - squares(coordinates)).abs() < 1e-13);
    }
    let back = model.position(&[("effects", &effects)]).unwrap();
    assert!(back.iter().zip(&x).all(|(a, b)| (a - b).abs() < 1e-10));
}
