//! How the best cost fell, in a bounded number of points.

/// When the curve has this many points, it is thinned out.
const MOST_POINTS: usize = 128;

/// (evaluations, best cost so far). Every gain is kept while there is room, and then points ever
/// further apart on a log scale. The first point is the start, and the last is the best.
pub(super) struct Curve {
    points: Vec<(u64, f64)>,
    /// A point stays if the work has grown by more than this share since the one before it.
    spacing: f64,
    /// Whether the last point only stands there because it is the best so far.
    last_is_provisional: bool,
    next_kept_after: u64,
}

impl Curve {
    pub(super) fn new() -> Self {
        let points = Vec::with_capacity(MOST_POINTS);
        Self { points, spacing: 0.0, last_is_provisional: false, next_kept_after: 0 }
    }

    #[inline]
    pub(super) fn extend(&mut self, evaluations: u64, cost: f64) {
        match self.points.last_mut() {
            Some(last) if self.last_is_provisional => *last = (evaluations, cost),
            _ => self.points.push((evaluations, cost)),
        }
        self.last_is_provisional = evaluations <= self.next_kept_after && self.points.len() > 1;
        if !self.last_is_provisional {
            self.keep_last(evaluations);
        }
    }

    fn keep_last(&mut self, evaluations: u64) {
        while self.points.len() == MOST_POINTS {
            self.spacing = (1.25 * self.spacing).max(0.005);
            let (best, spacing) = (self.points.pop(), self.spacing);
            self.points.dedup_by(|later, earlier| later.0 <= grown(earlier.0, spacing));
            self.points.extend(best);
        }
        self.next_kept_after = grown(evaluations, self.spacing);
    }

    pub(super) fn into_points(self) -> Vec<(u64, f64)> {
        self.points
    }
}

fn grown(evaluations: u64, share: f64) -> u64 {
    (evaluations as f64 * (1.0 + share)) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    fn curve_of(gains: u64) -> Vec<(u64, f64)> {
        let mut curve = Curve::new();
        (0..gains).for_each(|gain| curve.extend(100 + 10 * gain, (gains - gain) as f64));
        curve.into_points()
    }

    #[test]
    fn a_short_curve_keeps_every_gain() {
        assert_eq!(curve_of(100).len(), 100);
    }

    #[test]
    fn a_long_curve_keeps_its_ends_and_has_no_wide_gap() {
        let points = curve_of(1_000_000);
        assert!((64..=MOST_POINTS).contains(&points.len()), "{}", points.len());
        assert_eq!((points[0], points[points.len() - 1]), ((100, 1e6), (10_000_090, 1.0)));
        assert!(points.windows(2).all(|pair| (pair[1].0 as f64) < 1.25 * pair[0].0 as f64));
    }
}
