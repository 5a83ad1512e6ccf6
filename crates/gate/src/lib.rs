//! Policy, proposals, running and disclosure
