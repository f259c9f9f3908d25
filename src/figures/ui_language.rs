//! The two languages that freqdict speaks, and how each writes numbers.

use crate::error::{Failure, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum UiLanguage {
    English,
    Polish,
}

/// Formats the English or the Polish text.
macro_rules! say {
    ($ui_language:expr, $english:literal, $polish:literal) => {
        match $ui_language {
            $crate::figures::UiLanguage::English => format!($english),
            $crate::figures::UiLanguage::Polish => format!($polish),
        }
    };
}
pub(crate) use say;

impl UiLanguage {
    pub fn named(code: Option<&str>) -> Result<Self> {
        match code {
            None | Some("en") => Ok(Self::English),
            Some("pl") => Ok(Self::Polish),
            Some(other) => {
                Err(Failure::Usage(format!("{other:?} is no language of freqdict's own; there are en and pl").into()))
            }
        }
    }

    pub fn code(self) -> &'static str {
        self.pick("en", "pl")
    }

    pub fn pick(self, english: &'static str, polish: &'static str) -> &'static str {
        if self == Self::English { english } else { polish }
    }

    pub fn number(self, number: f64, decimals: usize) -> String {
        let (thousands, point) = if self == Self::English { (",", ".") } else { ("\u{a0}", ",") };
        let digits = format!("{:.decimals$}", number.abs());
        let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
        let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
        let sign = if number < 0.0 && digits.contains(|digit| matches!(digit, '1'..='9')) { "−" } else { "" };
        format!("{sign}{}{}{fraction}", groups.join(thousands), if decimals > 0 { point } else { "" })
    }

    pub fn whole(self, number: usize) -> String {
        self.number(number as f64, 0)
    }
}
