//! Three servers, of which only the first is evidence about SQL Server itself.

mod imitation;
mod real;
mod rig;
mod scripted;
