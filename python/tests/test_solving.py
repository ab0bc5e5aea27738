import itertools
import json
import pickle
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import numpy as np
import pytest
import qsolve
from scipy import optimize


def command(arguments):
    program = Path(sys.executable).with_name("qsolve")
    return subprocess.run([program, *arguments.split()], capture_output=True, text=True)


def test_a_million_queens_are_solved_and_their_array_is_not_a_copy():
    result = qsolve.solve(1e6, "min-conflicts", seed=1)
    assert (result.status, result.cost, result.x.dtype) == ("solved", 0, np.uint32)
    assert not result.x.flags.owndata
    rows, columns = result.x.astype(int), np.arange(1_000_000)
    assert all(len(np.unique(line)) == len(rows) for line in (rows, rows + columns, rows - columns))
    assert result.curve[-1].tolist() == [result.evaluations, 0]


def test_a_seed_gives_what_it_gives_the_command_at_any_number_of_threads():
    printed = json.loads(command("--n 50 -s annealing --seed 3 --json").stdout)
    for threads in (1, 3):
        result = qsolve.solve(50, "annealing", seed=3, threads=threads)
        assert (result.x.tolist(), result.steps) == (printed["board"], printed["steps"])


def test_the_command_has_its_exit_codes_and_does_not_wait_for_numpy(python):
    assert [command(line).returncode for line in ("--n 8", "--n 3", "--n x")] == [0, 1, 2]
    script = "import sys, qsolve.__main__; print('numpy' in sys.modules)"
    assert python(script).communicate()[0] == "False\n"


def test_a_drawn_seed_repeats_its_run():
    first = qsolve.solve(200)
    assert np.array_equal(qsolve.solve(200, seed=first.seed).x, first.x)
    assert qsolve.solve(200).seed != first.seed


@pytest.mark.parametrize("name", ["queens", "costas", "all-interval", "magic-square"])
def test_every_problem_is_solved_raced_and_verified(name):
    problem = qsolve.problem(name, n=8)
    race = qsolve.solve(problem, ["annealing", "tabu"], walkers=2)
    assert len(race.entrants) == 4
    for result in (race, qsolve.solve(pickle.loads(pickle.dumps(problem)))):
        assert result.status == "solved" and qsolve.verify(result.x, problem)
    wrong = qsolve.verify(np.sort(race.x), problem)
    assert not wrong and wrong.cost > 0 and wrong.faults


def test_a_qap_comes_from_a_file_or_from_matrices(root, distances):
    offices = qsolve.problem("qap", instance=root / "examples/offices.dat")
    for problem in (offices, qsolve.problem("qap", instance=(distances, distances**2))):
        result = qsolve.solve(problem, max_steps=100, time_limit=timedelta(minutes=1))
        assert (result.status, result.stop_reason) == ("exhausted", "step_limit")
        assert qsolve.verify(result.x, problem).cost == result.cost


def test_squares_are_named_as_in_chess_or_by_row_and_column():
    for fix in (
        ["b4", "d5"],
        "b4 d5",
        [(4, 1), (3, 3)],
        np.array([[4, 1], [3, 3]]),
        ["b4", (3, 3)],
    ):
        boards = qsolve.solutions(qsolve.problem("queens", n=8, fix=fix))
        assert boards[:, [1, 3]].tolist() == [[4, 3], [4, 3]]
    blocked = qsolve.problem("queens", 4, block=[(1, 0)])
    verdict = qsolve.verify([1, 3, 0, 2], blocked)
    assert (bool(verdict), verdict.conflicts, verdict.cost) == (False, 0, 1)


def test_giving_up_and_impossibility_are_results():
    assert qsolve.solve(3).status == "impossible"
    assert qsolve.solve(qsolve.problem("queens", 8, toroidal=True)).status == "impossible"
    stopped = qsolve.solve(1000, x0=np.arange(1000), max_steps=0)
    assert (stopped.status, stopped.cost) == ("exhausted", 1000 * 999 // 2)


@pytest.mark.parametrize("kind", [list, tuple, np.int8, np.uint64, ">i4", np.uint32])
def test_verify_takes_any_integers(kind):
    def given(rows):
        return kind(rows) if kind in (list, tuple) else np.repeat(rows, 2).astype(kind)[::2]

    assert qsolve.verify(given([1, 3, 0, 2]))
    verdict = qsolve.verify(given([0, 1, 2, 3]))
    assert (bool(verdict), verdict.conflicts) == (False, 6) and "attack" in verdict.faults[0]


def test_solutions_are_counted_and_listed():
    assert (qsolve.count(12), qsolve.count(8, fundamental=True)) == (14200, 12)
    boards = qsolve.solutions(8)
    assert boards.shape == (92, 8) and all(map(qsolve.verify, boards))
    assert boards.tolist() == sorted(boards.tolist())
    assert qsolve.solutions(3).shape == (0, 3)
    assert qsolve.solutions(20, limit=2).shape == (2, 20)


def test_a_puzzle_is_text_or_rows():
    for board in ("867254301", [[8, 6, 7], [2, 5, 4], [3, 0, 1]], [8, 6, 7, 2, 5, 4, 3, 0, 1]):
        result = qsolve.puzzle(board, "astar", heuristic="manhattan")
        assert (result.length, result.optimal) == (31, True)
    assert qsolve.puzzle("1 2 3/4 0 5/7 8 6").moves == "RD"
    assert qsolve.puzzle("1 0/2 3", goal="first").moves == "L"
    assert qsolve.puzzle("2 1/3 0").status == "impossible"
    assert qsolve.puzzle("867254301", "bfs", max_steps=5).length is None


def test_a_puzzle_is_steered_by_a_heuristic_of_the_users():
    def misplaced(tiles):
        return sum(tile not in (0, cell + 1) for cell, tile in enumerate(tiles))

    own, built_in = (
        qsolve.puzzle("413726058", "astar", heuristic=h) for h in (misplaced, "hamming")
    )
    assert (own.moves, own.expanded, own.optimal) == (built_in.moves, built_in.expanded, False)
    assert qsolve.puzzle("413726058", "astar", heuristic=lambda _: 0).expanded > own.expanded
    with pytest.raises(ZeroDivisionError):
        qsolve.puzzle("413726058", heuristic=lambda _: 1 / 0)
    with pytest.raises(ValueError, match="heuristic"):
        qsolve.puzzle("413726058", heuristic=lambda _: float("nan"))


@pytest.mark.parametrize("maximize", [False, True])
@pytest.mark.parametrize("fixed", [[], [[2, 5]], [[0, 1], [6, 0], [3, 3]]])
@pytest.mark.parametrize("entries", ["real", "whole", "sparse"])
def test_quadratic_assignment_finds_what_trying_all_finds(maximize, fixed, entries):
    a, b = np.random.default_rng(len(fixed)).normal(size=(2, 7, 7))
    a, b = {"real": (a, b), "whole": (9 * a // 1, 9 * b // 1), "sparse": (a > 1.2, b > 1)}[entries]
    orders = [list(p) for p in itertools.permutations(range(7)) if all(p[i] == j for i, j in fixed)]
    costs = [(a * b[p][:, p]).sum() for p in orders]
    result = qsolve.quadratic_assignment(a, b, partial_match=fixed, maximize=maximize, seed=1)
    assert result.fun == pytest.approx(max(costs) if maximize else min(costs))
    assert result.fun == pytest.approx(costs[orders.index(result.col_ind.tolist())])


def test_quadratic_assignment_takes_scipys_call():
    a, b = np.random.default_rng(1).random((2, 15, 15))
    options = {"maximize": True, "partial_match": [[0, 4]], "rng": np.random.default_rng(1)}
    ours, theirs = (m.quadratic_assignment(a, b, "2opt", options) for m in (qsolve, optimize))
    assert (
        dict(ours).keys() == theirs.keys()
        and ours["col_ind"][0] == 4
        and ours.fun >= theirs.fun - 1e-9
    )
    for n, fixed in [(0, None), (1, None), (2, [[0, 1], [1, 0]]), (2, [[0, 1]])]:
        ones = np.ones((n, n))
        result = qsolve.quadratic_assignment(ones, ones, partial_match=fixed)
        assert (result.fun, result.col_ind.tolist()) == (n * n, list(range(n))[::-1])


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        ("solve(0)", ValueError, "number of queens"),
        ("solve(8.5)", ValueError, "whole"),
        ("solve(10**400)", ValueError, "number of queens"),
        ("solve('8')", TypeError, "not str"),
        ("solve(True)", TypeError, "not bool"),
        ("solve(8, 'anealing')", ValueError, "did you mean 'annealing'"),
        ("solve(8, 'annealing:cooling=2')", ValueError, "cooling"),
        ("solve(8, 5)", TypeError, "strategy"),
        ("solve(8, seed=-1)", ValueError, "seed"),
        ("solve(8, threads=0)", ValueError, "threads"),
        ("solve(8, start='best')", ValueError, "start"),
        ("solve(8, time_limit=float('nan'))", ValueError, "time_limit"),
        ("solve(8, time_limit='2s')", TypeError, "time_limit"),
        ("solve(8, x0=[1, 2])", ValueError, "8"),
        ("solve(8, target=3)", ValueError, "target"),
        ("solve(4e9, ['beam'] * 200)", MemoryError, "memory"),
        ("verify([0.0, 1.0])", TypeError, "integers"),
        ("verify([-1, 0])", ValueError, "from 0 to 1"),
        ("verify([2, 4, 1, 3])", ValueError, "4"),
        ("verify([[0]])", ValueError, "flat"),
        ("verify([])", ValueError, "flat"),
        ("problem('costas')", ValueError, "costas needs n"),
        ("problem('qap', 5)", ValueError, "qap needs instance"),
        ("problem('qap', instance='missing.dat')", FileNotFoundError, "missing.dat"),
        ("problem('costas', 5, fix='a1')", ValueError, "only queens"),
        ("problem('queens', 4, fix=[(9, 9)])", ValueError, "9"),
        ("count(33)", ValueError, "32"),
        ("count(problem('costas', 5))", ValueError, "only the solutions of queens"),
        ("puzzle('1 2/3 3')", ValueError, "3"),
        ("puzzle('1 2/3 0', 'best')", ValueError, "algorithm"),
        ("quadratic_assignment([[1, 2]], [[1]])", ValueError, "square"),
        ("quadratic_assignment([[1e999]], [[1]])", ValueError, "finite"),
        ("quadratic_assignment([[1]], [[1]], partial_match=[[0, 1]])", ValueError, "partial_match"),
        ("Problem(5, 'cost')", TypeError, "functions"),
        ("Problem(5, sum, moves='jump')", ValueError, "moves"),
        ("Problem(3, sum, start=[0, 0, 1])", ValueError, "start"),
        ("batch([])", ValueError, "empty"),
        ("report([])", ValueError, "no records"),
        ("report(5)", TypeError, "not int"),
    ],
)
def test_a_wrong_argument_is_named_in_pythons_terms(call, error, words):
    with pytest.raises(error, match=words) as raised:
        eval(call, {name: getattr(qsolve, name) for name in qsolve.__all__})
    assert "--" not in str(raised.value)
