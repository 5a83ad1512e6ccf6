//! The `[sections]` that libpq's service file and MySQL's option file share. The two read a line's
//! value differently, so that is left to each.

use sluice_types::Result;

use super::found::bad;

pub(super) struct Section<'a> {
    pub name: &'a str,
    /// Trimmed, with their numbers, and without blank lines, comments and `!` directives.
    pub lines: Vec<(usize, &'a str)>,
}

pub(super) fn sections(text: &str) -> Result<Vec<Section<'_>>> {
    let mut sections: Vec<Section> = Vec::new();
    for (number, line) in (1..).zip(text.lines().map(str::trim_ascii)) {
        if line.trim().is_empty() || line.starts_with(['#', ';', '!']) {
            continue;
        }
        if let Some(heading) = line.strip_prefix('[') {
            let (name, _) = heading
                .split_once(']')
                .ok_or_else(|| bad(format!("The heading on line {number} has no closing ].")))?;
            sections.push(Section { name: name.trim(), lines: Vec::new() });
        } else {
            let section = sections.last_mut().ok_or_else(|| {
                bad(format!("Line {number} comes before any [heading]. Put a # before it."))
            })?;
            section.lines.push((number, line));
        }
    }
    Ok(sections)
}
