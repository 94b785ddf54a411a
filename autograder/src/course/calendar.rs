//! Moments as people write them, and what being late costs.

use anyhow::{Context, Result, ensure};
use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Span, Timestamp, ZonedDateTime};
use serde::{Deserialize, Serialize};

/// As Moodle writes a time in English, and those of a spreadsheet that leave no doubt of the month.
const OTHER_FORMATS: [&str; 5] = [
    "%A, %d %B %Y, %I:%M %p",
    "%A, %d %B %Y, %H:%M",
    "%Y/%m/%d %H:%M",
    "%Y-%m-%d %H:%M",
    "%d %b %Y %H:%M",
];
/// So that 01/03/27 is not taken for the year 1.
const EARLIEST_YEAR: i16 = 2000;
/// The deadline's last minute is on time to its end.
const LAST_MINUTE: SignedDuration = SignedDuration::from_secs(59);

/// A moment in TOML, with or without quotes.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a date and a time, such as 2027-03-01T23:59:00")]
pub(super) enum Written {
    Quoted(String),
    Bare(toml_edit::Datetime),
}

impl Written {
    pub fn moment(&self, zone: Option<&TimeZone>) -> Result<ZonedDateTime> {
        match self {
            Written::Quoted(text) => moment(text, zone),
            Written::Bare(bare) => moment(&bare.to_string(), zone),
        }
    }
}

/// One with no offset is in `zone`. A date alone is its last minute.
pub fn moment(text: &str, zone: Option<&TimeZone>) -> Result<ZonedDateTime> {
    let text = text.trim();
    if let Ok(instant) = text.parse::<Timestamp>() {
        return Ok(instant.to_zoned_datetime(zone.cloned().unwrap_or(TimeZone::UTC)));
    }
    let local = match text.contains(':') {
        true => text.parse::<DateTime>().ok(),
        false => text.parse::<Date>().ok().map(|date| date.at(23, 59, 0, 0)),
    };
    let others = || {
        (OTHER_FORMATS.iter())
            .filter_map(|format| DateTime::strptime(format, text).ok())
            .find(|it| it.year() >= EARLIEST_YEAR)
    };
    let local = (local.or_else(others))
        .with_context(|| format!("`{text}` is not a time. Write one like 2027-03-01 23:59"))?;
    let zone = zone.with_context(|| {
        format!("`{text}` has no time zone. Set `time_zone` in course.toml, or add an offset such as +01:00")
    })?;
    Ok(local.to_zoned_datetime(zone.clone())?)
}

pub fn show_moment(moment: &ZonedDateTime) -> String {
    moment.strftime("%a %-d %b %Y, %H:%M %Z").to_string()
}

/// By the calendar, so a day may have 23 or 25 hours.
pub(super) fn days_after(moment: &ZonedDateTime, days: u32) -> Result<ZonedDateTime> {
    Ok(moment.checked_add(Span::new().try_days(days)?)?)
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LatePolicy {
    /// Each learner's, for the whole course.
    pub free_days: u32,
    /// Of the marks earned, for each day or part of one beyond those.
    pub percent_per_day: f64,
    pub grace_minutes: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lateness {
    pub days: u32,
    /// Of those days.
    pub free_days: u32,
    pub percent_off: f64,
}

impl LatePolicy {
    pub(super) fn validate(&self) -> Result<()> {
        ensure!(
            (0.0..=100.0).contains(&self.percent_per_day),
            "`percent_per_day` must be from 0 to 100"
        );
        Ok(())
    }

    pub fn judge(
        &self,
        due: &ZonedDateTime,
        submitted: Timestamp,
        free_days_used: u32,
    ) -> Result<Lateness> {
        let grace = SignedDuration::from_mins(self.grace_minutes.into()) + LAST_MINUTE;
        let submitted = submitted.checked_sub(grace)?;
        let mut days = 0;
        while days_after(due, days)?.timestamp() < submitted {
            days += 1;
        }
        let free_days = days.min(self.free_days.saturating_sub(free_days_used));
        Ok(Lateness {
            days,
            free_days,
            percent_off: (f64::from(days - free_days) * self.percent_per_day).min(100.0),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_new_york(text: &str) -> ZonedDateTime {
        moment(text, TimeZone::get("America/New_York").ok().as_ref()).unwrap()
    }

    #[test]
    fn one_moment_has_many_spellings() {
        for text in [
            "2027-03-01",
            "2027-03-01 23:59",
            "2027/03/01 23:59",
            "2027-03-02T04:59:00Z",
            "2027-03-02T05:59:00+01:00",
            "Monday, 1 March 2027, 11:59 PM",
        ] {
            assert_eq!(
                in_new_york(text).timestamp().to_string(),
                "2027-03-02T04:59:00Z"
            );
        }
        assert!(moment("01/03/27 23:59", Some(&TimeZone::UTC)).is_err());
    }

    #[test]
    fn days_are_counted_by_the_calendar_and_the_free_ones_go_first() {
        let policy = LatePolicy {
            free_days: 3,
            percent_per_day: 30.0,
            grace_minutes: 0,
        };
        // The clocks go back on the 7th, which has 25 hours.
        let due = in_new_york("2027-11-06 23:59");
        let judge = |text, used| {
            let late = policy
                .judge(&due, in_new_york(text).timestamp(), used)
                .unwrap();
            (late.days, late.free_days, late.percent_off)
        };
        assert_eq!(judge("2027-11-06 23:59:59", 0), (0, 0, 0.0));
        assert_eq!(judge("2027-11-07 00:00", 0), (1, 1, 0.0));
        assert_eq!(judge("2027-11-07 23:30", 3), (1, 0, 30.0));
        assert_eq!(judge("2027-11-09 09:00", 2), (3, 1, 60.0));
        assert_eq!(judge("2027-12-09 09:00", 0), (33, 3, 100.0));
    }
}
