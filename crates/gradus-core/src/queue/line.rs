//! Linear algebra in the two dimensions of a line: its offset and its slope.

/// A vector with one entry for a line's offset, and one for its slope.
#[derive(Clone, Copy, Default)]
pub(super) struct LineVector {
    pub offset: f64,
    pub slope: f64,
}

impl LineVector {
    pub fn dot(self, other: Self) -> f64 {
        self.offset * other.offset + self.slope * other.slope
    }

    pub fn plus(self, other: Self) -> Self {
        Self { offset: self.offset + other.offset, slope: self.slope + other.slope }
    }

    pub fn divided_by(self, divisor: f64) -> Self {
        Self { offset: self.offset / divisor, slope: self.slope / divisor }
    }
}

/// A symmetric 2×2 matrix M over a line's offset and slope.
#[derive(Clone, Copy, Default)]
pub(super) struct LineMatrix {
    pub offset: f64,
    /// The entry off the diagonal.
    pub cross: f64,
    pub slope: f64,
}

impl LineMatrix {
    /// Adds weight · v vᵀ.
    pub fn add_outer_product(&mut self, weight: f64, v: LineVector) {
        self.offset += weight * v.offset * v.offset;
        self.cross += weight * v.offset * v.slope;
        self.slope += weight * v.slope * v.slope;
    }

    /// M⁻¹ v, by Cramer's rule.
    pub fn solve(self, v: LineVector) -> LineVector {
        let determinant = self.offset * self.slope - self.cross * self.cross;
        LineVector {
            offset: (self.slope * v.offset - self.cross * v.slope) / determinant,
            slope: (self.offset * v.slope - self.cross * v.offset) / determinant,
        }
    }

    /// vᵀ M v.
    pub fn quadratic_form(self, v: LineVector) -> f64 {
        self.offset * v.offset * v.offset + 2.0 * self.cross * v.offset * v.slope + self.slope * v.slope * v.slope
    }

    pub fn divided_by(self, divisor: f64) -> Self {
        Self { offset: self.offset / divisor, cross: self.cross / divisor, slope: self.slope / divisor }
    }
}
