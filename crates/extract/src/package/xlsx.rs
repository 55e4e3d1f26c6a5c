//! The visible sheets of an Excel workbook, as rows of the values that their cells hold.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::sync::LazyLock;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};
use regex::bytes::Regex;
use researchx_core::Result;

use super::{Package, damaged};
use crate::table::{Allowance, Row, Sheet, Workbook};

/// A formula whose result was never stored, as programs other than spreadsheets write them.
static UNCALCULATED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u)<c r="\w+"(?: s="\d+")?(?: t="n")?><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>"#)
        .expect("the pattern is valid")
});

type Book<'b> = Xlsx<Cursor<&'b [u8]>>;

pub(crate) fn read(bytes: &[u8]) -> Result<Workbook> {
    let mut package = Package::open(bytes)?;
    let (title, metadata) = package.properties()?;
    let mut workbook = Workbook { title, metadata, ..Workbook::default() };

    // calamine inflates without limit, so whatever it may read is measured first.
    let is_picture = |name: &str| name.starts_with("xl/media/") || name.starts_with("xl/embeddings/");
    let mut parts: Vec<_> = package.parts.keys().filter(|name| !is_picture(name)).cloned().collect();
    let sheets = package.relationships("xl/workbook.xml")?.into_iter().map(|link| link.target.to_lowercase());
    parts.extend(sheets.map(|target| super::resolve("xl/workbook.xml", &target)).filter(|name| is_picture(name)));
    parts.sort();
    package.check_sizes(&parts)?;
    let mut uncalculated = 0;
    for part in &parts {
        uncalculated += UNCALCULATED.find_iter(&package.bytes(part)?.unwrap_or_default()).count();
    }
    workbook.warnings.extend((uncalculated > 0).then(|| {
        format!("formulas with no stored result not read ({uncalculated}): open the file in a spreadsheet and save it")
    }));

    let (mut book, mut allowance) = (Book::new(Cursor::new(bytes)).map_err(damaged)?, Allowance::default());
    let sheets = book.sheets_metadata().to_vec();
    if sheets.len() > parts.len() {
        return Err(damaged("it lists more sheets than it holds"));
    }
    for sheet in sheets.into_iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
        if sheet.visible == SheetVisible::Visible {
            let rows = rows(&mut book, &sheet.name, &mut allowance)?;
            workbook.sheets.extend((!rows.is_empty()).then_some(Sheet { name: sheet.name, rows }));
        } else {
            let name = crate::metadata::field(&sheet.name).unwrap_or_default();
            workbook.warnings.push(format!("sheet “{name}” not read: it is hidden"));
        }
    }
    Ok(workbook)
}

/// Cells are read one by one, since a grid that reaches a stray cell in a far corner would fill the memory.
fn rows(book: &mut Book<'_>, sheet: &str, allowance: &mut Allowance) -> Result<Vec<Row>> {
    let merges = book.merge_cells_by_sheet_name(sheet).map_err(damaged)?;
    let mut reader = book.worksheet_cells_reader(sheet).map_err(damaged)?;
    let mut rows = BTreeMap::<u32, Vec<(u32, String)>>::new();
    while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(damaged)? {
        let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
        let text = shown(cell.get_value(), format.map_or("", |format| &format.format_code));
        if !text.is_empty() {
            allowance.spend(&text)?;
            let (row, column) = cell.get_position();
            rows.entry(row).or_default().push((column, text));
        }
    }
    rows.values_mut().for_each(|cells| cells.sort());
    // A cell that is merged down several rows belongs to each of them.
    let mut copies = Vec::new();
    for merge in merges.iter().filter(|merge| merge.start.0 < merge.end.0) {
        let (top, column) = merge.start;
        let Some(cells) = rows.get(&top) else { continue };
        let Ok(index) = cells.binary_search_by_key(&column, |cell| cell.0) else { continue };
        for (&row, _) in rows.range(top + 1..=merge.end.0) {
            allowance.spend(&cells[index].1)?;
            copies.push((row, cells[index].clone()));
        }
    }
    copies.into_iter().for_each(|(row, cell)| rows.entry(row).or_default().push(cell));
    let row = |(index, mut cells): (u32, Vec<(u32, String)>)| {
        cells.sort_by_key(|cell| cell.0);
        cells.dedup_by_key(|cell| cell.0);
        Row { number: index as usize + 1, cells }
    };
    Ok(rows.into_iter().map(row).collect())
}

fn shown(value: &DataRef<'_>, format: &str) -> String {
    match value {
        DataRef::Int(number) => self::number(*number as f64, format),
        DataRef::Float(number) => self::number(*number, format),
        DataRef::SharedString(text) => text.trim().to_owned(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.trim().to_owned(),
        DataRef::Bool(truth) => truth.to_string().to_uppercase(),
        DataRef::DateTime(moment) => date(moment),
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}

/// A number with what its format adds to its meaning: a percent sign, a currency or leading zeros. It is not rounded.
fn number(value: f64, format: &str) -> String {
    // Spreadsheets keep 15 digits, and the rest is the noise of binary fractions.
    let digits = |value: f64| format!("{value:.14e}").parse().unwrap_or(value).to_string();
    let format = format.split(';').next().unwrap_or_default();
    let is_percent = format.split('"').step_by(2).any(|code| code.replace("\\%", "").contains('%'));
    // `[$€-407]` names a currency and a locale, and `[$-409]` only a locale.
    let named = format.split_once("[$").map(|(_, rest)| rest.split(['-', ']']).next().unwrap_or_default());
    let currency = named.or(format.matches(['$', '€', '£', '¥', '₹', '₩']).next()).unwrap_or_default();
    match currency {
        _ if is_percent => format!("{}%", digits(value * 100.0)),
        "" if format.len() <= 20 && format.bytes().all(|code| code == b'0') && value >= 0.0 => {
            format!("{:0>width$}", digits(value), width = format.len())
        }
        "" if format.contains('%') => format!("{}%", digits(value)),
        "" => digits(value),
        code if code.ends_with(char::is_alphabetic) => format!("{} {code}", digits(value)),
        sign => format!("{}{sign}{}", if value < 0.0 { "-" } else { "" }, digits(value.abs())),
    }
}

fn date(moment: &ExcelDateTime) -> String {
    const LAST_DAY: f64 = 2_958_465.0;
    let days = moment.as_f64();
    if !(0.0..=LAST_DAY).contains(&days) {
        return number(days, "");
    }
    let clock = |seconds: u64| format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    let seconds = (days * 86_400.0).round() as u64;
    if moment.is_duration() || days < 1.0 {
        return clock(seconds);
    }
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    let time =
        if seconds.is_multiple_of(86_400) { String::new() } else { format!(" {hour:02}:{minute:02}:{second:02}") };
    format!("{year}-{month:02}-{day:02}{time}")
}
