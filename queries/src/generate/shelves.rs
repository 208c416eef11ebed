//! The documents on each shelf, and the order in which to read them.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use headwater_engine::corpus::pages;
use headwater_engine::page::{outline, role_value};
use headwater_engine::taxonomy::{Placement, Role, Shelf};
use headwater_engine::{Db, Source, glob, graph, path};
use rustc_hash::FxHashMap;

use crate::reading::precedence;

#[salsa::tracked]
fn by_shelf(db: &dyn Db) -> FxHashMap<String, Vec<Source>> {
    let mut shelves = FxHashMap::<_, Vec<_>>::default();
    for &page in pages(db).iter().filter(|&&it| outline(db, it).kind.is_some()) {
        if let Placement::Shelf(name, _) = db.taxonomy().placement(page.path(db)) {
            shelves.entry(name.to_owned()).or_default().push(page);
        }
    }
    shelves
}

/// By path.
pub(super) fn documents<'db>(db: &'db dyn Db, shelf: &str) -> &'db [Source] {
    by_shelf(db).get(shelf).map_or(&[], Vec::as_slice)
}

pub(super) fn directory(shelf: &Shelf) -> &str {
    match glob::has_wildcard(&shelf.path) {
        true => glob::literal_prefix(&shelf.path),
        false => path::parent(&shelf.path),
    }
}

pub(super) fn label(db: &dyn Db, page: Source) -> &str {
    let name = role_value(db, page, Role::Name).or(outline(db, page).id.as_deref());
    name.unwrap_or_else(|| path::file_name(page.path(db)))
}

/// Documents that are given by path, with each moved ahead of those that it is read before.
pub(super) fn reading_order(db: &dyn Db, documents: &[Source]) -> Vec<Source> {
    let places: FxHashMap<_, usize> = documents.iter().copied().zip(0..).collect();
    let mut leaders = vec![Vec::new(); documents.len()];
    for half in documents.iter().flat_map(|&it| graph::outgoing(db, it)) {
        if let Some((first, second)) = precedence(db, half)
            && let Some((&first, &second)) = places.get(&first).zip(places.get(&second))
            && first != second
        {
            leaders[second].push(first);
        }
    }
    settle(leaders).into_iter().map(|it| documents[it]).collect()
}

/// Moves the nearest waiting leader of the first waiting item to the front, until that item has
/// none. There are no more moves than items, which ends a cycle.
fn settle(mut leaders: Vec<Vec<usize>>) -> Vec<usize> {
    let count = leaders.len();
    // Ranks start at `count`, which leaves room in front for every move.
    let mut ranks: Vec<_> = (count..2 * count).map(Some).collect();
    let mut waiting: BTreeSet<_> = ranks.iter().copied().zip(0..).collect();
    let (mut moves_left, mut ordered) = (count, Vec::with_capacity(count));
    leaders.iter_mut().for_each(|it| it.sort_by_key(|&leader| Reverse(leader)));
    while let Some(&(rank, item)) = waiting.first() {
        while leaders[item].pop_if(|it| ranks[*it].is_none()).is_some() {}
        match leaders[item].last() {
            Some(&leader) if moves_left > 0 => {
                moves_left -= 1;
                waiting.remove(&(ranks[leader], leader));
                ranks[leader] = Some(moves_left);
                waiting.insert((ranks[leader], leader));
                leaders[leader].sort_by_key(|&it| Reverse(ranks[it]));
            }
            _ => {
                waiting.remove(&(rank, item));
                ranks[item] = None;
                ordered.push(item);
            }
        }
    }
    ordered
}

#[cfg(test)]
mod tests {
    use super::settle;

    /// The definition, which is cubic.
    fn by_definition(leaders: &[Vec<usize>]) -> Vec<usize> {
        let count = leaders.len();
        let mut order: Vec<_> = (0..count).collect();
        for _ in 0..count {
            let mut pairs = (0..count).flat_map(|i| (i + 1..count).map(move |j| (i, j)));
            if let Some((i, j)) = pairs.find(|&(i, j)| leaders[order[i]].contains(&order[j])) {
                order[i..=j].rotate_right(1);
            }
        }
        order
    }

    #[test]
    fn agrees_with_the_definition_even_on_cycles() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let count = rng.usize(1..9);
            let mut leaders_of =
                |item| (0..count).filter(|&it| it != item && rng.u8(..6) == 0).collect();
            let leaders: Vec<Vec<_>> = (0..count).map(&mut leaders_of).collect();
            assert_eq!(settle(leaders.clone()), by_definition(&leaders), "{leaders:?}");
        }
    }

    #[test]
    fn a_long_chain_is_reversed() {
        let count = 50_000;
        let chain = (1..=count).map(|next| Vec::from_iter((next < count).then_some(next)));
        assert!(settle(chain.collect()).into_iter().eq((0..count).rev()));
    }
}
