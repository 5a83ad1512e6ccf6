//! Reads a tool call's arguments, and says exactly what is wrong with bad ones.

use rmcp::model::JsonObject;
use serde_json::Value;
use sluice_gate::Request;
use sluice_types::{Code, Context, Error, Result, Scope};

use crate::definitions::{DEFINITIONS, Kind};

pub(crate) struct Arguments {
    pub connection: Option<String>,
    pub scope: Scope,
    pub request: Request,
}

pub(crate) fn read(tool: &str, given: &JsonObject) -> Result<Arguments> {
    let Some(definition) = DEFINITIONS.iter().find(|definition| definition.name == tool) else {
        let names: Vec<_> = DEFINITIONS.iter().map(|definition| definition.name).collect();
        return Err(bad(format!("There is no such tool. The tools are: {}.", names.join(", "))));
    };
    let mut fields = JsonObject::from_iter([("tool".into(), tool.into())]);
    // Some clients send every optional argument, as null.
    for (name, value) in given.iter().filter(|(_, value)| !value.is_null()) {
        // A misspelt `database` must not send a statement to the default one.
        let Some((_, kind, _)) = definition.parameters().find(|(known, ..)| known == name) else {
            let names: Vec<_> = definition.parameters().map(|(name, ..)| *name).collect();
            let takes = if names.is_empty() { "none".into() } else { names.join(", ") };
            return Err(bad(format!("{tool} has no argument `{name:.40}`. It takes: {takes}.")));
        };
        let (fits, expected) = match kind {
            Kind::Text | Kind::Check => (value.is_string(), "a string"),
            Kind::Count => (value.is_u64(), "a whole number, 0 or more"),
            Kind::Flag => (value.is_boolean(), "true or false"),
            Kind::Texts => (
                value.as_array().is_some_and(|items| items.iter().all(Value::is_string)),
                "an array of strings",
            ),
        };
        if !fits {
            return Err(bad(format!("`{name}` must be {expected}.")));
        }
        fields.insert(name.clone(), value.clone());
    }
    let name = |key| given.get(key)?.as_str().filter(|name| !name.is_empty()).map(str::to_owned);
    Ok(Arguments {
        connection: name("connection"),
        scope: Scope { database: name("database"), schema: name("schema") },
        request: serde_json::from_value(fields.into())
            .context(Code::BadInput, format_args!("Bad arguments for {tool}"))?,
    })
}

fn bad(message: String) -> Error {
    Error::new(Code::BadInput, message)
}
