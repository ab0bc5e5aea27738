//! Compiles each of a user's strategies for each of their problems, whichever is added first.

use std::any::type_name;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use super::Registry;
use crate::Instance;
use crate::local::{LocalSearch, Problem, Strategy};
use crate::model::{Kind, Model};
use crate::problems::{AllInterval, Costas, MagicSquare, Qap};
use crate::queens::Queens;
use crate::run::Listing;

/// A [`Registry`] that still knows the types that were added to it, so that every strategy runs on
/// every problem as fast as the built-in ones do. It dereferences to the registry.
#[must_use]
pub struct Builder<Added> {
    registry: Registry,
    added: PhantomData<fn() -> Added>,
}

impl Registry {
    /// Adds a strategy, compiled for every problem.
    pub fn strategy<S: LocalSearch>(self) -> Builder<impl Additions> {
        Builder::<()>::of(self).strategy::<S>()
    }

    /// Adds a problem, and compiles every strategy for it.
    pub fn problem<M: Model + Send + 'static>(self, kind: Kind<M>) -> Builder<impl Additions> {
        Builder::<()>::of(self).problem(kind)
    }

    /// [`add_strategy`](Self::add_strategy), for a chain of calls.
    pub fn with<P: Problem + 'static>(mut self, strategy: Strategy<'static, P>) -> Self {
        self.add_strategy(strategy);
        self
    }

    fn compile<S: LocalSearch, P: Problem + 'static>(&mut self) {
        // A later strategy may have taken its name.
        let is_own = |listing: &&mut Arc<Listing>| listing.type_name == Some(type_name::<S>());
        if let Some(listing) = self.strategies.iter_mut().find(is_own) {
            Arc::make_mut(listing).compiled.push(Arc::new(Strategy::<P>::of::<S>().body));
        }
    }
}

impl<A: Additions> Builder<A> {
    fn of(registry: Registry) -> Self {
        Self { registry, added: PhantomData }
    }

    /// As [`Registry::strategy`].
    pub fn strategy<S: LocalSearch>(self) -> Builder<impl Additions> {
        let mut registry = self.registry;
        registry.put_strategy(Strategy::<Instance>::of::<S>(), Some(type_name::<S>()));
        A::compile_strategy::<S>(&mut registry);
        Builder::<AndStrategy<A, S>>::of(registry)
    }

    /// As [`Registry::problem`].
    pub fn problem<M: Model + Send + 'static>(mut self, kind: Kind<M>) -> Builder<impl Additions> {
        self.registry.put_problem(kind, Instance::compiled);
        A::compile_for::<M>(&mut self.registry);
        Builder::<AndProblem<A, M>>::of(self.registry)
    }

    /// As [`Registry::with`].
    pub fn with<P: Problem + 'static>(self, strategy: Strategy<'static, P>) -> Self {
        Self::of(self.registry.with(strategy))
    }

    /// The registry as a plain value.
    pub fn build(self) -> Registry {
        self.registry
    }
}

impl<A> Deref for Builder<A> {
    type Target = Registry;

    fn deref(&self) -> &Registry {
        &self.registry
    }
}

impl<A> DerefMut for Builder<A> {
    fn deref_mut(&mut self) -> &mut Registry {
        &mut self.registry
    }
}

/// The types that a [`Builder`] has been given so far.
pub trait Additions {
    /// Compiles a new strategy for every problem among them.
    fn compile_strategy<S: LocalSearch>(registry: &mut Registry);

    /// Compiles every strategy among them for a new problem.
    fn compile_for<P: Problem + 'static>(registry: &mut Registry);
}

impl Additions for () {
    fn compile_strategy<S: LocalSearch>(registry: &mut Registry) {
        registry.compile::<S, Queens>();
        registry.compile::<S, Qap>();
        registry.compile::<S, Costas>();
        registry.compile::<S, AllInterval>();
        registry.compile::<S, MagicSquare>();
    }

    fn compile_for<P: Problem + 'static>(_: &mut Registry) {}
}

struct AndStrategy<Earlier, S>(Earlier, S);

impl<Earlier: Additions, Own: LocalSearch> Additions for AndStrategy<Earlier, Own> {
    fn compile_strategy<S: LocalSearch>(registry: &mut Registry) {
        Earlier::compile_strategy::<S>(registry);
    }

    fn compile_for<P: Problem + 'static>(registry: &mut Registry) {
        Earlier::compile_for::<P>(registry);
        registry.compile::<Own, P>();
    }
}

struct AndProblem<Earlier, M>(Earlier, M);

impl<Earlier: Additions, Own: Problem + 'static> Additions for AndProblem<Earlier, Own> {
    fn compile_strategy<S: LocalSearch>(registry: &mut Registry) {
        Earlier::compile_strategy::<S>(registry);
        registry.compile::<S, Own>();
    }

    fn compile_for<P: Problem + 'static>(registry: &mut Registry) {
        Earlier::compile_for::<P>(registry);
    }
}
