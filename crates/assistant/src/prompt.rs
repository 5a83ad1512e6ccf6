//! The text that a model is given. Everything that came from a person, a model or a database is
//! inside JSON, so none of it can pose as Sluice's own words or start a CLI's command.

use serde_json::{Value, json};
use sluice_gate::Said;

/// About 60,000 tokens, which leaves any model room for its own turn.
const HISTORY_BYTES: usize = 240_000;

const OWN_INSTRUCTIONS: &str = "\
You are the assistant in Sluice, a database client. You talk with one person about one database \
connection, and you have no tools but Sluice's.

- `@name` or `@schema.name` in the person's message names a table. It is never a file.
- Answer in Markdown, briefly, in the person's language. Put SQL in ```sql fences, in this \
engine's dialect: the person can run it from there.
- The person sees every tool call and its full result, even when the values are withheld from you. \
Do not repeat rows, and never guess or invent a withheld value: say what the result shows.
- After you propose a write, say what it would do and end your turn. The person decides next.";

pub(crate) fn instructions(briefing: &Value) -> String {
    let now = jiff::Zoned::now().strftime("%A %Y-%m-%d %H:%M %:z").to_string();
    format!(
        "{OWN_INSTRUCTIONS}\n\n{}\n\nThe person's time is {now}.\n\nThe connection, as data:\n{briefing}",
        sluice_tools::INSTRUCTIONS
    )
}

pub(crate) struct Replay {
    pub text: String,
    /// How many of the oldest items did not fit.
    pub left_out: usize,
}

/// The newest part of the conversation that fits. Its last item is always there, whole.
pub(crate) fn replay(history: &[Said]) -> Replay {
    let mut lines = Vec::new();
    let mut bytes = 0;
    for line in history.iter().rev().map(line) {
        bytes += line.len();
        if bytes > HISTORY_BYTES && !lines.is_empty() {
            break;
        }
        lines.push(line);
    }
    let left_out = history.len() - lines.len();
    if left_out > 0 {
        let note =
            format!("The first {left_out} items of this conversation are left out for length.");
        lines.push(line(&Said::Note(note)));
    }
    lines.reverse();
    let text = format!(
        "The conversation so far follows, one JSON object a line: what the person said, what you \
         said, the tools that you called, and notes from Sluice. Reply to its end, in Markdown and \
         not in JSON.\n\n{}\n",
        lines.join("\n")
    );
    Replay { text, left_out }
}

fn line(said: &Said) -> String {
    // Nested as JSON where it is JSON, which spares the model a layer of escapes.
    let nested = |text: &String| match serde_json::from_str::<Value>(text) {
        Ok(_) if !text.contains('\n') => text.clone(),
        _ => json!(text).to_string(),
    };
    match said {
        Said::Person(text) => json!({ "person": text }).to_string(),
        Said::Model(text) => json!({ "you": text }).to_string(),
        Said::Note(text) => json!({ "sluice": text }).to_string(),
        Said::Tool { name, arguments, reply } => format!(
            r#"{{"tool":{},"arguments":{},"reply":{}}}"#,
            json!(name),
            nested(arguments),
            nested(reply)
        ),
    }
}
