use std::{env, path::PathBuf};

/// A file that the set-up script installs under the user's cache folder, if it is there.
pub(crate) fn cached_install(relative: &str) -> Option<PathBuf> {
    let in_home = || Some(PathBuf::from(env::var_os("HOME")?).join(".cache"));
    let cache = env::var_os("XDG_CACHE_HOME").filter(|it| !it.is_empty()).map(PathBuf::from);
    Some(cache.or_else(in_home)?.join("sluice").join(relative)).filter(|path| path.is_file())
}
