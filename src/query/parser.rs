//! Reads CQL in the usual spellings of the Corpus Workbench, Sketch Engine and Poliqarp. What those have and freqdict
//! lacks is refused by its name.

use icu_normalizer::ComposingNormalizerBorrowed;

use super::scanner::Scanner;
use super::syntax::{
    Constraint, FieldTest, Flags, MAX_LABELS, Node, Query, Search, Stand, Structure, Test, ValuePattern,
};
use super::{MAX_MATCH, TokenAttribute};
use crate::error::{Failure, Result};
use crate::phrase::{Phrase, phrase};
use crate::text::tags::Attribute;

const MAX_BYTES: usize = 20_000;
/// Of brackets, and of operators that stand in a row.
const MAX_DEPTH: usize = 30;
/// The words that end a pattern.
const KEYWORDS: [&str; 2] = ["within", "containing"];
/// How something that is not supported begins, what it is, and what to do instead.
const UNSUPPORTED: [(&str, &str, &str); 12] = [
    ("@", "a target marker", "leave it out"),
    ("$", "a variable or a word list", "compare labelled tokens, as in a:[] b:[] :: a.case = b.case"),
    ("/", "a macro or a region expression", "write the pattern out"),
    ("(?=", "a lookahead", "match the token itself"),
    ("[:", "a lookahead", "match the token itself"),
    ("~", "a thesaurus lookup", "`freqdict sketch --similar` lists the words"),
    ("meta", "Poliqarp's `meta`", "write within <doc FIELD=\"VALUE\"/>"),
    ("expand", "`expand to`", "write <s/> containing QUERY"),
    ("cut", "`cut`", "give a number of lines"),
    ("sort", "`sort by`", "sort the lines by their left or right side"),
    ("group", "`group by`", "count the hits by an attribute"),
    ("TAB", "a TAB query", "write the pattern with []{0,n} between its tokens"),
];

pub fn parse(written: &str) -> Result<Query> {
    if written.len() > MAX_BYTES {
        return Err(Failure::Usage(phrase!("the query is over the limit of {MAX_BYTES} bytes", MAX_BYTES).into()));
    }
    let text = ComposingNormalizerBorrowed::new_nfc().normalize(written);
    let mut parser =
        Parser { scanner: Scanner::new(&text), depth: 0, labels: Vec::new(), inline: Vec::new(), comparisons: 0 };
    let query = parser.query()?;
    parser.scanner.eat(";");
    if parser.scanner.rest().is_empty() { Ok(query) } else { Err(parser.unexpected("the query should end here")) }
}

/// Any text as a string of a query.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\\\""))
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    depth: usize,
    /// The labels of the pattern that is being read.
    labels: Vec<String>,
    /// The comparisons with other tokens that stood inside its tokens' brackets.
    inline: Vec<Constraint>,
    /// Rises with each of those, so that a quantifier can tell whether it covers one.
    comparisons: usize,
}

impl Parser<'_> {
    fn unexpected(&self, otherwise: impl Into<Phrase>) -> Failure {
        let is_next = |start: &str| {
            if start.starts_with(char::is_alphabetic) {
                self.scanner.peek_name() == start
            } else {
                self.scanner.rest().starts_with(start)
            }
        };
        match UNSUPPORTED.iter().find(|(start, ..)| is_next(start)) {
            Some((_, what, instead)) => self.scanner.error(phrase!(
                "{what} is not supported; {instead}",
                what = Phrase::from(*what),
                instead = Phrase::from(*instead)
            )),
            None => self.scanner.error(otherwise),
        }
    }

    fn deeper(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            Err(self.scanner.error(phrase!("it is nested over {MAX_DEPTH} deep", MAX_DEPTH)))
        } else {
            Ok(())
        }
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let depth = self.depth;
        self.deeper()?;
        read(self).inspect(|_| self.depth = depth)
    }

    /// Runs `read`, and takes its steps back if it finds nothing.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let before = self.scanner;
        read(self).or_else(|| {
            self.scanner = before;
            None
        })
    }

    fn query(&mut self) -> Result<Query> {
        let mut query = self.operand()?;
        while let Some((stand, is_negated)) = self.attempt(Self::filter_keyword) {
            self.deeper()?;
            let other = match self.attempt(|parser| structure(parser.scanner.name())) {
                Some(structure) => Query::Regions(structure),
                None if self.scanner.eat_name("doc") || self.scanner.eat_name("text") => Query::Documents(Vec::new()),
                None if self.scanner.rest().starts_with(|c: char| c.is_ascii_digit())
                    && !self.scanner.rest()[1..].starts_with(':') =>
                {
                    return Err(self
                        .scanner
                        .error("`within` a number of tokens is not supported; write []{0,n} between them"));
                }
                None => self.operand()?,
            };
            query = match (query, other) {
                (Query::Search(search), Query::Regions(structure)) if matches!(stand, Stand::Within) && !is_negated => {
                    Query::Search(Search {
                        within: Some(search.within.map_or(structure, |own| own.min(structure))),
                        ..search
                    })
                }
                (query, other) => Query::Filter { query: Box::new(query), stand, is_negated, other: Box::new(other) },
            };
            // Sketch Engine puts the comparisons last.
            if let Query::Search(search) = &mut query {
                self.labels = search.labels.clone();
                self.add_constraint(search)?;
            }
        }
        Ok(query)
    }

    fn filter_keyword(&mut self) -> Option<(Stand, bool)> {
        let is_negated = self.scanner.eat("!") || self.scanner.eat_name("not");
        let stand = match self.scanner.name() {
            "within" => Stand::Within,
            "containing" => Stand::Containing,
            _ => return None,
        };
        Some((stand, is_negated ^ self.scanner.eat("!")))
    }

    fn operand(&mut self) -> Result<Query> {
        let opening = |bracket: &'static str, name: &'static str| {
            move |parser: &mut Self| (parser.scanner.eat(bracket) && parser.scanner.eat_name(name)).then_some(())
        };
        self.scanner.eat_name("MU");
        if self.attempt(opening("(", "meet")).is_some() {
            return self.nested(Self::meet);
        }
        if self.attempt(opening("(", "union")).is_some() {
            let union =
                self.nested(|parser| Ok(Query::Union(Box::new(parser.argument()?), Box::new(parser.argument()?))))?;
            return self.scanner.expect(")", "after the two parts of a union").map(|()| union);
        }
        if self.attempt(opening("[", "ws")).is_some() {
            let [lemma, relation, collocate] = self.strings("as in [ws(\"dom\", \"modifier\", \"stary\")]")?;
            return Ok(Query::Relation { lemma, relation, collocate });
        }
        if self.attempt(opening("[", "term")).is_some() {
            return self.strings("as in [term(\"osoba fizyczna\")]").map(|[term]| Query::Term(term));
        }
        if let Some(region) = self.region()? {
            return Ok(region);
        }
        if self.is_at_whole_query_in_brackets() {
            self.scanner.eat("(");
            let query = self.nested(Self::query)?;
            return self.scanner.expect(")", "to close the bracket").map(|()| query);
        }
        self.search(Self::either).map(Query::Search)
    }

    /// Whether a bracket opens that holds more than a group of tokens.
    fn is_at_whole_query_in_brackets(&self) -> bool {
        let (mut ahead, mut open, mut in_token) = (self.scanner, 0, false);
        while open > 0 || (ahead.at == self.scanner.at && ahead.rest().starts_with('(')) {
            let rest = ahead.rest();
            let is_own = ["::", "/>", "&"].iter().any(|sign| rest.starts_with(sign))
                || KEYWORDS.iter().chain(&["meet", "union"]).any(|&name| ahead.peek_name() == name);
            if is_own && !in_token {
                return true;
            }
            if !matches!(ahead.string(), Ok(None)) || !ahead.name().is_empty() {
                if ahead.rest().len() == rest.len() {
                    break;
                }
                continue;
            }
            let Some(sign) = rest.chars().next() else { break };
            open += i32::from(sign == '(') - i32::from(sign == ')');
            in_token = (in_token || sign == '[') && sign != ']';
            ahead.eat(&rest[..sign.len_utf8()]);
        }
        false
    }

    /// The arguments of `ws` or `term`, and the brackets after them.
    fn strings<const N: usize>(&mut self, example: &'static str) -> Result<[String; N]> {
        let mut values = [const { String::new() }; N];
        for (index, value) in values.iter_mut().enumerate() {
            self.scanner.expect(if index == 0 { "(" } else { "," }, example)?;
            *value = self.scanner.string()?.ok_or_else(|| {
                self.scanner.error(phrase!("a quoted word is needed here, {example}", example = Phrase::from(example)))
            })?;
        }
        self.scanner.expect(")", example).and_then(|()| self.scanner.expect("]", example)).map(|()| values)
    }

    /// One part of a `meet` or a `union`.
    fn argument(&mut self) -> Result<Query> {
        if self.is_at_whole_query_in_brackets() { self.operand() } else { self.search(Self::atom).map(Query::Search) }
    }

    fn meet(&mut self) -> Result<Query> {
        let (query, is_negated, other) =
            (Box::new(self.argument()?), self.scanner.eat_name("not"), Box::new(self.argument()?));
        let stand = match (
            self.attempt(|parser| structure(parser.scanner.name())),
            self.scanner.number(),
            self.scanner.number(),
        ) {
            (Some(structure), None, None) => Stand::InSame(structure),
            (None, Some(from), Some(to)) if from <= to => Stand::Near(from, to),
            _ => {
                return Err(self
                    .scanner
                    .error("a meet ends in two rising offsets or in s, as in (meet \"a\" \"b\" -3 3)"));
            }
        };
        self.scanner.expect(")", "to close the meet").map(|()| Query::Filter { query, stand, is_negated, other })
    }

    /// `<s/>`, `<p/>`, or `<doc/>` with conditions on its fields.
    fn region(&mut self) -> Result<Option<Query>> {
        let closed = |parser: &mut Self| {
            parser
                .scanner
                .eat("<")
                .then(|| structure(parser.scanner.name()))
                .flatten()
                .filter(|_| parser.scanner.eat("/>"))
        };
        if let Some(structure) = self.attempt(closed) {
            return Ok(Some(Query::Regions(structure)));
        }
        if self
            .attempt(|parser| {
                (parser.scanner.eat("<") && ["doc", "text"].contains(&parser.scanner.name())).then_some(())
            })
            .is_none()
        {
            return Ok(None);
        }
        let mut tests = Vec::new();
        while !self.scanner.eat("/>") {
            self.scanner.eat("&");
            let field = self.scanner.bare_value().to_owned();
            let Some((is_negated, is_literal)) = self.operator().filter(|_| !field.is_empty()) else {
                return Err(self
                    .scanner
                    .error("documents are chosen as in within <doc genre=\"fakt\" & year!=\"20..\"/>"));
            };
            tests.push(FieldTest { field, is_negated, value: self.value(Flags { is_literal, ..Flags::default() })? });
        }
        Ok(Some(Query::Documents(tests)))
    }

    fn search(&mut self, read: fn(&mut Self) -> Result<Node>) -> Result<Search> {
        let start = self.scanner;
        self.labels.clear();
        let pattern = read(self)?;
        match pattern.lengths() {
            (_, 0) => return Err(start.error("this pattern matches no token")),
            (least, _) if least > MAX_MATCH => {
                return Err(start.error(phrase!("a match has at most {MAX_MATCH} tokens", MAX_MATCH)));
            }
            _ => {}
        }
        let (within, inline) = (enclosing(&pattern), std::mem::take(&mut self.inline));
        let constraint = (!inline.is_empty()).then_some(Constraint::All(inline));
        let mut search = Search { pattern, labels: self.labels.clone(), constraint, within };
        self.add_constraint(&mut search).map(|()| search)
    }

    fn add_constraint(&mut self, search: &mut Search) -> Result<()> {
        if self.scanner.eat("::") || self.scanner.eat("&") {
            let own = self.logic(Self::comparison, Constraint::All, Constraint::Any, Constraint::Not)?;
            search.constraint = Some(Constraint::All(search.constraint.take().into_iter().chain([own]).collect()));
        }
        Ok(())
    }

    fn either(&mut self) -> Result<Node> {
        let mut branches = vec![self.sequence()?];
        while self.scanner.eat("|") {
            branches.push(self.sequence()?);
        }
        Ok(joined(branches, Node::Either))
    }

    fn sequence(&mut self) -> Result<Node> {
        let mut nodes = vec![self.repeated()?];
        let ends = |scanner: &Scanner<'_>| {
            scanner.rest().is_empty()
                || scanner.rest().starts_with(['|', ')', '&', ':', ';', '!'])
                || KEYWORDS.contains(&scanner.peek_name())
                || scanner.peek_name() == "not"
        };
        while !ends(&self.scanner) {
            nodes.push(self.repeated()?);
        }
        Ok(joined(nodes, Node::Sequence))
    }

    fn repeated(&mut self) -> Result<Node> {
        let (comparisons, node, place) = (self.comparisons, self.atom()?, self.scanner);
        let (least, most) = match () {
            () if self.scanner.eat("?") => (0, Some(1)),
            () if self.scanner.eat("*") => (0, None),
            () if self.scanner.eat("+") => (1, None),
            () if self.scanner.eat("{") => {
                let least = self.scanner.number();
                let most = if self.scanner.eat(",") { self.scanner.number() } else { least };
                self.scanner.expect("}", "to close the count, as in {1,3}")?;
                let (least, is_given, range) = (least.unwrap_or(0), least.or(most).is_some(), 0..=MAX_MATCH as i32);
                if !is_given
                    || !range.contains(&least)
                    || most.is_some_and(|most| most < least || !range.contains(&most))
                {
                    return Err(place
                        .error(phrase!("a count goes from a lower number to a higher, up to {MAX_MATCH}", MAX_MATCH)));
                }
                (least as u32, most.map(|most| most as u32))
            }
            () => return Ok(node),
        };
        match self.comparisons == comparisons {
            true => Ok(Node::Repeat { node: Box::new(node), least, most }),
            false => Err(place.error("a token that is compared with another inside its brackets cannot be repeated")),
        }
    }

    fn atom(&mut self) -> Result<Node> {
        let place = self.scanner;
        let labelled = |parser: &mut Self| {
            Some(parser.scanner.name())
                .filter(|name| !name.is_empty() && !parser.scanner.rest().starts_with("::") && parser.scanner.eat(":"))
        };
        let mut label = self.attempt(labelled).map(|name| self.label(name)).transpose()?;
        let is_supported = !["(?=", "[:"].iter().any(|start| self.scanner.rest().starts_with(start));
        if is_supported && label.is_none() && self.scanner.eat("(") {
            let group = self.nested(Self::either)?;
            return self.scanner.expect(")", "to close the group").map(|()| group);
        }
        if label.is_none() && (self.scanner.eat("</") || self.scanner.eat("<")) {
            let edge = structure(self.scanner.name()).filter(|_| self.scanner.eat(">"));
            return edge
                .map(Node::Edge)
                .ok_or_else(|| place.error("only <s>, </s>, <p> and </p> may stand among tokens"));
        }
        let is_bare_word = self.scanner.rest().starts_with(char::is_alphanumeric)
            && UNSUPPORTED.iter().all(|(start, ..)| *start != self.scanner.peek_name());
        let test = match () {
            () if is_supported && self.scanner.eat("[") => self.token_test(&mut label)?,
            () if is_bare_word || { self.scanner }.string()?.is_some() => {
                Test::Value(TokenAttribute::Word, self.value(Flags::default())?)
            }
            () => return Err(self.unexpected("a token is needed here, such as \"dom\", [] or [lemma=\"dom\"]")),
        };
        Ok(Node::Token { test, label })
    }

    fn label(&mut self, name: &str) -> Result<usize> {
        if !self.labels.iter().any(|known| known == name) {
            self.labels.push(name.to_owned());
        }
        let number = self.labels.iter().position(|known| known == name).filter(|&number| number < MAX_LABELS);
        number.ok_or_else(|| self.scanner.error(phrase!("a pattern has at most {MAX_LABELS} labels", MAX_LABELS)))
    }

    /// What stands between a token's square brackets. A comparison with an earlier token gives it a label.
    fn token_test(&mut self, label: &mut Option<usize>) -> Result<Test> {
        let mut tests = Vec::new();
        while !self.scanner.eat("]") {
            let compared = |parser: &mut Self| {
                let (attribute, (is_negated, _)) = (TokenAttribute::named(parser.scanner.name())?, parser.operator()?);
                Some((attribute, is_negated, parser.attempt(|parser| parser.labelled_attribute().ok())?))
            };
            match self.attempt(compared) {
                Some((attribute, is_negated, other))
                    if self.scanner.eat("&") || self.scanner.rest().starts_with(']') =>
                {
                    let own = label.map_or_else(|| self.label(&format!("#{}", self.comparisons)), Ok)?;
                    self.inline.push(Constraint::Compare { sides: [(own, attribute), other], is_equal: !is_negated });
                    (*label, self.comparisons) = (Some(own), self.comparisons + 1);
                }
                Some(_) => {
                    return Err(self.scanner.error("only `&` or `]` may follow a comparison with another token"));
                }
                None => {
                    tests.push(self.logic(Self::attribute_test, Test::All, Test::Any, Test::Not)?);
                    self.scanner.expect("]", "to close the token")?;
                    break;
                }
            }
        }
        Ok(joined(tests, Test::All))
    }

    /// Leaves joined by `|`, `&`, `!` and brackets.
    fn logic<T>(
        &mut self,
        leaf: fn(&mut Self) -> Result<T>,
        all: fn(Vec<T>) -> T,
        any: fn(Vec<T>) -> T,
        not: fn(Box<T>) -> T,
    ) -> Result<T> {
        let (mut alternatives, mut parts) = (Vec::new(), Vec::new());
        loop {
            let is_negated = std::iter::from_fn(|| self.scanner.eat("!").then_some(())).count() % 2 == 1;
            let part = match self.scanner.eat("(") {
                true => self
                    .nested(|parser| parser.logic(leaf, all, any, not))
                    .and_then(|part| self.scanner.expect(")", "to close the bracket").map(|()| part))?,
                false => leaf(self)?,
            };
            parts.push(if is_negated { not(Box::new(part)) } else { part });
            if !self.scanner.eat("&") {
                alternatives.push(joined(std::mem::take(&mut parts), all));
                if !self.scanner.eat("|") {
                    return Ok(joined(alternatives, any));
                }
            }
        }
    }

    /// Whether it is negated, and whether its value is to be taken letter for letter.
    fn operator(&mut self) -> Option<(bool, bool)> {
        let operators = [
            ("!==", (true, true)),
            ("==", (false, true)),
            ("!=", (true, false)),
            ("=", (false, false)),
            ("~~", (false, false)),
            ("~", (false, false)),
        ];
        operators.into_iter().find(|(sign, _)| self.scanner.eat(sign)).map(|(_, meaning)| meaning)
    }

    fn attribute(&mut self) -> Result<TokenAttribute> {
        match (TokenAttribute::named(self.scanner.peek_name()), self.scanner.peek_name()) {
            (Some(attribute), name) if self.scanner.eat(name) => Ok(attribute),
            (_, "") => Err(self
                .unexpected(phrase!("an attribute is needed here; there are {known}", known = TokenAttribute::NAMES))),
            (_, "ws" | "term") => {
                Err(self.scanner.error("`ws` and `term` stand alone, and cannot be a part of a pattern"))
            }
            (_, name) => Err(self.scanner.error(phrase!(
                "the attribute or function `{name}` is not supported; there are {known}",
                name,
                known = TokenAttribute::NAMES
            ))),
        }
    }

    fn attribute_test(&mut self) -> Result<Test> {
        let attribute = self.attribute()?;
        let (is_negated, is_literal) = self.needed_operator()?;
        let test = self.value_test(attribute, is_literal)?;
        Ok(if is_negated { Test::Not(Box::new(test)) } else { test })
    }

    fn needed_operator(&mut self) -> Result<(bool, bool)> {
        self.operator().ok_or_else(|| match self.scanner.peek_name() {
            name @ ("contains" | "matches") => {
                self.scanner.error(phrase!("`{name}` is not supported; write = and a regular expression", name))
            }
            _ => self.scanner.error("`=` or `!=` is needed here"),
        })
    }

    fn value_test(&mut self, attribute: TokenAttribute, is_literal: bool) -> Result<Test> {
        let place = self.scanner;
        if self.attempt(|parser| parser.labelled_attribute().ok()).is_some() {
            return Err(place.error("a comparison with another token must come first in its brackets, or after `::`"));
        }
        // These two hold only small letters, and a capital in the query would find nothing.
        let ignores_case = matches!(attribute, TokenAttribute::Lemma | TokenAttribute::LowerCase);
        let value = self.value(Flags { is_literal, ignores_case, ..Flags::default() })?;
        match attribute {
            TokenAttribute::Grammatical(own)
                if !own
                    .values()
                    .iter()
                    .chain(&["", "m"][..1 + usize::from(own == Attribute::Gender)])
                    .any(|known| value.matches(known)) =>
            {
                Err(place.error(phrase!("that is none of its values, which are {own}", own = own.values().join(", "))))
            }
            // In Poliqarp and in the Corpus Workbench, `pos` is the tag's class.
            TokenAttribute::PartOfSpeech => {
                Ok(Test::Any(vec![Test::Value(attribute, value.clone()), Test::Value(TokenAttribute::Class, value)]))
            }
            _ => Ok(Test::Value(attribute, value)),
        }
    }

    fn value(&mut self, mut flags: Flags) -> Result<ValuePattern> {
        let place = self.scanner;
        let written = match self.scanner.string()? {
            Some(written) => written,
            None if self.scanner.rest().starts_with(char::is_alphanumeric) => self.scanner.bare_value().to_owned(),
            None => return Err(self.unexpected("a value in quotation marks is needed here")),
        };
        if !self.scanner.rest().starts_with("/>") && (self.scanner.eat("%") || self.scanner.eat("/")) {
            let (at_flags, letters) = (self.scanner, self.scanner.name());
            if letters.is_empty() || letters.contains(|letter| !"cdliI".contains(letter)) {
                return Err(
                    at_flags.error("the flags are %c or /i for any case, %d for any diacritics, and %l for plain text")
                );
            }
            flags.ignores_case |= letters.contains(['c', 'i']);
            flags.ignores_diacritics |= letters.contains('d');
            flags.is_literal |= letters.contains('l');
        }
        ValuePattern::new(&written, flags).map_err(|error| {
            let cause = error.to_string().lines().last().unwrap_or_default().trim_start_matches("error: ").to_owned();
            place.error(phrase!(
                "this is no regular expression ({cause}); a backslash before a sign makes it plain",
                cause
            ))
        })
    }

    fn known_label(&mut self) -> Result<usize> {
        let name = self.scanner.peek_name();
        match self.labels.iter().position(|known| known == name) {
            Some(label) if self.scanner.eat(name) => Ok(label),
            _ if ["match", "matchend"].contains(&name) => Err(self.scanner.error(
                "`match` is not supported; label the token, or choose documents by within <doc FIELD=\"VALUE\"/>",
            )),
            _ if self.scanner.rest()[name.len()..].starts_with('(') => {
                Err(self.scanner.error(phrase!("the function `{name}` is not supported", name)))
            }
            _ => Err(self.unexpected("a label of the pattern is needed here, as in a:[] b:[] :: a.case = b.case")),
        }
    }

    fn labelled_attribute(&mut self) -> Result<(usize, TokenAttribute)> {
        let label = self.known_label()?;
        self.scanner.expect(".", "before the attribute")?;
        Ok((label, self.attribute()?))
    }

    fn comparison(&mut self) -> Result<Constraint> {
        let label = self.known_label()?;
        if !self.scanner.eat(".") {
            return Ok(Constraint::IsSet(label));
        }
        let (attribute, (is_negated, is_literal)) = (self.attribute()?, self.needed_operator()?);
        if self.scanner.rest()[self.scanner.peek_name().len()..].starts_with('.') {
            return Ok(Constraint::Compare {
                sides: [(label, attribute), self.labelled_attribute()?],
                is_equal: !is_negated,
            });
        }
        let test = self.value_test(attribute, is_literal)?;
        Ok(Constraint::Passes(label, if is_negated { Test::Not(Box::new(test)) } else { test }))
    }
}

fn structure(name: &str) -> Option<Structure> {
    match name {
        "s" => Some(Structure::Sentence),
        "p" => Some(Structure::Paragraph),
        _ => None,
    }
}

fn joined<T>(parts: Vec<T>, join: fn(Vec<T>) -> T) -> T {
    <[T; 1]>::try_from(parts).map_or_else(join, |[only]| only)
}

/// `<s> []* </s>` is one sentence, and not several.
fn enclosing(pattern: &Node) -> Option<Structure> {
    let Node::Sequence(nodes) = pattern else { return None };
    match &nodes[..] {
        [Node::Edge(first), inside @ .., Node::Edge(last)]
            if first == last && !inside.iter().any(|node| matches!(node, Node::Edge(_))) =>
        {
            Some(*first)
        }
        _ => None,
    }
}
