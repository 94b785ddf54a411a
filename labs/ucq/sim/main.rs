//! The workload for gem5.

use labcheck::sim::queues::pairs;

labcheck::workloads![queue];

const PAGE_SIZE: usize = 64;

fn queue(cores: usize) {
    let ends = ucq::channel(PAGE_SIZE);
    pairs(
        cores,
        |_| ends.clone(),
        |(producer, _), item| producer.push(item),
        |(_, consumer)| consumer.pop(),
    );
}
