//! Everyone in the class, from what was handed in, the roster, and the gradebook that stands.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::intake::{HandIn, Host, Sender};
use super::learner::{Learner, fold};
use super::roster::Roster;
use super::store::Store;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Member {
    /// As the roster has them, or else as their files do.
    pub learner: Learner,
    pub sender: Option<Sender>,
    pub work: Work,
    /// What they handed in before that.
    pub replaced: Vec<Work>,
    pub is_flagged_late: bool,
    /// The time that a roster gave, as it is written.
    pub submitted: Option<String>,
    /// Why something that they sent is not their `work`.
    pub set_aside: Option<String>,
    /// Where they are among the roster's seats, and among the rows of the gradebook that stands.
    #[serde(skip)]
    pub seat: Option<usize>,
    #[serde(skip)]
    pub earlier: Option<usize>,
    /// Nothing of theirs is in this run's folder.
    #[serde(skip)]
    pub is_carried: bool,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Work {
    #[default]
    Missing,
    /// With why.
    Unreadable(String),
    /// With the upload's key in the store.
    Read(String),
}

impl Member {
    /// Their id in `host`, which its import needs.
    pub fn id_in(&self, host: Host, roster: Option<&Roster>) -> Option<&str> {
        let is_listed = self.seat.is_some() && roster.is_some_and(|it| it.host == Some(host));
        let sent = self.sender.as_ref().filter(|it| it.host == Some(host));
        let listed = is_listed.then_some(&self.learner.id);
        listed.or(sent.map(|it| &it.id)).map(String::as_str)
    }

    fn receive(&mut self, hand_in: HandIn, work: Work, may_revert: bool) {
        self.is_carried = false;
        if self.sender.as_ref().is_none_or(|it| it.host.is_none()) {
            self.sender = Some(hand_in.sender);
        }
        let is_old = self.replaced.contains(&work) && !may_revert;
        match (&self.work, &work) {
            _ if self.work == work => {}
            _ if is_old => {
                let why = "Later work stands in place of what is in this folder. --revert goes back to it.";
                self.set_aside.get_or_insert(why.to_owned());
            }
            (Work::Read(_), Work::Unreadable(why)) => {
                self.set_aside = Some(format!(
                    "Earlier work stands, since the new cannot be read: {why}."
                ))
            }
            _ => {
                let before = std::mem::replace(&mut self.work, work);
                self.replaced
                    .extend(Some(before).filter(|it| *it != Work::Missing));
                (self.is_flagged_late, self.submitted, self.set_aside) =
                    (hand_in.is_flagged_late, None, None);
            }
        }
    }
}

pub struct Gathering<'a> {
    pub roster: Option<&'a Roster>,
    /// The members in the gradebook that stands.
    pub earlier: Vec<&'a Member>,
    pub store: &'a Store,
    pub may_revert: bool,
}

impl Gathering<'_> {
    /// By name. A folder of late work adds to the class, and takes nobody out of it.
    pub fn members(&self, hand_ins: Vec<HandIn>) -> Result<Vec<Member>> {
        let carried = |(at, old): (usize, &&Member)| Member {
            seat: old.sender.as_ref().and_then(|it| self.seat_of(it)),
            earlier: Some(at),
            is_carried: true,
            ..(*old).clone()
        };
        let mut members = Vec::from_iter(self.earlier.iter().enumerate().map(carried));
        members.retain(|it| it.sender.is_some());
        for hand_in in hand_ins {
            let work = match &hand_in.upload {
                Ok(upload) => Work::Read(self.store.keep_upload(upload)?),
                Err(why) => Work::Unreadable(why.clone()),
            };
            let seat = self.seat_of(&hand_in.sender);
            let at = known(&members, &hand_in.sender, seat).unwrap_or_else(|| {
                members.push(Member::default());
                members.len() - 1
            });
            members[at].seat = members[at].seat.or(seat);
            members[at].receive(hand_in, work, self.may_revert);
        }
        self.name(&mut members);
        for member in members.iter_mut().filter(|it| it.earlier.is_none()) {
            let was_absent =
                |old: &&Member| old.sender.is_none() && old.learner.id == member.learner.id;
            member.earlier = self.earlier.iter().position(was_absent);
        }
        members.sort_by_cached_key(|it| (fold(&it.learner.name), it.learner.id.clone()));
        Ok(members)
    }

    fn seat_of(&self, sender: &Sender) -> Option<usize> {
        self.roster?.seat_of(sender)
    }

    /// Gives each an id that no other has, and adds those on the roster who sent nothing.
    fn name(&self, members: &mut Vec<Member>) {
        for (at, seat) in self.roster.iter().flat_map(|it| &it.seats).enumerate() {
            if members.iter().all(|it| it.seat != Some(at)) {
                members.push(Member {
                    seat: Some(at),
                    ..Member::default()
                });
            }
            let mut seated = members.iter_mut().filter(|it| it.seat == Some(at));
            if let Some(member) = seated.next() {
                member.learner = seat.learner.clone();
                member.submitted = seat.submitted.clone().or(member.submitted.take());
                let own = member.sender.iter().filter(|it| it.host.is_none());
                own.for_each(|it| member.learner.add_alias(&it.id));
            }
            // A second folder that names the same person keeps a row of its own.
            seated.for_each(|it| it.seat = None);
        }
        let seated = members.iter().filter(|it| it.seat.is_some());
        let mut taken = Vec::from_iter(seated.map(|it| it.learner.id.clone()));
        for member in members.iter_mut().filter(|it| it.seat.is_none()) {
            let Some(Sender { id, name, host }) = &member.sender else {
                continue;
            };
            // One system's numbers must not pass for another's.
            let foreign = host.filter(|_| self.roster.is_some_and(|it| it.host != *host));
            let mut id = foreign.map_or(id.clone(), |host| format!("{host:?}-{id}"));
            while taken.contains(&id) {
                id += "-again";
            }
            member.learner = Learner {
                is_numbered_by_moodle: *host == Some(Host::Moodle),
                ..Learner::new(&id, name)
            };
            taken.push(id);
        }
    }
}

/// The member from an earlier run whom `sender` is.
fn known(members: &[Member], sender: &Sender, seat: Option<usize>) -> Option<usize> {
    let find = |test: &dyn Fn(&Member, &Sender) -> bool| {
        let is_it =
            |it: &Member| it.is_carried && it.sender.as_ref().is_some_and(|old| test(it, old));
        members.iter().position(is_it)
    };
    // A file that came by email may be named by the host's id.
    let is_emailed = |old: &Sender| seat.is_none() && sender.host.is_none() && old.id == sender.id;
    find(&|_, old| (&old.id, old.host) == (&sender.id, sender.host))
        .or_else(|| find(&|member, _| seat.is_some() && member.seat == seat))
        .or_else(|| find(&|_, old| is_emailed(old)))
}
