//! Every number of a report, for programs: a flat object or CSV row for each instance and strategy.

use std::io::{self, Write};

use serde::Serializer;
use serde_json::Value;

use crate::experiment::measure::Measure;
use crate::experiment::records::spreadsheet;
use crate::experiment::report::{Report, Row, Section};
use crate::experiment::statistics::{Estimate, WALKERS};

const QUANTILES: [u8; 4] = [10, 25, 75, 90];

pub(crate) fn write_json(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    for Fields(fields) in objects(report) {
        serde_json::Serializer::new(&mut *out).collect_map(fields)?;
        writeln!(out)?;
    }
    Ok(())
}

pub(crate) fn write_csv(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    for (index, Fields(fields)) in objects(report).enumerate() {
        let (names, values): (Vec<String>, Vec<Value>) =
            fields.into_iter().map(|(name, value)| (name, in_one_cell(value))).unzip();
        if index == 0 {
            writeln!(out, "{}", names.join(","))?;
        }
        spreadsheet::write_row(&values, &mut *out)?;
    }
    Ok(())
}

/// A list of sentences becomes a paragraph.
fn in_one_cell(value: Value) -> Value {
    let Value::Array(sentences) = value else { return value };
    sentences.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(" ").into()
}

fn objects(report: &Report) -> impl Iterator<Item = Fields> {
    let is_counted = |&measure: &Measure| report.rows().any(|(_, row)| row.counts(measure));
    let measures: Vec<Measure> = Measure::ALL.into_iter().filter(is_counted).collect();
    let (growths, caveat) = (report.growths(), report.caveat());
    // The fields are also the columns of a CSV file, so new ones go last.
    report.rows().map(move |(section, row)| {
        let mut fields = Fields::of(section, row);
        let growth = growths.get(&(section.instance.problem.as_str(), row.index));
        fields.add_estimate("growth_exponent", growth.copied());
        measures.iter().for_each(|&measure| fields.add_lengths(row, measure));
        fields.add("problem", section.instance.problem.as_str());
        fields.add_costs(section, row);
        fields.add_comparisons(report, row);
        let caveat = caveat.iter().filter(|_| section.compares_greedy_starts());
        fields.add("warnings", Vec::from_iter(caveat.chain(&section.warnings).cloned()));
        fields.add("target", section.target);
        fields.add("instance_hash", section.instance.hash.as_deref());
        fields.add("told_apart_from_best", row.rank.is_told_apart);
        fields
    })
}

/// Names and values, in order. A number that is not finite becomes null.
struct Fields(Vec<(String, Value)>);

impl Fields {
    fn of(section: &Section, row: &Row) -> Self {
        let mut fields = Self(Vec::new());
        fields.add("n", section.instance.n);
        fields.add("instance", section.instance.file.as_deref());
        fields.add("strategy", row.strategy.as_str());
        fields.add("runs", row.endings.runs());
        fields.add("solved", row.endings.successes - row.impossible);
        fields.add("impossible", row.impossible);
        fields.add("censored", row.endings.censored);
        fields.add("failed", row.endings.failures);
        fields.add_estimate("success_rate", Some(row.success()));
        fields.add("rank", row.rank.place);
        fields.add("rank_shared", row.rank.shared);
        fields.add("p_value", row.rank.p_value);
        fields.add("ranked_by", section.criterion.name());
        fields
    }

    fn add_costs(&mut self, section: &Section, row: &Row) {
        self.add("best_cost", row.costs.best);
        self.add_estimate("median_cost", Some(row.costs.median));
        self.add("mean_cost", row.costs.mean);
        self.add("mean_gap", row.mean_gap);
        self.add("reference_cost", section.reference.map(|reference| reference.cost));
    }

    fn add_comparisons(&mut self, report: &Report, row: &Row) {
        let (test, friedman) = (row.rank.against_best, report.overall.friedman.as_ref());
        self.add("p_value_against_best", test.map(|test| test.p_value));
        self.add("effect_size", test.map(|test| test.win_rate));
        self.add("paired", test.map(|test| test.is_paired));
        self.add("mean_rank", friedman.map(|friedman| friedman.mean_ranks[row.index]));
        self.add("friedman_p_value", friedman.map(|friedman| friedman.p_value));
        for (index, walkers) in WALKERS.into_iter().enumerate() {
            self.add(&format!("speedup_{walkers}"), row.speedups.map(|all| all[index].factor));
        }
    }

    fn add_lengths(&mut self, row: &Row, measure: Measure) {
        let name = measure.name();
        let lengths = row.counts(measure).then(|| row.lengths(measure));
        self.add_estimate(&format!("median_{name}"), lengths.map(|all| all.distribution.median()));
        for percent in QUANTILES {
            let quantile = lengths.map(|all| all.distribution.quantile(f64::from(percent) / 100.0));
            self.add(&format!("q{percent}_{name}"), quantile);
        }
        self.add_estimate(&format!("ert_{name}"), lengths.map(|all| all.ert));
        self.add(&format!("par10_{name}"), lengths.map(|all| all.par10));
        self.add(&format!("mean_solved_{name}"), lengths.map(|all| all.mean_solved));
        self.add(&format!("mean_unsolved_{name}"), lengths.map(|all| all.mean_unsolved));
    }

    fn add_estimate(&mut self, name: &str, estimate: Option<Estimate>) {
        self.add(name, estimate.map(|estimate| estimate.value));
        self.add(&format!("{name}_low"), estimate.map(|estimate| estimate.low));
        self.add(&format!("{name}_high"), estimate.map(|estimate| estimate.high));
    }

    fn add(&mut self, name: &str, value: impl Into<Value>) {
        self.0.push((name.to_owned(), value.into()));
    }
}
