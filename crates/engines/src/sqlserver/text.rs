//! The little that a session needs to know of a batch's text. No verdict rests on it.

/// Reserved words of statements that write or end a transaction. A MERGE holds one of them too.
const WRITING: &str = "ALTER BACKUP COMMIT CREATE DELETE DENY DROP GRANT INSERT INTO KILL \
    RECONFIGURE RESTORE REVOKE ROLLBACK SHUTDOWN TRUNCATE UPDATE UPDATETEXT WRITETEXT";
/// With those, the words that open any statement other than a query. TRIGGER and CONVERSATION
/// stand for the statements whose first word is not reserved.
const OTHER_STATEMENTS: &str = "BEGIN CHECKPOINT CLOSE CONVERSATION DBCC DEALLOCATE DECLARE EXEC \
    EXECUTE GOTO IF OPEN PRINT RAISERROR RECEIVE REVERT SAVE SET THROW TRIGGER USE WAITFOR WHILE";

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// The words outside quotes and comments, in upper case, each with its depth in parentheses.
fn words(mut sql: &str) -> impl Iterator<Item = (String, i32)> {
    let mut depth = 0;
    std::iter::from_fn(move || {
        loop {
            let first = sql.chars().next()?;
            let rest = &sql[first.len_utf8()..];
            sql = match first {
                // A doubled quote reads as two strings, which comes to the same.
                '\'' | '"' => rest.split_once(first)?.1,
                '[' => after_brackets(rest)?,
                '-' if rest.starts_with('-') => rest.split_once(['\n', '\r'])?.1,
                '/' if rest.starts_with('*') => after_comment(&rest[1..])?,
                '(' | ')' => {
                    depth += if first == '(' { 1 } else { -1 };
                    rest
                }
                '0'..='9' => after_number(sql),
                _ if first.is_alphabetic() || "_@#".contains(first) => {
                    let in_word = |c: char| c.is_alphanumeric() || "_@#$".contains(c);
                    let (word, after) =
                        sql.split_at(sql.find(|c| !in_word(c)).unwrap_or(sql.len()));
                    sql = after;
                    return Some((word.to_uppercase(), depth));
                }
                _ => rest,
            };
        }
    })
}

/// A word needs no space after a number, as in `1eCOMMIT` or `0xROLLBACK`.
fn after_number(sql: &str) -> &str {
    match sql.strip_prefix("0x").or_else(|| sql.strip_prefix("0X")) {
        Some(hex) => hex.trim_start_matches(|c: char| c.is_ascii_hexdigit()),
        None => {
            let rest = sql.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
            rest.strip_prefix(['e', 'E']).unwrap_or(rest)
        }
    }
}

fn after_brackets(mut sql: &str) -> Option<&str> {
    loop {
        sql = sql.split_once(']')?.1;
        let Some(rest) = sql.strip_prefix(']') else { return Some(sql) };
        sql = rest;
    }
}

/// Comments nest.
fn after_comment(sql: &str) -> Option<&str> {
    let (mut open, mut at) = (1, 0);
    while open > 0 {
        let step = match sql.as_bytes().get(at..at + 2)? {
            b"/*" => 1,
            b"*/" => -1,
            _ => 0,
        };
        open += step;
        at += if step == 0 { 1 } else { 2 };
    }
    sql.get(at..)
}

pub(super) fn writing_word(sql: &str) -> Option<String> {
    words(sql).map(|(word, _)| word).find(|word| is_among(word, WRITING))
}

pub(super) fn may_change_quoting(sql: &str) -> bool {
    let mentions = |list| words(sql).any(|(word, _)| is_among(&word, list));
    mentions("QUOTED_IDENTIFIER ANSI_DEFAULTS") && mentions("OFF")
}

/// True only for a batch that is one query and nothing more, so that stopping it loses only rows.
pub(super) fn is_one_query(sql: &str) -> bool {
    let (mut previous, mut queries) = (String::new(), 0);
    for (word, depth) in words(sql) {
        let opens_badly = previous.is_empty() && word != "SELECT" && word != "WITH";
        if opens_badly || is_among(&word, WRITING) || is_among(&word, OTHER_STATEMENTS) {
            return false;
        }
        let joined = matches!(previous.as_str(), "UNION" | "ALL" | "EXCEPT" | "INTERSECT");
        queries += i32::from(word == "SELECT" && depth == 0 && !joined);
        previous = word;
    }
    queries <= 1
}
