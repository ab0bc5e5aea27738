//! A small board as a chessboard, and a large one as the density of its queens.

use std::io::{self, Write};

use super::ShownBoard;
use super::svg::CROWN;
use crate::queens::{Queens, Square};

/// The most cells on a side of a density picture, and about the pixels of any picture.
const SIDE: usize = 512;
const CHESSBOARD_UP_TO: usize = 100;
/// In pixels: the least that shows a crown.
const SMALLEST_SQUARE: usize = 16;
/// A pixel at the edge of a crown is shaded by this many samples each way.
const SAMPLES: usize = 4;
/// A cell's share of excluded squares is estimated from this many at most.
const MOST_SQUARES_SAMPLED: usize = 16;

type Colour = [f64; 3];

const PAPER: Colour = [250.0, 247.0, 240.0];
const SQUARES: [Colour; 2] = [[243.0, 234.0, 215.0], [211.0, 191.0, 155.0]];
const BLOCKED: Colour = [140.0, 145.0, 153.0];
const PLACED: Colour = [29.0, 36.0, 51.0];
const GIVEN: Colour = [21.0, 101.0, 192.0];
const ATTACKED: Colour = [198.0, 40.0, 40.0];

pub(crate) fn write(board: ShownBoard, out: &mut dyn Write) -> io::Result<()> {
    if board.rows.len() <= CHESSBOARD_UP_TO { chessboard(board, out) } else { density(board, out) }
}

fn chessboard(board: ShownBoard, out: &mut dyn Write) -> io::Result<()> {
    let n = board.rows.len();
    let size = (SIDE / n).max(SMALLEST_SQUARE);
    let (crown, is_faulty) = (crown_coverage(size), board.faulty_queens());
    let colour = |x: usize, y: usize| {
        let (column, row) = (x / size, y / size);
        let square = Square { column: column as u32, row: row as u32 };
        let ground =
            if board.queens.is_blocked(square) { BLOCKED } else { SQUARES[(column + row) % 2] };
        let ink = match is_faulty[column] {
            _ if board.rows[column] != square.row => return ground,
            _ if board.queens.is_given(square) => GIVEN,
            true => ATTACKED,
            false => PLACED,
        };
        mix(ground, ink, crown[y % size * size + x % size])
    };
    encode(n * size, colour, out)
}

/// The share of each pixel of a square that the crown covers, row by row.
fn crown_coverage(size: usize) -> Vec<f64> {
    let numbers = CROWN.split(['M', ' ', 'Z']).filter_map(|number| number.parse().ok());
    let numbers: Vec<f64> = numbers.collect();
    let corners: &[[f64; 2]] = numbers.as_chunks().0;
    let middle = |sample: usize| (sample as f64 + 0.5) / (size * SAMPLES) as f64;
    let mut coverage = vec![0.0; size * size];
    for down in 0..size * SAMPLES {
        let y = middle(down);
        let edges = corners.iter().zip(corners.iter().cycle().skip(1));
        let crossings: Vec<f64> = edges
            .filter(|([_, y1], [_, y2])| (*y1 > y) != (*y2 > y))
            .map(|([x1, y1], [x2, y2])| x1 + (x2 - x1) * (y - y1) / (y2 - y1))
            .collect();
        for across in 0..size * SAMPLES {
            // A point is inside if an odd number of edges pass on its left.
            if crossings.iter().filter(|&&x| x < middle(across)).count() % 2 == 1 {
                coverage[down / SAMPLES * size + across / SAMPLES] += 1.0 / SAMPLES.pow(2) as f64;
            }
        }
    }
    coverage
}

/// The darker a cell, the more queens it holds.
fn density(board: ShownBoard, out: &mut dyn Write) -> io::Result<()> {
    let n = board.rows.len();
    let cells = n.min(SIDE);
    let zoom = SIDE / cells;
    let queens = count_by_cell(board.squares(), n, cells);
    let given = count_by_cell(board.queens.given().iter().copied(), n, cells);
    let blocked = count_by_cell(board.queens.blocked().iter().copied(), n, cells);
    let excluded = excluded_shares(board.queens, cells);

    // Twice the mean is full ink, so an even spread comes out mid-grey.
    let full = (2.0 * n as f64 / (cells * cells) as f64).max(1.0);
    let squares_a_cell = (n as f64 / cells as f64).powi(2);
    let colour = |x: usize, y: usize| {
        let cell = y / zoom * cells + x / zoom;
        let paper = mix(PAPER, BLOCKED, blocked[cell] / squares_a_cell + excluded[cell]);
        let ink = mix(PLACED, GIVEN, given[cell] / queens[cell].max(1.0));
        mix(paper, ink, queens[cell] / full)
    };
    encode(cells * zoom, colour, out)
}

fn encode(
    side: usize,
    colour: impl Fn(usize, usize) -> Colour,
    out: &mut dyn Write,
) -> io::Result<()> {
    let pixel = |at: usize| colour(at % side, at / side).map(|channel| channel as u8);
    let pixels: Vec<u8> = (0..side * side).flat_map(pixel).collect();
    let mut encoder = png::Encoder::new(out, side as u32, side as u32);
    encoder.set_color(png::ColorType::Rgb);
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(&pixels)?;
        writer.finish()
    });
    written.map_err(|failure| match failure {
        png::EncodingError::IoError(cause) => cause,
        other => io::Error::other(other),
    })
}

fn count_by_cell(squares: impl Iterator<Item = Square>, n: usize, cells: usize) -> Vec<f64> {
    let scale = cells as f64 / n as f64;
    let cell = |index: u32| ((f64::from(index) + 0.5) * scale) as usize;
    let mut counts = vec![0.0; cells * cells];
    squares.for_each(|square| counts[cell(square.row) * cells + cell(square.column)] += 1.0);
    counts
}

/// The share of each cell that lies on excluded diagonals. Those may hold N² squares, so this looks
/// only along the middle row of each cell, which crosses both kinds.
fn excluded_shares(queens: &Queens, cells: usize) -> Vec<f64> {
    let mut shares = vec![0.0; cells * cells];
    if queens.excluded().is_empty() {
        return shares;
    }
    let n = queens.n();
    let samples = n.div_ceil(cells).min(MOST_SQUARES_SAMPLED);
    let middle = |part: usize, parts: usize| ((part as f64 + 0.5) * n as f64 / parts as f64) as u32;
    for down in 0..cells {
        for across in 0..cells * samples {
            let square =
                Square { column: middle(across, cells * samples), row: middle(down, cells) };
            if queens.is_on_excluded_diagonal(square) {
                shares[down * cells + across / samples] += 1.0 / samples as f64;
            }
        }
    }
    shares
}

fn mix(from: Colour, to: Colour, share: f64) -> Colour {
    std::array::from_fn(|channel| from[channel] + (to[channel] - from[channel]) * share.min(1.0))
}
