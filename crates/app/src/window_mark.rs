//! A file lock by which other processes tell that a window is open on a data folder.

use std::{
    fs::{File, TryLockError},
    path::Path,
};

use sluice_types::{Code, Context, Result};

const NAME: &str = "window.lock";

pub(crate) struct Mark {
    _lock: File,
}

impl Mark {
    pub fn set(home: &Path) -> Result<Self> {
        let path = home.join(NAME);
        let locked = File::options()
            .append(true)
            .read(true)
            .create(true)
            .open(&path)
            .and_then(|file| file.lock_shared().map(|()| file));
        Ok(Self {
            _lock: locked.context(Code::Store, format_args!("Cannot lock {}", path.display()))?,
        })
    }
}

pub fn is_window_open(home: &Path) -> bool {
    File::open(home.join(NAME))
        .is_ok_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock)))
}
