"""Ctrl-C, threads and forks, each in an interpreter of its own."""

import signal
import time

import pytest

ENDLESS = [
    "qsolve.solve(qsolve.problem('costas', 32))",
    "qsolve.solve(qsolve.Problem(9, lambda order: order[0]), ['tabu', 'beam'], time_limit=600)",
    "qsolve.solve(qsolve.Problem(9, lambda order: time.sleep(600)))",
    "qsolve.solve(qsolve.Problem(9, spin))",
    "qsolve.solve(20, spin, start='random')",
    "qsolve.count(24)",
    "qsolve.solutions(qsolve.problem('queens', 31, toroidal=True))",
    "qsolve.puzzle(np.arange(16)[::-1][[1, 0, *range(2, 16)]], 'iddfs')",
    "qsolve.puzzle('867254301', 'astar', heuristic=spin)",
    "qsolve.quadratic_assignment(*np.random.rand(2, 300, 300), time_limit=600)",
]


@pytest.mark.parametrize("call", ENDLESS)
def test_ctrl_c_ends_a_call_and_its_work(call, python):
    process = python(f"""
        import signal, time, numpy as np, qsolve
        signal.signal(signal.SIGINT, signal.default_int_handler)
        def spin(_):
            while True: pass
        print(qsolve.solve(8).status, flush=True)
        try:
            {call}
        except KeyboardInterrupt:
            time.sleep(0.5)
            before = time.process_time()
            time.sleep(0.5)
            print("idle" if time.process_time() - before < 0.1 else "busy", qsolve.solve(8).status)
    """)
    assert process.stdout.readline() == "solved\n"
    time.sleep(0.4)
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=60)[0] == "idle solved\n"
    assert process.returncode == 0


def test_an_interrupted_batch_keeps_its_runs(python, tmp_path):
    process = python("""
        import signal, qsolve
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            qsolve.batch([8, qsolve.problem("costas", 32)], runs=1, path="runs.jsonl")
        except KeyboardInterrupt as interrupt:
            print(interrupt.runs.problem.tolist())
    """)
    path = tmp_path / "runs.jsonl"
    while not (path.exists() and path.read_text()):
        assert process.poll() is None
        time.sleep(0.05)
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=60)[0] == "['queens']\n"


def test_a_batch_resumes_at_once_after_ctrl_c_in_a_slow_strategy(python):
    process = python("""
        import os, signal, time, qsolve
        signal.signal(signal.SIGINT, signal.default_int_handler)
        @qsolve.strategy(revision="1")
        def slow(walk):
            if is_first:
                os.kill(os.getpid(), signal.SIGINT)
                time.sleep(1)
        for is_first in (True, False):
            try:
                print(len(qsolve.batch(20, slow(restarts=0), start="random", path="runs.jsonl")))
            except KeyboardInterrupt:
                print("interrupted")
    """)
    assert process.communicate(timeout=60)[0] == "interrupted\n20\n"


@pytest.mark.parametrize("problem", ["problem('costas', 32)", "Problem(9, lambda order: order[0])"])
def test_python_goes_on_and_exits_while_a_daemon_thread_searches(problem, python):
    process = python(f"""
        import threading, time, qsolve
        threading.Thread(target=qsolve.solve, args=[qsolve.{problem}], daemon=True).start()
        time.sleep(0.3)
        print(qsolve.count(8))
    """)
    assert (process.communicate(timeout=60)[0], process.returncode) == ("92\n", 0)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_multiprocessing_after_a_solve_does_not_hang(method, python):
    process = python(f"""
        import multiprocessing, qsolve

        @qsolve.strategy
        def descent(walk, sample=9):
            while True:
                walk.apply(walk.best_move(sample=sample)[0])

        def work(strategy):
            return qsolve.solve(100_000).status, qsolve.count(10), qsolve.solve(20, strategy)

        if __name__ == "__main__":
            work(descent)
            with multiprocessing.get_context("{method}").Pool(2) as pool:
                for status, count, result in pool.map(work, [descent(sample=30)] * 2):
                    print(status, count, result.strategy)
    """)
    assert process.communicate(timeout=60)[0] == "solved 724 descent:sample=30\n" * 2
