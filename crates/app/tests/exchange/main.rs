//! Export and import, through a real gate and data folder.

mod archive;
mod dbeaver;
mod desk;
mod dotenv;
mod files;
mod libpq;
mod my_cnf;
mod servers;
