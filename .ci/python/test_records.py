"""The records of a real batch, as pandas and iohinspector see them."""

import contextlib
import json
import re
import subprocess
import tempfile
import unittest
import warnings
from pathlib import Path
from typing import Any

import iohinspector
import pandas as pd

ROOT = Path(__file__).resolve().parents[2]
LIMIT = 20_000
BATCH = (
    "batch --n 8,60 -s min-conflicts -s annealing:start=random,cooling=0.9|0.99 -s dfs"
    f" --runs 6 --max-evaluations {LIMIT}"
)


def qsolve(arguments: str) -> list[dict[str, Any]]:
    command = ["qsolve", *arguments.split(), "--json", "--quiet"]
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return [json.loads(line) for line in printed.splitlines()]


def exported(records: str) -> Any:
    qsolve(f"report {records} --format ioh -o ioh")
    manager = iohinspector.DataManager()
    with warnings.catch_warnings():
        # A file that it cannot read gets only a warning.
        warnings.simplefilter("error", UserWarning)
        manager.add_folder("ioh")
    return manager


class Records(unittest.TestCase):
    def setUp(self) -> None:
        self.enterContext(contextlib.chdir(self.enterContext(tempfile.TemporaryDirectory())))
        self.records = qsolve(f"{BATCH} -o runs.csv")

    def test_the_manuals_lines_give_each_strategys_median_cost(self) -> None:
        [lines] = re.findall(
            r"```python\n(.*?)```", (ROOT / "docs/experiments.md").read_text(), re.DOTALL
        )
        self.assertEqual(len(lines.splitlines()), 3)
        names: dict[str, Any] = {"print": lambda table: names.update(table=table)}
        exec(lines, names)
        expected = pd.json_normalize(self.records).groupby(["n", "strategy"])["cost"].median()
        pd.testing.assert_series_equal(names["table"], expected)

    def test_csv_has_the_columns_of_normalised_json(self) -> None:
        order = ["run", "cell"]
        from_json = pd.json_normalize(self.records).sort_values(order, ignore_index=True)
        from_csv = pd.read_csv("runs.csv").sort_values(order, ignore_index=True)
        self.assertLessEqual(set(from_json), set(from_csv))
        for column in ["seed", "strategy", "cost", "uphill", "keys.cooling", "keys.start"]:
            self.assertEqual(
                from_csv[column].dropna().tolist(), from_json[column].dropna().tolist()
            )

    def test_what_pandas_saves_gives_the_same_report(self) -> None:
        pd.read_csv("runs.csv").to_csv("again.csv")
        pd.DataFrame(self.records).to_json("again.json", orient="records", indent=2)
        for again in ["again.csv", "again.json"]:
            self.assertEqual(qsolve(f"report {again}"), qsolve("report runs.csv"))

    def test_iohinspector_finds_the_expected_running_times_of_the_report(self) -> None:
        manager = exported("runs.csv")
        self.assertEqual(manager.n_runs, len(self.records))
        times = iohinspector.metrics.aggregate_running_time(
            manager.load(include_meta_data=True),
            free_vars=["algorithm_name", "dimension"],
            f_min=0,
            scale_f_log=False,
            eval_max=LIMIT,
        )
        solving = times[times["raw_y"] == 0].set_index(["algorithm_name", "dimension"])
        for row in qsolve("report runs.csv"):
            theirs = solving.loc[row["strategy"], row["n"]]
            self.assertEqual(theirs["success_count"], row["solved"])
            if row["solved"]:
                # A run may pass its limit by one step's evaluations.
                self.assertAlmostEqual(theirs["ERT"] / row["ert_evaluations"], 1, delta=0.02)

    def test_iohinspector_takes_fractions_and_large_sizes(self) -> None:
        qsolve("batch --n 1e5 --runs 1 -o large.jsonl")
        Path("other.jsonl").write_bytes((ROOT / "tests/fixtures/records-v2.jsonl").read_bytes())
        runs = exported("large.jsonl other.jsonl").load(include_meta_data=True).to_pandas()
        best = runs.groupby("function_name")["raw_y"].min()
        self.assertEqual(best["queens N=100000"], 0)
        self.assertEqual(best["qap"], -578)
        self.assertAlmostEqual(best["tsp =tours/a {b}.tsp"], 7544.365901904087)
