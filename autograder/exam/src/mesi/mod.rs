//! Fill in the states and the traffic, find the false sharing, and say what another protocol changes.

mod scenario;

use corelab_machine::coherence::{Access, Protocol, Request, Supplier};

use self::scenario::{Effect, LINE_BYTES, Miss, Scenario, Step, VARIABLES};
use crate::dice::Dice;
use crate::words::{all, steps};
use crate::{Answer, Block, Kind, Part, Question};

const HEAD: [&str; 8] = [
    "Step",
    "Access",
    "Request",
    "Sender",
    "Write-back",
    "Core 0",
    "Core 1",
    "Core 2",
];

pub fn question(dice: &mut Dice) -> Question {
    let other = dice.pick(&[Protocol::Msi, Protocol::Moesi, Protocol::Mesif]);
    let scenario = Scenario::draw(other, dice);
    let layout = VARIABLES
        .iter()
        .zip(scenario.addresses)
        .map(|(name, address)| format!("{name} at {address}"));
    let setting = vec![
        Block::text(format!(
            "Three cores keep their caches coherent with MESI, on a bus. A line is {LINE_BYTES} bytes. The caches \
             start empty, and evict a line only where a step says so. Four variables of 8 bytes lie at these \
             addresses, in decimal: {}.",
            all(layout)
        )),
        Block::text(
            "As in the course, memory supplies a clean line, and a cache supplies a Modified one. A Modified \
             line is written back when another core reads it or when it is evicted, but not when it moves \
             to another writer.",
        ),
    ];
    let parts = vec![
        traffic(&scenario),
        sharing(&scenario),
        under(other, &scenario),
    ];
    Question::new(Kind::Mesi, "MESI", setting, parts)
}

fn access(step: Step) -> String {
    let (core, name) = (step.core, VARIABLES[step.variable]);
    match step.access {
        Some(Access::Read) => format!("core {core} reads {name}"),
        Some(Access::Write) => format!("core {core} writes {name}"),
        None => format!("core {core} evicts {name}'s line"),
    }
}

fn supplier(effect: &Effect) -> String {
    match effect.traffic.supplier {
        Some(Supplier::Memory) => "memory".to_owned(),
        Some(Supplier::Cache(core)) => format!("core {core}"),
        None => "–".to_owned(),
    }
}

fn cells(effect: &Effect) -> Vec<String> {
    let request = match effect.traffic.request {
        Some(Request::Read) => "BusRd",
        Some(Request::ReadExclusive) => "BusRdX",
        Some(Request::Upgrade) => "BusUpgr",
        None => "–",
    };
    let write_back = if effect.traffic.write_back {
        "yes"
    } else {
        "–"
    };
    let traffic = [request.to_owned(), supplier(effect), write_back.to_owned()];
    traffic
        .into_iter()
        .chain(effect.states.map(|state| state.letter().to_string()))
        .collect()
}

fn traffic(scenario: &Scenario) -> Part {
    let effects = scenario.play(Protocol::Mesi);
    let table = |fill: fn(&Effect) -> Vec<String>| {
        let rows = (1..).zip(&scenario.steps).zip(&effects);
        let rows = rows.map(|((number, &step), it)| {
            [vec![format!("{number}"), access(step)], fill(it)].concat()
        });
        Block::Table {
            head: HEAD.map(str::to_owned).into(),
            rows: rows.collect(),
        }
    };
    let boundary = scenario.addresses[3] / LINE_BYTES * LINE_BYTES;
    let (low, high) = VARIABLES.split_at(scenario.addresses.partition_point(|&it| it < boundary));
    Part {
        prompt: "Fill in the table: the request (BusRd, BusRdX or BusUpgr), who sends the data, whether a line is \
                 written back, and each cache's state for the line that the step uses, after the step. Put a dash \
                 for none."
            .to_owned(),
        marks: 5,
        figure: None,
        room: table(|_| vec![String::new(); HEAD.len() - 2]),
        answer: Some(Answer {
            verdict: format!("One line holds {}. The next starts at {boundary}, and holds {}.", all(low), all(high)),
            explanation: vec![table(cells)],
            marking: "½ for each row that is wholly right. After a slip, accept rows that follow rightly from it.",
        }),
    }
}

fn sharing(scenario: &Scenario) -> Part {
    let misses = scenario.misses();
    let those = |is: fn(&Miss) -> bool| {
        steps(
            misses
                .iter()
                .filter(|(_, miss)| is(miss))
                .map(|&(at, _)| at),
        )
    };
    let name = |at: usize| VARIABLES[scenario.steps[at].variable];
    let reasons = misses.iter().filter_map(|&(at, miss)| {
        let why = match miss {
            Miss::Cold => return None,
            Miss::AfterEviction { lost_at } => {
                format!("evicted the line at step {}, so this is no coherence miss", lost_at + 1)
            }
            Miss::FalseSharing { lost_at } => format!(
                "lost the line to the write of {} at step {}, and nobody has written {} since. With {2} on a line \
                 of its own, this would be a hit",
                name(lost_at),
                lost_at + 1,
                name(at)
            ),
            Miss::TrueSharing { lost_at, written_at } => format!(
                "lost the line at step {}, and step {} wrote {} itself. Padding would not help",
                lost_at + 1,
                written_at + 1,
                name(at)
            ),
        };
        Some(format!("Step {}: core {} {why}.", at + 1, scenario.steps[at].core))
    });
    let answer = Answer {
        verdict: format!(
            "False sharing: {}. True sharing: {}.",
            those(|it| matches!(it, Miss::FalseSharing { .. })),
            those(|it| matches!(it, Miss::TrueSharing { .. }))
        ),
        explanation: vec![
            Block::list(reasons),
            Block::text(format!(
                "The other misses are cold: {}.",
                those(|it| *it == Miss::Cold)
            )),
        ],
        marking: "1 for exactly these coherence misses. 2 for the kind of each, with the write that caused it, \
                  or 1 if one is wrong.",
    };
    let prompt = "Count a step as a coherence miss if its core must fetch a line that it once held, and last lost to \
                  another core's write. Which steps are coherence misses? Say of each whether it is false or \
                  true sharing, and why.";
    Part::new(prompt, 3, 5, answer)
}

fn under(protocol: Protocol, scenario: &Scenario) -> Part {
    let (mesi, other) = (scenario.play(Protocol::Mesi), scenario.play(protocol));
    let changed = scenario.changed_by(protocol);
    let difference = |&at: &usize| {
        let (was, is) = (&mesi[at].traffic, &other[at].traffic);
        let how = if was.request != is.request {
            "the write needs a BusUpgr, since the line is Shared where MESI had it Exclusive"
                .to_owned()
        } else if was.supplier != is.supplier {
            format!(
                "the data comes from {}, and not from {}",
                supplier(&other[at]),
                supplier(&mesi[at])
            )
        } else if is.write_back {
            "there is a write-back, since the evicted line is Owned".to_owned()
        } else {
            "there is no write-back, since the writer keeps the line Owned".to_owned()
        };
        format!("Step {}: {how}.", at + 1)
    };
    let (reminder, rule) = match protocol {
        Protocol::Moesi => (
            "",
            "MOESI differs once another core reads a Modified line. The writer keeps it Owned, answers for it, and owes the write-back.",
        ),
        Protocol::Mesif => (
            " There, an Exclusive or Forward copy answers requests, and the newest reader of a shared line is Forward.",
            "MESIF differs only where a clean line is fetched while some cache holds it Exclusive or Forward.",
        ),
        Protocol::Msi | Protocol::Mesi => (
            "",
            "MSI differs only where MESI writes an Exclusive line with no request.",
        ),
    };
    let differences = (!changed.is_empty()).then(|| Block::list(changed.iter().map(difference)));
    let answer = Answer {
        verdict: format!("Changed: {}.", steps(changed.iter().copied())),
        explanation: [Block::text(rule)].into_iter().chain(differences).collect(),
        marking: "1 for exactly these steps, and 1 for how they change. If there are none, 2 for that with the reason.",
    };
    let prompt = format!(
        "Run the same steps under {}.{reminder} At which steps, if any, does the request, the sender of the data or \
         the write-back change? Say how, or why none does.",
        protocol.name()
    );
    Part::new(prompt, 2, 4, answer)
}
