//! How a line is drawn, so that it can be told from the others with or without colour.

/// Okabe and Ito's colours, which colour-blind readers can tell apart, without their pale yellow.
const COLOURS: [&str; 7] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#222222", "#e69f00", "#56b4e9"];

const DASHES: [&str; 5] = ["none", "8 3", "2 3", "9 3 2 3", "4 5"];

/// Paths from a point's centre: a disc, a square, triangles, a diamond, a plus and an hourglass.
const SHAPES: [&str; 8] = [
    "m-3.6 0a3.6 3.6 0 1 0 7.2 0a3.6 3.6 0 1 0-7.2 0",
    "m-3.2-3.2h6.4v6.4h-6.4z",
    "m0-4.6l4.4 7.8h-8.8z",
    "m0-4.8l3.8 4.8l-3.8 4.8l-3.8-4.8z",
    "m0 4.6l4.4-7.8h-8.8z",
    "m-1.2-4.6h2.4v3.4h3.4v2.4h-3.4v3.4h-2.4v-3.4h-3.4v-2.4h3.4z",
    "m4.6 0l-7.8 4.4v-8.8z",
    "m-3.8-4h7.6l-7.6 8h7.6z",
];

/// The two counts have no common factor, so this many pens differ in dash or shape.
pub(in crate::render::report) const DISTINCT_PENS: usize = DASHES.len() * SHAPES.len();

#[derive(Clone, Copy)]
pub(in crate::render::report) struct Pen(pub usize);

impl Pen {
    pub(super) fn colour(self) -> &'static str {
        COLOURS[self.0 % COLOURS.len()]
    }

    pub(super) fn line(self, path: &str) -> String {
        let (colour, dashes) = (self.colour(), DASHES[self.0 % DASHES.len()]);
        format!(
            "<path class=\"stroke\" d=\"{path}\" fill=\"none\" stroke=\"{colour}\" \
             stroke-width=\"1.7\" stroke-dasharray=\"{dashes}\"/>"
        )
    }

    pub(super) fn marker(self, x: f64, y: f64, is_hollow: bool) -> String {
        let (colour, shape) = (self.colour(), SHAPES[self.0 % SHAPES.len()]);
        let fill = if is_hollow { "#fff" } else { colour };
        format!("<path d=\"M{x:.1} {y:.1}{shape}\" fill=\"{fill}\" stroke=\"{colour}\"/>")
    }
}
