//! The report as one self-contained page.

use std::collections::BTreeSet;
use std::fmt::Display;

use rayon::prelude::*;

use super::figures::{Figure, Figures, MOST_DRAWN};
use super::findings;
use super::names::{Names, printable};
use super::tables::{self, Detail, Sections, Table};
use crate::experiment::report::{Provenance, Report, Section};
use crate::notation::{Amount, Counted, Grouped, listed};
use crate::render::html::escape;

const TEMPLATE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

impl Report {
    /// One self-contained page of tables and figures.
    pub fn html(&self) -> String {
        let page = Page { report: self, short: Names::short(self), full: Names::full(self) };
        let drawn = Figures::of(self, &page.short);
        // The answer comes first, then what was run, and then the evidence.
        let mut body =
            page.answer(&drawn.opening) + &page.study() + &page.overview(&drawn.overview);
        let sections = self.sections.par_iter().enumerate();
        body.par_extend(
            sections.map(|(id, section)| page.section(id, section, drawn.sections.get(id))),
        );
        // Users' text goes in last, so that nothing in it is taken for a place to fill.
        let template =
            TEMPLATE.replacen("/* style */", STYLE, 1).replacen("/* script */", SCRIPT, 1);
        template.replacen("<!-- report -->", &body, 1)
    }
}

struct Page<'a> {
    report: &'a Report,
    /// For tables and legends.
    short: Names,
    /// For the answer at the top.
    full: Names,
}

impl Page<'_> {
    fn answer(&self, opening: &[Figure]) -> String {
        let report = self.report;
        let finding = match &report.sections[..] {
            [only] => Some(findings::of_section(only, &self.full, &self.short)),
            _ => findings::of_report(report, &self.full),
        };
        let mut html = warnings(report.caveat().map(|caveat| printable(&caveat)).as_slice());
        html.extend(finding.map(|it| format!("<p class=\"verdict\">{}</p>\n", it.html())));
        html += &figures(opening);
        html += &warnings(&findings::warnings(report, &self.full));
        if let Some(mut gaps) = tables::gaps(report, &self.short) {
            gaps.notes.insert(0, self.short.shared.clone());
            html += &format!("<div class=\"wide\">\n{}</div>\n", table(&gaps));
        }
        if report.sections.len() > 1 {
            let mut winners = tables::winners(report, &self.short);
            winners.notes.insert(0, self.short.shared.clone());
            html += &linked_table(&winners, |id| Some(format!("#instance-{id}")));
        }
        html
    }

    fn study(&self) -> String {
        let Report { sections, strategies, provenance, .. } = self.report;
        let Provenance { plans, seeds, engines, versions } = provenance;
        let runs = || self.report.rows().map(|(_, row)| row.endings.runs());
        let each = match (runs().min().unwrap_or(0), runs().max().unwrap_or(0)) {
            (least, most) if least == most => Grouped(most).to_string(),
            (least, most) => format!("{} to {}", Grouped(least), Grouped(most)),
        };
        let problems = listed(self.report.problems().map(|all| &all[0].instance.problem));
        let strategies = match strategies.len() {
            1 => "1 strategy".to_owned(),
            count => format!("{} strategies", Grouped(count as u64)),
        };
        let limits: BTreeSet<_> =
            self.report.rows().map(|(_, row)| row.limits.to_string()).collect();
        let criteria: BTreeSet<_> = sections.iter().map(|each| each.criterion.figure()).collect();
        let facts = [
            (
                "Plan",
                format!(
                    "{strategies} on {} of {problems}",
                    Counted(sections.len() as u64, "instance")
                ),
            ),
            (
                "Runs",
                format!("{}: {each} of each strategy on each instance", Grouped(runs().sum())),
            ),
            ("Budget of a run", limits.into_iter().collect::<Vec<_>>().join("; ")),
            ("Target", self.targets()),
            ("Start", self.starts()),
            ("Ranked by", format!("{}; less is better", listed(criteria))),
            ("Seed", recorded(seeds)),
            ("Plan's fingerprint", recorded(plans)),
            (
                "Version",
                format!(
                    "runs: qsolve {}, engine {}; report: qsolve {}",
                    recorded(versions),
                    recorded(engines),
                    env!("CARGO_PKG_VERSION")
                ),
            ),
        ];
        let facts = facts
            .map(|(term, text)| format!("<dt>{term}</dt><dd>{}</dd>\n", escape(&printable(&text))));
        format!("<section>\n<h2>What was run</h2>\n<dl>\n{}</dl>\n</section>\n", facts.concat())
    }

    fn targets(&self) -> String {
        let spelled = |section: &Section| match section.target {
            Some(target) => format!("a cost of {}", Amount(target)),
            None => "none".to_owned(),
        };
        let mut targets = BTreeSet::from_iter(self.report.sections.iter().map(spelled));
        match targets.pop_first() {
            Some(only) if targets.is_empty() => only,
            _ => "it differs between instances, and stands below the ranking of each".to_owned(),
        }
    }

    fn starts(&self) -> String {
        let with = |is_greedy| {
            let rows = self.report.rows().filter(|(_, row)| row.starts_greedily == Some(is_greedy));
            BTreeSet::from_iter(rows.map(|(_, row)| self.short.of(row)))
        };
        match (with(true), with(false)) {
            (greedy, random) if greedy.is_empty() && random.is_empty() => {
                "given, or none that the records state".to_owned()
            }
            (greedy, _) if greedy.is_empty() => "random".to_owned(),
            (_, random) if random.is_empty() => "greedy".to_owned(),
            (greedy, _) => format!("greedy for {}, and otherwise random", listed(greedy)),
        }
    }

    fn overview(&self, drawn: &[Figure]) -> String {
        let Some(overall) = tables::overall(self.report, &self.short) else { return String::new() };
        let growth = tables::growth(self.report, &self.short).map(|growth| table(&growth));
        format!(
            "<section>\n<h2>Across instances</h2>\n{}{}{}</section>\n",
            table(&overall),
            figures(drawn),
            growth.unwrap_or_default(),
        )
    }

    fn section(&self, id: usize, section: &Section, drawn: Option<&Vec<Figure>>) -> String {
        let (report, names) = (self.report, &self.short);
        let mut tables =
            Sections { report, names, detail: Detail::Full, all: vec![section] }.tables();
        tables[0].notes.insert(0, names.shared.clone());
        let heading = names.heading(&section.instance);
        let mut html = format!("<section id=\"instance-{id}\">\n<h2>{}</h2>\n", escape(&heading));
        // A lone section's finding and warnings are at the top of the page.
        if report.sections.len() > 1 {
            html += &format!(
                "<p class=\"verdict\">{}</p>\n",
                findings::of_section(section, names, names).html()
            );
            html += &warnings(&section.warnings);
        }
        html += &table(&tables[0]);
        html += &match drawn {
            Some(drawn) => figures(drawn),
            None => format!(
                "<p class=\"note\">Only the first {MOST_DRAWN} instances have figures.</p>\n"
            ),
        };
        html.extend(tables[1..].iter().map(table));
        html + "</section>\n"
    }
}

/// Single runs and older records do not say everything.
fn recorded(values: &BTreeSet<impl Display>) -> String {
    if values.is_empty() { "(not recorded)".to_owned() } else { listed(values) }
}

fn warnings(sentences: &[String]) -> String {
    let warning =
        |text: &String| format!("<p class=\"warning\">{}</p>\n", escape(&printable(text)));
    sentences.iter().map(warning).collect()
}

fn table(table: &Table) -> String {
    linked_table(table, |_| None)
}

/// A table in which each row's first cell may lead somewhere. Every number carries its column's
/// title, to be shown beside it on a screen too narrow for columns.
fn linked_table(table: &Table, link: impl Fn(usize) -> Option<String>) -> String {
    let titles: Vec<String> = table.header.iter().map(|title| escape(title)).collect();
    let mut html = format!("<h3>{}</h3>\n<table>\n<thead><tr>", escape(&table.title));
    for (column, title) in titles.iter().enumerate() {
        let class = if column < table.text_columns { " class=\"text\"" } else { "" };
        html += &format!("<th{class}>{title}</th>");
    }
    html += "</tr></thead>\n<tbody>\n";
    for (index, row) in table.rows.iter().enumerate() {
        html += "<tr>";
        for (column, (cell, title)) in row.iter().map(|cell| escape(cell)).zip(&titles).enumerate()
        {
            html += &match link(index).filter(|_| column == 0) {
                Some(target) => format!("<td class=\"text\"><a href=\"{target}\">{cell}</a></td>"),
                None if column + 1 == table.text_columns => {
                    format!("<th class=\"text\">{cell}</th>")
                }
                None if column < table.text_columns => format!("<td class=\"text\">{cell}</td>"),
                None if table.is_best(index, column) => {
                    format!("<td data-title=\"{title}\"><b>{cell}</b></td>")
                }
                None => format!("<td data-title=\"{title}\">{cell}</td>"),
            };
        }
        html += "</tr>\n";
    }
    html + &format!(
        "</tbody>\n</table>\n<p class=\"note\">{}</p>\n",
        escape(table.notes("Bold").join(" ").trim())
    )
}

fn figures(drawn: &[Figure]) -> String {
    if drawn.is_empty() {
        return String::new();
    }
    let figure =
        |Figure { name, svg }: &Figure| format!("<figure data-name=\"{name}\">\n{svg}</figure>\n");
    format!("<div class=\"figures\">\n{}</div>\n", drawn.iter().map(figure).collect::<String>())
}
