import pickle

import numba
import numpy as np
import pytest
import qsolve

LOCAL_SEARCHES = ["min-conflicts", "hill-climb", "annealing", "beam", "genetic", "tabu", "iterated"]


def tour(order, distances):
    length = 0
    for place in range(len(order)):
        length += distances[order[place - 1], order[place]]
    return length


def two_opt(order, i, j, distances):
    if j - i + 1 == len(order):
        return 0
    before, after = order[i - 1], order[(j + 1) % len(order)]
    removed = distances[before, order[i]] + distances[order[j], after]
    return distances[before, order[j]] + distances[order[i], after] - removed


def idle(walk, tries=1):
    pass


@qsolve.strategy
def threshold(walk, slack=0.5):
    while True:
        move = walk.random_move()
        if walk.delta(move) < slack:
            walk.apply(move)


@pytest.mark.parametrize("strategy", LOCAL_SEARCHES)
def test_a_plain_and_a_compiled_problem_give_the_same_run(strategy, distances):
    def run(compiler):
        parts = {"args": (distances,), "moves": "reverse", "delta": compiler(two_opt), "target": 12}
        result = qsolve.solve(qsolve.Problem(12, compiler(tour), **parts), strategy, seed=1)
        return result.status, result.x.tolist(), result.evaluations

    plain = run(lambda function: function)
    assert plain[0] == "solved" and tour(plain[1], distances) == 12
    assert run(numba.njit) == plain


def test_a_call_of_a_cost_counts_one_evaluation(distances):
    calls = []
    problem = qsolve.Problem(12, lambda order: calls.append(1) or tour(order, distances))
    assert qsolve.solve(problem, max_evaluations=2000).evaluations == 2000
    assert 1800 < len(calls) < 2050


@pytest.mark.parametrize("compiler", [numba.njit, lambda function: function])
def test_a_difference_of_two_values_may_be_negative(compiler):
    problem = qsolve.Problem(6, compiler(lambda order: order[0] - order[1]))
    assert qsolve.solve(problem, max_evaluations=1000).cost == -5


@pytest.mark.parametrize("compiler", [numba.njit, lambda function: function])
def test_a_product_of_values_may_be_large(compiler):
    problem = qsolve.Problem(2000, compiler(lambda order: (order * order * order).sum()))
    assert qsolve.solve(problem, max_steps=0).cost == (1999 * 2000 // 2) ** 2


def test_compiled_code_follows_its_data_and_its_helpers_globals():
    names = {"numba": numba, "weight": 1.0}
    exec("helper = numba.njit(lambda data: weight * data[-1])", names)
    exec("cost = numba.njit(lambda order, data: helper(data))", names)

    def cost_with(data):
        return qsolve.solve(qsolve.Problem(3, names["cost"], args=(data,)), max_steps=0).cost

    large = np.ones(200_000)
    assert cost_with(large) == 1
    large *= 5
    assert (cost_with(np.ones(200_000)), cost_with(large)) == (1, 5)
    names["weight"] = 2.0
    assert cost_with(large) == 10


def test_a_move_that_was_not_judged_counts_against_the_limit():
    def wander(walk):
        while True:
            walk.apply(walk.random_move())

    result = qsolve.solve(qsolve.Problem(9, lambda order: order[0]), wander, max_evaluations=200)
    assert (result.steps, result.evaluations) == (199, 200)


def test_strategies_and_moves_can_be_pickled():
    own = qsolve.strategy(idle, name="mine", revision="1")(tries=2)
    for strategy in (own, threshold(slack=2)):
        twin = pickle.loads(pickle.dumps(strategy))
        assert vars(twin) == vars(strategy)
    assert pickle.loads(pickle.dumps(qsolve.Move("insert", 3, 1))) == qsolve.Move("insert", 3, 1)


def test_a_compiled_cost_runs_while_python_does(python):
    script = """
        import sys, threading, numba, qsolve
        problem = qsolve.Problem(9, numba.njit(lambda order: order[0]))
        qsolve.solve(problem, max_steps=1)
        results = []
        solve = lambda: results.append(qsolve.solve(problem, time_limit=1))
        search = threading.Thread(target=solve)
        sys.setswitchinterval(0.05)
        search.start()
        while search.is_alive():
            pass
        print(results[0].evaluations)
    """
    # A search that took the GIL for each cost would get it 20 times.
    assert int(python(script).communicate()[0]) > 10_000


@pytest.mark.parametrize("compiler", [numba.njit, lambda function: function])
@pytest.mark.parametrize("strategy", ["annealing", ["tabu", "genetic"], threshold])
def test_an_exception_in_a_cost_reaches_the_caller_and_is_no_cost(compiler, strategy, capfd):
    def cost(order):
        if order[0] == 0 and order[1] == 1 and order[2] == 2:
            raise KeyError("unwelcome")
        return 1 + 100 * order[0] + 10 * order[1] + order[2]

    with pytest.raises(KeyError, match="unwelcome"):
        qsolve.solve(qsolve.Problem(9, compiler(cost), target=0), strategy, seed=1)
    assert capfd.readouterr().err == ""


def test_a_compiled_cost_cannot_read_past_its_data(distances):
    helper = numba.njit(tour)
    for cost in (helper, numba.njit(lambda order, distances: helper(order, distances))):
        with pytest.raises(IndexError):
            qsolve.solve(qsolve.Problem(5000, cost, args=(distances,)), max_steps=1)


def test_a_compiled_cost_that_writes_to_its_data_runs_on_one_thread_with_a_warning():
    @numba.njit
    def cost(order, scratch):
        scratch[:] = order
        return scratch[0]

    with pytest.warns(RuntimeWarning, match="read-only"):
        result = qsolve.solve(qsolve.Problem(5, cost, args=(np.zeros(5),)), target=0)
    assert result.x[0] == 0


@pytest.mark.parametrize(
    ("cost", "error"), [(np.nan, ValueError), (None, TypeError), ("1", TypeError)]
)
def test_a_cost_must_be_a_number(cost, error):
    with pytest.raises(error):
        qsolve.solve(qsolve.Problem(5, lambda _: cost), max_steps=10)


def test_a_wrong_delta_is_an_error(distances):
    problem = qsolve.Problem(12, tour, args=(distances,), delta=two_opt)
    with pytest.raises(ValueError, match="delta"):
        qsolve.solve(problem, max_evaluations=1000)


def test_a_start_is_an_ordering_or_a_function_that_may_draw_from_the_seed(distances):
    def first_state(start, seed=1):
        problem = qsolve.Problem(12, tour, args=(distances,), start=start)
        return qsolve.solve(problem, max_steps=0, seed=seed).x.tolist()

    def drawn(distances, rng):
        return rng.permutation(len(distances))

    assert first_state(range(12)) == first_state(lambda it: range(len(it))) == list(range(12))
    assert first_state(drawn) == first_state(drawn) != first_state(drawn, seed=2)
    with pytest.raises(ValueError, match="start"):
        first_state(lambda _: [0] * 12)


def test_a_strategy_runs_on_every_kind_of_problem_and_in_a_race(distances):
    own = qsolve.Problem(12, tour, args=(distances,), moves="reverse", target=12)
    for problem in (30, qsolve.problem("all-interval", 8), own):
        assert qsolve.solve(problem, threshold(slack=1.5), seed=1).status == "solved"
        race = qsolve.solve(problem, [threshold, "tabu", threshold(slack=0)], threads=1)
        assert race.status == "solved" and race.entrants[2].strategy == "threshold:slack=0"


def test_keyword_defaults_are_keys_and_keep_their_types():
    seen = []

    @qsolve.strategy
    def probe(walk, T0=1.0, tries=3, shift=-1, quick=True, rule="First", patience=None, table=()):
        seen.append((T0, tries, shift, quick, rule, patience))

    given = {"T0": 2, "tries": 4, "shift": -2, "quick": False, "rule": "best", "patience": 5}
    for strategy in (probe(restarts=0), probe(restarts=0, **given), "probe:restarts=0,rule=x"):
        result = qsolve.solve(50, strategy, start="random")
    expected = [(1.0, 3, -1, True, "First", None), (2.0, 4, -2, False, "best", 5)]
    assert repr(seen[:2]) == repr(expected) and seen[2][4] == "x"
    assert result.record["keys"]["tries"] == 3 and "table" not in result.record["keys"]
    with pytest.raises(ValueError, match="did you mean 'tries'"):
        qsolve.solve(50, probe(tris=1))


def test_a_strategy_never_takes_the_place_of_a_built_in_one():
    def annealing(walk):
        pass

    race = qsolve.solve(20, [qsolve.strategy(annealing), "annealing"], start="random")
    assert [entrant.strategy.split(":")[0] for entrant in race.entrants] == [
        "my-annealing",
        "annealing",
    ]


def test_many_moves_are_judged_in_one_call_and_each_counts():
    def check(walk):
        moves, before = walk.random_moves(20), walk.evaluations
        deltas = walk.deltas(moves).tolist()
        assert walk.evaluations == before + 20
        assert deltas == [walk.delta(move) for move in moves]
        assert deltas == walk.deltas(np.array([tuple(move) for move in moves])).tolist()
        everything, all_deltas = walk.neighbours()
        best, least = walk.best_move()
        assert len(everything) == 30 * 29 // 2 and least == all_deltas.min()
        state, cost = walk.x, walk.cost
        walk.apply(best)
        assert walk.cost == cost + least and walk[best.i] == state[best.j]
        walk.go_to(state)
        assert (walk.cost, walk.best_cost, walk.steps) == (cost, cost + least, 2)

    assert qsolve.solve(30, qsolve.strategy(check)(restarts=0, start="random")).steps == 2


def test_a_strategy_draws_from_the_runs_seed():
    def wander(walk):
        while True:
            walk.apply(walk.rng.integers(len(walk), size=2))

    first, again, other = (
        qsolve.solve(20, wander, x0=range(20), max_steps=9, seed=s) for s in (1, 1, 2)
    )
    assert first.x.tolist() == again.x.tolist() != other.x.tolist()


@pytest.mark.parametrize(
    ("misuse", "error"),
    [
        (lambda walk: walk.delta((0, 20)), IndexError),
        (lambda walk: walk.apply((-1, 2)), IndexError),
        (lambda walk: walk.deltas(np.array([[0, 2**40]])), IndexError),
        (lambda walk: walk.error(20), IndexError),
        (lambda walk: walk.delta("swap"), TypeError),
        (lambda walk: walk.random_moves(10**12), ValueError),
        (lambda walk: walk.go_to([0] * 20), ValueError),
        (lambda walk: walk.apply(qsolve.Move("assign", 0, 1)), ValueError),
        (lambda walk: exit(3), SystemExit),
    ],
)
def test_a_misuse_of_the_walk_is_an_exception(misuse, error):
    with pytest.raises(error):
        qsolve.solve(20, misuse, start="random")


def test_a_walk_that_is_kept_is_of_no_use_afterwards():
    kept = []
    qsolve.solve(20, qsolve.strategy(lambda walk: kept.append(walk))(restarts=0), start="random")
    with pytest.raises(RuntimeError, match="until its strategy returns"):
        kept[0].random_move()


def test_limits_hold_for_a_strategy_that_only_looks_or_catches_every_exception():
    def looks(walk):
        while walk.cost > 0:
            pass

    def catches(walk):
        while True:
            try:
                walk.delta((0, 1))
            except Exception:
                continue

    for strategy in (looks, catches):
        assert (
            qsolve.solve(20, strategy, start="random", time_limit=0.05).stop_reason == "time_limit"
        )
