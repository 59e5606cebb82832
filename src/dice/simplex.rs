//! The simplex method in exact fractions, for one small kind of linear program.
//!
//! The solvers on crates.io work in floating point, and the answer here has to be a fraction.

use num_traits::Signed;

use super::{Fraction, whole};

/// The y ≥ 0 with the largest sum such that `matrix`·y ≤ 1 in every row, or `None` if the sum
/// has no bound.
pub fn maximise_sum(matrix: &[Vec<Fraction>]) -> Option<Vec<Fraction>> {
    let variables = matrix.first()?.len();
    let mut tableau = Tableau::new(matrix, variables);
    // Bland's rule, the lowest index in both choices, cannot cycle.
    while let Some(column) = tableau.costs.iter().position(Signed::is_negative) {
        let row = tableau.tightest_row(column)?;
        tableau.pivot(row, column);
    }
    Some(
        (0..variables)
            .map(|variable| tableau.value(variable))
            .collect(),
    )
}

/// One constraint, solved for the variable `basic`.
#[derive(Clone)]
struct Equation {
    basic: usize,
    coefficients: Vec<Fraction>,
    value: Fraction,
}

/// Columns are the program's variables, then one slack variable for each row.
struct Tableau {
    rows: Vec<Equation>,
    costs: Vec<Fraction>,
}

impl Tableau {
    /// Starts from y = 0, which is feasible.
    fn new(matrix: &[Vec<Fraction>], variables: usize) -> Self {
        let row = |(index, constraint): (usize, &Vec<Fraction>)| {
            let slack = (0..matrix.len()).map(|other| whole((other == index).into()));
            Equation {
                basic: variables + index,
                coefficients: constraint.iter().cloned().chain(slack).collect(),
                value: whole(1),
            }
        };
        let mut costs = vec![whole(-1); variables];
        costs.resize(variables + matrix.len(), whole(0));
        Self {
            rows: matrix.iter().enumerate().map(row).collect(),
            costs,
        }
    }

    /// The constraint that first stops the variable `column` from growing.
    fn tightest_row(&self, column: usize) -> Option<usize> {
        (self.rows.iter().enumerate())
            .filter(|(_, row)| row.coefficients[column].is_positive())
            .min_by_key(|(_, row)| (&row.value / &row.coefficients[column], row.basic))
            .map(|(index, _)| index)
    }

    fn pivot(&mut self, index: usize, column: usize) {
        let old = &self.rows[index];
        let divisor = &old.coefficients[column];
        let pivot = Equation {
            basic: column,
            coefficients: old.coefficients.iter().map(|each| each / divisor).collect(),
            value: &old.value / divisor,
        };
        for row in &mut self.rows {
            row.value -= &row.coefficients[column] * &pivot.value;
            eliminate(&mut row.coefficients, &pivot);
        }
        eliminate(&mut self.costs, &pivot);
        self.rows[index] = pivot;
    }

    fn value(&self, variable: usize) -> Fraction {
        let row = self.rows.iter().find(|row| row.basic == variable);
        row.map_or_else(|| whole(0), |row| row.value.clone())
    }
}

/// Subtracts the multiple of `pivot` that removes its basic variable from `coefficients`.
fn eliminate(coefficients: &mut [Fraction], pivot: &Equation) {
    let factor = coefficients[pivot.basic].clone();
    for (each, other) in coefficients.iter_mut().zip(&pivot.coefficients) {
        *each -= &factor * other;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn solve(rows: &[&[i64]]) -> Option<Vec<String>> {
        let matrix: Vec<Vec<_>> = rows
            .iter()
            .map(|row| row.iter().copied().map(whole).collect())
            .collect();
        Some(
            maximise_sum(&matrix)?
                .iter()
                .map(Fraction::to_string)
                .collect(),
        )
    }

    #[test]
    fn finds_the_corner_where_two_constraints_meet() {
        assert_eq!(solve(&[&[3, 1], &[1, 2]]).unwrap(), ["1/5", "2/5"]);
    }

    #[test]
    fn leaves_a_dearer_variable_at_zero() {
        assert_eq!(solve(&[&[5, 2], &[4, 3]]).unwrap(), ["0", "1/3"]);
    }

    #[test]
    fn reports_an_unbounded_program() {
        assert_eq!(solve(&[&[1, -1]]), None);
    }
}
