//! One table of commands for the window and the CLI
