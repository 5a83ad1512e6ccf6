use std::path::PathBuf;

/// A path as people type it, in which `~` is their home folder.
pub(crate) fn expand(path: &str) -> PathBuf {
    match (path.strip_prefix("~/").or_else(|| path.strip_prefix("~\\")), dirs::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}
