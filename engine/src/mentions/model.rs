//! Passages and mentions.

use std::ops::Range;

use rkyv::{Archive, Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Archive, Serialize, Deserialize)]
pub struct Mentions {
    /// In the order in which they start. An item of a list holds those that are nested in it.
    pub passages: Vec<Passage>,
    pub mentions: Vec<Mention>,
}

impl Mentions {
    pub fn passage_of(&self, mention: &Mention) -> &Passage {
        &self.passages[mention.passage as usize]
    }

    /// The mentions in one passage.
    pub fn within(&self, passage: u32) -> &[Mention] {
        let start = self.mentions.partition_point(|it| it.passage < passage);
        &self.mentions[start..self.mentions.partition_point(|it| it.passage <= passage)]
    }

    /// The index of the innermost passage around an offset.
    pub fn passage_at(&self, offset: usize) -> Option<u32> {
        let before =
            &self.passages[..self.passages.partition_point(|it| it.start as usize <= offset)];
        let mut block = before
            .iter()
            .enumerate()
            .rev()
            .take_while(|it| Some(it.1.block) == before.last().map(|it| it.block));
        block.find(|it| it.1.range().contains(&offset)).map(|it| it.0 as u32)
    }

    /// The headings above a passage, the nearest first.
    pub fn headings_over(&self, passage: u32) -> impl Iterator<Item = u32> {
        let above = |it: &u32| self.passages[*it as usize].heading;
        std::iter::successors(above(&passage), above)
    }
}

/// The least part of a page that a reader would fix.
#[derive(Clone, Debug, PartialEq, Eq, Archive, Serialize, Deserialize)]
pub struct Passage {
    pub form: Form,
    pub start: u32,
    pub end: u32,
    pub line: u32,
    pub end_line: u32,
    /// The first passage of the list, the table or the example that it is part of.
    pub block: u32,
    /// The heading of its section. For a heading, the one that it comes under.
    pub heading: Option<u32>,
}

impl Passage {
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Archive, Serialize, Deserialize)]
pub enum Form {
    Heading,
    Paragraph,
    Item,
    Row,
    /// A fenced block, or what lies between two blank lines of a long one.
    Example,
}

#[derive(Clone, Debug, PartialEq, Eq, Archive, Serialize, Deserialize)]
pub struct Mention {
    pub name: String,
    /// What it is a member of, as written or as an example's variable was made: `URL` in
    /// `URL.is_ssl`. That of an argument is the function, and that of a flag the command.
    pub owner: String,
    /// The module that an example on the page imports it from, or the address that it links to.
    pub origin: String,
    pub role: Role,
    pub place: Place,
    pub start: u32,
    pub passage: u32,
}

impl Mention {
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.start as usize + self.name.len()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Archive, Serialize, Deserialize)]
pub enum Role {
    Name,
    /// It is called, or has a dot in front.
    Member,
    /// It is passed by keyword.
    Argument,
    /// It stands in the parentheses of a signature.
    Parameter,
    /// It is assigned to, or is the key of a mapping.
    Key,
    /// It is all of a string.
    Text,
    Flag,
    Path,
    /// As in `npm run build` and `make build`.
    Script,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Archive, Serialize, Deserialize)]
pub enum Place {
    /// A code span, a heading of one word, or a signature in a fenced block.
    Span,
    Example,
    Prose,
}

/// A mention, at an offset in its piece of code.
#[derive(Clone)]
pub(super) struct Found {
    pub(super) name: String,
    pub(super) owner: String,
    pub(super) origin: String,
    pub(super) role: Role,
    pub(super) start: usize,
    pub(super) is_in_signature: bool,
}

impl Found {
    pub(super) fn new(name: &str, role: Role, start: usize) -> Found {
        let (name, owner, origin) = (name.to_owned(), String::new(), String::new());
        Found { name, owner, origin, role, start, is_in_signature: false }
    }
}
