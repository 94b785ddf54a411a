//! Draws some accesses to variables on two lines, and plays them on the course's model of coherence.

use corelab_machine::coherence::{Access, Line, Protocol, Request, State, Traffic};

use crate::dice::Dice;

pub const CORES: usize = 3;
pub const LINE_BYTES: usize = 64;
pub const VARIABLES: [char; 4] = ['w', 'x', 'y', 'z'];
const STEPS: usize = 10;

#[derive(Clone, Copy)]
pub struct Step {
    pub core: usize,
    pub variable: usize,
    /// `None` evicts the variable's line.
    pub access: Option<Access>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Miss {
    Cold,
    AfterEviction { lost_at: usize },
    FalseSharing { lost_at: usize },
    TrueSharing { lost_at: usize, written_at: usize },
}

/// What one step did.
pub struct Effect {
    pub traffic: Traffic,
    pub before: State,
    pub states: [State; CORES],
}

#[derive(Clone)]
pub struct Scenario {
    pub addresses: [usize; 4],
    pub steps: Vec<Step>,
}

impl Scenario {
    /// `other` is the protocol that the question compares with MESI.
    pub fn draw(other: Protocol, dice: &mut Dice) -> Self {
        // MOESI differs wherever a reader meets a dirty line, as one nearly always does.
        let other_differs = other == Protocol::Moesi || dice.percent(75);
        let wanted = dice.pick(&[(1, 1), (2, 1), (1, 2), (2, 0), (0, 2)]);
        dice.until(|dice| {
            let scenario = Scenario::at_random(dice);
            (scenario.false_and_true_misses() == wanted
                && scenario.is_worth_setting()
                && scenario.changed_by(other).is_empty() != other_differs)
                .then_some(scenario)
        })
    }

    /// The variables lie close together across the end of a line, so their distance is no guide.
    fn at_random(dice: &mut Dice) -> Self {
        let boundary = LINE_BYTES * (1 + dice.below(4));
        let below = dice.pick(&[1, 2, 2, 3]);
        let mut slots = Vec::from_iter(
            dice.shuffled(1..=8)
                .into_iter()
                .take(below)
                .map(|it| boundary - 8 * it),
        );
        slots.extend(
            dice.shuffled(0..8)
                .into_iter()
                .take(4 - below)
                .map(|it| boundary + 8 * it),
        );
        slots.sort_unstable();
        let addresses = std::array::from_fn(|variable| slots[variable]);
        let mut steps: Vec<Step> = Vec::new();
        while steps.len() < STEPS {
            // A core mostly comes back to a variable that it has used.
            let (core, variable) = match steps.len() > 2 && dice.percent(65) {
                true => dice
                    .any(steps.iter().map(|it| (it.core, it.variable)))
                    .unwrap_or_default(),
                false => (dice.below(CORES), dice.below(VARIABLES.len())),
            };
            let access = match dice.below(20) {
                0 => None,
                1..11 => Some(Access::Read),
                _ => Some(Access::Write),
            };
            let repeats =
                |last: &Step| (last.core, last.variable, last.access) == (core, variable, access);
            if !steps.last().is_some_and(repeats) {
                steps.push(Step {
                    core,
                    variable,
                    access,
                });
            }
        }
        Scenario { addresses, steps }
    }

    pub fn line_of(&self, step: usize) -> usize {
        self.addresses[self.steps[step].variable] / LINE_BYTES
    }

    pub fn play(&self, protocol: Protocol) -> Vec<Effect> {
        let first = self.addresses[0] / LINE_BYTES;
        let mut lines = vec![Line::new(protocol, CORES); VARIABLES.len()];
        let effect = |(index, step): (usize, &Step)| {
            let line = &mut lines[self.line_of(index) - first];
            let before = line.state(step.core);
            let traffic = match step.access {
                Some(access) => line.access(step.core, access),
                None => line.evict(step.core),
            };
            Effect {
                traffic,
                before,
                states: std::array::from_fn(|core| line.state(core)),
            }
        };
        self.steps.iter().enumerate().map(effect).collect()
    }

    /// The steps whose traffic is not what it is under MESI.
    pub fn changed_by(&self, protocol: Protocol) -> Vec<usize> {
        let (mesi, other) = (self.play(Protocol::Mesi), self.play(protocol));
        (0..mesi.len())
            .filter(|&at| mesi[at].traffic != other[at].traffic)
            .collect()
    }

    /// Each step that has to fetch its line under MESI, and why.
    pub fn misses(&self) -> Vec<(usize, Miss)> {
        let effects = self.play(Protocol::Mesi);
        let fetches = (0..effects.len()).filter(|&at| effects[at].traffic.supplier.is_some());
        fetches.map(|at| (at, self.cause(at, &effects))).collect()
    }

    fn cause(&self, miss: usize, effects: &[Effect]) -> Miss {
        let Step { core, variable, .. } = self.steps[miss];
        let mut on_the_line = (0..miss).filter(|&at| self.line_of(at) == self.line_of(miss));
        let evicts = |at: usize| self.steps[at].core == core && self.steps[at].access.is_none();
        let Some(lost_at) =
            on_the_line.rfind(|&at| evicts(at) || effects[at].traffic.invalidated.contains(&core))
        else {
            return Miss::Cold;
        };
        let writes_it = |&at: &usize| {
            (self.steps[at].variable, self.steps[at].access) == (variable, Some(Access::Write))
        };
        match (lost_at..miss).find(writes_it) {
            _ if evicts(lost_at) => Miss::AfterEviction { lost_at },
            Some(written_at) => Miss::TrueSharing {
                lost_at,
                written_at,
            },
            None => Miss::FalseSharing { lost_at },
        }
    }

    fn false_and_true_misses(&self) -> (usize, usize) {
        let misses = self.misses();
        let count = |is: fn(&Miss) -> bool| misses.iter().filter(|(_, miss)| is(miss)).count();
        (
            count(|it| matches!(it, Miss::FalseSharing { .. })),
            count(|it| matches!(it, Miss::TrueSharing { .. })),
        )
    }

    fn is_worth_setting(&self) -> bool {
        let effects = self.play(Protocol::Mesi);
        let steps = || self.steps.iter().zip(&effects);
        let asks = |request| {
            steps().any(|(step, it)| step.access.is_some() && it.traffic.request == request)
        };
        [
            None,
            Some(Request::Read),
            Some(Request::ReadExclusive),
            Some(Request::Upgrade),
        ]
        .into_iter()
        .all(asks)
            && steps().all(|(step, it)| step.access.is_some() || it.before != State::Invalid)
            && (0..CORES).all(|core| self.steps.iter().any(|step| step.core == core))
            && (1..STEPS).any(|step| self.line_of(step) != self.line_of(0))
            && effects.iter().any(|it| it.traffic.write_back)
            && self
                .misses()
                .iter()
                .all(|&(at, miss)| miss == Miss::Cold || self.has_a_neighbour(at))
            && self.padding_agrees()
    }

    /// Whether an earlier step used another variable on the line. If none did, no miss could be false.
    fn has_a_neighbour(&self, step: usize) -> bool {
        (0..step).any(|at| {
            self.line_of(at) == self.line_of(step)
                && self.steps[at].variable != self.steps[step].variable
        })
    }

    /// Textbooks tell false sharing from true in different ways. They agree if padding would make
    /// each false miss a hit, and would leave each true one as it is.
    fn padding_agrees(&self) -> bool {
        let padded = Scenario {
            addresses: std::array::from_fn(|variable| variable * LINE_BYTES),
            steps: self.steps.clone(),
        };
        let (effects, misses) = (padded.play(Protocol::Mesi), padded.misses());
        self.misses().into_iter().all(|(at, miss)| match miss {
            Miss::FalseSharing { .. } => effects[at].traffic.request.is_none(),
            Miss::TrueSharing { .. } => misses
                .iter()
                .any(|it| it.0 == at && matches!(it.1, Miss::TrueSharing { .. })),
            Miss::Cold | Miss::AfterEviction { .. } => true,
        })
    }
}
