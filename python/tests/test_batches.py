import functools
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import qsolve

SOURCE = """
WEIGHTS = np.arange(8)
def helper(order): return order @ WEIGHTS
def cost(order, shift): return helper(order) + shift
def accepts(delta): return delta < 0
@qsolve.strategy
def descent(walk, tries=50):
    for move in walk.random_moves(tries):
        if accepts(walk.delta(move)):
            walk.apply(move)
problem = qsolve.Problem(8, cost, args=(1,), name="weights")
"""


def runs_of(source, **keywords):
    names = {"np": np, "qsolve": qsolve}
    exec(source, names)
    strategies = [names["descent"], "tabu"]
    return qsolve.batch(names["problem"], strategies, runs=5, max_evaluations=300, **keywords)


def test_a_batch_gives_the_records_of_the_command_which_resumes_its_file(tmp_path):
    path = tmp_path / "runs.jsonl"
    runs = qsolve.batch([8, 30], "annealing:cooling=0.9|0.99", runs=3, path=path)
    assert len(runs) == 12 and set(runs["keys.cooling"]) == {0.9, 0.99}
    saved = path.read_text()
    assert set(json.loads(saved.splitlines()[0])) <= set(runs.columns)
    line = f"-m qsolve batch --n 8,30 -s annealing:cooling=0.9|0.99 --runs 4 -q -o {path}"
    subprocess.run([sys.executable, *line.split()], check=True, capture_output=True)
    assert path.read_text().startswith(saved) and len(path.read_text().splitlines()) == 16
    again = qsolve.batch([8, 30], "annealing:cooling=0.9|0.99", runs=4, path=path)
    assert again.seconds[:12].tolist() == runs.seconds.tolist()


def test_a_limit_or_a_target_may_be_a_function_of_the_problem():
    problems = [qsolve.Problem(n, lambda order: order[0] + 1, name=f"p{n}") for n in (5, 7)]
    runs = qsolve.batch(
        problems, runs=1, max_evaluations=lambda p: 100 * p.n, target=lambda p: -p.n
    )
    assert runs[["problem", "evaluations", "target"]].values.tolist() == [
        ["p5", 500, -5],
        ["p7", 700, -7],
    ]


def test_a_batch_saves_its_answers(tmp_path):
    runs = qsolve.batch(100, runs=2, solutions=tmp_path / "boards", solution_format="npy")
    assert [bool(qsolve.verify(np.load(file))) for file in runs.solution_file] == [True, True]


@pytest.mark.parametrize("file", ["runs.jsonl", "runs.csv"])
def test_the_same_code_resumes_whatever_its_comments_and_lines(file, tmp_path):
    first = runs_of(SOURCE, path=tmp_path / file)
    again = runs_of("# A remark.\n\n" + SOURCE, path=tmp_path / file)
    assert again.seconds.tolist() == first.seconds.tolist()


def test_a_fingerprint_is_the_same_in_another_process(python):
    script = f"import numpy as np, qsolve\n{SOURCE}\nUSED = {{'a', 'b', 'c'}}\n"
    script += "def own(walk): return 'a' in USED and 'b' in {'b', 'c', 'd'} and descent(walk)\n"
    script += "run = qsolve.solve(problem, own, max_steps=1).record\n"
    script += "print(run['code'], run['instance_hash'])"
    assert len({python(script).communicate()[0] for _ in range(3)} - {""}) == 1


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("walk.apply(move)", "walk.apply(move); walk.apply(move)"),
        ("delta < 0", "delta <= 0"),
        ("tries=50", "tries=51"),
        ("order @ WEIGHTS", "WEIGHTS @ order"),
        ("np.arange(8)", "np.arange(1, 9)"),
        ("args=(1,)", "args=(2,)"),
    ],
)
def test_an_edit_of_code_or_data_is_never_served_the_old_runs(before, after, tmp_path):
    path = tmp_path / "runs.jsonl"
    runs_of(SOURCE, path=path)
    saved = path.read_text()
    with pytest.raises(ValueError, match=r"(changed|differ).*another file"):
        runs_of(SOURCE.replace(before, after), path=path)
    assert path.read_text() == saved


def test_data_that_changes_in_place_or_within_an_object_makes_another_instance():
    class Shop:
        def __init__(self):
            self.rare = {"penalty": [0.0]}

        def cost(self, order):
            return order[0] + (self.rare["penalty"][0] if order[0] < 0 else 0)

    shop = Shop()
    problem = qsolve.Problem(5, shop.cost)
    hashes = []
    for penalty in (0.0, 0.0, 1.0):
        shop.rare["penalty"][0] = penalty
        hashes.append(qsolve.solve(problem, max_steps=1).record["instance_hash"])
    assert hashes[0] == hashes[1] != hashes[2]


@pytest.mark.parametrize(
    ("definition", "use"),
    [
        ("class Settings: _level = LEVEL", "Settings._level"),
        ("def helper(): pass\nhelper.level = LEVEL", "helper.level"),
        ("class Table(dict):\n def level(self): return LEVEL\ntable = Table()", "table.level()"),
        ("table = collections.defaultdict(lambda: LEVEL)", "table"),
        ("table = types.MappingProxyType({0: LEVEL})", "table"),
        (
            "pathlib.Path('settings.py').write_text('level = LEVEL')",
            "import settings; settings.level",
        ),
    ],
)
def test_an_edit_is_seen_wherever_a_strategy_keeps_it(definition, use, python):
    def code(level):
        script = f"import collections, pathlib, types, qsolve\n{definition}\ndef own(walk): {use}\n"
        script += "print(qsolve.solve(20, own, max_steps=1).record['code'])"
        return python(script.replace("LEVEL", level)).communicate()[0]

    assert code("1") == code("1") != code("2")


def test_neither_a_cached_property_nor_a_namesake_of_an_attribute_is_an_edit():
    source = """
class Shop:
    @functools.cached_property
    def weights(self): return np.arange(5)
shop = Shop()
problem = qsolve.Problem(5, lambda order: order @ shop.weights + order.size)
"""
    names = {"functools": functools, "np": np, "qsolve": qsolve, "__name__": "notebook"}
    exec(source, names)
    hashes = set()
    for names["size"] in (1, 2):
        hashes.add(qsolve.solve(names["problem"], max_steps=1).record["instance_hash"])
    assert len(hashes) == 1


def test_a_declared_revision_outlasts_an_edit(tmp_path):
    source = SOURCE.replace("@qsolve.strategy", "@qsolve.strategy(revision='1')")
    first = runs_of(source, path=tmp_path / "runs.jsonl")
    again = runs_of(source.replace("delta < 0", "0 > delta"), path=tmp_path / "runs.jsonl")
    assert again.seconds.tolist() == first.seconds.tolist()


def test_a_report_sets_two_versions_side_by_side_and_otherwise_warns_of_no_code():
    old, new = runs_of(SOURCE), runs_of(SOURCE.replace("delta < 0", "delta <= 0"))
    assert not any("code" in warning for warning in qsolve.report(old).warnings)
    names = qsolve.report([old, new]).table.strategy
    assert sorted(name.split("code=")[0] for name in names) == ["descent:", "descent:", "tabu"]


def test_a_report_is_the_same_from_a_frame_a_file_and_a_frame_of_that_file(tmp_path):
    path = tmp_path / "runs.csv"
    problems = [20, qsolve.problem("costas", 8)]
    runs = qsolve.batch(problems, ["tabu", "annealing:cooling=0.9"], runs=6, path=path)
    table = qsolve.report(runs).table
    assert table["rank"].tolist() == [1, 2, 1, 2]
    pd.testing.assert_frame_equal(qsolve.report(path).table, table)
    pd.testing.assert_frame_equal(qsolve.report(pd.read_csv(path)).table, table)
    runs.to_csv(tmp_path / "mine.csv", index=False)
    pd.testing.assert_frame_equal(qsolve.report(tmp_path / "mine.csv").table, table)
    assert len(qsolve.report(runs[runs.problem == "costas"], by="seconds").table) == 2
    assert qsolve.report([qsolve.solve(9, seed=seed) for seed in (1, 2)]).table.runs[0] == 2


def test_a_report_measures_gaps_from_the_best_known_costs_and_shows_itself(tmp_path):
    names = {"<b>": 10, 'a"b': 20}
    problems = [qsolve.Problem(4, lambda _: 11 * 2, name=name) for name in names]
    report = qsolve.report(qsolve.batch(problems, runs=2, max_steps=1), best_known=names)
    assert report.table.mean_gap.tolist() == [120, 10]
    assert "Mean gap to the best cost known" in repr(report)
    inline = report._repr_html_()
    assert "<table>" in inline and inline.count('"') == 6 and "&amp;lt;b&amp;gt;" in inline
    report.save(tmp_path / "report.tex")
    assert "120.00" in (tmp_path / "report.tex").read_text()
    with pytest.raises(ValueError, match="path"):
        report.save(tmp_path / "runs.csv")


def test_a_batch_that_fails_keeps_its_finished_runs(tmp_path):
    def fails_on_large_boards(walk):
        assert len(walk) < 30

    strategy = qsolve.strategy(fails_on_large_boards)(restarts=0, start="random")
    with pytest.raises(AssertionError) as raised:
        qsolve.batch([20, 30], strategy, runs=1, path=tmp_path / "runs.jsonl")
    assert raised.value.runs.n.tolist() == [20]
    assert len((tmp_path / "runs.jsonl").read_text().splitlines()) == 1


def test_long_work_shows_progress_only_if_it_is_watched(capsys):
    problem = qsolve.problem("costas", 30)
    qsolve.batch(problem, runs=3, time_limit=0.5, threads=1, progress=True)
    assert "2 of 3 runs" in capsys.readouterr().err
    qsolve.solve(problem, time_limit=1.2)
    assert capsys.readouterr().err == ""
