//! Many jobs on all cores, answered in order: a file of boards, or `--compare`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::job::{Context, Job, verdict};
use crate::cli::Exit;
use crate::cli::progress::Progress;
use crate::notation::{Grouped, Seconds};
use crate::render::puzzle::letters;
use crate::render::table::table;
use crate::render::wrapping::paragraph;
use crate::run::Meter;
use crate::space::Order;
use crate::tiles::{Algorithm, Answer, Board};
use crate::{Result, Status, Stop};

/// Exits as the worst of the answers would.
pub(super) fn solve_all(
    context: &Context,
    boards: &[Board],
    algorithm: &Algorithm,
) -> Result<Exit> {
    let jobs: Vec<_> = boards.iter().map(|board| Job { board, algorithm }).collect();
    let (mut exit, mut number, mut hints) = (Exit::Done, 0_u64, BTreeSet::new());
    let is_finished = answer_in_order(context, &jobs, |job, answer| {
        (exit, number) = (exit.max(answer.stop.status().into()), number + 1);
        hints.extend(job.advice(&answer).filter(|_| answer.stop != Stop::Impossible));
        if context.console.style.json {
            return context.console.json(&context.json(job, &answer));
        }
        let moves = answer.moves.as_deref().filter(|moves| !moves.is_empty());
        let moves = moves.map(|moves| format!("; the blank goes {}", letters(moves)));
        let verdict = verdict(&answer);
        context
            .console
            .line(paragraph(&format!("{number}: {verdict}{}", moves.unwrap_or_default())))
    })?;
    hints.into_iter().for_each(|hint| context.console.note(hint));
    Ok(if is_finished { exit } else { Exit::Interrupted })
}

/// Exits as the best of the answers would.
pub(super) fn compare(context: &Context, board: &Board, algorithms: &[Algorithm]) -> Result<Exit> {
    let jobs: Vec<_> = algorithms.iter().map(|algorithm| Job { board, algorithm }).collect();
    // An algorithm is named once, above its heuristics: in the heading, if it is the only one.
    let mut named = Some(algorithms[0].search.order).filter(|_| {
        algorithms
            .iter()
            .all(|it| it.search.order == algorithms[0].search.order && it.heuristic.is_some())
    });
    let first = named.map_or("algorithm", Order::name);
    let heading = [first, "result", "length", "generated", "expanded", "frontier", "time"];
    let (mut exit, mut rows) = (Exit::GaveUp, vec![heading.map(String::from).to_vec()]);
    let is_finished = answer_in_order(context, &jobs, |job, answer| {
        exit = exit.min(answer.stop.status().into());
        let order = job.algorithm.search.order;
        if job.algorithm.heuristic.is_some() && named.replace(order) != Some(order) {
            rows.push(vec![order.to_string()]);
        }
        rows.push(row(job, &answer));
        if context.console.style.json {
            context.console.json(&context.json(job, &answer))
        } else {
            Ok(())
        }
    })?;
    if !context.console.style.json {
        context.console.line(table(&rows, 2))?;
    }
    Ok(if is_finished { exit } else { Exit::Interrupted })
}

fn row(job: Job, answer: &Answer) -> Vec<String> {
    let count =
        |count: Option<usize>| count.map_or("-".to_owned(), |n| Grouped(n as u64).to_string());
    vec![
        match job.algorithm.heuristic {
            Some(heuristic) => format!("  {}", heuristic.name()),
            None => job.algorithm.search.order.to_string(),
        },
        if answer.optimal { "optimal".to_owned() } else { answer.stop.to_string() },
        count(answer.moves.as_ref().map(Vec::len)),
        Grouped(answer.work.generated).to_string(),
        Grouped(answer.work.expanded).to_string(),
        count(answer.largest_frontier),
        Seconds(answer.elapsed.as_secs_f64()).to_string(),
    ]
}

/// Gives each job one thread, so that its time is its own, and reports an answer as soon as those
/// before it are in. Tells whether it got through without an interrupt.
fn answer_in_order(
    context: &Context,
    jobs: &[Job],
    mut report: impl FnMut(Job, Answer) -> Result<()> + Send,
) -> Result<bool> {
    let progress = Progress::bar(context.console, "solving", jobs.len() as u64);
    let interrupt = context.budget.interrupt.clone().unwrap_or_default();
    let (mut early, mut reported, mut is_whole) = (BTreeMap::new(), 0, true);
    let deliver = Mutex::new(|index, answer: Answer| {
        early.insert(index, answer);
        while let Some(answer) = early.remove(&reported) {
            is_whole &= answer.stop.status() != Status::Interrupted;
            progress.clear();
            report(jobs[reported], answer)?;
            reported += 1;
        }
        progress.advance(1);
        Ok(())
    });
    let next = AtomicUsize::new(0);
    let take_jobs = || -> Result<()> {
        while !interrupt.is_raised()
            && let index = next.fetch_add(1, Relaxed)
            && let Some(&job) = jobs.get(index)
        {
            context.console.ensure_read()?;
            let answer = answer(context, job)?;
            deliver.lock().expect("no thread has panicked")(index, answer)?;
        }
        Ok(())
    };
    let endings = rayon::broadcast(|_| take_jobs().inspect_err(|_| interrupt.raise()));
    endings.into_iter().collect::<Result<()>>()?;
    Ok(is_whole && reported == jobs.len())
}

fn answer(context: &Context, job: Job) -> Result<Answer> {
    let goal = context.goal.board(job.board.shape());
    let solver = context.solver(job, &goal, false);
    let mut meter = Meter::new(&context.table_budget);
    // The clock starts afresh once the tables are there. If they are not, it has run out.
    if solver.prepare(&mut meter)? {
        meter = Meter::new(&context.budget);
    }
    solver.solve(&mut meter)
}
