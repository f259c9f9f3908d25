//! The documents that are zip files of XML: Office Open XML, OpenDocument and EPUB.

use std::io::{BufRead, BufReader, Cursor, Read, Seek};

use calamine::{DataRef, Reader as _, Xlsx};
use percent_encoding::percent_decode_str;
use zip::ZipArchive;
use zip::result::ZipError;

use super::html::Syntax;
use super::prose::Prose;
use super::xml::{Element, Flow, Reader, Role};
use super::{MAX_PAGE_BYTES, MAX_TEXT_BYTES, check_ratio, page_text, too_large};
use crate::document::{Document, Encoded, Reason, Skip};

const MAX_UNPACKED_BYTES: usize = 1 << 30;

type Zip<'a> = ZipArchive<Cursor<&'a [u8]>>;

impl From<ZipError> for Skip {
    fn from(error: ZipError) -> Self {
        match error {
            ZipError::Io(error) => error.into(),
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => Reason::Encrypted.into(),
            ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
                Reason::UnsupportedFormat.because(error)
            }
            _ => Reason::Damaged.because(error),
        }
    }
}

/// Whether a zip file is one document, and no folder of them.
pub fn is_package(zip: &ZipArchive<impl Read + Seek>) -> bool {
    ["[Content_Types].xml", "mimetype"].iter().any(|name| zip.index_for_name(name).is_some())
}

pub fn read(bytes: &[u8]) -> Result<Document, Skip> {
    if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        let stream: Vec<u8> = "EncryptedPackage".bytes().flat_map(|byte| [byte, 0]).collect();
        return Err(match memchr::memmem::find(bytes, &stream) {
            Some(_) => Reason::Encrypted.into(),
            None => Reason::UnsupportedFormat.because("an Office file of before 2007; save it as DOCX, PPTX or XLSX"),
        });
    }
    let zip = &mut ZipArchive::new(Cursor::new(bytes))?;
    // The zip reader holds each part to the size that it declares.
    let sizes = (0..zip.len()).map(|part| zip.by_index_raw(part).map(|part| part.size()));
    let unpacked = sizes.collect::<Result<Vec<_>, _>>()?.into_iter().fold(0, u64::saturating_add);
    check_ratio(bytes.len() as u64, unpacked)?;
    if unpacked > MAX_UNPACKED_BYTES as u64 {
        return Err(too_large(MAX_UNPACKED_BYTES));
    }
    let (names, mut prose) = (Vec::from_iter(zip.file_names().flatten().map(String::from)), Prose::default());
    let has = |name: &str| names.iter().any(|other| other == name);
    let numbered = |prefix: &str| {
        let mut parts = Vec::from_iter(names.iter().filter(|name| name.starts_with(prefix) && name.ends_with(".xml")));
        parts.sort_by_key(|name| (name.len(), *name));
        parts
    };
    let about = if has("META-INF/container.xml") {
        epub(zip, &mut prose)?
    } else if has("content.xml") {
        if has("META-INF/manifest.xml") && !elements(zip, "META-INF/manifest.xml", "encryption-data")?.is_empty() {
            return Err(Reason::Encrypted.into());
        }
        flow(zip, "content.xml", &mut prose, open_document_role)?;
        "meta.xml".into()
    } else if has("xl/workbook.xml") {
        workbook(bytes, &mut prose)?;
        "docProps/core.xml".into()
    } else {
        let parts = ["word/document", "word/footnotes", "word/endnotes", "ppt/slides/slide"].map(numbered).concat();
        if parts.is_empty() {
            return Err(Reason::UnsupportedFormat.because("a zip file that is no known kind of document"));
        }
        parts.iter().try_for_each(|part| flow(zip, part, &mut prose, office_role))?;
        "docProps/core.xml".into()
    };
    Ok(prose.finish(&title(zip, &about).unwrap_or_default(), ""))
}

fn open(zip: &mut Zip<'_>, name: &str) -> Result<Reader<impl BufRead>, Skip> {
    Ok(Reader::new(BufReader::new(zip.by_name(name)?)))
}

fn flow(zip: &mut Zip<'_>, name: &str, prose: &mut Prose, role: fn(&Element, &str) -> Role) -> Result<(), Skip> {
    let mut reader = open(zip, name)?;
    reader.next_inside(0)?;
    Flow::read(&mut reader, prose, role)
}

fn elements(zip: &mut Zip<'_>, part: &str, name: &str) -> Result<Vec<Element>, Skip> {
    let (mut reader, mut found) = (open(zip, part)?, Vec::new());
    while let Some(element) = reader.next_inside(0)? {
        found.extend(Some(element).filter(|element| element.name() == name));
    }
    Ok(found)
}

fn title(zip: &mut Zip<'_>, part: &str) -> Option<String> {
    let mut reader = open(zip, part).ok()?;
    while reader.next_inside(0).ok()??.name() != "title" {}
    reader.text().ok()
}

/// ECMA-376. Only `t` holds text.
fn office_role(element: &Element, parent: &str) -> Role {
    match element.name() {
        "p" => Role::Block,
        "t" => Role::Inline,
        "pStyle" if ["Heading", "Title", "Nag"].iter().any(|style| element.attribute("val").starts_with(style)) => {
            Role::HeadingMark
        }
        "tab" | "br" | "cr" | "ptab" if parent != "tabs" => Role::Is(" "),
        "noBreakHyphen" => Role::Is("-"),
        "txbxContent" => Role::Aside,
        // Deleted text, the second copy of a drawing, slide numbers, formulas, and the guides above ruby text.
        "del" | "moveFrom" | "Fallback" | "fld" | "oMath" | "rt" => Role::Hidden,
        _ => Role::Mute,
    }
}

fn open_document_role(element: &Element, _: &str) -> Role {
    match element.name() {
        "p" => Role::Block,
        "h" => Role::Heading,
        "s" | "tab" | "line-break" => Role::Is(" "),
        "note-body" | "text-box" | "custom-shape" => Role::Aside,
        "note-citation"
        | "annotation"
        | "tracked-changes"
        | "table-of-content"
        | "notes"
        | "title"
        | "desc"
        | "binary-data"
        | "ruby-text"
        | "page-number"
        | "scripts"
        | "forms"
        | "automatic-styles"
        | "content-validations" => Role::Hidden,
        _ => Role::Inline,
    }
}

/// Each cell of text is a paragraph. They are streamed, since a sheet's grid can be vast and nearly empty.
fn workbook(bytes: &[u8], prose: &mut Prose) -> Result<(), Skip> {
    let damaged = |error| Reason::Damaged.because(error);
    let (mut book, mut size) = (Xlsx::new(Cursor::new(bytes)).map_err(damaged)?, 0);
    let sheets = book.sheets_metadata().iter().filter(|sheet| sheet.typ == calamine::SheetType::WorkSheet);
    for name in Vec::from_iter(sheets.map(|sheet| sheet.name.clone())) {
        let mut cells = book.worksheet_cells_reader(&name).map_err(damaged)?;
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            let text = match cell.get_value() {
                DataRef::String(text) => text.as_str(),
                DataRef::SharedString(text) => text,
                _ => continue,
            };
            size += text.len();
            if size > MAX_TEXT_BYTES {
                return Err(too_large(MAX_TEXT_BYTES));
            }
            prose.add(text);
        }
    }
    Ok(())
}

/// The chapters of the spine, less the table of contents. Returns the name of the package's description.
fn epub(zip: &mut Zip<'_>, prose: &mut Prose) -> Result<String, Skip> {
    let root = elements(zip, "META-INF/container.xml", "rootfile")?.first().map(|root| root.attribute("full-path"));
    let root = root.ok_or_else(|| Reason::Damaged.because("the EPUB names no package"))?;
    let resolve = |base: &str, link: &str| {
        let url = url::Url::parse("epub:/").and_then(|top| top.join(base)?.join(link)).ok()?;
        Some(percent_decode_str(url.path().trim_start_matches('/')).decode_utf8_lossy().into_owned())
    };
    let locked = elements(zip, "META-INF/encryption.xml", "CipherReference").unwrap_or_default();
    let locked = foldhash::HashSet::from_iter(locked.iter().filter_map(|part| resolve("", &part.attribute("URI"))));
    let is_chapter =
        |item: &Element| item.attribute("media-type").contains("html") && !item.attribute("properties").contains("nav");
    let items = elements(zip, &root, "item")?.into_iter().filter(is_chapter);
    let mut chapters = foldhash::HashMap::from_iter(items.map(|item| (item.attribute("id"), item.attribute("href"))));
    for entry in elements(zip, &root, "itemref")? {
        let Some(name) = chapters.remove(&entry.attribute("idref")).and_then(|link| resolve(&root, &link)) else {
            continue;
        };
        if locked.contains(&name) {
            return Err(Reason::Encrypted.because("the EPUB has DRM"));
        }
        let mut bytes = Vec::new();
        zip.by_name(&name)?.take(MAX_PAGE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        match page_text(&Encoded { bytes, charset: None }, Syntax::Xml, None) {
            Err(skip) if skip.reason == Reason::Empty => {}
            text => prose.add_html(&text?, Syntax::Xml)?,
        }
    }
    Ok(root)
}
