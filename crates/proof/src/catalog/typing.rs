//! PostgreSQL picks operators, overloads and casts by type. The proof does not infer types: it
//! keeps the set of those that can occur anywhere in the statement, and rules out only what needs
//! a type outside that set.

use std::collections::{HashMap, HashSet};

use sluice_types::facts::{Kind, Object, Parameter, TypeId, Typing};

use super::step::Trail;

/// Types below this came with the server, and can occur in any statement.
const FIRST_USER_TYPE: TypeId = 16_384;

/// text, json and jsonb. `||`, `quote_literal` and `to_json` cast to them by themselves.
const UNWRITTEN_TARGETS: [TypeId; 3] = [25, 114, 3802];

/// Each has a built-in form for text and for rows, which wins when no operand has a type yet.
const COMPARISONS: [&str; 6] = ["=", "<>", "<", "<=", ">", ">="];

#[derive(Default)]
pub struct Types {
    in_play: HashMap<TypeId, Trail>,
    targets: HashSet<TypeId>,
}

pub fn is_users(id: TypeId) -> bool {
    id >= FIRST_USER_TYPE
}

impl Types {
    pub fn add(&mut self, id: TypeId, trail: &Trail) {
        self.in_play.entry(id).or_insert_with(|| trail.clone());
    }

    pub fn add_target(&mut self, id: TypeId) {
        self.targets.insert(id);
    }

    fn can_occur(&self, id: TypeId) -> bool {
        !is_users(id) || self.in_play.contains_key(&id)
    }

    pub fn may_choose_operator(&self, symbol: &str, operator: &Typing) -> bool {
        let can_be_given = |operand: &Parameter| {
            operand.accepts.as_ref().is_none_or(|ids| ids.iter().any(|&id| self.can_occur(id)))
        };
        !COMPARISONS.contains(&symbol)
            || operator.parameters.len() != 2
            || operator.parameters.iter().any(can_be_given)
    }

    /// If a cast or an operator class can apply, how the statement came by its type.
    pub fn trail_to_hook(&self, hook: &Object) -> Option<Trail> {
        let Typing { id: target, parts: sources, implicit, .. } = &hook.typing;
        let asked_for = *implicit
            || hook.kind != Kind::Cast
            || self.targets.contains(target)
            || UNWRITTEN_TARGETS.contains(target);
        let mut types = sources.iter().chain([target]);
        (asked_for && types.clone().all(|&id| self.can_occur(id)))
            .then(|| types.find_map(|id| self.in_play.get(id)).cloned().unwrap_or_default())
    }
}

pub fn takes(function: &Typing, arguments: usize) -> bool {
    let count = function.parameters.len();
    arguments + function.optional >= count && (arguments <= count || function.variadic)
}

/// Whether `t.f` can mean `f(t)` when `t` is a row.
pub fn takes_a_row(function: &Typing) -> bool {
    function.parameters.first().is_some_and(|parameter| !parameter.scalar)
}
