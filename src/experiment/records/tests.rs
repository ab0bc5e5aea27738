use std::collections::BTreeSet;
use std::io::Cursor;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::*;
use crate::files::Source;
use crate::run::fields::COLUMNS;

const JSON_LINES: &str = include_str!("../../../tests/fixtures/records-v1.jsonl");
const CSV: &str = include_str!("../../../tests/fixtures/records-v1.csv");
const JSON_LINES_2: &str = include_str!("../../../tests/fixtures/records-v2.jsonl");
const CSV_2: &str = include_str!("../../../tests/fixtures/records-v2.csv");
const JSON_LINES_3: &str = include_str!("../../../tests/fixtures/records-v3.jsonl");
const CSV_3: &str = include_str!("../../../tests/fixtures/records-v3.csv");

fn records_in(text: impl Into<Vec<u8>>) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    read(Source::new("runs", Cursor::new(text.into()))?, Seeds::Exact, |record, _| {
        records.push(record);
        Ok(())
    })?;
    Ok(records)
}

fn written(records: &[Record], format: Format) -> String {
    let keys = records.iter().flat_map(|record| record.keys.names().map(str::to_owned)).collect();
    let layout = Layout { format, keys };
    let mut text = layout.header().into_bytes();
    records.iter().for_each(|record| layout.write(record, &mut text).unwrap());
    String::from_utf8(text).unwrap()
}

#[test]
fn files_of_version_1_open_whole_as_queens() {
    let records = records_in(JSON_LINES).unwrap();
    assert_eq!(records, records_in(CSV).unwrap());
    for (record, line) in records.iter().zip(JSON_LINES.lines()) {
        let (now, then) = (json!(record), line.parse::<Value>().unwrap());
        for (field, value) in then.as_object().unwrap() {
            assert!(field == "version" || now[field] == *value, "{field}");
        }
        assert_eq!(now["problem"], "queens");
        assert_eq!(
            [&now["cost"], &now["start_cost"]],
            [&then["conflicts"], &then["start_conflicts"]]
        );
    }
    assert!(CSV_2.starts_with(CSV.lines().next().unwrap()), "released columns keep their places");
}

#[test]
fn files_of_version_2_open_whole() {
    let records = records_in(JSON_LINES_2).unwrap();
    assert_eq!(records, records_in(CSV_2).unwrap());
    for (record, line) in records.iter().zip(JSON_LINES_2.lines()) {
        let (now, then) = (json!(record), line.parse::<Value>().unwrap());
        for (field, value) in then.as_object().unwrap() {
            assert!(field == "version" || now[field] == *value, "{field}");
        }
    }
    let fields = CSV_2.split(",keys.").next().unwrap();
    assert!(CSV_3.starts_with(fields), "released columns keep their places");
}

#[test]
fn a_model_of_version_2_started_at_random_whatever_its_record_says() {
    let text = include_str!("../../../tests/fixtures/batch-v2/qap.jsonl");
    assert!(text.contains(r#""start":"greedy""#));
    for record in records_in(text).unwrap() {
        assert_eq!(json!(record)["keys"]["start"], "random");
    }
}

#[test]
fn files_of_version_3_are_read_and_written_unchanged() {
    let records = records_in(JSON_LINES_3).unwrap();
    assert_eq!(written(&records, Format::JsonLines), JSON_LINES_3);
    assert_eq!(written(&records, Format::Csv), CSV_3);
    assert_eq!(records, records_in(CSV_3).unwrap());
}

#[test]
fn every_field_of_a_record_has_a_column() {
    let objects = JSON_LINES_3.lines().map(|line| line.parse::<Value>().unwrap());
    let names =
        objects.flat_map(|object| Vec::from_iter(object.as_object().unwrap().keys().cloned()));
    let columns = COLUMNS.into_iter().chain(["keys"]).map(str::to_owned);
    assert_eq!(BTreeSet::from_iter(names), BTreeSet::from_iter(columns));
}

#[test]
fn records_may_stand_in_one_array_or_spread_over_lines() {
    let records = records_in(JSON_LINES_2).unwrap();
    let spread: String = records.iter().map(|record| format!("{:#}\n", json!(record))).collect();
    for text in [json!(records).to_string(), format!("# runs\n{:#}", json!(records)), spread] {
        assert_eq!(records_in(text).unwrap(), records);
    }
}

#[test]
fn a_data_frame_may_give_whole_numbers_a_fraction_and_gaps_a_null() {
    let resaved = JSON_LINES.replace("\"steps\":4,", "\"steps\":4.0,\"keys\":null,");
    let resaved = resaved.replace("[64,5]", "[64.0,\"5\"]");
    assert_eq!(records_in(resaved).unwrap(), records_in(JSON_LINES).unwrap());
}

#[test]
fn keys_are_the_same_whether_shared_or_read_with_their_record() {
    let odd_keys = [r#""keys":{"a":"{",""#, r#""keys":{"a":",\"keys\":{",""#];
    let odd_files = odd_keys.map(|keys| JSON_LINES_2.replace(r#""keys":{""#, keys));
    for file in [JSON_LINES_2, &odd_files[0], &odd_files[1]] {
        let twice = file.repeat(2);
        let plain: Vec<Record> =
            twice.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let read = records_in(twice).unwrap();
        assert!(read.iter().map(|run| &run.keys).eq(plain.iter().map(|run| &run.keys)));
    }
}

#[test]
fn comments_and_fences_are_passed_over() {
    for file in [JSON_LINES, CSV] {
        let pasted = format!("```text\n// my runs\n{file}# the end\n```\n");
        assert_eq!(records_in(pasted).unwrap(), records_in(file).unwrap());
    }
}

#[test]
fn a_seed_may_have_its_thousands_separated() {
    for separator in [",", ".", " ", "\u{202f}", "'"] {
        let seed = format!("\"{}\"", ["140", "737", "488", "355", "327"].join(separator));
        for file in [CSV, JSON_LINES] {
            let records = records_in(file.replace("140737488355327", &seed)).unwrap();
            assert_eq!(records[0].seed, 140_737_488_355_327);
        }
    }
}

#[test]
fn a_seed_that_javascript_rounded_is_taken_from_its_text() {
    let rounded = JSON_LINES_2.replace(":18446744073709551613,", ":18446744073709552000,");
    let records = records_in(JSON_LINES_2).unwrap();
    assert_eq!(records[2].seed, u64::MAX - 2);
    let source = Source::new("runs", Cursor::new(rounded)).unwrap();
    let mut seeds = Vec::new();
    read(source, Seeds::MaybeRounded, |record, _| {
        seeds.push(record.seed);
        Ok(())
    })
    .unwrap();
    assert_eq!(seeds[2], u64::MAX - 2);
}

#[test]
fn a_fault_is_named_with_its_line() {
    let faults = [
        (
            JSON_LINES.replacen("\"steps\":4,", "", 1),
            "line 1: this is no record of a run: missing field `steps`",
        ),
        (
            JSON_LINES.replace("\"version\":1", "\"version\":4"),
            "line 1: the record is of version 4",
        ),
        (JSON_LINES.replace("\"exhausted\"", "\"solved\""), "line 2: status 'solved' contradicts"),
        (JSON_LINES[..JSON_LINES.len() - 9].to_owned(), "line 3: the record is cut short"),
        (
            JSON_LINES.replace("\"steps\":3", "\"steps\":-3"),
            "line 2: this is no record of a run: steps is '-3'",
        ),
        (
            JSON_LINES_2.replace("\"cost\":0", "\"cost\":5"),
            "line 1: cost 5 contradicts conflicts 0",
        ),
        (format!("[\n{JSON_LINES}"), "line 5: the array of records is cut short"),
        (format!("[\n{JSON_LINES}7]"), "line 5: expected a record"),
        (format!("{CSV}{CSV_2}"), "line 5: this header differs from the first"),
        (format!("oops\n{JSON_LINES}"), "line 1: expected a record"),
        (CSV.replace(",224,", ",224.000,"), "line 2: evaluations is '224.000', not a clear number"),
        (CSV.replace("\n1,1,", "\n\n\n1,1,").replace(",232,", ",x,"), "line 7: "),
        (
            CSV.replace("140737488355327", "1.40737E+14"),
            "line 2: a spreadsheet has rounded the seed",
        ),
        (
            CSV.replace("restarts,generated", "steps,generated"),
            "line 1: two columns are called steps",
        ),
    ];
    for (text, expected) in faults {
        let message = records_in(text).unwrap_err().to_string();
        assert!(message.starts_with(&format!("runs, {expected}")), "{message}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_label_survives_csv_and_is_no_formula(label in "[!-~é＝]([ -~é;=＝']{0,8}[!-~])?") {
        let record = Record { instance: Some(label), ..records_in(CSV).unwrap().remove(0) };
        let text = written(std::slice::from_ref(&record), Format::Csv);
        let row = csv::Reader::from_reader(text.as_bytes()).records().next().unwrap().unwrap();
        // Some spreadsheets part cells at a semicolon.
        let mut cells = row.iter().flat_map(|cell| cell.split(';'));
        prop_assert!(!cells.any(|cell| cell.starts_with(['=', '＝', '+', '-', '@'])));
        prop_assert_eq!(records_in(text).unwrap(), [record]);
    }

    #[test]
    fn a_mangled_file_is_read_or_refused_by_line(
        file in prop::sample::select(&[JSON_LINES, CSV, JSON_LINES_2, CSV_2][..]),
        at: prop::sample::Index,
        cut in 0..6_usize,
        noise in prop::collection::vec(any::<u8>(), 0..4),
    ) {
        let (file, at) = (file.as_bytes(), at.index(file.len() - cut));
        match records_in([&file[..at], &noise, &file[at + cut..]].concat()) {
            Ok(records) => prop_assert!((2..=3).contains(&records.len())),
            Err(error) => prop_assert!(error.to_string().starts_with("runs, line ")),
        }
    }
}
