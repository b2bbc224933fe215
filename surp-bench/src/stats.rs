//! Summaries of samples. Each function needs at least one.

/// The smallest sample that at least `percent` of the samples do not exceed.
pub fn percentile(samples: &[f64], percent: usize) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(sorted.len() * percent).div_ceil(100).saturating_sub(1)]
}

pub fn median(samples: &[f64]) -> f64 {
    percentile(samples, 50)
}

pub fn geometric_mean(samples: &[f64]) -> f64 {
    mean(samples.iter().map(|sample| sample.ln())).exp()
}

/// The standard deviation, as a fraction of the mean.
pub fn coefficient_of_variation(samples: &[f64]) -> f64 {
    let centre = mean(samples.iter().copied());
    mean(samples.iter().map(|sample| (sample - centre).powi(2))).sqrt() / centre
}

/// The median distance from the median, as a fraction of it. A few wild samples do not move it.
pub fn relative_spread(samples: &[f64]) -> f64 {
    let centre = median(samples);
    let distances: Vec<_> = samples.iter().map(|sample| (sample - centre).abs()).collect();
    median(&distances) / centre
}

fn mean(samples: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = samples.len() as f64;
    samples.sum::<f64>() / count
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_use_the_nearest_rank() {
        let samples: Vec<_> = (1..=40).rev().map(f64::from).collect();
        assert_eq!(median(&samples), 20.0);
        assert_eq!(percentile(&samples, 95), 38.0);
        assert_eq!(percentile(&[7.0], 95), 7.0);
    }

    #[test]
    fn opposite_ratios_cancel() {
        assert!((geometric_mean(&[0.25, 4.0]) - 1.0).abs() < 1e-12);
    }

    #[test]
    fn variation_is_relative_to_the_mean() {
        assert_eq!(coefficient_of_variation(&[90.0, 110.0]), 0.1);
    }

    #[test]
    fn spread_ignores_an_outlier() {
        assert_eq!(relative_spread(&[99.0, 100.0, 100.0, 101.0, 900.0]), 0.01);
    }
}
