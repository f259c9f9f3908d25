//! A user's table of codes: her own categories for some lines of a concordance.

use std::ops::Range;
use std::path::Path;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::hit_ids::{HitIds, prefix_of, split_id};
use super::lines::OWN_COLUMNS;
use super::{Passages, QueryHits};
use crate::analysis::query::DocumentMatches;
use crate::base::document::{Fields, Lang};
use crate::base::error::Result;
use crate::base::phrase::{Phrase, phrase, remark};
use crate::formats::lists::{Record, bad, read_records};
use crate::language::clean;
use crate::store::corpus::{DocumentId, Store};
use crate::store::index::{IndexedDocument, Snapshot};

/// The fields that a spreadsheet may have rewritten, as it does dates. A column of such a name is never a code.
const DATES: [&str; 3] = ["date", "year", "month"];

#[derive(Default)]
pub struct Codes {
    /// The names of the user's own columns.
    pub names: Vec<String>,
    /// The codes of each row, in the order of `names`.
    rows: Vec<Vec<String>>,
    by_hit: HashMap<(DocumentId, Range<u32>), usize>,
    pub notes: Vec<Phrase>,
}

/// Visits the id of each hit in the documents that are wanted.
fn each_hit(
    snapshot: &Snapshot,
    found: &QueryHits<'_>,
    is_wanted: impl Fn(&IndexedDocument<'_>) -> bool,
    mut visit: impl FnMut(&str, (DocumentId, Range<u32>)),
) -> Result<()> {
    for matches in found.in_order()?.filter_ok(|matches| is_wanted(&matches.document)) {
        let DocumentMatches { document, spans } = matches?;
        let mut ids = HitIds::new(&snapshot.segments[document.segment as usize], &document);
        let mut passages = Passages::new(&snapshot.store, document.id)?;
        for span in spans {
            visit(&ids.of(&mut passages, &span)?, (document.id, span));
        }
    }
    Ok(())
}

impl Codes {
    /// Reads the table, and finds its rows among the hits.
    pub fn read(path: &Path, snapshot: &Snapshot, found: &QueryHits<'_>) -> Result<Self> {
        let (mut codes, ids) = Self::parse(path, found.lang())?;
        let prefixes = HashSet::from_iter(ids.keys().filter_map(|id| Some(split_id(id)?.0)));
        let is_named = |document: &IndexedDocument<'_>| prefixes.contains(prefix_of(document).as_str());
        each_hit(snapshot, found, is_named, |id, hit| codes.by_hit.extend(ids.get(id).map(|&row| (hit, row))))?;
        codes.find_moved(snapshot, found, &ids)?;
        let (store, hits) = (&snapshot.store, found.total()?);
        let (rows, matched, hits) = (ids.len(), codes.by_hit.len(), Phrase::Number(hits));
        if matched == 0 {
            return Err(bad(
                path,
                remark!(
                    "none of its {rows} rows is among the {hits} hits of this query; give the query and the options that made the table. \
                 If you have, their text has changed or gone, or the table is of another corpus",
                    rows,
                    hits
                ),
            ));
        }
        codes.notes.extend((matched < rows).then(|| remark!(
            "Rows of the table that are left out, because they are not among these hits or their text has changed: {gone} of {rows}.",
            gone = rows - matched,
            rows
        )));
        codes.notes.push(remark!("Only the {matched} hits of the table are taken, of {hits} in all.", matched, hits));
        codes.drop_fields(store)?;
        Ok(codes)
    }

    /// Finds the rows whose documents have another address now. A row is taken only if just one hit has its text and place.
    fn find_moved(&mut self, snapshot: &Snapshot, found: &QueryHits<'_>, ids: &HashMap<String, usize>) -> Result<()> {
        let placed = HashSet::from_iter(self.by_hit.values().copied());
        let lost =
            ids.iter().filter(|(_, row)| !placed.contains(row)).filter_map(|(id, &row)| Some((split_id(id)?.1, row)));
        let mut lost =
            HashMap::from_iter(lost.into_group_map().into_iter().map(|(hash, rows)| (hash, (rows, Vec::new()))));
        if lost.is_empty() {
            return Ok(());
        }
        each_hit(
            snapshot,
            found,
            |_| true,
            |id, hit| {
                if let Some((_, hits)) = split_id(id).and_then(|(_, hash)| lost.get_mut(hash)) {
                    hits.push(hit);
                }
            },
        )?;
        for (rows, hits) in lost.into_values() {
            if let ([row], [hit]) = (&rows[..], &hits[..]) {
                self.by_hit.entry(hit.clone()).or_insert(*row);
            }
        }
        Ok(())
    }

    /// Also returns the row of each id.
    fn parse(path: &Path, lang: Lang) -> Result<(Self, HashMap<String, usize>)> {
        let is_hit = |cell: &String| cell.eq_ignore_ascii_case("hit");
        let records = read_records(path, None, lang, |cells| cells.iter().any(is_hit))?;
        let mut records = records.into_iter().skip_while(|row| !row.cells.iter().any(is_hit));
        let Some(header) = records.next().map(|row| row.cells) else {
            return Err(bad(path, remark!("it needs the column hit, which [[kwic: out=FILE]] writes")));
        };
        let id_column = header.iter().position(is_hit).unwrap_or_default();
        let named = header.iter().enumerate().filter_map(|(column, heading)| Some((column, Fields::name_of(heading)?)));
        let (columns, names): (Vec<usize>, Vec<String>) =
            named.filter(|(_, name)| !OWN_COLUMNS.contains(&name.as_str())).unzip();
        if let Some(name) = names.iter().duplicates().next() {
            return Err(bad(path, phrase!("two of its columns are called {name:?}", name)));
        }
        let (mut rows, mut ids) = (Vec::<Vec<String>>::new(), HashMap::default());
        for record @ Record { line, .. } in Vec::from_iter(records).iter().filter(|record| record.cells != header) {
            let (id, codes) = (
                record.cell(id_column).to_lowercase(),
                Vec::from_iter(columns.iter().map(|&at| clean(record.cell(at)))),
            );
            if split_id(&id).is_none() {
                return Err(bad(
                    path,
                    remark!(
                        "line {line} has {id:?} in the column hit, where an id such as h3fa9c2-5c0f3e9ab1d2 belongs",
                        line,
                        id
                    ),
                ));
            }
            let row = *ids.entry(id.clone()).or_insert(rows.len());
            match rows.get(row) {
                Some(earlier) if *earlier != codes => {
                    return Err(bad(
                        path,
                        remark!("line {line} gives the hit {id} other codes than an earlier line", line, id),
                    ));
                }
                Some(_) => {}
                None => rows.push(codes),
            }
        }
        Ok((Self { names, rows, ..Self::default() }, ids))
    }

    /// Drops the columns that only repeat a field of the documents. Counted as the field, each value has its own size.
    fn drop_fields(&mut self, store: &Store) -> Result<()> {
        let mut is_code = Vec::from_iter(self.names.iter().map(|_| false));
        for (document, rows) in self.by_hit.iter().map(|((document, _), &row)| (*document, row)).into_group_map() {
            let fields = store.fields_of(document)?;
            for (column, name) in self.names.iter().enumerate().filter(|(_, name)| !DATES.contains(&name.as_str())) {
                is_code[column] |=
                    rows.iter().any(|&row| fields.get(name).unwrap_or_default() != self.rows[row][column]);
            }
        }
        let known = store.field_names()?;
        let is_kept =
            Vec::from_iter(self.names.iter().zip(is_code).map(|(name, is_code)| is_code || !known.contains(name)));
        for row in self.rows.iter_mut().chain([&mut self.names]) {
            let mut is_kept = is_kept.iter();
            row.retain(|_| is_kept.next() == Some(&true));
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.by_hit.is_empty()
    }

    /// The codes of a hit, if the table has it.
    pub fn of(&self, document: DocumentId, hit: &Range<u32>) -> Option<&[String]> {
        self.by_hit.get(&(document, hit.clone())).map(|&row| &self.rows[row][..])
    }
}
