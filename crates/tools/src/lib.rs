//! The agents' tools, defined once and served over MCP. They decide nothing: `gate` does.

mod arguments;
mod definitions;
mod http;
mod mcp;
mod toolbox;
mod transcribe;

pub use definitions::INSTRUCTIONS;
pub use http::{HttpServer, serve_http};
pub use mcp::serve_stdio;
pub use toolbox::Toolbox;
