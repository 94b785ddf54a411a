//! A grade, and its forms. [`Report`] is the one type behind all of them, and is the JSON as it is.
//!
//! What to say is decided once, in `overview`, `findings`, `timeline` and `wording`. `terminal`
//! and `html` only lay it out.

mod findings;
mod html;
mod model;
mod narration;
mod needs;
mod overview;
mod terminal;
mod text;
mod timeline;
mod wording;

pub use findings::causes;
pub use html::{Cover, STYLE, html, html_under};
pub use model::{Advice, Check, Cost, Counts, FORMAT_VERSION, Provenance, Reading, Report, Status};
pub use needs::{Need, Reason, Used};
pub use terminal::{
    drawing, explanation, first_to_mend, glance, lead_to_hint, replay_frames, terminal, timed_on,
};
pub use text::{clean, count};
