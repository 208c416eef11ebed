//! What a new lock keeps of the one that it replaces: the adoption block, comments and line ends.

use crate::taxonomy::lock::{adoption_of, check_format, has_conflict};
use crate::taxonomy::{LOCK_PATH, LockSource, canonical};
use crate::text::{BYTE_ORDER_MARK, without_bom};
use crate::yaml::{self, Node, Value};
use crate::{Fault, Lines};

pub(super) struct OldLock {
    /// After a merge conflict, this is our side.
    text: String,
    pub(super) tree: Node,
    pub(super) adoption: Option<Node>,
    pub(super) is_conflicted: bool,
}

impl OldLock {
    /// Refuses a lock whose adoption tasks a rewrite might lose.
    pub(super) fn parse(text: &str) -> Result<OldLock, Fault> {
        let read = if has_conflict(text) { OldLock::join_sides(text) } else { OldLock::read(text) };
        read.map_err(|fault| fault.in_file(LOCK_PATH))
    }

    fn read(text: &str) -> Result<OldLock, Fault> {
        let tree = yaml::parse(text).map_err(|fault| {
            let remedy = format!("{}, or delete the lock if it has no `adoption`", fault.remedy);
            Fault { remedy, ..fault }
        })?;
        check_format(&tree)?;
        let adoption = adoption_of(&tree)?.cloned();
        Ok(OldLock { text: text.to_owned(), tree, adoption, is_conflicted: false })
    }

    fn join_sides(text: &str) -> Result<OldLock, Fault> {
        let lines = Lines::new(text);
        let markers = || lines.iter().filter(|(_, it)| it.starts_with("<<<<<<<")).map(|(at, _)| at);
        let adoption_line = lines.iter().find(|(_, it)| it.starts_with("adoption:")).map(|it| it.0);
        let line = markers().find(|&at| Some(at) > adoption_line).or(markers().last()).unwrap_or(1);
        let refuse = |why: &str| {
            let remedy = "settle the conflicts in `adoption` by hand, then resolve again";
            Fault::new(format!("cannot join the two sides of this merge: {why}"), remedy)
                .at(lines.span(lines.range(line)))
        };

        let sides = sides(text).ok_or_else(|| refuse("a conflict is never closed"))?;
        let [ours, theirs] = sides.map(|it| OldLock::read(&it).map_err(|it| refuse(&it.message)));
        let (mut ours, theirs) = (ours?, theirs?);
        match (&mut ours.adoption, theirs.adoption) {
            (Some(block), Some(other)) => join(block, other).map_err(|why| refuse(&why))?,
            (None, other) => ours.adoption = other,
            (_, None) => {}
        }
        Ok(OldLock { is_conflicted: true, ..ours })
    }

    pub(super) fn sources(&self) -> Vec<LockSource> {
        let listed = self.tree.get("lock").and_then(|it| it.get("sources")?.deserialize().ok());
        listed.unwrap_or_default()
    }

    /// The comment and blank lines just above a top-level key, or else at the end of the file.
    pub(super) fn lines_above(&self, key: Option<&str>) -> String {
        let end = match key {
            Some(key) => self.start_of(key).unwrap_or(0),
            None => self.text.len(),
        };
        without_bom(&self.text[self.start_of_comments(end)..end]).to_owned()
    }

    /// The adoption block as it is written, if it may hold comments that canonical text would drop.
    pub(super) fn annotated_adoption(&self) -> Option<&str> {
        let start = self.start_of("adoption")?;
        let keys = self.tree.members().iter().map(|it| it.key_span.start as usize);
        let end = keys.filter(|&at| at > start).min().unwrap_or(self.text.len());
        let written = self.text.get(start..self.start_of_comments(end))?;
        let reread = yaml::parse(written).ok()?;
        let is_whole = canonical::same(reread.get("adoption")?, self.adoption.as_ref()?);
        (is_whole && written.contains('#')).then_some(written)
    }

    /// A text with the old file's byte order mark and line ends.
    pub(super) fn encode_alike(&self, text: &str) -> String {
        let mark = if self.text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
        let is_crlf = self.text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
        let end = if is_crlf { "\r\n" } else { "\n" };
        std::iter::once(mark).chain(text.lines().flat_map(|line| [line, end])).collect()
    }

    fn start_of(&self, key: &str) -> Option<usize> {
        let span = self.tree.member(key)?.key_span;
        (span.column == 1).then_some(span.start as usize)
    }

    fn start_of_comments(&self, end: usize) -> usize {
        let is_comment = |line: &&str| line.trim().is_empty() || without_bom(line).starts_with('#');
        let above = self.text[..end].split_inclusive('\n').rev().take_while(is_comment);
        end - above.map(str::len).sum::<usize>()
    }
}

/// Our and their version of a text with conflict markers, if each conflict is closed.
fn sides(text: &str) -> Option<[String; 2]> {
    const OUTSIDE: [bool; 2] = [true, true];
    let mut sides = [String::new(), String::new()];
    let mut takes = OUTSIDE;
    for line in text.split_inclusive('\n') {
        match line.get(..7) {
            Some("<<<<<<<") => takes = [true, false],
            Some("|||||||") => takes = [false, false],
            Some("=======") => takes = [false, true],
            Some(">>>>>>>") => takes = OUTSIDE,
            _ => (sides.iter_mut().zip(takes).filter(|(_, takes)| *takes))
                .for_each(|(side, _)| side.push_str(line)),
        }
    }
    (takes == OUTSIDE).then_some(sides)
}

/// Adds the tasks that only their side has. The error says what the two sides disagree on.
fn join(ours: &mut Node, theirs: Node) -> Result<(), String> {
    if canonical::same(ours, &theirs) {
        return Ok(());
    }
    match (&mut ours.value, theirs.value) {
        (Value::Map(members), Value::Map(others)) => {
            for other in others {
                match members.iter_mut().find(|it| it.key == other.key) {
                    Some(member) => join(&mut member.value, other.value)?,
                    None => members.push(other),
                }
            }
        }
        (Value::List(tasks), Value::List(others)) => {
            let id = |task: &Node| task.get("id")?.text().map(str::to_owned);
            for other in others {
                if tasks.iter().any(|task| canonical::same(task, &other)) {
                    continue;
                }
                if let Some(id) =
                    id(&other).filter(|it| tasks.iter().any(|t| id(t).as_ref() == Some(it)))
                {
                    return Err(format!("they differ on the adoption task `{id}`"));
                }
                tasks.push(other);
            }
        }
        _ => return Err("their adoption blocks differ".to_owned()),
    }
    Ok(())
}
