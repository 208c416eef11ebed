//! Walks the working directory and does nothing else, as the floor for the time of a whole process.

fn main() {
    headwater_bench::walk(".".as_ref());
}
