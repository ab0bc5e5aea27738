//! Sliding puzzles.

use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use qsolve::space::Search;
use qsolve::tiles::{Algorithm, Board, Goal, Outcome};

use crate::call::{Call, Limits, Manner, locked};

/// A search that has not ended by here is better replaced than given more.
const MEMORY_LIMIT: u64 = 2_000_000_000;

#[derive(FromPyObject)]
pub struct Request {
    board: String,
    goal: String,
    algorithm: String,
    weight: f64,
    heuristic: Option<String>,
    /// Takes the tiles.
    estimate: Option<Py<PyAny>>,
    limits: Limits,
}

/// The outcome in JSON.
#[pyfunction]
pub fn puzzle(py: Python, request: Request, manner: Manner) -> PyResult<String> {
    let failure = Arc::new(Mutex::new(None));
    let shared = Arc::clone(&failure);
    let outcome = manner.run(py, move |call| solve(request, call, shared))?;
    if let Some(exception) = locked(&failure).take() {
        return Err(exception);
    }
    let moves = outcome.moves.iter().flatten().map(|direction| direction.letter());
    let fields = serde_json::json!({
        "status": outcome.status(),
        "stop_reason": outcome.stop,
        "moves": outcome.moves.is_some().then(|| String::from_iter(moves)),
        "optimal": outcome.optimal,
        "expanded": outcome.work.expanded,
        "generated": outcome.work.generated,
        "seconds": outcome.elapsed.as_secs_f64(),
    });
    Ok(fields.to_string())
}

fn solve(
    request: Request,
    call: &Arc<Call>,
    failure: Arc<Mutex<Option<PyErr>>>,
) -> qsolve::Result<Outcome> {
    let board: Board = request.board.parse()?;
    let goal = request.goal.parse::<Goal>()?.of(&board);
    let mut algorithm = match &*request.algorithm {
        "in-stages" => Algorithm::in_stages(),
        order => Algorithm::new(Search::new(order.parse()?).weight(request.weight)),
    };
    algorithm = algorithm.heuristic(request.heuristic.map(|name| name.parse()).transpose()?);
    algorithm = if request.limits.are_none() { algorithm.default_limit() } else { algorithm };
    let budget =
        request.limits.budget().memory_limit(MEMORY_LIMIT).interrupt(call.interrupt.clone());
    let Some(estimate) = request.estimate else {
        return board.solve_by(&algorithm, &goal, &budget);
    };

    let interrupt = call.interrupt.clone();
    let algorithm = algorithm.estimate(move |tiles| {
        // The search goes on for a moment after a failure, and its result is then dropped.
        if interrupt.is_raised() {
            return 0.0;
        }
        let asked =
            Python::attach(|py| estimate.bind(py).call1((PyTuple::new(py, tiles)?,))?.extract());
        asked.unwrap_or_else(|exception| {
            *locked(&failure) = Some(exception);
            interrupt.raise();
            0.0
        })
    });
    call.in_python(|_| board.solve_by(&algorithm, &goal, &budget))
}
