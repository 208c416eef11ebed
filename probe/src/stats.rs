//! Rates and their 95% intervals.

use std::fmt;

use serde::Serialize;

/// The normal quantiles for a two-sided 5% level, and for 80% power.
const Z_LEVEL: f64 = 1.959_964;
const Z_POWER: f64 = 0.841_621;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Rate {
    pub(crate) hits: usize,
    pub(crate) of: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Estimate {
    pub(crate) value: f64,
    pub(crate) low: f64,
    pub(crate) high: f64,
}

/// Why two runs of one arm gave different rates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Movement {
    /// Their intervals overlap.
    Variance,
    Drift,
}

impl Rate {
    pub(crate) fn count(&mut self, is_hit: bool) {
        self.hits += usize::from(is_hit);
        self.of += 1;
    }

    /// The Wilson score interval. A rate of nothing has none.
    pub(crate) fn wilson(self) -> Option<Estimate> {
        let n = (self.of > 0).then_some(self.of as f64)?;
        let (value, zz) = (self.hits as f64 / n, Z_LEVEL * Z_LEVEL);
        let centre = (value + zz / (2.0 * n)) / (1.0 + zz / n);
        let half = Z_LEVEL * ((value * (1.0 - value) + zz / (4.0 * n)) / n).sqrt() / (1.0 + zz / n);
        // Rounding must not take an end past the rate, or out of range.
        let (low, high) = ((centre - half).clamp(0.0, value), (centre + half).clamp(value, 1.0));
        Some(Estimate { value, low, high })
    }

    /// This rate less the other, with Newcombe's hybrid score interval.
    pub(crate) fn minus(self, other: Rate) -> Option<Estimate> {
        let (a, b) = (self.wilson()?, other.wilson()?);
        let value = a.value - b.value;
        let low = value - (a.value - a.low).hypot(b.high - b.value);
        let high = value + (a.high - a.value).hypot(b.value - b.low);
        Some(Estimate { value, low, high })
    }

    pub(crate) fn movement_from(self, earlier: Rate) -> Option<Movement> {
        let (a, b) = (self.wilson()?, earlier.wilson()?);
        Some(if a.low <= b.high && b.low <= a.high { Movement::Variance } else { Movement::Drift })
    }
}

impl FromIterator<bool> for Rate {
    fn from_iter<I: IntoIterator<Item = bool>>(trials: I) -> Rate {
        let mut rate = Rate::default();
        trials.into_iter().for_each(|it| rate.count(it));
        rate
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(it) = self.wilson() else { return f.write_str("unmeasured") };
        let [value, low, high] = [it.value, it.low, it.high].map(|it| it * 100.0);
        write!(f, "{} of {}, {value:.1}% ({low:.1}% to {high:.1}%)", self.hits, self.of)
    }
}

impl Serialize for Rate {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serde_json::json!({"hits": self.hits, "of": self.of, "estimate": self.wilson()})
            .serialize(serializer)
    }
}

impl Estimate {
    /// A difference, in percentage points.
    pub(crate) fn points(self) -> String {
        let [value, low, high] = [self.value, self.low, self.high].map(|it| it * 100.0);
        format!("{value:+.1} points ({low:+.1} to {high:+.1})")
    }
}

/// What tells two true rates apart with 80% power at a two-sided 5% level, by the normal
/// approximation with no continuity correction. They have to differ, and lie between 0 and 1.
pub fn sessions_per_arm(a: f64, b: f64) -> Option<u64> {
    if (a - b).abs() < 1e-6 || ![a, b].iter().all(|it| (0.0..=1.0).contains(it)) {
        return None;
    }
    let variance = |rate: f64| rate * (1.0 - rate);
    let if_equal = Z_LEVEL * (2.0 * variance(a.midpoint(b))).sqrt();
    let if_different = Z_POWER * (variance(a) + variance(b)).sqrt();
    Some(((if_equal + if_different) / (a - b)).powi(2).ceil() as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rate((hits, of): (usize, usize)) -> Rate {
        Rate { hits, of }
    }

    fn ends(estimate: Option<Estimate>) -> String {
        estimate.map(|it| format!("{:.4} {:.4}", it.low, it.high)).unwrap()
    }

    /// Newcombe, Statistics in Medicine 17 (1998), 857-872, method 3.
    #[test]
    fn wilson_gives_the_published_intervals() {
        for (counts, expected) in [
            ((81, 263), "0.2553 0.3662"),
            ((15, 148), "0.0624 0.1605"),
            ((0, 20), "0.0000 0.1611"),
            ((1, 29), "0.0061 0.1718"),
        ] {
            assert_eq!(ends(rate(counts).wilson()), expected);
        }
        assert_eq!(rate((4, 6)).to_string(), "4 of 6, 66.7% (30.0% to 90.3%)");
        assert_eq!(rate((0, 0)).wilson(), None);
    }

    /// Newcombe, Statistics in Medicine 17 (1998), 873-890, method 10.
    #[test]
    fn newcombe_gives_the_published_intervals() {
        for (a, b, expected) in [
            ((56, 70), (48, 80), "0.0524 0.3339"),
            ((9, 10), (3, 10), "0.1705 0.8090"),
            ((6, 7), (2, 7), "0.0582 0.8062"),
            ((5, 56), (0, 29), "-0.0381 0.1926"),
            ((0, 10), (0, 20), "-0.1611 0.2775"),
            ((10, 10), (0, 20), "0.6791 1.0000"),
        ] {
            assert_eq!(ends(rate(a).minus(rate(b))), expected);
        }
    }

    #[test]
    fn only_intervals_that_part_are_drift() {
        assert_eq!(rate((8, 10)).movement_from(rate((5, 10))), Some(Movement::Variance));
        assert_eq!(rate((80, 100)).movement_from(rate((50, 100))), Some(Movement::Drift));
        assert_eq!(rate((50, 100)).movement_from(rate((80, 100))), Some(Movement::Drift));
    }

    #[test]
    fn a_smaller_effect_takes_more_sessions() {
        assert_eq!(sessions_per_arm(0.5, 0.75), Some(58));
        assert_eq!(sessions_per_arm(0.75, 0.6), Some(152));
        for (a, b) in [(0.5, 0.5), (0.5, 0.500_000_000_1), (50.0, 75.0), (f64::NAN, 0.5)] {
            assert_eq!(sessions_per_arm(a, b), None);
        }
    }
}
