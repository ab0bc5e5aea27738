//! An instance's matrices, in the form that makes deltas quick.

use fearless_simd::Level;

use super::vectors::{LANES, Lane, zeros};
use super::{Matrix, Qap, largest};

/// A matrix whose rows are padded with zeros to whole vectors.
pub(super) struct Rows<T> {
    blocks: Vec<[T; LANES]>,
    blocks_a_row: usize,
}

impl<T: Lane> Rows<T> {
    /// `entry` is asked for all but the diagonal, which is zero.
    fn new(n: usize, entry: impl Fn(usize, usize) -> T) -> Self {
        let blocks_a_row = n.div_ceil(LANES);
        let mut blocks = vec![[T::default(); LANES]; n * blocks_a_row];
        for (i, row) in blocks.chunks_mut(blocks_a_row).enumerate() {
            for j in (0..n).filter(|&j| j != i) {
                row.as_flattened_mut()[j] = entry(i, j);
            }
        }
        Self { blocks, blocks_a_row }
    }

    #[inline(always)]
    pub(super) fn row(&self, index: usize) -> &[[T; LANES]] {
        &self.blocks[index * self.blocks_a_row..][..self.blocks_a_row]
    }
}

/// A matrix over places and one over values.
pub(super) struct Pair<T> {
    pub places: Rows<T>,
    pub values: Rows<T>,
}

pub(crate) struct Weights<T> {
    pub(super) n: usize,
    pub(super) level: Level,
    /// The rounding that real deltas may have gathered.
    pub(super) noise: f64,
    /// What value v at place i and value w at place k cost together is the sum, over these, of
    /// `places[k][i] * values[w][v]`. That is (A, B) and their transposes. If either matrix is
    /// symmetric the two merge into one, which halves the work.
    pub(super) terms: Vec<Pair<T>>,
    /// Each matrix plus its transpose.
    pub(super) both_ways: Pair<T>,
    pub(super) place_diagonal: Vec<[T; LANES]>,
    pub(super) value_diagonal: Vec<[T; LANES]>,
    pub(super) linear: Vec<Vec<T>>,
    /// `None` if no two places are alike, and no two values.
    pub(super) classes: Option<Classes>,
}

/// For each place and each value, the first that is [alike](classes).
pub(super) struct Classes {
    pub places: Vec<usize>,
    pub values: Vec<usize>,
}

impl<T: Lane> Weights<T> {
    pub(super) fn new(Qap { a, b, linear, level, .. }: &Qap) -> Self {
        let n = a.len();
        let plain = |m: &Matrix| Rows::new(n, |i, j| T::of(m[i][j]));
        let transposed = |m: &Matrix| Rows::new(n, |i, j| T::of(m[j][i]));
        let both_ways = |m: &Matrix| Rows::new(n, |i, j| T::of(m[i][j]).plus(T::of(m[j][i])));
        let diagonal = |m: &Matrix| {
            let mut diagonal = zeros(n);
            (0..n).for_each(|i| diagonal.as_flattened_mut()[i] = T::of(m[i][i]));
            diagonal
        };
        let terms = if is_symmetric(a) {
            vec![Pair { places: plain(a), values: both_ways(b) }]
        } else if is_symmetric(b) {
            vec![Pair { places: both_ways(a), values: plain(b) }]
        } else {
            vec![
                Pair { places: plain(a), values: plain(b) },
                Pair { places: transposed(a), values: transposed(b) },
            ]
        };
        let places = classes(a, |i, j| linear.get(i) == linear.get(j));
        let values = classes(b, |v, w| linear.iter().all(|row| row[v] == row[w]));
        let are_all_different = places.iter().copied().eq(0..n) && places == values;
        Self {
            n,
            level: *level,
            noise: largest_delta(a, b, linear) * 1e-13,
            terms,
            both_ways: Pair { places: both_ways(a), values: both_ways(b) },
            place_diagonal: diagonal(a),
            value_diagonal: diagonal(b),
            linear: linear.iter().map(|row| row.iter().map(|&it| T::of(it)).collect()).collect(),
            classes: (!are_all_different).then_some(Classes { places, values }),
        }
    }
}

fn is_symmetric(m: &Matrix) -> bool {
    (0..m.len()).all(|i| (0..i).all(|j| m[i][j] == m[j][i]))
}

/// For each index, the first that can be exchanged with it and leave the matrix as it is.
///
/// A swap within such a class never changes the cost. Sparse instances have thousands of those
/// swaps, and a search that may make them never has to leave a local minimum.
fn classes(m: &Matrix, cost_alike_alone: impl Fn(usize, usize) -> bool) -> Vec<usize> {
    let others = |i, j| (0..m.len()).filter(move |&k| k != i && k != j);
    let are_alike = |i: usize, j: usize| {
        (m[i][i], m[i][j]) == (m[j][j], m[j][i])
            && others(i, j).all(|k| m[i][k] == m[j][k])
            && others(i, j).all(|k| m[k][i] == m[k][j])
            && cost_alike_alone(i, j)
    };
    (0..m.len()).map(|i| (0..i).find(|&j| are_alike(i, j)).unwrap_or(i)).collect()
}

/// A bound on how far one swap can change the cost.
pub(super) fn largest_delta(a: &Matrix, b: &Matrix, linear: &Matrix) -> f64 {
    // A swap changes what two rows and two columns of one matrix meet in the other.
    let bound = |x: &Matrix, y: &Matrix| {
        let cross = |i: usize| (0..x.len()).map(|k| x[i][k].abs() + x[k][i].abs()).sum::<f64>();
        4.0 * (0..x.len()).map(cross).fold(0.0, f64::max) * largest(y)
    };
    bound(a, b).min(bound(b, a)) + 4.0 * largest(linear)
}
