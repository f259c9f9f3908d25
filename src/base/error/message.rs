//! The facts of a message, apart from how a front end words them.
//!
//! A message has a cause in plain words, may blame one option, and may carry [`Advice`]. Each front end has a [`Wording`]
//! for them. The pages also choose their own advice, since their readers have no terminal.

use std::fmt;

use crate::base::document::Lang;
use crate::base::phrase::{Phrase, PlainWording, Wording};

/// An option, by its name in a request, such as `up_to_coverage`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct OptionName(pub &'static str);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Message {
    /// The setting whose value is at fault. The cause then goes on from its name.
    pub setting: Option<OptionName>,
    pub cause: Phrase,
    pub advice: Option<Advice>,
}

/// What the user can do about a failure.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Advice {
    /// Giving this setting, or another value of it, may help.
    See(OptionName),
    /// These columns, numbered from 1, are one way to read a list.
    NameColumns {
        word: usize,
        count: usize,
    },
    NameEncoding,
    GiveStopWords,
    GiveLexicon(Lang),
    GivePackOrLexicon(Lang),
    GivePackAgain,
    GiveFieldsAgain,
    GiveAnnotatedText,
    GiveInputs,
    BuildCorpus,
    BuildFromText,
    NameAnotherFolder,
    NameTargetCorpus,
    GiveDemoItsOwnFolder,
    TryDemo,
    SeeStatus,
    ListSources,
    ListAddresses,
    ListBuiltInLists,
    ListRestorePoints,
    UseConcordance,
    ChooseAnotherPort,
    MendText,
    RebuildIndex,
}

impl Message {
    /// A fault in the value of `setting`. `cause` goes on from its name, as in "needs a number".
    pub fn about(setting: &'static str, cause: impl Into<Phrase>) -> Self {
        Self { setting: Some(OptionName(setting)), cause: cause.into(), advice: None }
    }

    pub fn advising(cause: impl Into<Phrase>, advice: Advice) -> Self {
        Self { setting: None, cause: cause.into(), advice: Some(advice) }
    }

    pub fn and(self, advice: Advice) -> Self {
        Self { advice: Some(advice), ..self }
    }

    pub fn worded(&self, wording: &impl Wording) -> String {
        let at_fault = self.setting.map(|OptionName(name)| wording.option_at_fault(name) + " ").unwrap_or_default();
        let advice = self.advice.map(|advice| format!("; {}", advice.worded(wording))).unwrap_or_default();
        format!("{at_fault}{}{advice}", self.cause.worded(wording))
    }
}

impl<T: Into<Phrase>> From<T> for Message {
    fn from(cause: T) -> Self {
        Self { setting: None, cause: cause.into(), advice: None }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(&PlainWording))
    }
}

impl Advice {
    /// No page shows these sentences, so they are not in the catalogue.
    pub fn worded(self, wording: &impl Wording) -> String {
        let template = match self {
            Self::See(OptionName(name)) => &format!("see [[{name}]]"),
            Self::NameColumns { word, count } => &format!("name the columns, as in [[columns={word},{count}]]"),
            Self::GiveLexicon(lang) => &format!("give its file to [[build: lang={lang} lexicon=FILE]]"),
            Self::GivePackOrLexicon(lang) => &format!(
                "`freqdict train` makes a pack for [[build: pack=FILE]] from a treebank, or give a table of forms to \
                 [[build: lang={lang} lexicon=FILE]]"
            ),
            Self::GivePackAgain => "give its file to [[build: pack=FILE]] again",
            Self::GiveFieldsAgain => "give that table to [[fields: from=FILE]] again, or go back to a backup",
            Self::NameEncoding => "name its encoding with [[encoding]], or save it again as UTF-8",
            Self::GiveStopWords => "give yours with [[exclude_words]]",
            Self::GiveAnnotatedText => {
                "`freqdict train` makes a tagger for [[build: pack=FILE]] from a treebank, or build from tagged CoNLL-U"
            }
            Self::GiveInputs => "give addresses, files or [[seeds=FILE]]",
            Self::BuildCorpus => "make one with `freqdict build`, or name another folder with [[corpus]]",
            Self::BuildFromText => "`freqdict build` makes a corpus of a text",
            Self::NameAnotherFolder => "name another folder with [[corpus]]",
            Self::NameTargetCorpus => "name the one to add to with [[corpus]]",
            Self::GiveDemoItsOwnFolder => "give it a folder of its own with [[corpus]]",
            Self::TryDemo => "check the addresses and the network, or try [[build: demo]], which needs none",
            Self::SeeStatus => "`freqdict status` shows what was skipped, and why",
            Self::ListSources => "`freqdict fields source` shows them",
            Self::ListAddresses => "`freqdict urls` shows their addresses",
            Self::ListBuiltInLists => "[[compare: list]] shows those",
            Self::ListRestorePoints => "[[restore: list]] shows what can be undone",
            Self::UseConcordance => "`freqdict kwic` shows a phrase",
            Self::ChooseAnotherPort => "choose another with [[port]] or [[host]], or stop what is using it",
            Self::MendText => {
                "to mend it, name its file to `freqdict build` again, or for a crawled page run [[build: older_than=0s]]; \
                 or take it out with [[remove: url_prefix]]"
            }
            Self::RebuildIndex => "`freqdict rebuild` makes it again from the stored text",
        };
        wording.spell_options(template).into_owned()
    }
}
