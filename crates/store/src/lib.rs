//! Connections, settings, conversations, proposals and secrets on disk
