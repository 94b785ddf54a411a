//! Everyone in the class, from what was handed in, the roster, and the gradebook that stands.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::intake::{HandIn, Host};
use super::learner::{Learner, fold};
use super::roster::Roster;

#[derive(Clone, Serialize, Deserialize)]
pub struct Member {
    pub learner: Learner,
    pub host: Option<Host>,
    pub work: Work,
    pub is_flagged_late: bool,
    /// The time that the roster gives, as it is written.
    #[serde(skip)]
    pub submitted: Option<String>,
    /// Where they are among the roster's seats.
    #[serde(skip)]
    pub seat: Option<usize>,
    /// Their work is from an earlier run.
    #[serde(skip)]
    pub is_carried: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Work {
    Missing,
    /// With why.
    Unreadable(String),
    /// With the upload's key in the store.
    Read(String),
}

impl Member {
    fn absent(learner: Learner, host: Option<Host>) -> Member {
        Member {
            learner,
            host,
            work: Work::Missing,
            is_flagged_late: false,
            submitted: None,
            seat: None,
            is_carried: false,
        }
    }

    /// Whether they stood as `earlier` in the same lab's gradebook.
    pub fn was(&self, earlier: &Learner) -> bool {
        let is_renamed = earlier.id == earlier.name && self.learner.has_alias(&earlier.id);
        self.learner.id == earlier.id || is_renamed
    }
}

/// By name. `keep` stores an upload, and gives its key.
pub fn gather(
    hand_ins: Vec<HandIn>,
    roster: Option<&Roster>,
    earlier: Vec<Member>,
    keep: impl Fn(&crate::submission::Upload) -> Result<String>,
) -> Result<Vec<Member>> {
    let mut members = Vec::<Member>::new();
    for hand_in in hand_ins {
        let seat = roster.and_then(|it| it.seat_of(&hand_in));
        let mut member = Member {
            work: match &hand_in.upload {
                Ok(upload) => Work::Read(keep(upload)?),
                Err(why) => Work::Unreadable(why.clone()),
            },
            is_flagged_late: hand_in.is_flagged_late,
            ..Member::absent(hand_in.learner, hand_in.host)
        };
        // A second folder that names the same person keeps a row of its own, and is pointed out.
        let free = seat.filter(|at| members.iter().all(|it| it.seat != Some(*at)));
        if let Some((at, roster)) = free.zip(roster) {
            take_seat(&mut member, roster, at);
        }
        members.push(member);
    }
    for (roster, at) in roster
        .iter()
        .flat_map(|&it| (0..it.seats.len()).map(move |at| (it, at)))
    {
        if members.iter().all(|it| it.seat != Some(at)) {
            let mut member = Member::absent(roster.seats[at].learner.clone(), None);
            take_seat(&mut member, roster, at);
            members.push(member);
        }
    }
    // A folder of late work adds to the class, and takes nobody out of it.
    for old in earlier.into_iter().filter(|it| it.work != Work::Missing) {
        let old = Member {
            is_carried: true,
            ..old
        };
        match members.iter_mut().find(|it| it.was(&old.learner)) {
            Some(new) if new.work == Work::Missing => {
                (new.work, new.is_flagged_late, new.is_carried) =
                    (old.work, old.is_flagged_late, true)
            }
            Some(_) => {}
            None => members.push(old),
        }
    }
    // Two folders may have the id that the roster gives one of them.
    for at in 0..members.len() {
        let is_taken = |it: &Member| it.seat.is_some() && it.learner.id == members[at].learner.id;
        if members[at].seat.is_none() && members.iter().any(is_taken) {
            members[at].learner.id += " (not on the roster)";
        }
    }
    members.sort_by_cached_key(|it| (fold(&it.learner.name), it.learner.id.clone()));
    Ok(members)
}

fn take_seat(member: &mut Member, roster: &Roster, at: usize) {
    let seat = &roster.seats[at];
    let mut learner = seat.learner.clone();
    let own = std::mem::take(&mut member.learner);
    // The id in a host's file names is the one that the host's import needs.
    if member.host.is_some() {
        let listed = std::mem::replace(&mut learner.id, own.id);
        learner.is_numbered_by_moodle = own.is_numbered_by_moodle;
        learner.add_alias(&listed);
    } else {
        learner.add_alias(&own.id);
        member.host = roster.host;
    }
    (member.learner, member.seat, member.submitted) = (learner, Some(at), seat.submitted.clone());
}
