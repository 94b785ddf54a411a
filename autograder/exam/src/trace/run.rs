//! One execution of a program, on the grader's RC11 graph.

use corelab_protocol::{Action, Order, Place, Trace};
use corelab_rc11::{Access, Event, EventId, Graph, Mode, ReleaseSequences};

use crate::dice::Dice;
use crate::program::{At, Line, Op, Program};

/// The drawing's width, in characters.
const WIDTH: usize = 84;

/// Steps are named by their index in `schedule`.
pub struct Run {
    program: Program,
    graph: Graph,
    pub schedule: Vec<At>,
    events: Vec<EventId>,
    /// A store, and the later load that missed it.
    pub stale: Option<(usize, usize)>,
}

impl Run {
    /// Takes the threads in a random order. Each load sees the newest store.
    pub fn at_random(program: &Program, dice: &mut Dice) -> Self {
        let mut run = Run::new(program);
        let mut next = vec![0; program.threads.len()];
        while let Some(thread) =
            dice.any((0..next.len()).filter(|&it| run.can_take((it, next[it]))))
        {
            run.take((thread, next[thread]), false);
            next[thread] += 1;
        }
        run
    }

    /// With `go_stale`, the first load of data that may miss the newest store does.
    pub fn following(program: &Program, schedule: &[At], go_stale: bool) -> Self {
        let mut run = Run::new(program);
        for &at in schedule {
            run.take(at, go_stale && run.stale.is_none());
        }
        run
    }

    fn new(program: &Program) -> Self {
        let mut graph = Graph::new(ReleaseSequences::Cpp20);
        program
            .threads
            .iter()
            .for_each(|_| _ = graph.add_thread(None));
        program
            .places()
            .iter()
            .for_each(|_| _ = graph.add_location(0));
        Run {
            program: program.clone(),
            graph,
            schedule: Vec::new(),
            events: Vec::new(),
            stale: None,
        }
    }

    fn location(&self, place: char) -> usize {
        self.program
            .places()
            .partition_point(|&other| other < place)
    }

    fn can_take(&self, (thread, index): At) -> bool {
        match self.program.threads[thread].get(index).map(|line| line.op) {
            Some(Op::WaitFor(flag, value)) => self.graph.value_at(self.location(flag), 0) == value,
            op => op.is_some(),
        }
    }

    fn take(&mut self, at: At, go_stale: bool) {
        let (Line { op, order }, thread) = (self.program.line(at), at.0);
        let event = match op.place().map(|place| self.location(place)) {
            None => self.graph.add_fence(thread, mode(order)),
            Some(location) => {
                let access = match op {
                    Op::Store(_, value) | Op::PlainWrite(_, value) => Access::Write(value),
                    Op::Swap(_, value) => Access::Update(value),
                    Op::AddOne(_) => Access::Update(self.graph.value_at(location, 0) + 1),
                    _ => Access::Read,
                };
                let is_stale = go_stale
                    && matches!(op, Op::Load(_))
                    && self.graph.coherent_ages(thread, location) > 1
                    && self.graph.allows(thread, location, access, mode(order), 1);
                if is_stale {
                    let missed = self.step_of(self.graph.write_at(location, 0));
                    self.stale = missed.map(|store| (store, self.events.len()));
                }
                match op.is_plain() {
                    true => self.graph.add_non_atomic(thread, location, access, 0),
                    false => self
                        .graph
                        .add(thread, location, access, mode(order), is_stale.into()),
                }
            }
        };
        self.schedule.push(at);
        self.events.push(event);
    }

    fn step_of(&self, event: EventId) -> Option<usize> {
        self.events.iter().position(|&other| other == event)
    }

    fn event(&self, step: usize) -> &Event {
        &self.graph.events()[self.events[step]]
    }

    pub fn line(&self, step: usize) -> Line {
        self.program.line(self.schedule[step])
    }

    /// The value that a step wrote, or else read.
    pub fn value(&self, step: usize) -> u64 {
        self.event(step).value
    }

    pub fn happens_before(&self, (first, second): (usize, usize)) -> bool {
        first < second
            && self
                .event(second)
                .happens_after
                .contains(self.event(first).epoch)
    }

    /// Whether program order and reads-from lead from one to the other, with or without an ordering.
    pub fn leads_to(&self, (first, second): (usize, usize)) -> bool {
        self.event(second)
            .caused_by
            .contains(self.event(first).epoch)
    }

    pub fn same_thread(&self, (first, second): (usize, usize)) -> bool {
        self.schedule[first].0 == self.schedule[second].0
    }

    /// Each two accesses by different threads, the earlier first.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        let all =
            (0..self.events.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
        let accesses =
            all.filter(|&(a, b)| self.line(a).op != Op::Fence && self.line(b).op != Op::Fence);
        accesses.filter(|&pair| !self.same_thread(pair))
    }

    /// The pairs that use `place`, and of which at least one writes.
    pub fn conflicts(&self, place: char) -> impl Iterator<Item = (usize, usize)> {
        self.pairs().filter(move |&(first, second)| {
            let ops = [self.line(first).op, self.line(second).op];
            ops.iter().all(|op| op.place() == Some(place)) && ops.iter().any(|op| op.writes())
        })
    }

    pub fn races(&self, place: char) -> Vec<(usize, usize)> {
        self.conflicts(place)
            .filter(|&pair| !self.happens_before(pair))
            .collect()
    }

    /// The edges by which one step happens before another. A run of program order is one edge.
    pub fn path(&self, (first, second): (usize, usize)) -> Vec<(usize, usize)> {
        if self.same_thread((first, second)) {
            return Vec::from_iter((first != second).then_some((first, second)));
        }
        // Where the second's thread first learns of the first, and the latest release that tells it.
        let knows = |step| step == first || self.happens_before((first, step));
        let acquire =
            (first..=second).find(|&step| self.same_thread((step, second)) && knows(step));
        let acquire = acquire.expect("the first step happens before the second");
        let release =
            (first..acquire).rfind(|&step| knows(step) && self.happens_before((step, acquire)));
        let release = release.unwrap_or(first);
        [
            self.path((first, release)),
            vec![(release, acquire)],
            self.path((acquire, second)),
        ]
        .concat()
    }

    /// As the grader draws a failure, without the notes that say what is wrong.
    pub fn drawing(&self) -> String {
        let step = |step: usize| corelab_protocol::Step {
            thread: self.schedule[step].0,
            action: self.action(step),
            site: None,
            code: None,
            stand_in: None,
            times: 1,
            ends_call: false,
        };
        let places = self.program.places().into_iter();
        let trace = Trace {
            threads: (0..self.program.threads.len())
                .map(|it| format!("P{it}"))
                .collect(),
            places: places.map(|name| Place { name: name.into() }).collect(),
            steps: (0..self.events.len()).map(step).collect(),
            ..Trace::default()
        };
        let coloured = corelab_report::drawing(&trace, WIDTH);
        anstream::adapter::strip_str(coloured.trim_end()).to_string()
    }

    fn action(&self, step: usize) -> Action {
        let (Line { op, order }, event) = (self.line(step), self.event(step));
        let (place, value) = (event.location.unwrap_or_default(), event.value.to_string());
        let from = event.reads_from.and_then(|source| self.step_of(source));
        match op {
            Op::Load(_) | Op::WaitFor(..) => Action::Load {
                place,
                value,
                order,
                from,
            },
            Op::Store(..) => Action::Store {
                place,
                value,
                order,
            },
            Op::Swap(..) | Op::AddOne(_) => {
                let old = from.map_or(0, |source| self.value(source)).to_string();
                Action::Update {
                    place,
                    old,
                    new: value,
                    order,
                    from,
                }
            }
            Op::Fence => Action::Fence { order },
            Op::PlainRead(_) => Action::Read { place },
            Op::PlainWrite(..) => Action::Write { place },
        }
    }
}

fn mode(order: Order) -> Mode {
    match order {
        Order::Relaxed => Mode::Relaxed,
        Order::Acquire => Mode::Acquire,
        Order::Release => Mode::Release,
        Order::AcqRel => Mode::AcqRel,
        Order::SeqCst => Mode::SeqCst,
    }
}
