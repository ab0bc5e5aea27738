//! A parameter sweep as the response to its key, or as a heat map of its two keys.

use std::collections::{BTreeMap, HashMap};

use super::{ERT_NOTE, Figure, Plotter, chart, ert_mark, finish, length_axis, slug, through};
use crate::experiment::measure::Criterion;
use crate::experiment::report::{Row, Section};
use crate::experiment::statistics::Estimate;
use crate::notation::{Counted, parse_cost};
use crate::render::report::names::printable;
use crate::render::report::numbers::{cost, estimate, gap, small};
use crate::render::report::svg::{Axis, Cell, HeatMap, Mark, Pen, Scale, Series};
use crate::run::SpecParts;

/// More values of a key than this make the cells of a heat map too small to see.
const MOST_CELLS_ALONG: usize = 40;
/// Up to this many values of a key are each named on its axis.
const MOST_NAMED_VALUES: usize = 12;
/// Responses further apart than this factor get a logarithmic axis.
const STEEP_RATIO: f64 = 20.0;

/// Strategies of one family that name the same keys, and differ in the values of some.
struct ParameterSweep<'a> {
    family: &'a str,
    /// The pairs that all members have.
    fixed: Vec<&'a str>,
    /// The keys that vary, the one with the most values first.
    keys: Vec<Key<'a>>,
    /// Best first.
    members: Vec<&'a Row>,
}

struct Key<'a> {
    name: &'a str,
    /// Numbers in their order, and then words in the plan's.
    values: Vec<&'a str>,
    /// For each member, the place of its value.
    places: Vec<usize>,
}

/// What is plotted of each member.
struct Response {
    title: String,
    axis: Axis,
    /// In the order of the members, and yet without a place along the key.
    marks: Vec<Mark>,
    failure: &'static str,
    note: &'static str,
}

fn value_of(pair: &str) -> &str {
    SpecParts::key_and_value(pair).1.unwrap_or_default()
}

fn number(text: &str) -> Option<f64> {
    parse_cost(text).ok()
}

impl<'a> ParameterSweep<'a> {
    fn all_in(section: &'a Section) -> Vec<Self> {
        let mut groups: BTreeMap<_, Vec<(&Row, Vec<&str>)>> = BTreeMap::new();
        for row in &section.rows {
            let SpecParts { name: family, mut pairs } = SpecParts::of(&row.strategy);
            pairs.sort_by_key(|pair| SpecParts::key(pair));
            let keys: Vec<&str> = pairs.iter().map(|pair| SpecParts::key(pair)).collect();
            groups.entry((family, keys)).or_default().push((row, pairs));
        }
        let sweeps = groups.into_iter().map(|((family, _), group)| Self::of(family, &group));
        sweeps.filter(|sweep| !sweep.keys.is_empty()).collect()
    }

    /// From rows and their pairs, which name the same keys in the same order.
    fn of(family: &'a str, group: &[(&'a Row, Vec<&'a str>)]) -> Self {
        let (mut fixed, mut keys) = (Vec::new(), Vec::new());
        for (index, &pair) in group[0].1.iter().enumerate() {
            let values = group.iter().map(|(row, pairs)| (row.index, value_of(pairs[index])));
            match Key::of(SpecParts::key(pair), &values.collect::<Vec<_>>()) {
                key if key.values.len() > 1 => keys.push(key),
                _ => fixed.push(pair),
            }
        }
        keys.sort_by_key(|key| std::cmp::Reverse(key.values.len()));
        Self { family, fixed, keys, members: group.iter().map(|&(row, _)| row).collect() }
    }

    /// The family, with the pairs that do not vary.
    fn base(&self) -> String {
        printable(&SpecParts { name: self.family, pairs: self.fixed.clone() }.to_string())
    }
}

impl<'a> Key<'a> {
    /// From each member's place in the plan and its value.
    fn of(name: &'a str, members: &[(usize, &'a str)]) -> Self {
        let mut ordered = members.to_vec();
        ordered.sort_unstable();
        let size = |value: &str| number(value).unwrap_or(f64::INFINITY);
        ordered.sort_by(|a, b| size(a.1).total_cmp(&size(b.1)));
        let (mut values, mut places) = (Vec::new(), HashMap::new());
        for (_, value) in ordered {
            places.entry(value).or_insert_with(|| {
                values.push(value);
                values.len() - 1
            });
        }
        Self { name, values, places: members.iter().map(|(_, value)| places[value]).collect() }
    }

    fn labels(&self) -> Vec<String> {
        self.values.iter().map(|value| printable(value)).collect()
    }

    /// The key's axis, and where each value stands on it. The values are evenly spaced, unless there
    /// are many and a scale keeps them apart: 0.9, 0.99 and 0.999 suit none.
    fn axis(&self) -> (Axis, Vec<f64>) {
        let numbers: Option<Vec<f64>> = self.values.iter().map(|value| number(value)).collect();
        let (scale, positions) = match numbers.filter(|numbers| numbers.len() > MOST_NAMED_VALUES) {
            Some(all) if are_spread(&all) => (Scale::Linear, all),
            Some(all) if are_spread(&Vec::from_iter(all.iter().map(|it| it.ln()))) => {
                (Scale::Log, all)
            }
            _ => {
                (Scale::Names(self.labels()), (0..self.values.len()).map(|at| at as f64).collect())
            }
        };
        (Axis { title: printable(self.name), scale, spell: small }, positions)
    }
}

/// Whether no two of these rising numbers are much closer than even steps would put them.
fn are_spread(numbers: &[f64]) -> bool {
    let even_step = (numbers[numbers.len() - 1] - numbers[0]) / (numbers.len() - 1) as f64;
    even_step.is_finite() && numbers.windows(2).all(|pair| pair[1] - pair[0] >= even_step / 2.0)
}

impl Response {
    /// What the members are ranked by: the ERT, or the mean cost, as a gap where there is one.
    fn of(section: &Section, members: &[&Row]) -> Self {
        let mut response = match section.criterion {
            Criterion::Length(measure) if members.iter().any(|row| row.endings.successes > 0) => {
                Self {
                    title: format!("Expected {measure}"),
                    axis: length_axis(measure),
                    marks: members.iter().map(|row| ert_mark(0.0, row, measure)).collect(),
                    failure: "none solved",
                    note: ERT_NOTE,
                }
            }
            _ => Self::of_costs(section, members),
        };
        response.marks[0].is_best = true;
        response
    }

    fn of_costs(section: &Section, members: &[&Row]) -> Self {
        let (base, name) = (section.base_of_gaps(), section.instance.cost_name);
        let placed = |cost: f64| base.and_then(|base| base.gap(cost)).unwrap_or(cost);
        let (title, axis_title, spell): (_, _, fn(f64) -> String) = match base {
            Some(base) => {
                ("Mean gap".to_owned(), format!("gap to a cost of {}", cost(base.cost)), gap)
            }
            None => (format!("Mean {name}"), name.to_owned(), cost),
        };
        let mark = |row: &&Row| {
            let mean = row.at_budget.mean_cost;
            let y = Estimate {
                value: placed(mean.value),
                low: placed(mean.low),
                high: placed(mean.high),
            };
            let [value, interval] = estimate(y, spell);
            let text = format!("{} {value} ({interval})", title.to_lowercase());
            Mark { x: 0.0, y, is_hollow: false, is_best: false, text }
        };
        let marks = Vec::from_iter(members.iter().map(mark));
        let finite = || marks.iter().map(|mark| mark.y.value).filter(|value| value.is_finite());
        let most = finite().fold(0.0, f64::max);
        let is_steep = finite().all(|value| value >= 0.0)
            && finite().any(|value| value > 0.0 && value * STEEP_RATIO < most);
        let scale = if is_steep { Scale::LogFromZero } else { Scale::Linear };
        Self {
            title,
            axis: Axis { title: axis_title, scale, spell },
            marks,
            failure: "no cost",
            note: "Bars are 95% intervals, with an arrow where one goes on.",
        }
    }
}

impl ParameterSweep<'_> {
    /// Names the best setting, which its figure marks.
    fn best(&self, response: &Response) -> String {
        let pair = |key: &Key| format!("{}={}", key.name, key.values[key.places[0]]);
        let setting = Vec::from_iter(self.keys.iter().map(pair)).join(",");
        let near = self.members[1..].iter().filter(|row| !row.rank.is_told_apart).count();
        let doubt = match near {
            1.. if self.members[0].rank.place == 1 => {
                format!(" {} cannot be told apart from it.", Counted(near as u64, "other setting"))
            }
            _ => String::new(),
        };
        printable(&format!("Best: {setting}, with {}.{doubt}", response.marks[0].text))
    }
}

impl Plotter<'_> {
    /// The figure of a sweep that holds most of the strategies, and those of any others.
    pub(super) fn sweeps(&self, section: &Section) -> (Option<Figure>, Vec<Figure>) {
        let (mut main, mut others) = (None, Vec::new());
        for sweep in ParameterSweep::all_in(section) {
            let (response, subtitle) =
                (Response::of(section, &sweep.members), self.subtitle(section));
            if response.marks.iter().all(|mark| !mark.y.value.is_finite()) {
                continue;
            }
            let figure = match &sweep.keys[..] {
                [across, up] if across.values.len() <= MOST_CELLS_ALONG => {
                    heat_map(subtitle, &sweep, [across, up], response)
                }
                _ => lines(subtitle, &sweep, response),
            };
            match 2 * sweep.members.len() > section.rows.len() {
                true => main = Some(figure),
                false => others.push(figure),
            }
        }
        (main, others)
    }
}

/// The response to the first key, with a line for each choice of the others.
fn lines(subtitle: String, sweep: &ParameterSweep, response: Response) -> Figure {
    let (key, others) = (&sweep.keys[0], &sweep.keys[1..]);
    let ((axis, positions), best) = (key.axis(), sweep.best(&response));
    let mut groups: BTreeMap<Vec<usize>, Vec<Mark>> = BTreeMap::new();
    for (member, mark) in response.marks.into_iter().enumerate() {
        let place = key.places[member];
        let text = printable(&format!("{}={}, {}", key.name, key.values[place], mark.text));
        let choice = others.iter().map(|other| other.places[member]).collect();
        groups.entry(choice).or_default().push(Mark { x: positions[place], text, ..mark });
    }
    let title = format!("{} by {}", response.title, printable(key.name));
    let mut chart = chart(title, subtitle, axis, response.axis);
    for (index, (choice, mut marks)) in groups.into_iter().enumerate() {
        marks.sort_by(|a, b| a.x.total_cmp(&b.x));
        let pairs =
            others.iter().zip(choice).map(|(key, at)| format!("{}={}", key.name, key.values[at]));
        let own = printable(&pairs.collect::<Vec<_>>().join(","));
        let name = format!("{} {own}", sweep.base()).trim_end().to_owned();
        let label = if own.is_empty() { name.clone() } else { own };
        let line = through(&marks);
        chart.series.push(Series { name, label, pen: Pen(index), line, band: Vec::new(), marks });
    }
    chart.failure = response.failure;
    chart.notes.push(best);
    chart.notes.extend((!others.is_empty()).then(|| format!("Every line is {}.", sweep.base())));
    chart.notes.push(response.note.to_owned());
    finish(format!("sweep-{}-{}", slug(sweep.family), slug(key.name)), chart)
}

fn heat_map(
    subtitle: String,
    sweep: &ParameterSweep,
    [across, up]: [&Key; 2],
    response: Response,
) -> Figure {
    let cell = |(member, mark): (usize, &Mark)| Cell {
        column: across.places[member],
        row: up.places[member],
        value: mark.y.value,
        is_best: mark.is_best,
        text: printable(&format!("{}: {}", sweep.members[member].strategy, mark.text)),
    };
    let map = HeatMap {
        title: printable(&format!("{} by {} and {}", response.title, across.name, up.name)),
        subtitle,
        column_key: printable(across.name),
        columns: across.labels(),
        row_key: printable(up.name),
        rows: up.labels(),
        cells: response.marks.iter().enumerate().map(cell).collect(),
        spell: response.axis.spell,
        failure: response.failure,
        notes: vec![sweep.best(&response), format!("Every cell is {}.", sweep.base())],
    };
    let name = format!("sweep-{}-{}-{}", slug(sweep.family), slug(across.name), slug(up.name));
    Figure { name, svg: map.svg() }
}
