//! The agents' tools, in process and over MCP
