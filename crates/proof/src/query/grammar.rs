//! The core grammar: lowered tokens, and sqlparser's parse of them.

use std::ops::Range;

use sqlparser::{
    ast::{Expr, Ident, ObjectName, Value},
    dialect::Dialect,
    keywords::Keyword,
    parser::{Parser, ParserError},
    tokenizer::{Location, Span, Token, TokenWithSpan, Word},
};

use super::{names::Names, walk::Walk};
use crate::{
    hold::{Held, Why},
    tokens::{MAX_DEPTH, Tokens},
};

/// A tree is far larger than its text, so lists and chains are parsed in runs of about this many tokens.
pub const RUN: usize = 256;
/// A level of brackets or of CASE costs sqlparser up to two steps, on top of a few for the query.
const RECURSION_LIMIT: usize = 4 * MAX_DEPTH + 16;
/// A tree is dropped recursively, and a chain of operators is as deep as it is long.
const STACK_FOR_EACH_TOKEN: usize = 512;
/// Enough for the deepest nesting in a debug build, so that sqlparser never moves to a small stack.
const STACK_FOR_NESTING: usize = 96 << 20;
/// The tree of so few tokens fits in the headroom that sqlparser always keeps.
const FEW_TOKENS: usize = 400;

/// Lowered tokens. Each has no text, only a span that gives the indexes of the tokens it stands for.
pub struct Core {
    list: Vec<TokenWithSpan>,
    /// The open parentheses and CASEs, innermost last.
    levels: Vec<Level>,
    /// Where the expression outside all of them starts.
    outer_run: usize,
}

struct Level {
    start: usize,
    /// Where its list, or its latest expression, starts.
    run: usize,
}

/// The tokens that a name in the tree stands for. Empty for a placeholder.
pub fn origin(name: &Ident) -> Range<usize> {
    let Location { line, column } = name.span.start;
    (line as usize).saturating_sub(1)..column as usize
}

impl Core {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { list: Vec::with_capacity(capacity), levels: Vec::new(), outer_run: 0 }
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn last(&self) -> Option<&Token> {
        self.list.last().map(|last| &last.token)
    }

    pub fn ends_with(&self, keyword: Keyword) -> bool {
        matches!(self.last(), Some(Token::Word(word)) if word.keyword == keyword)
    }

    pub fn ends_with_name(&self) -> bool {
        self.ends_with(Keyword::NoKeyword)
    }

    /// Whether the last few tokens are a JOIN and its table.
    pub fn is_joining(&self) -> bool {
        let mut keywords = self.list.iter().rev().take(4).map_while(|token| match &token.token {
            Token::Word(word) => Some(word.keyword),
            _ => None,
        });
        keywords.find(|keyword| !matches!(keyword, Keyword::NoKeyword | Keyword::AS))
            == Some(Keyword::JOIN)
    }

    pub fn push(&mut self, token: Token, at: usize) {
        let (start, run) = (self.len(), self.len() + 1);
        let keyword = if let Token::Word(word) = &token { Some(word.keyword) } else { None };
        match (&token, keyword, self.levels.last_mut()) {
            (Token::LParen, ..) | (_, Some(Keyword::CASE), _) => {
                self.levels.push(Level { start, run })
            }
            (Token::RParen, ..) | (_, Some(Keyword::END), _) => _ = self.levels.pop(),
            (_, Some(_), Some(level)) => level.run = run,
            (_, Some(_), None) | (Token::Comma, _, None) => self.outer_run = run,
            _ => {}
        }
        self.place(token, at..at);
    }

    /// Whether the innermost CASE has grown long, and its latest branch is whole.
    pub fn is_long_case(&self) -> bool {
        self.levels.last().is_some_and(|level| {
            self.len() - level.start > RUN && self.list[level.run - 1].token == word(Keyword::THEN)
        })
    }

    /// If the list or chain before the last token has grown long, parses it and leaves a constant.
    pub fn fold(&mut self, loose: bool, at: usize, tokens: &Tokens, names: &mut Names) -> Held {
        let start = self.levels.last().map_or(self.outer_run, |level| level.run);
        if self.len() - start <= RUN {
            return Ok(());
        }
        let chain = start..self.len() - 1;
        let mut run = Self::with_capacity(chain.len() + 2);
        run.list.extend(self.list.drain(chain));
        if !loose {
            run.push(Token::RParen, at);
            run.push(Token::LParen, at);
            run.list.rotate_right(1);
        }
        self.constant(at);
        self.list.swap(start, start + 1);
        run.parse(true, at, tokens, names)
    }

    pub fn keyword(&mut self, keyword: Keyword, at: usize) {
        self.push(word(keyword), at);
    }

    pub fn name(&mut self, origin: Range<usize>) {
        self.place(word(Keyword::NoKeyword), origin);
    }

    pub fn constant(&mut self, at: usize) {
        self.push(Token::Placeholder(String::new()), at);
    }

    fn place(&mut self, token: Token, origin: Range<usize>) {
        let location = Location::new(origin.start as u64 + 1, origin.end as u64);
        self.list.push(TokenWithSpan::new(token, Span::new(location, location)));
    }

    /// Among keywords: parses the expressions before the last comma, and leaves the comma.
    pub fn parse_finished(&mut self, at: usize, tokens: &Tokens, names: &mut Names) -> Held {
        if self.outer_run <= RUN {
            return Ok(());
        }
        let mut finished = Self::with_capacity(self.outer_run);
        finished.list.extend(self.list.drain(..self.outer_run - 1));
        self.outer_run = 1;
        finished.parse(true, at, tokens, names)
    }

    /// Parses and walks all that was emitted: one query, or if `loose`, any run of expressions.
    pub fn parse(&mut self, loose: bool, end: usize, tokens: &Tokens, names: &mut Names) -> Held {
        let count = self.len();
        let lowered = std::mem::replace(self, Self::with_capacity(0)).list;
        let work = || {
            let mut parser = Parser::new(&Grammar)
                .with_recursion_limit(RECURSION_LIMIT)
                .with_tokens_with_locations(lowered);
            let mut walk = Walk::new(tokens, names, end);
            let failed = |error, parser: &Parser| {
                let why = if error == ParserError::RecursionLimitExceeded {
                    Why::TooDeep
                } else {
                    Why::Unparsed
                };
                tokens
                    .hold(why, reported_index(&error).or_else(|| next_index(parser)).unwrap_or(end))
            };
            if !loose {
                let query = parser.parse_query().map_err(|error| failed(error, &parser))?;
                walk.query(*query)?;
            }
            while let Some(next) = next_index(&parser) {
                if !loose {
                    return tokens.unparsed(next);
                }
                if !parser.consume_token(&Token::Comma) {
                    walk.expression(parser.parse_expr().map_err(|error| failed(error, &parser))?)?;
                }
            }
            Ok(())
        };
        if count <= FEW_TOKENS {
            stacker::maybe_grow(256 << 10, 2 << 20, work)
        } else {
            stacker::grow(STACK_FOR_NESTING + count * STACK_FOR_EACH_TOKEN, work)
        }
    }
}

fn word(keyword: Keyword) -> Token {
    Token::Word(Word { value: String::new(), quote_style: None, keyword })
}

fn next_index(parser: &Parser) -> Option<usize> {
    let next = parser.peek_token_ref();
    (next.token != Token::EOF).then(|| next.span.start.line as usize - 1)
}

/// sqlparser gives an error's place only in its text.
fn reported_index(error: &ParserError) -> Option<usize> {
    let text = error.to_string();
    let line = text.rsplit_once("Line: ")?.1.split(',').next()?;
    line.parse::<usize>().ok()?.checked_sub(1)
}

#[derive(Debug)]
struct Grammar;

impl Dialect for Grammar {
    fn is_identifier_start(&self, _: char) -> bool {
        false
    }

    fn is_identifier_part(&self, _: char) -> bool {
        false
    }

    /// Lowering has settled what each word is. Left to itself, sqlparser would guess and backtrack.
    fn parse_prefix(&self, parser: &mut Parser) -> Option<Result<Expr, ParserError>> {
        let next = parser.peek_token_ref();
        let span = next.span;
        let keyword = match &next.token {
            Token::LParen => return None,
            Token::Word(word) if matches!(word.keyword, Keyword::NoKeyword | Keyword::CASE) => {
                Some(word.keyword)
            }
            Token::Placeholder(_) => None,
            _ => return Some(parser.expected_ref("an expression", next)),
        };
        parser.advance_token();
        let name = Ident::with_span(span, "");
        Some(match keyword {
            None => Ok(Expr::Value(Value::Null.with_span(span))),
            Some(Keyword::CASE) => parser.parse_case_expr(),
            Some(_) if parser.peek_token_ref().token == Token::LParen => {
                parser.parse_function(ObjectName::from(name))
            }
            Some(_) => Ok(Expr::Identifier(name)),
        })
    }

    /// Spares each argument a trial parse as `name => value`.
    fn supports_named_fn_args_with_expr_name(&self) -> bool {
        true
    }
}
