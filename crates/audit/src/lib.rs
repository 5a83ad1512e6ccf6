//! The hash-chained log and its verifier
