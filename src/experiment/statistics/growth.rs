//! How a strategy's work grows with the size of the problem.

use super::{Estimate, student};

/// The k of `cost = c * size^k`, by least squares on the logarithms of (size, cost) points with
/// distinct sizes. A point with a zero or an infinity has no logarithm and is left out. It takes
/// two points, and a third for a finite interval.
pub(crate) fn growth_exponent(points: impl Iterator<Item = (f64, f64)>) -> Option<Estimate> {
    let logs = points.map(|(size, cost)| (size.ln(), cost.ln()));
    let logs: Vec<(f64, f64)> = logs.filter(|(x, y)| x.is_finite() && y.is_finite()).collect();
    if logs.len() < 2 {
        return None;
    }
    let count = logs.len() as f64;
    let mean_x = logs.iter().map(|(x, _)| x).sum::<f64>() / count;
    let mean_y = logs.iter().map(|(_, y)| y).sum::<f64>() / count;
    let centred = || logs.iter().map(|(x, y)| (x - mean_x, y - mean_y));

    let squares: f64 = centred().map(|(x, _)| x * x).sum();
    let slope = centred().map(|(x, y)| x * y).sum::<f64>() / squares;
    let residuals: f64 = centred().map(|(x, y)| (y - slope * x).powi(2)).sum();
    let freedom = count - 2.0;
    let error = (residuals / freedom / squares).sqrt();
    let margin = if freedom > 0.0 { student(freedom) * error } else { f64::INFINITY };
    Some(Estimate { value: slope, low: slope - margin, high: slope + margin })
}
