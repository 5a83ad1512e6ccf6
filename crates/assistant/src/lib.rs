//! Model providers and the turn loop
